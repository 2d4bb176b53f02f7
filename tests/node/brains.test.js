import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, replay, restoreWorld } from "flockwork";
import { makeShapeKeepers } from "../../www/sandbox/shapes.js";
import { golden } from "../support.js";

/** Two bugs on the brain `mine`, and far from them two on `center`. */
async function mixed(define) {
  const world = await createWorld({
    dt: 0.01,
    seed: 1,
    spawn: [
      { prefab: "bug", count: 2, at: [9, 9], radius: 0.08 },
      { prefab: "bug", count: 2, radius: 0.5 },
    ],
  });
  world.tag([1, 2], "mine");
  await define(world);
  world.assign("mine", { brain: "mine" });
  return world;
}

/** A world with one bug for each of these sources, far apart. Ids and thinking follow their order. */
function oneBugEach(sources) {
  const names = sources.map((_, index) => `brain${index}`);
  return createWorld({
    seed: 1,
    brains: Object.fromEntries(names.map((name, index) => [name, sources[index]])),
    prefabs: Object.fromEntries(names.map((name) => [name, { parent: "bug", brain: name }])),
    spawn: names.map((prefab, index) => ({ prefab, at: [100 * index, 0] })),
  });
}

const others = (world) => [3, 4].map((id) => world.inspect(id));
const control = await mixed((world) => world.defineBrain("mine", () => ({})));
control.step(20);

test("a brain is given its views, and its controls drive the bug", async () => {
  const world = await createWorld({
    dt: 0.01,
    bounds: { type: "wrap", min: [0, 0], max: [1, 1] },
    obstacles: [{ shape: "box", at: [0.0625, 0.75], size: [0.25, 0.25], layer: "food", solid: false }],
  });
  for (const x of [0.0625, 0.25, 0.9375]) world.spawn("bug", { at: [x, 0.5], heading: 0 });
  let seen;
  world.defineBrain("look", (me, agents, things, tools) => {
    seen ??= { me: { ...me }, agents, things, tools };
    return { accel: 99, turn: 1 };
  });
  world.assign("bugs", { brain: "look" });
  world.step();
  const radius = Math.fround(0.02);
  assert.deepEqual(seen.agents[0], { id: 3, prefab: "bug", x: -0.0625, y: 0.5, heading: 0, speed: 0, radius });
  assert.deepEqual(seen.things, [{ id: 1, shape: "box", layer: "food", solid: false, x: 0.0625, y: 0.625 }]);
  assert.deepEqual(
    [seen.agents[1].id, seen.me.maxAccel, seen.me.collided, seen.tools.dt, seen.tools.bounds.type],
    [2, 2, false, 0.01, "wrap"],
  );
  for (const [target, current, expected] of [
    [3, -3, 6 - 2 * Math.PI],
    [-3, 3, 2 * Math.PI - 6],
    [Math.PI, 0, -Math.PI],
    [0.5 + 200 * Math.PI, 0, 0.5],
  ]) {
    assert.ok(Math.abs(seen.tools.angleDiff(target, current) - expected) < 1e-9);
  }
  const { type, name, accel, turn, error } = world.inspect(1).mind;
  assert.deepEqual({ type, name, accel, turn, error }, { type: "brain", name: "look", accel: 2, turn: 1, error: null });
});

test("the sandbox keeps the shape of each object that a brain is shown, in the plane and in space", async () => {
  const kept = makeShapeKeepers().map((keeper) => Object.keys(keeper).join());
  for (const at of [
    [0, 0],
    [0, 0, 1],
  ]) {
    let shown;
    const look = (me, [agent], [thing], tools) => {
      shown = [me, agent, thing, tools, tools.bounds];
      return { turn: 0 };
    };
    const scene = {
      dimensions: at.length,
      obstacles: [{ shape: "circle", at: [1, 0], radius: 0.5 }],
      prefabs: { looker: { body: { type: "bird" }, sensorRadius: 3, brain: "look" } },
      spawn: [{ prefab: "looker", count: 2, at, radius: 0.1 }],
    };
    (await createWorld(scene, { brains: { look } })).step();
    for (const keys of shown.map((object) => Object.keys(object).join())) assert.ok(kept.includes(keys), keys);
  }
});

