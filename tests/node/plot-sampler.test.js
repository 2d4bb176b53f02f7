// The samples of plots. Each is compared with what a second world gives when it is stepped a tick at a time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTask } from "node:timers/promises";
import { createWorld, replay } from "../../www/api/index.js";
import { colorsOfNames } from "../../www/element/plots/name-colors.js";
import { findQuantities, findXQuantity, readQuantities } from "../../www/element/plots/quantities.js";
import { Rerun } from "../../www/element/plots/rerun.js";
import { SampleLog } from "../../www/element/plots/sample-log.js";
import { samplerOf } from "../../www/element/plots/sampler.js";
import { plottedTicks, samplingStride } from "../../www/element/plots/schedule.js";

/** A tick lasts 0.01 s, so every fourth is sampled. */
const SCENE = {
  seed: 3,
  dt: 0.01,
  params: { gain: 1 },
  prefabs: { red: { parent: "bird", groups: ["red.ones"] }, ghost: { parent: "bird", groups: ["ghosts"] } },
  spawn: [{ prefab: "red", count: 12 }],
  measures: { east: "gain * mean(agents, position.x)", middle: "mean('red.ones', position)" },
};
const NAMES = ["east", "red.ones.polarization"];
const readBoth = (world) => [world.measure("east"), world.metrics("red.ones").polarization];
const multiples = (stride, last) => Array.from({ length: Math.floor(last / stride) + 1 }, (_, index) => index * stride);

function stepSingly(world, ticks) {
  for (let tick = 0; tick < ticks; tick++) world.step();
}

/** Starts a plot of a world, and returns a function that gives its curve once no sample is still to come. */
function plot(world, { names = NAMES, window = null, log } = {}) {
  const sampler = samplerOf(world, log);
  const order = { quantities: findQuantities(world, names), window, onSample() {} };
  sampler.add(order);
  return async () => {
    sampler.curveOf(order);
    while (sampler.isCatchingUp) await nextTask();
    return sampler.curveOf(order);
  };
}

/** Checks a curve against a plain run, which `edit` may change before each tick is read. */
async function assertTrue(curve, ticks, edit = () => {}) {
  assert.deepEqual(curve.ticks, ticks);
  const world = await createWorld(SCENE);
  const rows = [];
  for (; world.tick <= ticks.at(-1); world.step()) {
    edit(world);
    if (ticks.includes(world.tick)) rows.push(readBoth(world));
  }
  assert.deepEqual(
    curve.values,
    [0, 1].map((column) => rows.map((row) => row[column])),
  );
}

test("the stride is a power of two that lasts 0.03 s, and is longer for the metrics of a crowd", () => {
  const strides = [
    [1, 0],
    [0.05, 0],
    [1 / 60, 0],
    [0.005, 0],
    [1 / 60, 4000],
    [1 / 60, 1e6],
  ];
  assert.deepEqual(
    strides.map(([dt, agents]) => samplingStride(dt, agents)),
    [1, 1, 2, 8, 16, 64],
  );
});

test("a curve is the same however the ticks are split into steps", async () => {
  for (const ticksPerStep of [1, 3, 7, 210]) {
    const world = await createWorld(SCENE);
    const curve = plot(world);
    while (world.tick < 210) {
      world.step(ticksPerStep);
      await curve();
    }
    await assertTrue(await curve(), multiples(4, 210));
  }
});

test("a plot that comes in mid-run has the past, with the edits of each tick", async () => {
  const edit = (world) => [8, 13, 14, 40].includes(world.tick) && world.set("/params/gain", world.tick);
  const early = await createWorld(SCENE);
  const earlyCurve = plot(early);
  for (; early.tick < 50; early.step()) edit(early);
  await assertTrue(await earlyCurve(), multiples(4, 50), edit);

  const late = await replay(early.recording());
  const before = late.snapshot();
  await assertTrue(await plot(late)(), multiples(4, 50), edit);
  assert.deepEqual(late.snapshot(), before);
});

test("a rewind keeps the samples before it with no replay, and drops those after it", async () => {
  const first = await createWorld(SCENE);
  plot(first);
  stepSingly(first, 100);
  const rewound = await replay(first.recording(), { toTick: 40 });
  // A world with a function of the page is never run again, so the old samples can only come from the log.
  rewound.defineAction("unused", () => {});
  const curve = plot(rewound, { log: samplerOf(first).log.before(40) });
  await assertTrue(await curve(), multiples(4, 40));

  rewound.set("/params/gain", 5);
  stepSingly(rewound, 30);
  await assertTrue(await curve(), multiples(4, 70), (world) => world.tick === 40 && world.set("/params/gain", 5));
});

test("the page's own brain is not called again for missed samples", async () => {
  let calls = 0;
  const count = () => ({ accel: 0, turn: ++calls % 2 });
  const scene = { ...SCENE, prefabs: { red: { parent: "bird", groups: ["red.ones"], brain: "count" } } };
  const world = await createWorld(scene, { brains: { count } });
  const curve = plot(world);
  world.step(40);
  assert.deepEqual([(await curve()).ticks, calls], [[0, 40], 12 * 40]);
});

