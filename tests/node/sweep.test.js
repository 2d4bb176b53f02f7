// `sweep`, checked against worlds that are opened and measured by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, parseScene, sweep } from "flockwork";

const SHORT = { seeds: [3], ticks: 12, warmup: 4, every: 4 };
const FLOCK = { bounds: { type: "wrap", min: [0, 0], max: [8, 8] }, spawn: [{ prefab: "bird", count: 20 }] };

/** Runs a scene as `SHORT` asks, with no help from `sweep`. */
async function byHand(scene, { seed = 3, edit } = {}) {
  const world = await createWorld(scene, { seed });
  edit?.(world);
  world.step(8);
  const first = world.metrics().polarization;
  world.step(4);
  const run = { seed, hash: world.hash(), polarization: (first + world.metrics().polarization) / 2 };
  world.free();
  return run;
}
const essenceOf = ({ seed, hash, polarization }) => ({ seed, hash, polarization });

/** Each egg hatches on the tick that the param names, and its chick dies on the next. */
const HATCHERY = {
  dt: 1,
  params: { size: 1, hatchTick: 3 },
  prefabs: {
    egg: { vars: { mass: "size" }, update: [{ when: "time == hatchTick", become: "chick" }] },
    chick: { groups: ["chicks"], update: [{ die: true }] },
  },
  spawn: [{ prefab: "egg", count: 2 }],
  measures: { mass: "mean(agents, mass)" },
};

test("a grid has a row for each combination, with the last pointer fastest and each seed's own run", async () => {
  const grid = { "/spawn/0/count": [5, 9], "/dt": Float64Array.of(0.1, 0.2, 0.3) };
  const rows = await sweep(FLOCK, { ...SHORT, grid, seeds: [7, 2] });
  const pairs = [5, 9].flatMap((count) => [0.1, 0.2, 0.3].map((dt) => ({ "/spawn/0/count": count, "/dt": dt })));
  assert.deepEqual(
    rows.map((row) => row.settings),
    pairs,
  );
  for (const { settings, runs, polarization, spread } of rows) {
    const scene = { ...FLOCK, dt: settings["/dt"], spawn: [{ prefab: "bird", count: settings["/spawn/0/count"] }] };
    const [first, second] = [await byHand(scene, { seed: 7 }), await byHand(scene, { seed: 2 })];
    assert.deepEqual(runs.map(essenceOf), [first, second]);
    assert.equal(polarization, (first.polarization + second.polarization) / 2);
    assert.ok(Math.abs(spread.polarization - Math.abs(first.polarization - second.polarization) / Math.SQRT2) < 1e-12);
  }
});

test("a row is the scene opened by hand, wherever its pointer leads", async () => {
  const bird = (await createWorld(FLOCK)).get("/prefabs/bird");
  const heavyBird = structuredClone(bird);
  heavyBird.steering.rules[0].weight = 9;
  const family = (neighborRadius, radius) => ({
    ...FLOCK,
    prefabs: {
      elder: { body: { radius }, steering: { neighborRadius, rules: [{ type: "avoidance" }] } },
      child: { parent: "elder", body: { radius: 0.1 }, steering: { neighborRadius: 3 } },
    },
    spawn: ["elder", "child"].map((prefab) => ({ prefab, count: 15 })),
  });
  const walkers = (radius) => ({
    ...FLOCK,
    prefabs: { w: { body: { type: "walker", radius } } },
    spawn: [{ prefab: "w", count: 12 }],
  });
  const rock = (radius) => ({ ...walkers(0.3), obstacles: [{ shape: "circle", at: [4, 4], radius }] });
  const herd = { spawn: [{ prefab: "yellowDeer", count: 4 }], commands: ["loadTestData", "assign yellow critter"] };
  const cases = [
    [FLOCK, "/prefabs/bird/steering/rules/0/weight", 9, { ...FLOCK, prefabs: { bird: heavyBird } }],
    [FLOCK, "/bounds/max/1", 3, { ...FLOCK, bounds: { ...FLOCK.bounds, max: [8, 3] } }],
    [FLOCK, "/dimensions", 3, { ...FLOCK, dimensions: 3 }],
    [FLOCK, "/commands/-", "swarm 3", { ...FLOCK, commands: ["swarm 3"] }],
    [family(1, 0.2), "/prefabs/elder/steering/neighborRadius", 2, family(2, 0.2)],
    [family(1, 0.2), "/prefabs/ELDER/steering/neighborRadius", 2, family(2, 0.2)],
    // Where solid agents start depends on their size, and on the obstacles.
    [walkers(0.2), "/prefabs/w/body/radius", 0.7, walkers(0.7)],
    [rock(0.5), "/obstacles/0/radius", 3, rock(3)],
    [herd, "/spawn/0/count", 7, { ...herd, spawn: [{ prefab: "yellowDeer", count: 7 }] }],
    // This scene has no room for its own spawn.
    [walkers(3), "/spawn/0/count", 1, { ...walkers(3), spawn: [{ prefab: "w" }] }],
  ];
  for (const [scene, pointer, value, edited] of cases) {
    const [{ runs }] = await sweep(scene, { ...SHORT, grid: { [pointer]: [value] } });
    assert.deepEqual(essenceOf(runs[0]), await byHand(edited), pointer);
    assert.notEqual(runs[0].hash, await byHand(scene).then(({ hash }) => hash, String), pointer);
  }
});

