import assert from "node:assert/strict";
import { test } from "node:test";
import { FixedTimestep } from "../../www/element/fixed-timestep.js";

/** A world on a pretend clock, each of whose ticks takes `cost` milliseconds. */
function pretend(context, cost = 0) {
  let now = 0;
  context.mock.method(performance, "now", () => now);
  const world = {
    dt: 1 / 60,
    ticks: 0,
    step() {
      world.ticks++;
      now += cost;
    },
  };
  return [world, new FixedTimestep()];
}

for (const rate of [30, 60, 144]) {
  test(`ten seconds at ${rate} frames a second run 600 ticks, and the picture moves evenly`, (context) => {
    const [world, timestep] = pretend(context);
    for (let frame = 0; frame <= 10 * rate; frame++) {
      const lag = timestep.advance((1000 * frame) / rate, world, 1);
      assert.ok(Math.abs(world.ticks / 60 - lag - (frame / rate - 1 / 60)) < 1e-9);
    }
    assert.ok(Math.abs(world.ticks - 600) <= 1);
  });
}

test("a tab that was hidden for a minute does not race to catch up", (context) => {
  const [world, timestep] = pretend(context);
  for (const time of [0, 60_000, 60_017, 60_034]) timestep.advance(time, world, 1);
  assert.equal(world.ticks, 3);
});

test("a world too heavy for real time runs one tick a frame, and builds up no debt", (context) => {
  const [world, timestep] = pretend(context, 100);
  for (let frame = 0; frame <= 50; frame++) timestep.advance(101 * frame, world, 1);
  assert.equal(world.ticks, 50);
});
