// Reads a sweep's plan, and tries all its settings out before the first run.
import { expectInteger, expectString, invalidValue } from "../arguments.js";
import { cloneJson } from "../clone-json.js";
import { createWorld } from "../create.js";
import { FlockworkError } from "../error.js";
import { TimeSlicer } from "../time-slicer.js";
import { combinations } from "./grid.js";
import { mayCarry, possibleLabels, uncarriedGroupError } from "./group-check.js";
import { readSampling } from "./run.js";
import { sceneWithSettings } from "./scene-settings.js";

/** @import * as T from "../types.js" */
/** @import { World } from "../world.js" */
/** @import { Sampling } from "./run.js" */
/** @import { SceneSource } from "./scene-settings.js" */

const PARAMS_POINTER = /^\/params(\/|$)/;

const DEFAULT_SEED_COUNT = 4;
/** More seeds than this are taken for a mistake. */
const MAX_SEED_COUNT = 10_000;
/** The rows hold every run's means, which for this many take some hundreds of megabytes. */
const MAX_RUNS = 1_000_000;

/**
 * What to sweep. It has either `grid`, or `pointer` with `values`.
 * @typedef {object} SweepPlan
 * @property {Record<string, ArrayLike<unknown>>} [grid] Lists of values by pointer. Every combination is
 *   run, with the last pointer changing fastest. They change the scene before its world is made.
 * @property {string | string[]} [pointer] The setting to vary, or several that take the same value. Unless
 *   it is under `/params`, it is set once the world is made.
 * @property {unknown[]} [values]
 * @property {number[] | number} [seeds] The seeds, or how many to take from 1 on; 4 unless given.
 * @property {number} [ticks] The length of a run, warm-up included; 1,000 after the warm-up unless given.
 * @property {number} [warmup] The first ticks, which are not measured; a third of `ticks` unless given.
 * @property {number} [every] The ticks between two measurements; 10 unless given.
 * @property {string} [group] Whom the metrics are of; everyone unless given.
 */

/**
 * What sets the runs of one row apart from the others.
 * @typedef {object} Variant
 * @property {{ value: unknown } | { settings: Record<string, unknown> }} heading How its row starts.
 * @property {Record<string, unknown>} settings They change the scene before its world is made.
 * @property {Record<string, unknown>} [lateSettings] They are set afterwards.
 */

/** @typedef {{ variants: Variant[], seeds: number[], sampling: Sampling }} CheckedPlan */

/**
 * @param {SweepPlan} plan
 * @returns {CheckedPlan}
 */
export function readPlan(plan) {
  const variants = plan.grid == null ? variantsOfPointer(plan) : variantsOfGrid(plan);
  const seeds = readSeeds(plan.seeds);
  const runCount = variants.length * seeds.length;
  if (runCount > MAX_RUNS) {
    const message = `A sweep has at most ${MAX_RUNS} runs, and this one has ${runCount}.`;
    throw new FlockworkError("limit", message, { pointer: "/seeds" });
  }
  return { variants, seeds, sampling: readSampling(plan) };
}

/**
 * @param {SweepPlan} plan
 * @returns {Variant[]}
 */
function variantsOfGrid({ grid, pointer, values }) {
  if (pointer != null || values != null) {
    const message = "Give either grid, or pointer with values, and not both.";
    throw new FlockworkError("invalid-value", message, { pointer: "/grid" });
  }
  return combinations(grid).map((settings) => ({ heading: { settings }, settings }));
}

/**
 * @param {SweepPlan} plan
 * @returns {Variant[]}
 */
function variantsOfPointer(plan) {
  const pointers = [plan.pointer].flat().map((pointer) => expectString(pointer, "pointer"));
  const paramPointers = pointers.filter((pointer) => PARAMS_POINTER.test(pointer));
  const values = cloneJson(plan.values, "/values");
  if (!Array.isArray(values)) throw invalidValue("a list", values, "/values");
  return values.map((value) => ({
    heading: { value },
    settings: Object.fromEntries(paramPointers.map((pointer) => [pointer, value])),
    lateSettings: Object.fromEntries(pointers.map((pointer) => [pointer, value])),
  }));
}

/** @param {SweepPlan["seeds"]} given */
export function readSeeds(given) {
  const listOrCount = cloneJson(given ?? DEFAULT_SEED_COUNT, "/seeds");
  const seeds = Array.isArray(listOrCount)
    ? listOrCount.map((seed, index) => expectInteger(seed, `seeds/${index}`))
    : Array.from({ length: expectInteger(listOrCount, "seeds", MAX_SEED_COUNT) }, (_, index) => index + 1);
  if (seeds.length === 0) throw invalidValue("at least one seed", listOrCount, "/seeds");
  return seeds;
}

/**
 * The scene that a variant's worlds are made from. With no settings it is the given one, whose errors
 * keep their lines and columns.
 * @param {SceneSource} scene
 * @param {Variant["settings"]} settings
 * @param {T.OwnFunctions & { signal?: AbortSignal }} [options]
 * @returns {Promise<SceneSource>}
 */
export async function startingScene(scene, settings, options) {
  return Object.keys(settings).length > 0 ? sceneWithSettings(scene, settings, options) : scene;
}

/**
 * Makes the first world of each variant, so that a bad value is reported now and not after the runs
 * before it. It also refuses a `group` that nobody in any of them could come to carry.
 * @param {SceneSource} scene
 * @param {{ variants: Omit<Variant, "heading">[], seeds: number[], sampling: Sampling }} plan
 * @param {T.OwnFunctions & { signal?: AbortSignal }} [options]
 * @param {(world: World) => void} [inspect] It is shown each variant's world in turn.
 */
export async function tryVariants(scene, { variants, seeds, sampling: { group } }, options = {}, inspect = undefined) {
  const slicer = new TimeSlicer(options);
  let isGroupPossible = variants.length === 0;
  /** @type {Set<string>} */
  const labels = new Set();
  // A scene that cannot be opened is refused even with no values.
  for (const { settings, lateSettings } of variants.length > 0 ? variants : [{ settings: {} }]) {
    const world = await createWorld(await startingScene(scene, settings, options), { ...options, seed: seeds[0] });
    try {
      if (lateSettings) world.set(lateSettings);
      isGroupPossible ||= group === undefined || mayCarry(world, group);
      if (!isGroupPossible) for (const label of possibleLabels(world)) labels.add(label);
      inspect?.(world);
    } finally {
      world.free();
    }
    await slicer.yieldIfDue();
  }
  if (group !== undefined && !isGroupPossible) throw uncarriedGroupError(group, [...labels]);
}
