// One run of a sweep: a world from its first tick to its last, and the means of what was measured.
import { expectInteger, expectString } from "../arguments.js";
import { createWorld } from "../create.js";
import { measureValues } from "../measure-values.js";
import { METRIC_NAMES } from "../metric-names.js";
import { TimeSlicer } from "../time-slicer.js";

/** @import { MetricName } from "../metric-names.js" */
/** @import * as T from "../types.js" */
/** @import { World } from "../world.js" */
/** @import { SceneSource } from "./scene-settings.js" */

// These are the defaults that `SweepPlan` promises. The default warm-up is a third of the default run.
const DEFAULT_WARMUP_TICKS = 500;
const DEFAULT_MEASURED_TICKS = 1000;
const DEFAULT_SAMPLE_INTERVAL = 10;

/** A longer run is taken for a mistake, since it would hardly ever finish. */
const MAX_TICKS = 1e7;

/**
 * The part of a plan that says how each run is measured, checked and with its defaults filled in.
 * @typedef {{ ticks: number, warmup: number, every: number, group?: string }} Sampling
 */

/**
 * @typedef {object} RunOptions
 * @property {number} seed
 * @property {Sampling} sampling
 * @property {Record<string, unknown>} [lateSettings] Values by pointer, to `set` once the world is made.
 * @property {(fraction: number) => void} [onProgress]
 * @property {AbortSignal} [signal]
 * @property {TimeSlicer} [slicer] For many short runs to share, in place of `onProgress` and `signal`.
 */

/**
 * What a run gave. It is plain data, which a worker can post.
 * @typedef {object} RunResult
 * @property {number} seed
 * @property {string} hash The world's hash after the last tick.
 * @property {Record<MetricName, number>} metrics The mean of each over the samples.
 * @property {[name: string, mean: number][]} measures The same for the scene's measures, in its order. A
 *   vector gives `NAME.x` and so on. A name may be any text, such as that of a metric.
 * @property {boolean} isGroupCarried Whether anyone carried the sampling's `group` at any tick. It is true
 *   if there is no group.
 * @property {T.LogRecord[]} log What the world has logged, such as the error of a brain.
 */

/**
 * @param {Partial<Sampling>} plan Its other keys are ignored.
 * @returns {Sampling}
 */
export function readSampling(plan) {
  const defaultTicks = () => expectInteger(plan.warmup ?? DEFAULT_WARMUP_TICKS, "warmup") + DEFAULT_MEASURED_TICKS;
  const ticks = expectInteger(plan.ticks ?? defaultTicks(), "ticks", MAX_TICKS);
  const warmup = expectInteger(plan.warmup ?? Math.floor(ticks / 3), "warmup", ticks);
  const every = Math.max(1, expectInteger(plan.every ?? DEFAULT_SAMPLE_INTERVAL, "every"));
  const group = plan.group == null ? undefined : expectString(plan.group, "group");
  return { ticks, warmup, every, group };
}

/**
 * Runs a scene with one seed. It is measured at even intervals after the warm-up, and at its last tick.
 * @param {SceneSource} scene
 * @param {RunOptions & T.OwnFunctions} options
 * @returns {Promise<RunResult>}
 */
export async function runOnce(scene, { seed, sampling, lateSettings, brains, actions, onProgress, signal, slicer }) {
  const world = await createWorld(scene, { seed, brains, actions, signal });
  try {
    if (lateSettings) world.set(lateSettings);
    const means = await sampleRun(world, sampling, slicer ?? new TimeSlicer({ onProgress, signal }));
    return { seed, hash: world.hash(), ...means, log: world.log() };
  } finally {
    world.free();
  }
}

/**
 * @param {World} world
 * @param {Sampling} sampling
 * @param {TimeSlicer} slicer
 */
async function sampleRun(world, { ticks, warmup, every, group }, slicer) {
  const hasCarrier = () => group === undefined || world.metrics(group).count > 0;
  let isGroupCarried = hasCarrier();
  let tick = 0;
  /** @param {number} endTick */
  const runUntil = async (endTick) => {
    while (tick < endTick) {
      await slicer.checkpoint(tick / ticks);
      // A label may be carried for a single tick, so none is passed over until a carrier has been seen.
      const batchSize = isGroupCarried ? Math.min(endTick - tick, slicer.ticksPerCheckpoint) : 1;
      world.step(batchSize);
      tick += batchSize;
      isGroupCarried ||= hasCarrier();
    }
  };

  await runUntil(warmup);
  /** @type {[name: string, sum: number][]} */
  let sums = [];
  let sampleCount = 0;
  do {
    await runUntil(Math.min(tick + every, ticks));
    sums = takeSample(world, group).map(([name, value], index) => [name, (sums[index]?.[1] ?? 0) + value]);
    sampleCount++;
  } while (tick < ticks);

  /** @type {[name: string, mean: number][]} */
  const means = sums.map(([name, sum]) => [name, sum / sampleCount]);
  const metrics = /** @type {RunResult["metrics"]} */ (Object.fromEntries(means.slice(0, METRIC_NAMES.length)));
  return { metrics, measures: means.slice(METRIC_NAMES.length), isGroupCarried };
}

/**
 * The metrics, and then the measures.
 * @param {World} world
 * @param {string} [group]
 * @returns {[name: string, value: number][]}
 */
function takeSample(world, group) {
  const metrics = world.metrics(group);
  return [
    ...METRIC_NAMES.map((name) => /** @type {[string, number]} */ ([name, metrics[name]])),
    ...measureValues(world),
  ];
}
