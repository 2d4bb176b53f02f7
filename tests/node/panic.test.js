// A panic may leave the wasm module in a bad state, so this test has a process to itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "flockwork";

test("each panic's message and place reach the internal error, and no later error", async () => {
  const world = await createWorld("three-flocks");
  // A buffer of 3.2 GB is longer than any vector can be in 32 bits.
  const askForTooMuch = () => world._pixelLayer().load(40_000, 20_000, []);
  for (let time = 0; time < 2; time++) {
    assert.throws(askForTooMuch, {
      name: "FlockworkError",
      code: "internal",
      message: /panicked at \S+\.rs:\d+:\d+: capacity overflow/,
    });
  }
  assert.throws(
    () => world.inspect(9999),
    (error) => error.code === "unknown-id" && !error.message.includes("overflow"),
  );
});
