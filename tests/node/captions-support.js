// Opens scenes and drives them as a reader does, for the tests that hold captions to their word.
import assert from "node:assert/strict";
import { createWorld } from "flockwork";
import { applyPreset } from "../../www/element/presets.js";
import { advanceToStage, applyFirstStage } from "../../www/element/stages.js";
import { read } from "../support.js";

/** The seeds on which every claim is checked. */
export const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

/** A claim must still hold after a reader has watched for this many seconds. */
export const TWO_MINUTES = 120;

/** A built-in scene, as its file has it. */
export const builtInScene = (name) => JSON.parse(read(`crates/flockwork/scenes/${name}.json`));

/** A figure of the manual. */
export const figureScene = (name) => JSON.parse(read(`scenes/figures/${name}.json`));

/** A scene as the first release had it. A figure's name begins with "figure-". */
export const releasedScene = (name) => JSON.parse(read(`tests/fixtures/v1/scenes/${name}.json`));

/** Opens a scene as the element does, at its first stage. */
export async function openScene(scene, seed) {
  const world = await createWorld(scene, { seed });
  applyFirstStage(world);
  return world;
}

/** Opens the scene on each seed, and gives the list of what `run(world, seed)` returns. */
export async function onSeeds(scene, run, seeds = SEEDS) {
  const results = [];
  for (const seed of seeds) {
    const world = await openScene(scene, seed);
    try {
      results.push(await run(world, seed));
    } finally {
      world.free();
    }
  }
  return results;
}

function indexOfLabel(entries, label) {
  const index = entries.findIndex((entry) => entry.label === label);
  assert.ok(index >= 0, `Nothing is labelled "${label}".`);
  return index;
}

/** Goes forward to the stage of that label, through those that lie between. */
export function goToStage(world, label) {
  advanceToStage(world, indexOfLabel(world.get("/stages"), label));
}

/** Presses the preset of that label. */
export function choosePreset(world, label) {
  const presets = world.get("/presets");
  applyPreset(world, presets[indexOfLabel(presets, label)]);
}

/** Drags the slider of that label to a value, which must be within its range. */
export function moveSlider(world, label, value) {
  const sliders = world.get("/sliders");
  const { pointer, also, min, max } = sliders[indexOfLabel(sliders, label)];
  assert.ok(value >= min && value <= max, `The slider "${label}" does not reach ${value}.`);
  world.set(Object.fromEntries([pointer, ...(also ?? [])].map((each) => [each, value])));
}

/** Runs the world for so many seconds of the reader's time, which `timeScale` makes into simulated time. */
export function watch(world, seconds) {
  world.step(Math.round((seconds * world.get("/timeScale")) / world.dt));
}

/** Watches for `seconds`, and gives what `measure(world)` returns after each `every` seconds of them. */
export function sample(world, { seconds, every = 1 }, measure) {
  return Array.from({ length: Math.round(seconds / every) }, () => {
    watch(world, every);
    return measure(world);
  });
}

/** Asserts that the caption of a scene, a stage, a preset or a running world has the words that a test checks. */
export function assertSays(source, words) {
  const caption = source.caption ?? source.get("/caption");
  assert.ok(caption.includes(words), `The caption "${caption}" no longer says "${words}".`);
}

export function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The share of the values, from 0 to 1, for which `holds` is true. */
export function share(values, holds) {
  return values.filter(holds).length / values.length;
}
