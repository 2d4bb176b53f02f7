// Every built-in scene of the plane, lifted by `"dimensions": 3` alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv";
import { parseScene, replay, restoreWorld, scenes } from "flockwork";
import { applyPreset } from "../../www/element/presets.js";
import { advanceToStage } from "../../www/element/stages.js";
import { read } from "../support.js";
import { openScene } from "./captions-support.js";

const TICKS = 20;
/** These spawn in a box whose corners have no z, which is a sheet, and have no rule that leads out of it. */
const STAYING_FLAT = ["swarmalators", "door"];
const isValid = new Ajv({ strict: false, validateFormats: false }).compile(JSON.parse(read("dist/scene.schema.json")));

/** Goes through a scene's stages, presets and buttons, and gives what it has logged that is not a tree's line. */
function tour(world, check = () => {}) {
  const run = (place) => {
    world.step(TICKS);
    check(place);
  };
  run("the start");
  for (const [index, { label }] of world.get("/stages").entries()) {
    advanceToStage(world, index);
    run(label);
  }
  for (const preset of world.get("/presets")) {
    applyPreset(world, preset);
    run(preset.label);
  }
  for (const { label, command } of world.get("/buttons")) {
    world.command(command);
    run(label);
  }
  return world.log().flatMap(({ level, text }) => (level === "log" ? [] : [text]));
}

function assertSound(world, { place, staysFlat }) {
  const { x, y, z, heading, pitch, speed, vars } = world.agents();
  const { centroid, ...metrics } = world.metrics();
  const readings = [centroid ?? [], Object.values(metrics), Object.values(world.measures()).flat()];
  for (const numbers of [x, y, z, heading, pitch, speed, ...Object.values(vars), ...readings]) {
    assert.ok(numbers.every(Number.isFinite), `${place}: a number is not finite`);
  }

  const looks = world.looks();
  const view = world.view();
  const birdHeights = new Set();
  let birdCount = 0;
  for (const [index, look] of view.look.entries()) {
    if (looks[look].body === "bird") {
      birdHeights.add(view.z[index]);
      birdCount++;
    } else assert.ok(view.z[index] === 0 && view.dirZ[index] === 0, `${place}: a solid body has left the ground`);
  }
  if (staysFlat) assert.deepEqual([...birdHeights], [0], place);
  else if (birdCount > 10) assert.ok(birdHeights.size > birdCount / 2, `${place}: the birds keep to a plane`);
}

for (const name of scenes) {
  const scene = await parseScene(name);
  if (scene.dimensions === 3) continue;

  test(`${name} runs in three dimensions, with no new warning, and saves and replays`, async () => {
    const lifted = { ...scene, dimensions: 3 };
    const world = await openScene(lifted, 1);
    const staysFlat = STAYING_FLAT.includes(name);
    const warnings = tour(world, (place) => assertSound(world, { place, staysFlat }));
    if (warnings.length > 0) {
      const planeWarnings = tour(await openScene(scene, 1));
      for (const warning of warnings) assert.ok(planeWarnings.includes(warning), warning);
    }
    for (const document of [lifted, world.scene()]) assert.ok(isValid(document), JSON.stringify(isValid.errors?.at(0)));

    const copy = await restoreWorld(world.snapshot());
    for (const each of [world, copy]) each.step(TICKS);
    assert.equal(copy.hash(), world.hash());
    const again = await replay(world.recording());
    assert.equal(again.matchesRecording, true);
    for (const each of [world, copy, again]) each.free();
  });
}
