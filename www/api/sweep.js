// Runs a scene for each value of one setting, and averages its metrics and its measures.

import { expectInteger, expectString, invalidValue, readOptions } from "./arguments.js";
import { cloneJson } from "./clone-json.js";
import { createWorld } from "./create.js";
import { measureValues } from "./measure-values.js";
import { METRIC_NAMES } from "./metric-names.js";
import { startWithParams } from "./starting-params.js";
import { TimeSlicer } from "./time-slicer.js";

/** @import * as T from "./types.js" */
/** @import { World } from "./world.js" */

/** A row has these keys of its own, so a measure with such a name is called `measures.NAME` there. */
const ROW_KEYS = ["value", "spread"];
const PARAM_POINTER = /^\/params\/(?<name>[^/]+)$/;

const PLAN_KEYS = [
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

// These are the defaults that `SweepPlan` promises. The default warm-up is a third of the default run.
const DEFAULT_SEED_COUNT = 4;
const DEFAULT_WARMUP_TICKS = 500;
const DEFAULT_MEASURED_TICKS = 1000;
const DEFAULT_SAMPLE_INTERVAL = 10;

// A plan beyond these limits is taken for a mistake, since it would hardly ever finish.
const MAX_SEED_COUNT = 10_000;
const MAX_TICKS = 1e7;

/**
 * The metrics, and the scene's measures by their names. A measure takes the place of a metric of its name.
 * @typedef {Record<(typeof METRIC_NAMES)[number], number> & Record<string, any>} MetricValues
 */

/**
 * The means over all seeds for one value. `spread` has the sample standard deviations of the
 * seeds' own means, which are 0 with one seed.
 * @typedef {MetricValues & { value: any, spread: MetricValues }} SweepRow
 */

/**
 * @typedef {object} SweepPlan
 * @property {string | string[]} pointer The setting to vary, or several that take the same value.
 * @property {unknown[]} values
 * @property {number[] | number} [seeds] The seeds, or how many to take from 1 on; 4 unless given.
 * @property {number} [ticks] The length of a run, warm-up included; 1,000 after the warm-up unless given.
 * @property {number} [warmup] The first ticks, which are not measured; a third of `ticks` unless given.
 * @property {number} [every] The ticks between two measurements; 10 unless given.
 * @property {string} [group] Whom the metrics are of; everyone unless given.
 * @property {(fraction: number, rows: SweepRow[]) => void} [onProgress] It is also given the rows so far.
 * @property {AbortSignal} [signal]
 */

/**
 * The part of a plan that says how each run is measured, checked and with its defaults filled in.
 * @typedef {{ ticks: number, warmup: number, every: number, group?: string }} Sampling
 */

/**
 * Runs a scene once for each value and each seed of a plan, and returns a row for each value.
 * @param {string | T.Scene} scene
 * @param {SweepPlan & T.OwnFunctions} plan
 * @returns {Promise<SweepRow[]>}
 */
export async function sweep(scene, plan) {
  const given = readOptions(plan, PLAN_KEYS);
  const pointers = [given.pointer].flat().map((pointer) => expectString(pointer, "pointer"));
  const values = cloneJson(given.values, "/values");
  if (!Array.isArray(values)) throw invalidValue("a list", values, "/values");
  const seeds = readSeeds(given.seeds);
  const sampling = readSampling(given);
  const slicer = new TimeSlicer(given);

  const { brains, actions, signal } = given;
  /** @param {number} seed */
  const startWorld = (seed) => createWorld(scene, { seed, brains, actions, signal });
  /** @param {unknown} value */
  const settingsFor = (value) => Object.fromEntries(pointers.map((pointer) => [pointer, value]));
  const paramNames = pointers.flatMap((pointer) => pointer.match(PARAM_POINTER)?.groups?.name ?? []);
  /** @param {unknown} value */
  const paramsFor = (value) => Object.fromEntries(paramNames.map((name) => [name, value]));

  // Every value is tried first, so that a bad one is reported now and not after the runs before it.
  const trialWorld = await startWorld(0);
  try {
    for (const value of values) {
      trialWorld.set(settingsFor(value));
      await slicer.yieldIfDue();
    }
  } finally {
    trialWorld.free();
  }

  /** @type {SweepRow[]} */
  const rows = [];
  for (const value of values) {
    /** @type {MetricValues[]} */
    const runMeans = [];
    /** @param {number} fractionOfRun */
    const nextBatchSize = async (fractionOfRun) => {
      const fractionOfRow = (runMeans.length + fractionOfRun) / seeds.length;
      await slicer.checkpoint((rows.length + fractionOfRow) / values.length, rows.slice());
      return slicer.ticksPerCheckpoint;
    };
    for (const seed of seeds) {
      const world = await startWithParams(await startWorld(seed), paramsFor(value), signal);
      try {
        world.set(settingsFor(value));
        runMeans.push(meanOf(await sampleRun(world, sampling, nextBatchSize)));
      } finally {
        world.free();
      }
    }
    rows.push({ value, ...meanOf(runMeans), spread: standardDeviationOf(runMeans) });
  }
  await slicer.checkpoint(1, rows.slice());
  return rows;
}

/** @param {SweepPlan["seeds"]} given */
function readSeeds(given) {
  const listOrCount = cloneJson(given ?? DEFAULT_SEED_COUNT, "/seeds");
  const seeds = Array.isArray(listOrCount)
    ? listOrCount.map((seed, index) => expectInteger(seed, `seeds/${index}`))
    : Array.from({ length: expectInteger(listOrCount, "seeds", MAX_SEED_COUNT) }, (_, index) => index + 1);
  if (seeds.length === 0) throw invalidValue("at least one seed", listOrCount, "/seeds");
  return seeds;
}

/**
 * @param {Partial<SweepPlan>} given
 * @returns {Sampling}
 */
function readSampling(given) {
  const defaultTicks = () => expectInteger(given.warmup ?? DEFAULT_WARMUP_TICKS, "warmup") + DEFAULT_MEASURED_TICKS;
  const ticks = expectInteger(given.ticks ?? defaultTicks(), "ticks", MAX_TICKS);
  const warmup = expectInteger(given.warmup ?? Math.floor(ticks / 3), "warmup", ticks);
  const every = Math.max(1, expectInteger(given.every ?? DEFAULT_SAMPLE_INTERVAL, "every"));
  return { ticks, warmup, every, group: given.group };
}

/**
 * Runs a world, and measures it at even intervals after the warm-up, and at its last tick.
 * @param {World} world
 * @param {Sampling} sampling
 * @param {(fractionOfRun: number) => Promise<number>} nextBatchSize Lets other tasks run, and then
 *   says how many ticks may be run at once.
 */
async function sampleRun(world, { ticks, warmup, every, group }, nextBatchSize) {
  let tick = 0;
  /** @param {number} endTick */
  const runUntil = async (endTick) => {
    while (tick < endTick) {
      const batchSize = Math.min(endTick - tick, await nextBatchSize(tick / ticks));
      world.step(batchSize);
      tick += batchSize;
    }
  };

  await runUntil(warmup);
  const samples = [];
  do {
    await runUntil(Math.min(tick + every, ticks));
    samples.push(takeSample(world, group));
  } while (tick < ticks);
  return samples;
}

/**
 * @param {World} world
 * @param {string} [group]
 */
function takeSample(world, group) {
  const metrics = world.metrics(group);
  const entries = METRIC_NAMES.map((name) => /** @type {[string, number]} */ ([name, metrics[name]]));
  for (const [name, value] of measureValues(world))
    entries.push([ROW_KEYS.includes(name) ? `measures.${name}` : name, value]);
  return /** @type {MetricValues} */ (Object.fromEntries(entries));
}

/**
 * @param {MetricValues} sample It gives the names.
 * @param {(name: string) => number} compute
 */
function mapMetrics(sample, compute) {
  return /** @type {MetricValues} */ (Object.fromEntries(Object.keys(sample).map((name) => [name, compute(name)])));
}

/** @param {MetricValues[]} samples */
function meanOf(samples) {
  return mapMetrics(samples[0], (name) => samples.reduce((sum, sample) => sum + sample[name], 0) / samples.length);
}

/**
 * The sample standard deviation of each metric, or 0 if there is only one sample.
 * @param {MetricValues[]} samples
 */
function standardDeviationOf(samples) {
  const mean = meanOf(samples);
  return mapMetrics(mean, (name) => {
    const sumOfSquares = samples.reduce((sum, sample) => sum + (sample[name] - mean[name]) ** 2, 0);
    return Math.sqrt(sumOfSquares / Math.max(1, samples.length - 1));
  });
}
