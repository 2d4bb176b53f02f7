// The models that are written as formulas: their reference values, and the claims of their captions.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createWorld } from "flockwork";
import * as models from "../../scripts/reference-models.js";
import { blocksOf, read } from "../support.js";

const { mean, overSeeds } = models;
const BUILT_IN = ["epidemic", "ecosystem", "ants", "swarmalators", "door", "fireflies", "lanes", "leaders"];

const builtIn = (name) => JSON.parse(read(`crates/flockwork/scenes/${name}.json`));
const runFor = (world, seconds) => world.step(Math.round(seconds / world.dt));

function assertWithin(value, least, most) {
  assert.ok(value >= least && value <= most, `${value} is not within ${least} to ${most}`);
}

function assertNear(value, expected, tolerance) {
  assertWithin(value, expected - tolerance, expected + tolerance);
}

/** Calls `check(world, choose)` on a built-in scene for each seed. `choose` applies a preset by its label. */
function onEachSeed(name, seedCount, check) {
  const scene = builtIn(name);
  return overSeeds(createWorld, scene, seedCount, (world) => {
    check(world, (label) => world.set(scene.presets.find((preset) => preset.label === label).set));
    assert.deepEqual(world.messages(), []);
  });
}

/** A measure's value after some seconds more. */
function after(world, seconds, measure) {
  runFor(world, seconds);
  return world.measure(measure);
}

/** How much a measure grows in some seconds more. */
function gain(world, seconds, measure) {
  const before = world.measure(measure);
  return after(world, seconds, measure) - before;
}

/** A measure's value at each of the next seconds. */
const series = (world, seconds, measure) => Array.from({ length: seconds }, () => after(world, 1, measure));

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

describe("captions", () => {
  test("an epidemic burns out, stays local when nobody moves, and lasts when immunity wanes", () =>
    onEachSeed("epidemic", 4, (world, choose) => {
      assertWithin(after(world, 100, "immune"), 201, 399);
      assert.equal(world.measure("sick"), 0);
      choose("Stay put");
      assertWithin(after(world, 40, "healthy"), 360, 395);
      choose("Endemic");
      assert.ok(after(world, 150, "sick") > 0);
    }));

  test("sheep and wolves cycle for five minutes with the wolves behind, and settle on a poor pasture", () =>
    onEachSeed("ecosystem", 3, (world, choose) => {
      const counts = series(world, 300, "[count('sheep'), count('wolves')]");
      // So it is not the strays that keep them going.
      assert.ok(Math.min(...counts.flat()) > 5);
      const sheep = counts.map(([count]) => count);
      const usual = mean(sheep);
      // A boom is a rise from well under the mean to well over it.
      const booms = [];
      let wasScarce = false;
      for (const [second, count] of sheep.entries()) {
        if (count < 0.75 * usual) wasScarce = true;
        if (count < 1.25 * usual || !wasScarce) continue;
        booms.push(second);
        wasScarce = false;
      }
      assert.ok(booms.length >= 5, `${booms.length} booms`);
      for (const second of booms.slice(0, -1)) assert.ok(counts[second + 12][1] > counts[second][1]);

      choose("Poor pasture");
      runFor(world, 100);
      const swing = (values) => Math.max(...values) - Math.min(...values);
      assert.ok(swing(series(world, 80, "sheep")) < swing(sheep) / 2);
    }));

  test("ants on a trail bring home more than twice as much as ants that ignore it", () =>
    onEachSeed("ants", 4, (world, choose) => {
      runFor(world, 40);
      const byScent = gain(world, 40, "harvest");
      choose("No nose");
      runFor(world, 40);
      assert.ok(byScent > 2 * gain(world, 40, "harvest"));
    }));

  test("swarmalators form a ring, a restless ring, a disc in step and a mixed disc", () =>
    onEachSeed("swarmalators", 3, (world, choose) => {
      assertWithin(after(world, 70, "ring"), 0.9, 1);
      choose("Restless ring");
      assertWithin(after(world, 50, "ring"), 0.5, 0.9);
      assert.ok(world.measure("mean(agents, speed)") > 0.1);
      choose("In step");
      assert.ok(after(world, 25, "sync") > 0.99);
      choose("Mixed");
      assertWithin(after(world, 25, "sync"), 0, 0.1);
      assertWithin(world.measure("ring"), 0, 0.1);
    }));

  test("a crowd stays at the door and keeps passing it, and a rush gains less than its haste", () =>
    onEachSeed("door", 3, (world, choose) => {
      runFor(world, 10);
      const walking = gain(world, 40, "out");
      assertWithin(walking / 40, 0.8, 2);
      assert.ok(world.measure("count('inside', length(position) < 4)") > 25);
      choose("Rush");
      assertWithin(gain(world, 40, "out") / walking, 1, 1.8);
      choose("Stroll");
      assertWithin(gain(world, 40, "out"), 1, walking - 1);
    }));

  test("fireflies flash as one within 20 s, less so with short sight, and not when uncoupled", () =>
    onEachSeed("fireflies", 4, (world, choose) => {
      assert.ok(after(world, 20, "sync") > 0.9);
      const lit = Array.from({ length: 80 }, () => after(world, world.dt, "lit"));
      assert.ok(Math.max(...lit) > 0.9 * world.count && Math.min(...lit) === 0);
      choose("Short sight");
      assert.ok(after(world, 20, "sync") < 0.9);
      choose("Each alone");
      assert.ok(after(world, 20, "sync") < 0.2);
    }));

  test("lanes form within 30 s, and jitter breaks them and slows everyone", () =>
    onEachSeed("lanes", 5, (world, choose) => {
      assert.ok(after(world, 30, "order") > 0.9);
      const progress = world.measure("progress");
      choose("Jittery");
      assert.ok(after(world, 30, "order") < 0.7);
      assert.ok(mean(series(world, 10, "progress")) < 0.9 * progress);
    }));

  test("a group goes where its informed tenth wants", () =>
    onEachSeed("leaders", 5, (world, choose) => {
      assert.ok(after(world, 80, "mean('followers', direction.x)") > 0.85);
      choose("North");
      assert.ok(after(world, 80, "mean('followers', direction.y)") > 0.85);
    }));

  test("a group whose informed do not care stays in line, and goes with or against their bearing", async () => {
    const accuracies = [];
    await onEachSeed("leaders", 12, (world, choose) => {
      choose("Indifferent");
      accuracies.push(after(world, 80, "accuracy"));
      assert.ok(world.metrics().polarization > 0.9);
    });
    assert.ok(Math.min(...accuracies) < -0.5 && Math.max(...accuracies) > 0.5, String(accuracies));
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

test("foragers keep eating with no host code, in the figure and in the docs", async () => {
  const figure = JSON.parse(read("scenes/figures/forage.json"));
  const snippet = blocksOf("docs/own-ai.md").find(({ language }) => language === "json");
  const { version, seed, caption, ...model } = figure;
  assert.deepEqual(JSON.parse(snippet.code), model);
  await overSeeds(createWorld, figure, 4, (world) => {
    runFor(world, 30);
    assert.ok(gain(world, 30, "eaten") > 30);
  });
});
