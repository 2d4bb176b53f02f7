// How a program reads a model, and how its own functions see one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, FlockworkError, fromLink, replay, restoreWorld, toLink } from "flockwork";
import { frozenModel } from "../../scripts/reference-models.js";

/** Two agents whose `energy` is 3 and 5, with the given mind, on a grid of three cells by two. */
const pair = (mind = {}) => ({
  seed: 1,
  bounds: { type: "walls", min: [0, 0], max: [6, 4] },
  patches: { size: 2, vars: { height: "x + 10 * y" } },
  prefabs: { cell: { vars: { energy: 3 }, sensorRadius: 5, ...mind } },
  spawn: [
    { prefab: "cell", at: [1, 1] },
    { prefab: "cell", at: [3, 2], vars: { energy: 5 } },
  ],
  measures: { total: "sum(agents, energy)", middle: "mean(agents, position)" },
});

test("measure takes a name or a formula, and measures gives all the named ones", async () => {
  const world = await createWorld(pair());
  assert.equal(world.measure("total"), 8);
  assert.equal(world.measure("maxOf(agents, energy)"), 5);
  assert.deepEqual(world.measures(), { total: 8, middle: [2, 1.5] });
});

test("agents gives a column for each var, and patches goes row by row from the lower left", async () => {
  const world = await createWorld(pair());
  assert.deepEqual(world.agents().vars, { energy: Float32Array.of(3, 5) });
  const height = Float32Array.of(11, 13, 15, 31, 33, 35);
  assert.deepEqual(world.patches(), { columns: 3, rows: 2, min: [0, 0], size: 2, vars: { height } });
  assert.equal((await createWorld({})).patches(), null);
});

test("a brain reads its own vars and its neighbours', as a function and in the sandbox", async () => {
  const compare = (me, agents) => {
    me.memory.seen = [me.vars.energy, agents[0].vars.energy];
    return { accel: 0, turn: 0 };
  };
  const scene = pair({ brain: "compare" });
  for (const world of [
    await createWorld(scene, { brains: { compare } }),
    await createWorld({ ...scene, brains: { compare: String(compare) } }),
  ]) {
    world.step();
    assert.deepEqual(world.inspect(1).mind.memory.seen, [3, 5]);
    assert.deepEqual(world.inspect(2).mind.memory.seen, [5, 3]);
  }
});

test("each sighting has its own copy of the vars that its agent has, whatever their names", async () => {
  const spoil = (me, agents) => {
    me.memory.seen = agents.map(({ vars }) => Object.entries(vars).sort().join(" "));
    for (const { vars } of [me, ...agents]) vars.constructor = 9;
    return { turn: 0 };
  };
  const scene = {
    prefabs: {
      looker: { parent: "bug", brain: "spoil", sensorRadius: 9 },
      odd: { parent: "looker", vars: { ["__proto__"]: 1, constructor: 2 } },
    },
    spawn: ["odd", "looker", "looker"].map((prefab, index) => ({ prefab, at: [index ** 2, 0] })),
  };
  for (const world of [
    await createWorld(scene, { brains: { spoil } }),
    await createWorld({ ...scene, brains: { spoil: String(spoil) } }),
  ]) {
    world.step();
    assert.deepEqual(world.inspect(2).mind.memory.seen, ["__proto__,1 constructor,2", ""]);
    assert.deepEqual(world.inspect(3).mind.memory.seen, ["", "__proto__,1 constructor,2"]);
  }
});

test("an action reads its agent's vars", async () => {
  const seen = new Map();
  const report = (me) => {
    seen.set(me.id, me.vars.energy);
    return "running";
  };
  const scene = { ...pair({ behavior: "tell" }), assets: { "tell.behavior": "{ sequence: [report] }" } };
  (await createWorld(scene, { actions: { report } })).step();
  assert.deepEqual([seen.get(1), seen.get(2)], [3, 5]);
});

test("a bad formula gets its pointer, column and nearest name, and leaves the world as it was", async () => {
  const world = await createWorld(pair({ update: [{ set: { energy: "energy - dt" } }] }));
  const before = world.snapshot();
  const pointer = "/prefabs/cell/update/0/set/energy";
  assert.throws(
    () => world.set(pointer, "1 + enrgy"),
    (error) => {
      assert.ok(error instanceof FlockworkError);
      assert.deepEqual([error.code, error.pointer, error.column], ["unknown-name", pointer, 5]);
      assert.match(error.message, /Did you mean "energy"/);
      return true;
    },
  );
  assert.deepEqual(world.snapshot(), before);
});

test("the revision grows on the tick that a prefab first appears, and not on others", async () => {
  const world = await createWorld({
    prefabs: { egg: { update: [{ when: "time > 1", become: "chick" }] }, chick: { skin: "gold" } },
    spawn: [{ prefab: "egg" }],
  });
  const { revision } = world;
  world.step(30);
  assert.equal(world.revision, revision);
  world.step(60);
  assert.ok(world.revision > revision);
  assert.equal(world.looks()[world.view().look[0]].prefab, "chick");
});

test("a link and a snapshot made in mid-epidemic carry on as the world does", async () => {
  const world = await createWorld(frozenModel("epidemic"), { seed: 1 });
  world.step(200);
  world.set("/params/contagion", 0.9);
  world.step(100);
  assert.ok(Object.values(world.measures()).every((count) => count > 0));
  const linked = await replay(await fromLink(await toLink(world.recording())));
  assert.equal(linked.matchesRecording, true);
  const restored = await restoreWorld(world.snapshot());
  world.step(300);
  for (const copy of [linked, restored]) {
    copy.step(300);
    assert.deepEqual([copy.hash(), copy.measures()], [world.hash(), world.measures()]);
  }
});
