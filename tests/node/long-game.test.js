// Memory over a long game. All worlds of a process share it, so this file has a process of its own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "flockwork";

const WARM_UP_TICKS = 2000;

/** Plays on, with a birth, a death and other edits on every tick. Returns by how many bytes memory grew. */
async function growthOver(ticks, options) {
  const scene = { bounds: { type: "wrap", min: [-6, -6], max: [6, 6] } };
  const world = await createWorld(scene, { seed: 1, events: true, ...options });
  const living = world.spawn("blueBird", { count: 8 });
  world.onTick(() => {
    const [id] = world.spawn(world.tick % 2 ? "deer" : "blueBird");
    living.push(id);
    world.drive(id, [Math.cos(id), Math.sin(id)]);
    world.setAgent(id, { speedFactor: 1 + (id % 97) / 100, skin: `#${String(id).padStart(6, "0")}` });
    world.remove(living.shift());
    world.near([0, 0], 3);
    world.events();
  });
  const memoryBytes = () => world.view().x.buffer.byteLength;
  world.step(WARM_UP_TICKS);
  const before = memoryBytes();
  world.step(ticks);
  assert.equal(world.count, 8);
  return memoryBytes() - before;
}

test("with record: false, 100,000 ticks of spawning, driving and removing leave memory flat", async () => {
  assert.equal(await growthOver(100_000, { record: false }), 0);
  assert.ok((await growthOver(10_000, { record: true })) > 0, "The same measure shows a journal.");
});
