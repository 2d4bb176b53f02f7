import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, FlockworkError, replay, restoreWorld } from "flockwork";
import { picker } from "../support.js";

const memoryOf = (world) => world.view().id.buffer.byteLength;

test("100,000 ticks of spawning and removing, and 1,000 worlds, leave memory flat", async () => {
  let world = await createWorld({ seed: 1, bounds: { type: "wrap" }, spawn: [{ prefab: "bird", count: 20 }] });
  const churn = async (ticks, worlds) => {
    for (let tick = 0; tick < ticks; tick += 5) {
      world.spawn(tick % 2 ? "deer" : "bird");
      world.remove([world.agents().id[0]]);
      world.step(5);
    }
    // Restoring drops the recording, which is the one thing that may grow.
    const snapshot = world.snapshot();
    world.free();
    world = await restoreWorld(snapshot);
    for (let count = 0; count < worlds; count++) {
      const brief = await createWorld(count % 2 ? "deer" : "three-flocks");
      brief.step();
      brief.free();
    }
  };
  for (let round = 0; round < 3; round++) await churn(10_000, 100);
  const warm = memoryOf(world);
  for (let round = 0; round < 10; round++) await churn(10_000, 100);
  assert.equal(memoryOf(world), warm);
});

test("thousands of calls with bad values give only FlockworkErrors, and change nothing", async () => {
  const pick = picker(1);
  const circular = {};
  circular.self = circular;
  const unreadable = Object.defineProperty({}, "count", { enumerable: true, get: () => assert.fail("no") });
  const bad = [
    Number.NaN,
    -1,
    1.5,
    1e12,
    Number.POSITIVE_INFINITY,
    0,
    9999,
    "",
    "<b>",
    "\ud800",
    "__proto__",
    null,
    undefined,
    true,
    5n,
    Symbol("x"),
    () => 1,
    [],
    [Number.NaN, 0],
    [1, 2, 3],
    [9999],
    new Array(1e9),
    {},
    circular,
    unreadable,
    new Date(0),
    new Map(),
    Object.create(null),
    new Uint8Array(3),
    { op: "nuke" },
  ];
  const label = () => pick(["yellow", "cyan", "magenta", "bugs"]);
  const id = () => pick([1, 2, 7, 12, 21, 25]);
  const pointer = () =>
    pick([
      "/prefabs/cyanDeer/body/radius",
      "/prefabs/bird/steering/rules/1/weight",
      "/obstacles/0/radius",
      "/spawn/0/count",
      "/bounds/max/1",
      "/prefabs/deer",
      "/view",
      "/legend/0",
    ]);
  const good = {
    step: () => [3],
    spawn: () => [pick(["deer", "bird", "bug"]), { count: 2, at: [0, 0], radius: 5 }],
    remove: () => [[id()]],
    addObstacle: () => [{ shape: "box", at: [1, 1], size: [1, 1] }],
    moveObstacle: () => [1, [2, 2]],
    removeObstacle: () => [3],
    set: () => [pointer(), 0.5],
    get: () => [pointer()],
    command: () => [pick(["loadTestData", "groupTestThree", "groupTestFive", "help"])],
    defineGroup: () => [{ groupLabel: label(), needsHive: true, behavior: "run" }],
    tag: () => [[id()], label()],
    untag: () => [[id()], label()],
    join: () => [label(), [id()]],
    leave: () => [[id()]],
    assign: () => [
      label(),
      pick(["stray", { brain: "chase" }, { steering: { drive: 1 } }]),
      { skin: "red", unison: false },
    ],
    restore: () => [label()],
    setSpeed: () => [label(), 2],
    loadAsset: () => ["a.behavior", "success"],
    defineAction: () => ["idle", () => "success"],
    defineBrain: () => ["idle", () => ({})],
    setPlayer: () => [[1, 1]],
    hit: () => [id(), { damage: 5 }],
    inspect: () => [id()],
    metrics: () => [label()],
    agents: () => [label()],
    treeText: () => ["stray"],
  };
  const spoil = (value) => {
    const keys = value && typeof value === "object" ? Object.keys(value) : [];
    return keys.length && pick([0, 1, 1])
      ? ((key) => Object.assign(value, { [key]: spoil(value[key]) }))(pick(keys))
      : pick(bad);
  };
  const [bystander, counts] = [await createWorld("swarm", { seed: 1 }), { refused: 0, accepted: 0 }];
  const untouched = bystander.hash();
  for (let round = 0; round < 30; round++) {
    const world = await createWorld("deer", { seed: round });
    for (let call = 0; call < 300; call++) {
      const method = pick(Object.keys(good));
      const args = good[method]();
      const index = pick([...args.keys(), ...args.keys(), -1]);
      if (index >= 0) args[index] = spoil(args[index]);
      const before = [world.hash(), world.revision];
      try {
        world[method](...args);
        counts.accepted++;
      } catch (error) {
        assert.ok(error instanceof FlockworkError && error.code !== "internal", `${method}: ${error.stack}`);
        assert.deepEqual([world.hash(), world.revision], before, method);
        counts.refused++;
      }
    }
    world.free();
    world.free();
    for (const [method, args] of Object.entries(good))
      assert.throws(() => world[method](...args()), { code: "wrong-state" });
    assert.throws(() => world.tick, FlockworkError);
  }
  for (const value of bad) {
    for (const open of [
      createWorld,
      restoreWorld,
      replay,
      (it) => createWorld("swarm", it),
      (it) => bystander.loadBrain(it, it),
    ]) {
      await open(value).catch((error) =>
        assert.ok(error instanceof FlockworkError && error.code !== "internal", error.stack),
      );
    }
  }
  assert.ok(counts.refused > 4000 && counts.accepted > 1000, JSON.stringify(counts));
  assert.equal(bystander.hash(), untouched);
});
