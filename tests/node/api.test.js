import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, FlockworkError, parseScene, scenes, sweep } from "flockwork";
import { read } from "../support.js";

const refusal = (code, pointer, words) => (error) => {
  assert.ok(error instanceof FlockworkError, String(error));
  assert.deepEqual([error.code, error.pointer], [code, pointer]);
  assert.match(error.message, words);
  return true;
};

test("a world steps, and tells its tick, time, count and seed", async () => {
  const world = await createWorld("three-flocks", { seed: 7 });
  world.step(600);
  assert.deepEqual([world.tick, world.time, world.count, world.seed], [600, 10, 300, 7]);
  assert.deepEqual([...world.agents("blue").id.slice(0, 2)], [101, 102]);
  assert.ok(scenes.includes("flock-steps"));
});

test("with no seed one is picked, and gives the same run again", async () => {
  const [first, other] = [await createWorld("three-flocks"), await createWorld("three-flocks")];
  assert.notEqual(first.seed, other.seed);
  assert.equal((await createWorld("three-flocks", { seed: first.seed })).hash(), first.hash());
});

test("a scene is the same as a name, an object, loose text or UTF-16 bytes", async () => {
  const object = await parseScene("deer");
  const text = `\ufeff// saved in Notepad\r\n${JSON.stringify(object, null, 1)
    .replaceAll("\n", "\r\n")
    .replace(/\r\n}$/, ",\r\n}")}`;
  const worlds = await Promise.all(
    ["deer", object, text, Buffer.from(text, "utf16le")].map((scene) => createWorld(scene, { seed: 1 })),
  );
  assert.equal(new Set(worlds.map((world) => world.hash())).size, 1);
});

test("data from agents() stays good when memory grows, and view() agrees with it", async () => {
  const world = await createWorld("three-flocks", { seed: 1 });
  const [agents, view] = [world.agents(), world.view()];
  const before = [...agents.x];
  assert.deepEqual([...view.x], before);
  assert.equal(world.looks()[view.look[299]].skin, "#04ff42");
  const crowd = await createWorld({ spawn: [{ prefab: "bird", count: 400_000 }] });
  assert.equal(view.x.length, 0, "the memory has grown");
  assert.deepEqual([...agents.x], before);
  crowd.free();
});

test("agents and obstacles are added, moved and removed by id", async () => {
  const world = await createWorld({});
  assert.deepEqual(world.spawn("bird", { count: 3, min: [1, 2], max: [3, 4] }), [1, 2, 3]);
  assert.ok(world.agents().y.every((y) => y >= 2 && y <= 4));
  world.remove(world.agents().id.subarray(1));
  assert.deepEqual(world.spawn("bird", { at: [5, 6], heading: 0 }), [4]);
  assert.deepEqual([world.inspect(4).x, world.inspect(4).y, world.inspect(4).heading], [5, 6, 0]);
  const id = world.addObstacle({ shape: "segment", from: [0, 0], to: [2, 0] });
  world.moveObstacle(id, [5, 5]);
  assert.deepEqual(world.obstacles(), [
    { id, shape: "segment", from: [4, 5], to: [6, 5], thickness: 0, layer: "obstacle", solid: true },
  ]);
  world.removeObstacle(id);
  assert.throws(() => world.removeObstacle(id), refusal("unknown-id", "/id", /obstacle 1/));
});

test("inspect gives the neighbours and the moves that the next tick uses", async () => {
  // These birds see all round and turn at once, so the next heading is that of the sum.
  const world = await createWorld(read("tests/fixtures/v1/scenes/three-flocks.json"), { seed: 2 });
  world.step(300);
  const { x, y, mind } = world.inspect(150);
  const all = world.agents();
  assert.deepEqual(
    mind.neighbors,
    [...all.id].filter((id, i) => id !== 150 && Math.hypot(all.x[i] - x, all.y[i] - y) < 1.5),
  );
  const sum = [0, 1].map((axis) =>
    mind.rules.reduce((total, { move, weight }) => total + (weight * move[axis]) / Math.max(1, Math.hypot(...move)), 0),
  );
  world.step();
  assert.ok(Math.abs(Math.atan2(sum[1], sum[0]) - world.inspect(150).heading) < 1e-5);
});

