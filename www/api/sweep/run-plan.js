// Makes all the runs of a plan, one after another, on this thread.
import { expectFunction } from "../arguments.js";
import { TimeSlicer } from "../time-slicer.js";
import { uncarriedGroupError } from "./group-check.js";
import { readPlan, startingScene, tryVariants } from "./plan.js";
import { rowOf } from "./rows.js";
import { runOnce } from "./run.js";

/** @import * as T from "../types.js" */
/** @import { SweepPlan } from "./plan.js" */
/** @import { SweepRow } from "./rows.js" */
/** @import { RunResult } from "./run.js" */
/** @import { SceneSource } from "./scene-settings.js" */

/**
 * @typedef {object} SweepProgress
 * @property {(fraction: number, rows: SweepRow[]) => void} [onProgress] It is also given the rows so far.
 * @property {AbortSignal} [signal]
 */

/**
 * @param {SceneSource} scene
 * @param {SweepPlan} plan
 * @param {SweepProgress & T.OwnFunctions} options
 * @returns {Promise<SweepRow[]>}
 */
export async function runPlan(scene, plan, { onProgress, ...worldOptions }) {
  const { variants, seeds, sampling } = readPlan(plan);
  if (onProgress) expectFunction(onProgress, "onProgress");

  /** @type {SweepRow[]} */
  const rows = [];
  let finishedRuns = 0;
  /** @param {number} fractionOfRun */
  const report = (fractionOfRun) =>
    onProgress?.((finishedRuns + fractionOfRun) / (variants.length * seeds.length), rows.slice());
  const slicer = new TimeSlicer({ onProgress: report, signal: worldOptions.signal });

  await tryVariants(scene, { variants, seeds, sampling }, worldOptions);

  let isGroupCarried = variants.length === 0;
  for (const { heading, settings, lateSettings } of variants) {
    const changed = await startingScene(scene, settings, worldOptions);
    /** @type {RunResult[]} */
    const results = [];
    for (const seed of seeds) {
      // A run of no ticks has no checkpoint of its own.
      await slicer.checkpoint(0);
      results.push(await runOnce(changed, { ...worldOptions, seed, sampling, lateSettings, slicer }));
      finishedRuns++;
    }
    isGroupCarried ||= results.some((result) => result.isGroupCarried);
    rows.push(rowOf(heading, results));
  }
  if (sampling.group !== undefined && !isGroupCarried) throw uncarriedGroupError(sampling.group);
  onProgress?.(1, rows.slice());
  // This rejects if the sweep was cancelled at the last moment.
  await slicer.yieldIfDue();
  return rows;
}
