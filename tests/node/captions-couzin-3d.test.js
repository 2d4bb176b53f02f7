// Holds `couzin-3d` to what its captions say. The measures are worked out from places and directions
// alone, and use none of the engine's own metrics.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertSays,
  builtInScene,
  choosePreset,
  mean,
  moveSlider,
  onSeeds,
  sample,
  share,
  TWO_MINUTES,
  watch,
} from "./captions-support.js";

const scene = builtInScene("couzin-3d");
const preset = (label) => scene.presets.find((entry) => entry.label === label);

const minus = (a, b) => a.map((part, axis) => part - b[axis]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const length = (vector) => Math.sqrt(dot(vector, vector));
const unit = (vector) => vector.map((part) => part / length(vector));
const meanVector = (vectors) => [0, 1, 2].map((axis) => mean(vectors.map((vector) => vector[axis])));
const meanOf = (frames, key) => mean(frames.map((frame) => frame[key]));

function school(world) {
  const { x, y, z, heading, pitch } = world.agents();
  const places = Array.from(x, (_, index) => [x[index], y[index], z[index]]);
  const directions = Array.from(heading, (angle, index) => {
    const level = Math.cos(pitch[index]);
    return [level * Math.cos(angle), level * Math.sin(angle), Math.sin(pitch[index])];
  });
  const center = meanVector(places);
  const offsets = places.map((place) => minus(place, center));
  const spin = meanVector(offsets.map((offset, index) => cross(unit(offset), directions[index])));
  return {
    places,
    center,
    circling: length(spin),
    polarization: length(meanVector(directions)),
    inCore: share(offsets, (offset) => length(offset) < 2),
    near: share(offsets, (offset) => length(offset) < 15),
  };
}

/** The school in each of ten seconds from `delay` on, and again after two minutes. */
function earlyAndLate(world, delay) {
  const SECONDS = 10;
  watch(world, delay);
  const early = sample(world, { seconds: SECONDS }, school);
  watch(world, TWO_MINUTES - SECONDS - delay);
  return [early, sample(world, { seconds: SECONDS }, school)];
}

function afterPreset(world, label, delay) {
  watch(world, 1);
  choosePreset(world, label);
  return earlyAndLate(world, delay);
}

function assertAbove(value, least) {
  assert.ok(value > least, `${value} is not above ${least}`);
}

function assertBelow(value, most) {
  assert.ok(value < most, `${value} is not below ${most}`);
}

/** For each fish, the index of the nearest other. */
function nearestOthers({ places }) {
  return places.map((place, own) => {
    const gaps = places.map((other, index) => (index === own ? Infinity : length(minus(other, place))));
    return gaps.indexOf(Math.min(...gaps));
  });
}

test("they soon circle an empty core", async () => {
  assertSays(scene, "they soon circle an empty core");
  assertSays(preset("Torus"), "they soon circle an empty core");
  const opened = await onSeeds(scene, (world) => earlyAndLate(world, 15));
  const chosen = await onSeeds(scene, (world) => {
    choosePreset(world, "Highly parallel");
    return afterPreset(world, "Torus", 15);
  });
  const runs = [...opened, ...chosen];
  for (const frames of runs.flat()) {
    assertAbove(meanOf(frames, "circling"), 0.7);
    assertBelow(meanOf(frames, "inCore"), 0.025);
    assertAbove(meanOf(frames, "near"), 0.95);
  }
});

test("they stay together, in no order", async () => {
  assertSays(preset("Swarm"), "they stay together, in no order");
  const runs = await onSeeds(scene, (world) => afterPreset(world, "Swarm", 3));
  for (const frames of runs.flat()) {
    assertAbove(meanOf(frames, "near"), 0.9);
    assertBelow(meanOf(frames, "polarization"), 0.35);
    assertBelow(meanOf(frames, "circling"), 0.35);
  }
});

test("they travel as one and keep changing neighbours, until the zone is narrowed", async () => {
  assertSays(preset("Dynamic parallel"), "they travel as one, and keep changing neighbours");
  assertSays(preset("Dynamic parallel"), "Narrow it, and the order breaks");
  const runs = await onSeeds(scene, (world) => {
    const wide = afterPreset(world, "Dynamic parallel", 5);
    moveSlider(world, "Orientation", 1);
    watch(world, 10);
    return { wide, narrow: sample(world, { seconds: 10 }, school) };
  });
  for (const frames of runs.flatMap((run) => run.wide)) {
    assertAbove(meanOf(frames, "polarization"), 0.75);
    assertAbove(meanOf(frames, "near"), 0.95);
    const before = nearestOthers(frames[0]);
    const after = nearestOthers(frames.at(-1));
    assertBelow(mean(before.map((other, own) => Number(other === after[own]))), 0.25);
  }
  for (const { narrow } of runs) assertBelow(meanOf(narrow, "polarization"), 0.35);
});

test("as docs/validation.md says, a zone that is widened and narrowed again leaves the torus a parallel group", async () => {
  const runs = await onSeeds(scene, (world) => {
    watch(world, 20);
    for (const radius of [5, 2]) {
      moveSlider(world, "Orientation", radius);
      watch(world, 20);
    }
    return school(world);
  });
  for (const { polarization } of runs) assertAbove(polarization, 0.7);
});

test("they all point one way, and hold a straight course", async () => {
  assertSays(preset("Highly parallel"), "they all point one way, and hold a straight course");
  const runs = await onSeeds(scene, (world) => afterPreset(world, "Highly parallel", 5));
  for (const frames of runs.flat()) {
    assertAbove(meanOf(frames, "polarization"), 0.98);
    const seconds = (frames.length - 1) * scene.timeScale;
    const straightRun = seconds * scene.prefabs.fish.body.maxSpeed;
    assertAbove(length(minus(frames.at(-1).center, frames[0].center)), 0.98 * straightRun);
  }
});
