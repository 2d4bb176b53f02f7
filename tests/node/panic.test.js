// A bug in the wasm module costs at most the world that it strikes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, replay } from "flockwork";

/** An atlas has a sprite for each of 32 headings, at each of 4 offsets within a pixel. */
const SPRITE_COUNT = 32 * 4;

const hashAfter = async (ticks) => {
  const world = await createWorld("three-flocks", { seed: 1 });
  world.step(ticks);
  return world.hash();
};

/** Makes the module panic. No canvas is this large, and the size of its buffer wraps round to 0. */
function drawOutsideTheBuffer(layer) {
  const side = 4;
  const margin = side + 3;
  const rgba = new Uint8Array(side * side * 4 * SPRITE_COUNT).fill(255);
  layer.load(2 ** 15 - 2 * margin, 2 ** 15 - 2 * margin, [{ side, rgba }]);
  layer.draw(undefined, { scale: 1, left: 100, top: 100, lag: 0 }, { beats: 0, beatsPerRate: 0 });
}

/** The wasm module reads this clock in the middle of each tick that `profile` runs. */
function breakClock(context, workingCalls) {
  let calls = 0;
  return context.mock.method(performance, "now", () => {
    if (++calls > workingCalls) throw new Error("The clock is broken.");
    return 0;
  });
}

test("each panic's message and place reach the internal error, and no later error", async () => {
  const world = await createWorld("three-flocks", { seed: 1 });
  const layer = world._pixelLayer();
  // This is more often than either of the module's stacks has room for, if a trap leaves them lowered.
  for (let time = 0; time < 1100; time++) {
    assert.throws(() => drawOutsideTheBuffer(layer), {
      name: "FlockworkError",
      code: "internal",
      message: /panicked at \S+\.rs:\d+:\d+: .*out of range/,
    });
  }
  layer.free();
  assert.throws(
    () => world.inspect(9999),
    (error) => error.code === "unknown-id" && !error.message.includes("range"),
  );
  world.step(20);
  assert.equal(world.hash(), await hashAfter(20));
});

test("a vector that is longer than 32 bits allow is a lack of memory, not a bug", async () => {
  const world = await createWorld("three-flocks");
  assert.throws(() => world._pixelLayer().load(40_000, 20_000, []), { code: "limit" });
});

test("a world whose tick is cut short fails alone, tells its listeners, and keeps its reason", async (context) => {
  const world = await createWorld("three-flocks", { seed: 1 });
  const bystander = await createWorld("three-flocks", { seed: 1 });
  const heard = [];
  world.subscribe(() => heard.push(world.freed));
  const clock = breakClock(context, 2);
  assert.throws(() => world.profile(), { code: "internal", message: /clock is broken/ });
  clock.mock.restore();

  for (let call = 0; call < 20_000; call++) {
    assert.throws(() => world.step(), { code: "wrong-state", message: /clock is broken/ });
  }
  world.free();
  assert.deepEqual(heard, [true]);
  bystander.step(20);
  assert.equal(bystander.hash(), await hashAfter(20));
});

test("a replay that is cut short rejects with the reason, and not with that of its cleaning up", async (context) => {
  const brains = { idle: () => ({}) };
  const world = await createWorld("swarm", { seed: 1, brains });
  world.assign("bugs", { brain: "idle" });
  world.step(3);
  const recording = world.recording();
  // The bindings copy a brain's controls into the module with this.
  const copy = context.mock.method(Object.getPrototypeOf(Float64Array.prototype), "set", () => {
    throw new Error("The copy is broken.");
  });
  await assert.rejects(replay(recording, { brains }), { code: "internal", message: /copy is broken/ });
  copy.mock.restore();
  assert.equal((await replay(recording, { brains })).matchesRecording, true);
});
