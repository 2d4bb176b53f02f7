// A recording means the same after a formatter has sorted its keys and spread it over many lines.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, replay } from "flockwork";
import { actions, brains } from "../fixtures/v1/host.js";
import { read } from "../support.js";

function withSortedKeys(recording) {
  const byKey = ([a], [b]) => (a < b ? -1 : 1);
  const sortMembers = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(byKey)) : value;
  return JSON.stringify(recording, sortMembers, 2);
}

async function assertReplaysSorted(world) {
  world.step(30);
  const replayed = await replay(withSortedKeys(world.recording()));
  assert.equal(replayed.hash(), world.hash());
  // The replayed world's own recording must hold the order too.
  assert.equal((await replay(withSortedKeys(replayed.recording()))).hash(), world.hash());
}

test("the released recordings replay with sorted keys", async () => {
  for (const { name, hash } of JSON.parse(read("tests/fixtures/v1/release.json")).runs) {
    const recording = JSON.parse(read(`tests/fixtures/v1/runs/${name}.recording.json`));
    const world = await replay(withSortedKeys(recording), { brains, actions });
    assert.equal(world.hash(), hash, name);
    world.free();
  }
});

test("the values of one set are applied in their first order", async () => {
  const world = await createWorld("three-flocks");
  // A new type drops the body's other settings, so the radius must come after it.
  world.set({ "/prefabs/orangeBird/body/type": "walker", "/prefabs/orangeBird/body/radius": 0.1 });
  world.set({ "/spawn/1": null, "/spawn/1/count": 5, "/spawn/0": null });
  assert.equal(world.count, 5);
  await assertReplaysSorted(world);
});

test("a scene's assets are loaded in their first order", async () => {
  const speed = (factor) => `{ CharacterMovement: { speedMultiplier: ${factor}, radius: ${factor} } }`;
  const world = await createWorld({
    assets: {
      "z.group": "{ groupLabel: z, needsHive: true }",
      "a.group": "{ groupLabel: a, needsHive: true }",
      "Z/deltas/Wild/prefabs/deer.prefab": speed(0.2),
      "A/deltas/Wild/prefabs/deer.prefab": speed(0.9),
    },
    spawn: [{ prefab: "deer", count: 4 }],
  });
  await assertReplaysSorted(world);
});

test("the order of a scene's prefabs does not matter", async () => {
  const world = await createWorld({
    prefabs: { z: { parent: "m", skin: "red" }, m: { parent: "deer", groups: ["m"] }, a: { parent: "z" } },
    spawn: ["z", "a", "m"].map((prefab) => ({ prefab, count: 3 })),
  });
  await assertReplaysSorted(world);
});

test("loading a built-in tree's own text again does not restart it", async () => {
  const world = await createWorld({ seed: 1, spawn: [{ prefab: "deer", count: 4 }] });
  world.step(40);
  world.loadAsset("critter.behavior", world.treeText("critter"));
  await assertReplaysSorted(world);
});