test("a scene may be a name, text or bytes, and the caller may change its arguments meanwhile", async () => {
  const scene = await parseScene("vicsek");
  const text = JSON.stringify(scene);
  const plan = { ...SHORT, grid: { "/spawn/0/count": [10] } };
  const sweeps = [scene, "vicsek", text, new TextEncoder().encode(text)].map((given) => sweep(given, plan));
  scene.dt = 0.5;
  plan.grid["/spawn/0/count"][0] = 11;
  const [first, ...others] = await Promise.all(sweeps);
  assert.equal(first[0].count, 10);
  for (const rows of others) assert.deepEqual(rows, first);
});

test("a param reaches the starting values, and any other pointer is set once the world is made", async () => {
  const plan = { seeds: 1, ticks: 1 };
  for (const varied of [
    { pointer: "/params/size", values: [4] },
    { pointer: "/params", values: [{ size: 4, hatchTick: 3 }] },
    { grid: { "/params/size": [4] } },
    { grid: { "/prefabs/egg/vars/mass": [4] } },
  ]) {
    assert.equal((await sweep(HATCHERY, { ...plan, ...varied }))[0].mass, 4);
  }
  assert.equal((await sweep(HATCHERY, { ...plan, pointer: "/prefabs/egg/vars/mass", values: [4] }))[0].mass, 1);

  const [row] = await sweep(FLOCK, { ...SHORT, pointer: "/spawn/0/count", values: [9] });
  assert.deepEqual(essenceOf(row.runs[0]), await byHand(FLOCK, { edit: (world) => world.set("/spawn/0/count", 9) }));
  assert.deepEqual([row.value, "settings" in row], [9, false]);
});

test("a bad plan is refused before any run", async () => {
  let thoughts = 0;
  const brains = { counter: () => void thoughts++ };
  const scene = { params: { size: 1 }, prefabs: { ant: { brain: "counter" } }, spawn: [{ prefab: "ant" }] };
  const hundred = Array.from({ length: 100 }, (_, index) => index + 1);
  const refusals = [
    [{ grid: { "/params/sise": [1] } }, "unknown-key", /Did you mean "size"/],
    [{ pointer: "/params/sise", values: [1] }, "unknown-key", /Did you mean "size"/],
    [{ grid: { "/prefabs/ant/body/radus": [1] } }, "unknown-key", /Did you mean "radius"/],
    [{ grid: { "/prefabs/aunt/health": [1] } }, "unknown-name", /"aunt"/],
    [{ grid: { "/spawn/1/count": [1] } }, "invalid-value", /no item "1"/],
    [{ grid: { "/params/size": [1, 2], "/dt": [0.1, -1] } }, "invalid-value", /\/dt/],
    [{ grid: { "/seed": [1] } }, "wrong-state", /\/seed/],
    [{ grid: { "/dt": [] } }, "invalid-value", /at least one value/],
    [{ grid: { "/dt": 0.1 } }, "invalid-value", /a list/],
    [{ grid: { "/dt": [Number.NaN] } }, "invalid-value", /finite/],
    [{ grid: [0.1] }, "invalid-value", /an object of lists/],
    [{ grid: { "/dt": [0.1] }, pointer: "/dt", values: [0.1] }, "invalid-value", /not both/],
    [{ grid: { "/dt": hundred, "/timeScale": hundred, "/params/size": hundred } }, "limit", /100000 combinations/],
    [{ grid: { "/dt": hundred, "/params/size": hundred }, seeds: 101 }, "limit", /1000000 runs/],
    [{ grid: { "/dt": [0.1] }, group: "ants" }, "unknown-name", /Nobody carries the label "ants"/],
  ];
  for (const [plan, code, message] of refusals) {
    await assert.rejects(sweep(scene, { ...SHORT, brains, ...plan }), { name: "FlockworkError", code, message });
  }
  assert.equal(thoughts, 0);
  await sweep(scene, { ...SHORT, brains, grid: { "/params/size": [2] } });
  assert.equal(thoughts, SHORT.ticks);
});

test("a group counts if anyone carries it on any tick of any run", async () => {
  const plan = { seeds: 1, ticks: 40, warmup: 39, group: "chicks" };
  const rows = await sweep(HATCHERY, { ...plan, grid: { "/params/hatchTick": [-1, 20] } });
  assert.deepEqual(
    rows.map((row) => row.count),
    [0, 0],
  );
  await assert.rejects(sweep(HATCHERY, { ...plan, grid: { "/params/hatchTick": [-1, 100] } }), {
    code: "unknown-name",
    pointer: "/group",
  });
});

test("a measure whose name a row or a run has a use for is kept under another", async () => {
  const names = ["settings", "runs", "seed", "hash", "value", "spread", "__proto__", "constructor", "measures.seed"];
  const measures = Object.fromEntries(names.map((name, index) => [name, String(index + 1)]));
  const [row] = await sweep({ ...FLOCK, measures }, { ...SHORT, grid: { "/dt": [0.1] } });
  const keys = [...names.slice(0, 6).map((name) => `measures.${name}`), "__proto__", "constructor"];
  for (const means of [row, row.runs[0]]) {
    const found = [...keys, "measures.measures.seed"].map((key) => Object.getOwnPropertyDescriptor(means, key)?.value);
    assert.deepEqual(found, [1, 2, 3, 4, 5, 6, 7, 8, 9]);
  }
  assert.deepEqual([row.settings, row.runs.length, row.runs[0].seed], [{ "/dt": 0.1 }, 1, 3]);
  assert.match(row.runs[0].hash, /^[0-9a-f]{16}$/);
});