test("an empty memory may be filled or replaced, and a full one emptied", async () => {
  const changes = {
    "me.memory.n = 1": [{ n: 1 }, null],
    "me.memory = { n: 1 }": [{ n: 1 }, null],
    "me.memory.n ? delete me.memory.n : (me.memory.n = 1)": [{}, null],
    "me.memory = []": [{}, /JSON-safe object/],
    "me.memory = null": [{}, /JSON-safe object/],
  };
  const world = await oneBugEach(Object.keys(changes).map((change) => `(me) => { ${change}; return { turn: 0 }; }`));
  world.step(2);
  for (const [index, [change, [expected, failure]]] of Object.entries(changes).entries()) {
    const { memory, error } = world.inspect(index + 1).mind;
    assert.deepEqual(memory, expected, change);
    if (failure) assert.match(error, failure, change);
    else assert.equal(error, null, change);
  }
});

test("a brain that misbehaves harms no other agent", async () => {
  const circular = (me) => Object.assign(me.memory, { self: me.memory });
  const scribble = (me, agents, _, tools) => [
    Object.assign(me, { x: 0 }),
    agents.fill(null),
    tools.bounds.min.fill(Number.NaN),
  ];
  for (const [makeBrain, fails] of [
    [() => () => assert.fail("no"), true],
    [() => () => Promise.reject(new Error("late")), true],
    [() => circular, true],
    [() => (me) => Object.assign(me, { memory: 5 }), true],
    [() => (me) => Object.assign(me.memory, { text: "x".repeat(1e5) }), true],
    [(world) => () => world.remove([3]), true],
    [(world) => () => world.free(), true],
    [() => () => ({ accel: Number.NaN, turn: "left" }), false],
    [() => () => null, false],
    [() => scribble, false],
  ]) {
    const world = await mixed((it) => it.defineBrain("mine", makeBrain(it)));
    world.step(20);
    assert.deepEqual([others(world), world.agents("mine")], [others(control), control.agents("mine")]);
    const levels = world.log().map(({ level }) => level);
    assert.deepEqual([levels, world.inspect(1).mind.error !== null], [[fails ? "error" : "warning"], fails]);
  }
});

test("a brain may use another world, even if that makes memory grow", async () => {
  const other = await createWorld({});
  const world = await mixed((it) =>
    it.defineBrain("mine", () => ({ accel: other.spawn("bird", { count: 300_000 }) && 1 })),
  );
  world.step();
  assert.deepEqual([world.inspect(2).mind.accel, other.count], [1, 600_000]);
  other.free();
});

test("source text that loops, recurses or allocates without end is stopped, and a replay agrees", async () => {
  for (const source of [
    "(me, a, t, tools) => { me.memory.n = tools.time; while (me.id === 2 && tools.time > 0.05); return { accel: 1 }; }",
    "() => Array.prototype.indexOf.call({ length: 1e15 }, 1)",
    "() => /(a+)+$/.test('a'.repeat(60) + 'b')",
    "() => { for (;;) try { for (;;); } catch {} }",
    "function again() { return again() + 1; }",
    "() => { const hoard = []; for (;;) hoard.push(new Array(1e5).fill(1)); }",
    "() => { (globalThis.hoard ??= []).push(new ArrayBuffer(5e6)); return { accel: 0 }; }",
    "() => new ArrayBuffer(1e9)",
    "() => ({ get accel() { for (;;); } })",
  ]) {
    const world = await mixed((it) => it.loadBrain("mine", source));
    world.step(20);
    assert.match(world.inspect(1).mind.error, /stopped|stack overflow/, source);
    assert.deepEqual([others(world), world.messages().length], [others(control), 1]);
    await world.loadBrain("mine", "() => ({ accel: 1 })");
    world.step(5);
    assert.deepEqual([world.inspect(1).mind.error, world.inspect(1).mind.accel], [null, 1]);
    assert.equal((await replay(world.recording())).matchesRecording, true, source);
  }
});

