// Driving a world through the JavaScript API. The Rust tests cover what the edits do to each body.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, fromLink, replay, restoreWorld, toLink } from "flockwork";

const TWO_DEER = {
  spawn: [
    { prefab: "deer", at: [0, 0] },
    { prefab: "deer", at: [5, 0], groups: ["far"] },
  ],
};

test("a game's edits come back from a recording, a link, a keyframe and a snapshot", async () => {
  const world = await createWorld("menagerie", { seed: 2 });
  const [hero] = world.spawn("bird", { at: [1, 1] });
  let keyframe;
  world.onTick(() => {
    world.drive(hero, world.tick % 20 < 15 ? [world.tick / 40, 1] : null);
    if (world.tick % 7 === 0) world.setAgent(hero, { at: [world.tick / 10, 0], speedFactor: world.tick / 30 });
    if (world.tick === 30) keyframe = world.keyframe();
  });
  world.step(50);
  const recording = await fromLink(await toLink(world.recording()));
  const copies = [
    await replay(recording),
    await replay(recording, { from: keyframe }),
    await restoreWorld(world.snapshot()),
  ];
  for (const copy of copies) {
    assert.equal(copy.hash(), world.hash());
    assert.deepEqual(copy.inspect(hero).driven, [1.25, 1]);
  }
});

test("bad arguments are refused with their place, and the world is as it was", async () => {
  const world = await createWorld(TWO_DEER, { seed: 1 });
  const before = [world.snapshot(), world.recording()];
  for (const [call, code, pointer] of [
    [() => world.setAgent(3, {}), "unknown-id", "/id"],
    [() => world.setAgent(1, { at: [5, 0] }), "no-room", "/at"],
    [() => world.setAgent(1, { at: [Number.NaN, 0] }), "invalid-value", "/at/0"],
    [() => world.setAgent(1, { position: [1, 0] }), "unknown-key", "/position"],
    [() => world.setAgent(1, { id: 2 }), "unknown-key", "/id"],
    [() => world.setAgent(1, { vars: { energy: 1 } }), "unknown-name", "/vars/energy"],
    [() => world.drive(1), "invalid-value", "/velocity"],
    [() => world.drive(1, 3), "invalid-value", "/velocity"],
    [() => world.drive(1.5, [1, 0]), "invalid-value", "/id"],
    [() => world.near({ x: 0, y: 0 }, 1), "invalid-value", "/at"],
    [() => world.near([0, "1"], 1), "invalid-value", "/at"],
    [() => world.near([0], 1), "invalid-value", "/at"],
    [() => world.near([0, 0]), "invalid-value", "/radius"],
    [() => world.near([0, 0], -1), "invalid-value", "/radius"],
    [() => world.near([0, 0], 1, 7), "invalid-value", "/group"],
    [() => world.has("1"), "invalid-value", "/id"],
    [() => world.onTick(), "invalid-value", "/fn"],
  ]) {
    assert.throws(call, { name: "FlockworkError", code, pointer }, String(call));
  }
  assert.deepEqual([world.snapshot(), world.recording()], before);
  await assert.rejects(createWorld({}, { record: "no" }), { pointer: "/record" });
  await assert.rejects(createWorld({}, { events: 1 }), { pointer: "/events" });
});

test("near gives a plain list, from a list or a typed array, and has tells who lives", async () => {
  const world = await createWorld(TWO_DEER, { seed: 1 });
  assert.deepEqual(world.near([4, 0], Number.POSITIVE_INFINITY), [2, 1]);
  assert.deepEqual(world.near(Float32Array.of(0, 0), 5), [1, 2]);
  assert.deepEqual(world.near([0, 0], 5, "far"), [2]);
  world.remove(1);
  assert.deepEqual(
    [0, 1, 2, 3].map((id) => world.has(id)),
    [false, false, true, false],
  );
});

test("onTick is called once after each tick, in step and in profile, until it is stopped", async () => {
  const world = await createWorld(TWO_DEER, { seed: 1 });
  const twin = await createWorld(TWO_DEER, { seed: 1 });
  const ticks = [];
  let notices = 0;
  world.subscribe(() => notices++);
  const stop = world.onTick((given) => {
    ticks.push(given.tick);
    if (given.tick === 6) stop();
  });
  world.step(3);
  world.step(0);
  assert.deepEqual(Object.keys(world.profile(2)), ["index", "think", "move", "collide"]);
  world.step(5);
  assert.deepEqual(ticks, [1, 2, 3, 4, 5, 6]);
  assert.equal(notices, 4);
  twin.step(10);
  assert.equal(world.hash(), twin.hash());
});

test("one function may be given to onTick twice, and each is stopped by itself", async () => {
  const world = await createWorld();
  let calls = 0;
  const count = () => calls++;
  const stopFirst = world.onTick(count);
  world.onTick(count);
  world.step();
  stopFirst();
  world.step();
  assert.equal(calls, 3);
});

test("what an onTick function throws ends the step, and it may free its world but not step it", async () => {
  const world = await createWorld(TWO_DEER, { seed: 1 });
  let act = () => assert.notEqual(world.tick, 2, "mine");
  world.onTick(() => act());
  assert.throws(() => world.step(1e7 + 1), { code: "limit" });
  assert.throws(() => world.step(5), /mine/);
  assert.equal(world.tick, 2);

  act = () => world.step();
  assert.throws(() => world.step(5), { code: "wrong-state" });
  assert.equal(world.tick, 3);

  act = () => world.free();
  world.step(5);
  assert.ok(world.freed);
});

test("moving an agent raises the revision only when it changes the looks", async () => {
  const world = await createWorld({ spawn: [{ prefab: "bird", count: 2 }] });
  const isRevisedBy = (edit) => {
    const before = [world.revision, world.looks()];
    edit();
    if (world.revision === before[0]) assert.deepEqual(world.looks(), before[1]);
    return world.revision > before[0];
  };
  assert.ok(isRevisedBy(() => world.drive(1, [1, 0])));
  assert.ok(!isRevisedBy(() => world.drive(1, [0, 1])));
  assert.ok(!isRevisedBy(() => world.setAgent(1, { at: [3, 3], heading: 1 })));
  assert.ok(isRevisedBy(() => world.setAgent(1, { skin: "red" })));
  assert.ok(isRevisedBy(() => world.setAgent(1, { skin: "blue" })));
  assert.ok(isRevisedBy(() => world.drive(1, null)));
});

test("with record: false, a recording starts at the present tick, however the world was made", async () => {
  const first = await createWorld(TWO_DEER, { seed: 1 });
  first.step(4);
  const worlds = [
    await createWorld(TWO_DEER, { seed: 1, record: false }),
    await restoreWorld(first.snapshot(), { record: false }),
    await replay(first.recording(), { record: false }),
  ];
  for (const world of worlds) {
    world.drive(1, [1, 0]);
    world.step(9 - world.tick);
    world.hit(2);
    const recording = world.recording();
    assert.deepEqual([recording.firstTick, recording.tick, recording.edits], [9, 9, []]);
    assert.equal((await replay(recording, { from: world.keyframe() })).matchesRecording, true);
  }
});
