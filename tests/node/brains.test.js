import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, replay, restoreWorld } from "flockwork";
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
    assert.deepEqual([world.messages().length, world.inspect(1).mind.error !== null], [Number(fails), fails]);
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
    "() => { (globalThis.hoard ??= []).push(new ArrayBuffer(5e6)); }",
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
