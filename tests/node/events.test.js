// `events()` as a program meets it. `crates/flockwork/tests/events` checks which events there are.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, replay, restoreWorld } from "flockwork";

const YARD = {
  seed: 1,
  bounds: { type: "walls", min: [-5, -5], max: [5, 5] },
  prefabs: {
    hero: { body: { type: "walker", radius: 0.5 } },
    coin: { body: { type: "bird", radius: 0.2 } },
    egg: { update: [{ become: "hen" }] },
    hen: { update: [{ spawn: { prefab: "coin" }, die: true }] },
  },
  obstacles: [{ shape: "box", at: [-3.5, 0], size: [1, 4] }],
  spawn: [
    { prefab: "hero", at: [0, 0] },
    { prefab: "coin", at: [2, 0] },
  ],
};

const withoutTicks = (events) => events.map(({ tick: _, ...rest }) => rest);

test("a driven hero meets a coin, the wall, the coin again and an obstacle, each once", async () => {
  const world = await createWorld(YARD, { events: true });
  world.drive(1, [0.9, 0]);
  world.step(600);
  world.drive(1, [-0.9, 0]);
  world.step(900);
  assert.deepEqual(withoutTicks(world.events()), [
    { type: "contact", id: 1, other: 2 },
    { type: "contact", id: 1, other: null, wall: true },
    { type: "contact", id: 1, other: 2 },
    { type: "contact", id: 1, other: null, obstacle: 1 },
  ]);
  assert.deepEqual(world.events(), []);
  world.free();
});

test("each type of event has the tick that a program reads just after it", async () => {
  const world = await createWorld(YARD, { events: true });
  world.step(10);
  world.spawn("egg", { at: [0, 3] });
  world.step(2);
  world.setAgent(1, { at: [0, 3] });
  world.step(1);
  world.hit(4, { damage: 1000 });
  assert.deepEqual(world.events(), [
    { type: "birth", tick: 10, id: 3, other: null },
    { type: "become", tick: 11, id: 3, other: null },
    { type: "death", tick: 12, id: 3, other: null },
    { type: "birth", tick: 12, id: 4, other: 3 },
    { type: "contact", tick: 13, id: 1, other: 4 },
    { type: "hit", tick: 13, id: 4, other: null },
    { type: "death", tick: 13, id: 4, other: null },
  ]);
  world.free();
});

test("a listener of each tick hears of that tick's events, and may act on them", async () => {
  const world = await createWorld(YARD, { events: true });
  const heard = [];
  world.onTick(() => {
    for (const { type, tick, other } of world.events()) {
      heard.push([type, world.tick - tick]);
      if (type === "contact") world.remove([other]);
    }
  });
  world.drive(1, [0.9, 0]);
  world.step(200);
  assert.deepEqual(heard, [
    ["contact", 0],
    ["death", 1],
  ]);
  world.free();
});

test("a restored or replayed world reports no contact that was going on already", async () => {
  const world = await createWorld(YARD);
  world.setAgent(2, { at: [0, 0] });
  world.step(3);
  const options = { events: true };
  for (const copy of [await restoreWorld(world.snapshot(), options), await replay(world.recording(), options)]) {
    copy.setAgent(2, { at: [0.1, 0] });
    copy.step(1);
    copy.setAgent(2, { at: [3, 0] });
    copy.step(1);
    copy.setAgent(2, { at: [0, 0] });
    copy.step(1);
    assert.deepEqual(copy.events(), [{ type: "contact", tick: 6, id: 1, other: 2 }]);
    copy.free();
  }
  world.free();
});

test("the list says how many it dropped", async () => {
  const world = await createWorld(YARD, { events: true });
  world.spawn("coin", { count: 100_007 });
  const events = world.events();
  assert.equal(events.length, 100_000);
  assert.equal(events.dropped, 7);
  assert.equal(world.events().dropped, 0);
  world.free();
});

test("a world that keeps no events says how to have them, and goes on", async () => {
  const world = await createWorld(YARD);
  assert.throws(() => world.events(), { code: "wrong-state", message: /events: true/ });
  world.step(1);
  assert.equal(world.tick, 1);
  world.free();
});