test("bad input names its cause and its place", async () => {
  await assert.rejects(
    createWorld({ prefabs: { a: { body: { radius: Number.NaN } } } }),
    refusal("invalid-value", "/prefabs/a/body/radius", /NaN/),
  );
  await assert.rejects(
    createWorld({ spwan: [] }),
    (error) => refusal("unknown-key", "/spwan", /"spawn"/)(error) && error.line === undefined,
  );
  await assert.rejects(createWorld('{\n "spawn": ['), { code: "syntax", line: 2, column: 12 });
  await assert.rejects(createWorld("swarm", { seed: -1 }), refusal("invalid-value", "/seed", /whole/));
  await assert.rejects(createWorld(`{ caption: "${"x".repeat(9 << 20)}" }`), refusal("limit", undefined, /8 MB/));
  const brains = Object.fromEntries(Array.from({ length: 33 }, (_, index) => [`b${index}`, "() => ({})"]));
  await assert.rejects(createWorld({ brains }), refusal("limit", "/brains/b32", /32/));
  const world = await createWorld("three-flocks");
  assert.throws(() => world.spawn("bird", { count: 2e6 }), refusal("limit", "/count", /2000000/));
  assert.throws(() => world.spawn("bird", { radus: 1 }), refusal("unknown-key", "/radus", /"radius"/));
  assert.throws(
    () => world.set("/prefabs/bird/body/maxSpeed", Number.NaN),
    refusal("invalid-value", "/prefabs/bird/body/maxSpeed", /finite/),
  );
  assert.throws(() => world.assign("blue", "stray", { skin: "url(x)" }), refusal("invalid-value", "/skin", /colour/));
  assert.throws(() => world.set("/obstacles", Array(10_001).fill({ shape: "circle", at: [0, 0], radius: 1 })), {
    code: "limit",
  });
  assert.throws(() => world.loadAsset("a.behavior", new Uint8Array(9 << 20)), { code: "limit" });
  assert.throws(() => world.loadAsset("a.behavior", `{ sequence: [${"a,".repeat(100_000)}] }`), { code: "limit" });
});

test("birds can be given a tree and get their steering back", async () => {
  // These birds have no least speed, so they can stand still.
  const world = await createWorld(read("tests/fixtures/v1/scenes/three-flocks.json"), { seed: 1 });
  assert.equal(world.assign("blue", "still"), 100);
  world.step(2);
  assert.ok(world.agents("blue").speed.every((speed) => speed === 0));
  assert.equal(world.restore("blue"), 100);
  world.step(2);
  assert.equal(world.inspect(101).mind.type, "steering");
  assert.ok(world.metrics("blue").meanSpeed > 4.9);
});

test("a custom action gets its parameters, keeps memory, sets the target, and fails if it throws", async () => {
  const world = await createWorld({ spawn: [{ prefab: "yellowDeer", at: [0, 0] }] });
  const tree =
    "{ selector: [{ sequence: [{ go: { x: 2 } }, move_to, { log: { message: there } }] }, { log: { message: failed } }] }";
  assert.match(world.loadAsset("t.behavior", tree).warnings[0], /line 1.*"go"/);
  world.defineAction("go", (me, { x }, tools) => {
    me.memory.calls = (me.memory.calls ?? 0) + 1;
    tools.setTarget([x, me.memory.calls]);
    return me.memory.calls < 3 ? "running" : "success";
  });
  world.assign("yellow", "t");
  world.step(10);
  assert.deepEqual(world.inspect(1).mind.state.target, [2, 3]);
  const trespass = () => {
    assert.throws(() => world.step(), FlockworkError);
    return "success";
  };
  for (const action of [() => assert.fail("no"), () => "maybe", trespass]) {
    world.defineAction("go", action);
    world.assign("yellow", "t");
    world.step(2);
    assert.match(world.messages().join("|"), /^The action "go" failed[^|]*\|failed\|failed$/);
  }
});

test("each call of an action has the parameters of its own leaf, fresh, and the prefab of its own agent", async () => {
  const calls = [];
  const note = (me, params, { time }) => {
    calls.push(`${time} ${me.prefab} ${params.n}`);
    params.n = "spoilt";
    return "running";
  };
  const treeOf = (...numbers) => JSON.stringify({ parallel: numbers.map((n) => ({ note: { n } })) });
  const scene = {
    dt: 0.0625,
    assets: { "t.behavior": treeOf(1, 2) },
    prefabs: { a: { parent: "deer", behavior: "t" }, b: { parent: "a" } },
    spawn: [{ prefab: "a", count: 2 }, { prefab: "b" }],
  };
  const world = await createWorld(scene, { actions: { note } });
  const callsAt = (time, numbers) => ["a", "a", "b"].flatMap((name) => numbers.map((n) => `${time} ${name} ${n}`));
  world.step();
  world.loadAsset("t.behavior", treeOf(3, 4));
  world.step();
  assert.deepEqual(calls.sort(), [...callsAt(0, [1, 2]), ...callsAt(0.0625, [3, 4])].sort());
});

test("a sweep gives mean metrics with their spread, reports progress and can be cancelled", async () => {
  const plan = {
    pointer: "/prefabs/particle/steering/noise",
    values: [0.5, 2.5],
    seeds: [1, 2, 3, 4],
    warmup: 1000,
    ticks: 3000,
  };
  const fractions = [];
  const rows = await sweep("vicsek", { ...plan, onProgress: (fraction) => fractions.push(fraction) });
  assert.ok(Math.abs(rows[0].polarization - 0.98) < 0.04 && Math.abs(rows[1].polarization - 0.62) < 0.04);
  assert.ok(rows[1].value === 2.5 && rows[1].spread.polarization > 0 && rows[1].spread.count === 0);
  assert.deepEqual([fractions.at(-1), fractions], [1, fractions.toSorted((a, b) => a - b)]);
  const controller = new AbortController();
  await assert.rejects(sweep("vicsek", { ...plan, onProgress: () => controller.abort(), signal: controller.signal }), {
    code: "aborted",
  });
  await assert.rejects(sweep("vicsek", { ...plan, values: [1, -1] }), { code: "invalid-value" });
});