/** A statement that leaves an array of so many bytes in a cycle, which only the collector can free. */
const cyclicGarbage = (bytes) => `{ const cycle = { data: new ArrayBuffer(${bytes}) }; cycle.self = cycle; }`;

test("cyclic garbage is collected, whether it comes over many ticks, from many agents or in one call", async () => {
  // Each case makes more than the sandbox's 64 MB. More agents bring the fuel to make that in one tick.
  for (const [count, ticks, body] of [
    [2, 100, cyclicGarbage(500_000)],
    [3000, 2, cyclicGarbage(25_000)],
    [3000, 1, `if (me.id === 1) for (let i = 0; i < 70; i++) ${cyclicGarbage(1e6)}`],
    [1, 3, cyclicGarbage(32e6)],
    [1, 12, `globalThis.table ??= new ArrayBuffer(35e6); if (tools.time > 0) ${cyclicGarbage(3e6)}`],
    [1, 60, "const list = []; list.push(list); for (let i = 0; i < 2e4; i++) list.push(i, i, i, i, i, i, i, i);"],
  ]) {
    const world = await createWorld({
      brains: { untidy: `(me, agents, things, tools) => { ${body} return { accel: 1 }; }` },
      prefabs: { untidy: { parent: "bug", brain: "untidy" } },
      spawn: [{ prefab: "untidy", count, radius: 100 }],
    });
    world.step(ticks);
    assert.deepEqual([world.messages(), world.inspect(count).mind.accel], [[], 1], body);
    world.free();
  }
});

test("collections do not use up the fuel of a brain with many live objects", async () => {
  // The arrays take nine tenths of the basic fuel, and each brings about a collection.
  const source = `const table = [];
    () => {
      if (table.length < 3e5) for (let i = 0; i < 3e4; i++) table.push({});
      else for (let i = 0; i < 4; i++) new ArrayBuffer(9e6);
      return { accel: 1 };
    }`;
  const world = await oneBugEach([source]);
  world.step(12);
  assert.deepEqual([world.messages(), world.inspect(1).mind.accel], [[], 1]);
});

test("a brain that hoards is stopped for memory, in cycles or in small pieces too", async () => {
  for (const piece of ["new ArrayBuffer(2e6)", "Array.from({ length: 2e4 }, () => ({}))"]) {
    const source = `() => { const link = { piece: ${piece}, rest: globalThis.hoard }; globalThis.hoard = link.self = link; }`;
    const world = await mixed((it) => it.loadBrain("mine", source));
    world.step(60);
    assert.match(world.inspect(1).mind.error, /stopped for using more than 64 MB/, piece);
  }
});

test("a brain that leaves no room even for an error is stopped, and one that throws null is not", async () => {
  // Once no large piece fits, it fills what is left with small ones, which are freed as its throw unwinds.
  const source = `const large = [];
    () => { try { large.push(new ArrayBuffer(1e6)); } catch { for (let small; ; ) small = { small }; } }`;
  const hoarder = await mixed((it) => it.loadBrain("mine", source));
  const thrower = await mixed((it) => it.loadBrain("mine", "() => { throw null; }"));
  hoarder.step(60);
  thrower.step();
  assert.match(hoarder.inspect(1).mind.error, /stopped for using more than 64 MB/);
  assert.equal(thrower.inspect(1).mind.error, "null");
});

test("a brain may nest 1,000 calls, and a deeper one fails for that call alone", async () => {
  const source = `(me) => {
    const depthOf = (n) => (n === 0 ? 0 : depthOf(n - 1) + 1);
    me.memory.depth = depthOf(me.id === 1 ? 1000 : 1e6);
  }`;
  const world = await mixed((it) => it.loadBrain("mine", source));
  world.step(2);
  assert.deepEqual([world.inspect(1).mind.memory, world.inspect(1).mind.error], [{ depth: 1000 }, null]);
  assert.match(world.inspect(2).mind.error, /stack overflow/);
});

