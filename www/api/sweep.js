// Runs a scene for each value of a setting, or each combination of several, and averages its metrics
// and its measures.
import { copyBytes, expectFunction, isBinary, readOptions } from "./arguments.js";
import { cloneJson } from "./clone-json.js";
import { uncarriedGroupError } from "./sweep/group-check.js";
import { readPlan, startingScene, tryVariants } from "./sweep/plan.js";
import { summarize } from "./sweep/rows.js";
import { runOnce } from "./sweep/run.js";
import { TimeSlicer } from "./time-slicer.js";

/** @import { SweepPlan } from "./sweep/plan.js" */
/** @import { RunSummary } from "./sweep/rows.js" */
/** @import { RunResult } from "./sweep/run.js" */
/** @import * as T from "./types.js" */

const PLAN_KEYS = [
  "grid",
  "pointer",
  "values",
  "seeds",
  "ticks",
  "warmup",
  "every",
  "group",
  "brains",
  "actions",
  "onProgress",
  "signal",
];

/**
 * The runs of one `value` of a plan's `pointer`, or of one combination of `settings` of its `grid`.
 * A row has only the one of those two keys that fits its plan.
 * @typedef {RunSummary & { value: any, settings: Record<string, any> }} SweepRow
 */

/**
 * @typedef {object} SweepProgress
 * @property {(fraction: number, rows: SweepRow[]) => void} [onProgress] It is also given the rows so far.
 * @property {AbortSignal} [signal]
 */

/**
 * Runs a scene once for each seed and each value or combination of a plan, and returns a row for each of those.
 * @param {string | T.Scene | ArrayBuffer | ArrayBufferView} scene
 * @param {SweepPlan & SweepProgress & T.OwnFunctions} plan
 * @returns {Promise<SweepRow[]>}
 */
export async function sweep(scene, plan) {
  const given = readOptions(plan, PLAN_KEYS);
  const checkedPlan = readPlan(given);
  const { variants, seeds, sampling } = checkedPlan;
  const { brains, actions, signal } = given;
  const worldOptions = { brains, actions, signal };
  const onProgress = given.onProgress && expectFunction(given.onProgress, "onProgress");
  // The caller is free to change the scene while the sweep runs.
  const source = isBinary(scene) ? copyBytes(scene, "scene") : cloneJson(scene);

  /** @type {SweepRow[]} */
  const rows = [];
  let finishedRuns = 0;
  /** @param {number} fractionOfRun */
  const report = (fractionOfRun) =>
    onProgress?.((finishedRuns + fractionOfRun) / (variants.length * seeds.length), rows.slice());
  const slicer = new TimeSlicer({ onProgress: report, signal });

  await tryVariants(source, checkedPlan, worldOptions);

  let isGroupCarried = variants.length === 0;
  for (const { heading, settings, lateSettings } of variants) {
    const changed = await startingScene(source, settings, worldOptions);
    /** @type {RunResult[]} */
    const results = [];
    for (const seed of seeds) {
      // A run of no ticks has no checkpoint of its own.
      await slicer.checkpoint(0);
      results.push(await runOnce(changed, { ...worldOptions, seed, sampling, lateSettings, slicer }));
      finishedRuns++;
    }
    isGroupCarried ||= results.some((result) => result.isGroupCarried);
    rows.push(/** @type {SweepRow} */ ({ ...heading, ...summarize(results) }));
  }
  if (sampling.group !== undefined && !isGroupCarried) throw uncarriedGroupError(sampling.group);
  onProgress?.(1, rows.slice());
  // It rejects if the sweep was cancelled at the last moment.
  await slicer.yieldIfDue();
  return rows;
}
