// Runs a scene for each value of one setting, and averages its metrics.
import { options, plain, text, whole, wrong } from "./arguments.js";
import { createWorld } from "./create.js";
import { Pace } from "./pacing.js";

/** @import * as T from "./types.js" */

const METRICS = /** @type {const} */ ([
  "polarization",
  "rotation",
  "meanSpeed",
  "nearestDistance",
  "clusters",
  "count",
]);

/** @typedef {Record<(typeof METRICS)[number], number>} Figures */

/**
 * The means over all seeds for one value. `spread` has the sample standard deviations of the
 * seeds' own means, which are 0 with one seed.
 * @typedef {Figures & { value: any, spread: Figures }} SweepRow
 */

/**
 * @typedef {object} SweepPlan
 * @property {string | string[]} pointer The setting to vary, or several that take the same value.
 * @property {unknown[]} values
 * @property {number[] | number} [seeds] The seeds, or how many to take from 1 on; 4 unless given.
 * @property {number} [ticks] The length of a run, warm-up included; 1,000 after the warm-up unless given.
 * @property {number} [warmup] The first ticks, which are not measured; a third of `ticks` unless given.
 * @property {number} [every] The ticks between two measurements; 10 unless given.
 * @property {string} [group] Whom to measure; everyone unless given.
 * @property {(fraction: number, rows: SweepRow[]) => void} [onProgress] It is also given the rows so far.
 * @property {AbortSignal} [signal]
 */

/** @param {(name: keyof Figures) => number} figure */
const figures = (figure) => /** @type {Figures} */ (Object.fromEntries(METRICS.map((name) => [name, figure(name)])));

/** @param {Figures[]} samples */
const meanOf = (samples) => figures((name) => samples.reduce((sum, sample) => sum + sample[name], 0) / samples.length);

/**
 * @param {string | T.Scene} scene
 * @param {SweepPlan & T.OwnFunctions} plan
 * @returns {Promise<SweepRow[]>}
 */
export async function sweep(scene, plan) {
  const known = [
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
  const given = options(plan, known);
  const pointers = [given.pointer].flat().map((pointer) => text(pointer, "pointer"));
  const settings = (/** @type {unknown} */ value) => Object.fromEntries(pointers.map((pointer) => [pointer, value]));
  const values = plain(given.values, "/values");
  if (!Array.isArray(values)) throw wrong("a list", values, "/values");
  const listed = plain(given.seeds ?? 4, "/seeds");
  const seeds = Array.isArray(listed)
    ? listed.map((seed, index) => whole(seed, `seeds/${index}`))
    : Array.from({ length: whole(listed, "seeds", 10_000) }, (_, index) => index + 1);
  if (seeds.length === 0) throw wrong("at least one seed", listed, "/seeds");
  const ticks = whole(given.ticks ?? whole(given.warmup ?? 500, "warmup") + 1000, "ticks", 1e7);
  const warmup = whole(given.warmup ?? Math.floor(ticks / 3), "warmup", ticks);
  const every = Math.max(1, whole(given.every ?? 10, "every"));
  const pace = new Pace(given);
  const start = (/** @type {number} */ seed) =>
    createWorld(scene, { seed, brains: given.brains, actions: given.actions });

  // A bad value should be told now, and not after the runs before it.
  const trial = await start(0);
  try {
    for (const value of values) trial.set(settings(value));
  } finally {
    trial.free();
  }

  /** @type {SweepRow[]} */
  const rows = [];
  for (const value of values) {
    /** @type {Figures[]} */
    const runs = [];
    for (const seed of seeds) {
      const world = await start(seed);
      const samples = [];
      try {
        world.set(settings(value));
        for (let tick = 0; ; ) {
          if (tick === ticks || (tick > warmup && (tick - warmup) % every === 0))
            samples.push(world.metrics(given.group));
          if (tick === ticks) break;
          const next = tick < warmup ? warmup : Math.min(ticks, tick + every - ((tick - warmup) % every));
          await pace.rest((rows.length + (runs.length + tick / ticks) / seeds.length) / values.length, rows.slice());
          const stride = Math.min(next - tick, pace.stride);
          world.step(stride);
          tick += stride;
        }
      } finally {
        world.free();
      }
      runs.push(meanOf(samples));
    }
    const mean = meanOf(runs);
    const squares = (/** @type {keyof Figures} */ name) =>
      runs.reduce((sum, run) => sum + (run[name] - mean[name]) ** 2, 0);
    rows.push({ value, ...mean, spread: figures((name) => Math.sqrt(squares(name) / Math.max(1, runs.length - 1))) });
  }
  await pace.rest(1, rows.slice());
  return rows;
}
