// The replies that tell a program what the engine did, in fields rather than in words.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "flockwork";

test("a scene's stage is unset and unwritten until it is set, and never affects the run", async () => {
  const world = await createWorld("flock-steps", { seed: 1 });
  const twin = await createWorld("flock-steps", { seed: 1 });
  const plain = await createWorld({});
  assert.equal(plain.get("/stage"), null);
  assert.equal("stage" in plain.scene(), false);

  world.set("/stage", 2);
  assert.equal(world.get("/stage"), 2);
  assert.equal((await createWorld(world.scene())).get("/stage"), 2);
  world.step(10);
  twin.step(10);
  assert.equal(world.hash(), twin.hash());

  world.set("/stage", null);
  assert.equal("stage" in world.scene(), false);
  assert.throws(() => world.set("/stage", -1), { code: "invalid-value", pointer: "/stage" });
});

test("runCommand tells how many agents a command reached, or null if it is not about agents", async () => {
  const world = await createWorld({});
  const expected = [
    ["spawnPrefab yellowDeer 3", 3],
    ["spawnPrefab cyanDeer 2", 2],
    ["loadTestData", null],
    ["groupTestFour", 0],
    ["groupTestOne", 3],
    ["groupTestTwo", 5],
    ["groupTestFive", 0],
    ["restore yellow", 3],
    ["assign cyan still", 2],
    ["assign nobody still", 0],
    ["groups", null],
    ["help", null],
    ["nuke", 5],
    ["swarm 7", 7],
    ["terminate", 7],
  ];
  assert.deepEqual(
    expected.map(([line]) => [line, world.runCommand(line).agents]),
    expected,
  );
  assert.deepEqual(world.runCommand("help nuke"), { text: world.command("help nuke"), agents: null });
});

test("a question is not the last edit, since no recording holds it", async () => {
  const world = await createWorld({});
  for (const question of ["help", "GROUPS"]) {
    world.command("loadTestData");
    assert.deepEqual(world._lastEdit, { op: "command", line: "loadTestData" });
    world.command(question);
    assert.equal(world._lastEdit, undefined);
  }
});