const ENDLESS = "() => { for (;;); }";
/** It counts its calls in a global, which shows whether a call that was cut short has left a trace. */
const countingBrain = (turns) => `let calls = 0;
  (me) => { me.memory.calls = ++calls; for (let i = 0; i < ${turns}; i++); return { accel: 1 }; }`;

test("at most two brains overrun in full on a tick, and no other brain is stopped for it", async () => {
  const world = await oneBugEach([...Array(5).fill(ENDLESS), countingBrain(10), countingBrain(5e5)]);
  const [light, heavy] = [6, 7];
  const stopTicks = () =>
    world
      .recording()
      .edits.filter(([, edit]) => edit.op === "stopBrain")
      .map(([tick]) => tick);

  world.step();
  assert.match(world.inspect(heavy).mind.error, /for one tick/);
  const resumed = await restoreWorld(world.snapshot());
  world.step(3);
  assert.deepEqual(stopTicks(), [0, 0, 1, 1, 2]);
  // The light brain fits in its ration. The heavy one loses the two ticks on which two were stopped.
  const minds = [light, heavy].map((id) => world.inspect(id).mind);
  assert.deepEqual(
    minds.map(({ error, memory }) => [error, memory.calls]),
    [
      [null, 4],
      [null, 2],
    ],
  );
  assert.equal(world.messages().filter((line) => line.includes("endless loop")).length, 5);
  assert.equal((await replay(world.recording())).matchesRecording, true);
  resumed.step(3);
  assert.deepEqual(resumed.inspect(heavy), world.inspect(heavy));
});

test("correct brains keep their whole budget, however many they are", async () => {
  const world = await oneBugEach(Array(6).fill(countingBrain(2e6)));
  world.step();
  assert.deepEqual([world.messages(), world.inspect(6).mind.memory], [[], { calls: 1 }]);
});

test("other tasks run between source texts that are slow to evaluate", async () => {
  const slow = "for (let i = 0; i < 5e5; i++); () => ({})";
  const world = await createWorld({});
  const order = [];
  const load = async (name) => {
    await world.loadBrain(name, slow);
    order.push(name);
  };
  const first = load("first").then(() => new Promise((resolve) => setTimeout(() => resolve(order.push("task")))));
  await Promise.all([first, load("second"), load("third")]);
  assert.ok(order.indexOf("task") < order.indexOf("third"), order.join());
});

test("source text reaches no DOM, network or clock", async () => {
  const names = "window document fetch XMLHttpRequest Date performance setTimeout process require std os WeakRef".split(
    " ",
  );
  const source = `(me, agents) => { const global = agents.constructor.constructor("return this")(); me.memory.found = ${JSON.stringify([...names, "Math"])}.filter((name) => name in global); }`;
  const world = await mixed((it) => it.loadBrain("mine", source));
  world.step();
  assert.deepEqual(world.inspect(1).mind.memory, { found: ["Math"] });
});

test("a typo in source text is refused with its line, and the old brain stays", async () => {
  const world = await mixed((it) => it.loadBrain("mine", "const gain = 1;\n() => ({ accel: gain });"));
  await assert.rejects(world.loadBrain("mine", "(me) => {\n  return { accel: 1 turn: 0 };\n}"), {
    code: "syntax",
    line: 2,
  });
  await assert.rejects(world.loadBrain("mine", "42"), /must be a function/);
  await assert.rejects(world.loadBrain("mine", "for (;;);"), /too much work/);
  world.step();
  assert.equal(world.inspect(1).mind.accel, 1);
});

test("a sandboxed brain reaches its golden hash, also through a snapshot", async () => {
  const world = await createWorld(golden.sandbox.scene);
  world.step(100);
  const copy = await restoreWorld(world.snapshot());
  for (const it of [world, copy]) it.step(100);
  assert.deepEqual([world.hash(), copy.hash(), world.messages()], [golden.sandbox.hash, golden.sandbox.hash, []]);
});
