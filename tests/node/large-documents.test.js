// Whatever a world writes opens again, however large it is.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, fromLink, parseScene, replay, toLink } from "flockwork";

const MB = 2 ** 20;
const formsOf = (document) => [document, JSON.stringify(document), Buffer.from(JSON.stringify(document))];

test("a scene and a recording of over 8 MB open as an object, as text and as bytes", async () => {
  const world = await createWorld("deer", { seed: 1 });
  for (const name of ["a", "b"]) world.loadAsset(`${name}.behavior`, `success${" ".repeat(5 * MB)}`);
  const scene = world.scene();
  for (const form of formsOf(scene)) assert.equal((await createWorld(form)).hash(), world.hash());
  assert.deepEqual(await parseScene(JSON.stringify(scene)), scene);

  world.step(5);
  for (const form of formsOf(world.recording())) assert.equal((await replay(form)).matchesRecording, true);
  await assert.rejects(toLink(world.recording()), { code: "limit" });
});

test("an asset, a brain or any other one text of over 8 MB is still refused", async () => {
  const text = " ".repeat(8 * MB + 1);
  const world = await createWorld();
  for (const contents of [text, Buffer.from(text)]) {
    assert.throws(() => world.loadAsset("a.behavior", contents), { code: "limit" });
  }
  await assert.rejects(createWorld({ assets: { "a.behavior": text } }), { code: "limit" });
  await assert.rejects(createWorld({ brains: { a: text } }), { code: "limit" });
  assert.throws(() => world.set("/caption", text), { code: "limit", pointer: "/caption" });

  // The first release took such an edit, so its recording must replay.
  const edits = [[0, { op: "set", values: { "/caption": text } }]];
  assert.equal((await replay({ ...world.recording(), edits })).get("/caption").length, text.length);
});

test("a scene and an edit of the full depth open from a recording and from a link", async () => {
  const nested = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels));
  // The value lies within `set`, its stage, the list of stages and the scene.
  const sceneOfDepth = (depth) => ({ stages: [{ set: { "/title": nested(depth - 4) } }] });
  await assert.rejects(createWorld(sceneOfDepth(129)), { code: "limit" });
  const world = await createWorld(sceneOfDepth(128));
  world.set("/stages/0/set/~1caption", nested(124));
  assert.throws(() => world.set("/stages/0/set/~1caption", nested(125)), { code: "limit" });

  for (const recording of [world.recording(), await fromLink(await toLink(world.recording()))]) {
    assert.deepEqual((await replay(recording)).scene(), world.scene());
  }
  assert.deepEqual((await createWorld(world.scene())).scene(), world.scene());
});

test("a scene that names sandboxed brains and the page's own functions opens with those functions", async () => {
  const brains = { own: () => ({ accel: 1 }) };
  const actions = { rest: () => "running" };
  const world = await createWorld({ seed: 1, bounds: { type: "wrap" } });
  world.defineBrain("own", brains.own);
  world.defineAction("rest", actions.rest);
  await world.loadBrain("boxed", "() => ({ accel: 1, turn: 1 })");
  world.loadAsset("resting.behavior", "rest");
  world.set({
    "/prefabs/a": { parent: "bug", brain: "own" },
    "/prefabs/b": { parent: "bug", brain: "boxed" },
    "/prefabs/c": { parent: "deer", behavior: "resting" },
    "/spawn": [{ prefab: "a" }, { prefab: "b" }, { prefab: "c" }],
  });
  const reopened = await createWorld(world.scene(), { brains, actions });
  for (const each of [world, reopened]) each.step(30);
  assert.equal(reopened.hash(), world.hash());
  assert.deepEqual(reopened.messages(), []);
  assert.equal((await replay(reopened.recording(), { brains, actions })).matchesRecording, true);
  await assert.rejects(createWorld(world.scene(), { actions }), { code: "unknown-name", message: /"own"/ });
});