test("a respawn starts the curve afresh, also for one who comes later", async () => {
  const world = await createWorld(SCENE);
  const curve = plot(world);
  stepSingly(world, 21);
  world.set("/spawn/0/count", 5);
  stepSingly(world, 8);
  const { ticks, seconds } = await curve();
  assert.deepEqual(
    [ticks, seconds.map((it) => it.toFixed(2))],
    [
      [21, 24, 28],
      ["0.00", "0.03", "0.07"],
    ],
  );
  assert.deepEqual(await plot(await replay(world.recording()))(), await curve());
});

test("a window shows only its last seconds", async () => {
  const world = await createWorld(SCENE);
  const curve = plot(world, { window: 0.1 });
  stepSingly(world, 50);
  await assertTrue(await curve(), [40, 44, 48]);
});

test("a long run keeps few samples, and among them all that a plot shows", () => {
  const log = new SampleLog();
  const tick = 1_000_003;
  for (let past = 0; past <= tick; past++) {
    log.set("a", past, past);
    log.thinIfDue(past);
  }
  assert.ok(log.size < 13_000, `${log.size} samples`);
  for (const windowTicks of [100, 5000, 300_000, Number.POSITIVE_INFINITY]) {
    const ticks = plottedTicks({ startTick: 0, tick, stride: 1, windowTicks });
    assert.ok(ticks.length > 100 && ticks.length <= 1026 && ticks.at(-1) === tick, `${ticks.length} ticks`);
    assert.deepEqual(
      ticks.map((past) => log.samplesOf("a").get(past)),
      ticks,
    );
  }
});

test("a vector gives two lines, a line knows its group, and an empty group has only a count", async () => {
  const world = await createWorld(SCENE);
  const names = ["middle", "middle.y", "east", "count", "ghosts.count", "ghosts.meanSpeed"];
  const lines = findQuantities(world, names).map(({ name, group }) => `${name} ${group}`);
  assert.deepEqual(lines.slice(0, 5), [
    "middle.x red.ones",
    "middle.y red.ones",
    "middle.y red.ones",
    "east undefined",
    "count undefined",
  ]);
  const [x, y] = world.measure("middle");
  const { values } = await plot(world, { names })();
  assert.deepEqual(values.flat(), [x, y, y, world.measure("east"), 12, 0, null]);
  for (const name of ["west", "east.x", "blue.count", "constructor"]) {
    assert.throws(() => findQuantities(world, [name]), { code: "unknown-name" });
  }
});

test("in three dimensions a vector gives three lines, each of a colour that it has in any plot", async () => {
  const world = await createWorld({ ...SCENE, dimensions: 3 });
  const quantities = findQuantities(world, ["middle"]);
  const names = quantities.map(({ name }) => name);
  assert.deepEqual(names, ["middle.x", "middle.y", "middle.z"]);
  const [x, y, z] = world.measure("middle");
  const { values } = await plot(world, { names: ["middle", "middle.z"] })();
  assert.deepEqual(values.flat(), [x, y, z, z]);
  const colors = names.flatMap((name) => colorsOfNames(world, [name]));
  assert.deepEqual(colorsOfNames(world, names), colors);
  assert.equal(findXQuantity(world, "middle.z").component, 2);
  assert.throws(() => findXQuantity(world, "middle"), /"middle\.z"/);

  world.set("/dimensions", 2);
  assert.equal(readQuantities(world, quantities)[2], null);
  assert.throws(() => findQuantities(world, ["middle.z"]), { code: "unknown-name" });
});

test("a group can still be plotted after its last member has gone", async () => {
  const world = await createWorld({ spawn: [{ prefab: "bird", groups: ["spawned"] }] });
  const tagged = world.spawn("bird", { groups: ["tagged"] });
  const names = ["spawned.count", "tagged.count"];
  const before = findQuantities(world, names);
  world.remove([1, ...tagged]);
  assert.deepEqual(findQuantities(world, names), before);
});

test("the console's swarm starts a plot afresh", async () => {
  const world = await createWorld("swarm", { seed: 1 });
  const curve = plot(world, { names: ["count"] });
  stepSingly(world, 40);
  world.command("swarm 7");
  const { seconds, values } = await curve();
  assert.deepEqual([seconds, values], [[0], [[7]]]);
});

test("the cells of patches count toward what a rerun would cost", async () => {
  const bounds = { type: "wrap", min: [0, 0], max: [500, 500] };
  const rerun = new Rerun(await createWorld({ bounds, patches: { vars: { heat: 0 } } }));
  assert.deepEqual([rerun.canReach([80], 0), rerun.canReach([81], 0)], [true, false]);
});

test("colours are worked out again after a tick, an edit or a move of the player, and not otherwise", async () => {
  const colorBy = { value: "x + player.x", max: 255 };
  const world = await createWorld({
    dt: 1,
    prefabs: { p: { colorBy, steering: { drive: 1, rules: [{ type: "formula", move: "[2, 0]" }] } } },
    spawn: [{ prefab: "p", at: [1, 0] }],
  });
  const first = world._colorLevels();
  assert.equal(world._colorLevels(), first);
  const changes = [
    () => world.step(),
    () => world.setPlayer([10, 0]),
    () => world.set("/prefabs/p/colorBy/value", "7"),
  ];
  const levels = changes.map((change) => {
    change();
    return world._colorLevels()[0];
  });
  assert.deepEqual([first[0], ...levels], [1, 3, 13, 7]);
});
