// The models that are written as formulas: their reference values, and the controls of their scenes.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createWorld } from "flockwork";
import * as models from "../../scripts/reference-models.js";
import { blocksOf, read } from "../support.js";

const { mean, overSeeds } = models;
const BUILT_IN = ["epidemic", "ecosystem", "ants", "swarmalators", "door", "fireflies", "lanes", "leaders"];

const builtIn = (name) => JSON.parse(read(`crates/flockwork/scenes/${name}.json`));

function assertWithin(value, least, most) {
  assert.ok(value >= least && value <= most, `${value} is not within ${least} to ${most}`);
}

function assertNear(value, expected, tolerance) {
  assertWithin(value, expected - tolerance, expected + tolerance);
}

describe("reference values", () => {
  test("a well-mixed epidemic reaches the share z for which z = 1 - exp(-2z)", async () => {
    let share = 1;
    for (let round = 0; round < 50; round++) share = 1 - Math.exp(-2 * share);
    assertNear(mean(await models.wellMixedEpidemic(createWorld)), share, 0.02);
  });

  test("an epidemic leaves 320 to 350 immune, and its head count is 400 on every tick", async () => {
    const runs = await models.epidemic(createWorld);
    assertWithin(mean(runs.map((run) => run.immune)), 320, 350);
    for (const { headCounts } of runs) assert.deepEqual(headCounts, [400]);
  });

  for (const { params, expected } of [
    { params: { J: 0.1, K: 1 }, expected: { sync: [1, 0.01] } },
    { params: { J: 0.1, K: -1 }, expected: { sync: [0, 0.02], speed: [0, 0.01] } },
    { params: { J: 1, K: 0 }, expected: { ring: [0.99, 0.02], speed: [0, 0.01] } },
    { params: { J: 1, K: -0.75 }, expected: { ring: [0.73, 0.07], speed: [0.14, 0.02] } },
  ]) {
    test(`swarmalators reach their state at J ${params.J}, K ${params.K}`, async () => {
      const state = await models.swarmalators(createWorld, params);
      for (const [name, [value, tolerance]] of Object.entries(expected)) assertNear(state[name], value, tolerance);
    });
  }

  test("about 150 sheep and 70 wolves live on for 400 s", async () => {
    for (const { sheep, wolves, fewest } of await models.ecosystem(createWorld)) {
      assertNear(sheep, 150, 15);
      assertNear(wolves, 70, 7);
      assert.ok(fewest > 0);
    }
  });

  test("ants harvest about 1,040 by scent and 310 without, and their food adds up to 2,080 on every tick", async () => {
    for (const { keenness, harvest } of [
      { keenness: 1, harvest: 1040 },
      { keenness: 0, harvest: 310 },
    ]) {
      const runs = await models.ants(createWorld, keenness);
      assertNear(mean(runs.map((run) => run.harvest)), harvest, 0.1 * harvest);
      for (const { totals } of runs) assert.deepEqual(totals, [2080]);
    }
  });

  test("about 0.9 people a second leave by the door, and it does not lock", async () => {
    const runs = await models.door(createWorld);
    assertNear(mean(runs.map((run) => run.flow)), 0.9, 0.1);
    for (const { stuck } of runs) assert.equal(stuck, 0);
  });
});

describe("controls", () => {
  for (const name of BUILT_IN) {
    const scene = builtIn(name);

    test(`the presets of ${name} set the same settings, and the first is the scene as it opens`, async () => {
      const world = await createWorld(scene);
      const [first, ...others] = scene.presets;
      for (const { set } of others) assert.deepEqual(Object.keys(set), Object.keys(first.set));
      for (const [pointer, value] of Object.entries(first.set)) assert.equal(world.get(pointer), value);
      assert.equal(first.caption, scene.caption);
      world.free();
    });

    test(`${name} stays finite at every corner of its sliders`, () =>
      overSeeds(createWorld, scene, 1, (world) => {
        for (let corner = 0; corner < 2 ** scene.sliders.length; corner++) {
          for (const [bit, { pointer, min, max }] of scene.sliders.entries()) {
            world.set(pointer, (corner >> bit) & 1 ? max : min);
          }
          world.step(200);
          assert.deepEqual(world.messages(), []);
        }
      }));
  }
});

test("the listing of the foragers is the scene of their figure", () => {
  const { version, seed, caption, ...model } = JSON.parse(read("scenes/figures/forage.json"));
  const snippet = blocksOf("docs/own-ai.md").find(({ language }) => language === "json");
  assert.deepEqual(JSON.parse(snippet.code), model);
});
