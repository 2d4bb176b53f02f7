// This build against the files that the first release wrote. `tests/fixtures/README.md` describes them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import * as flockwork from "flockwork";
import { perform, refusalOf } from "../../scripts/pin/calls.js";
import { actions, brains, standIns } from "../fixtures/v1/host.js";
import { read } from "../support.js";

const { createWorld, fromLink, replay, restoreWorld, scenes } = flockwork;
const fixture = (path, encoding) => read(`tests/fixtures/v1/${path}`, encoding);
const release = JSON.parse(fixture("release.json"));
const HEADER_BYTES = 28;
const refusals = JSON.parse(fixture("refusals.json"));

/** Compares the order of keys too, which users see when they print or save an answer. */
function assertSameData(actual, expected, what) {
  assert.deepStrictEqual({ [what]: actual }, { [what]: expected });
  assert.equal(JSON.stringify(actual), JSON.stringify(expected), `the order of the keys of ${what}`);
}

/** A recording without the lists of keys that it has gained since the release. */
function withoutKeyOrders({ assetOrder, ...recording }) {
  return { ...recording, edits: recording.edits.map(([tick, { order, ...edit }]) => [tick, edit]) };
}

/** An answer without the fields that it has gained since the release. */
function withoutNewFields([name], answer) {
  if (name === "loadAsset") {
    const { problems, agents, unusable, ...released } = answer;
    return released;
  }
  if (name === "inspect" && answer?.id !== undefined) {
    const { vars, senses, steps, ...released } = answer;
    assert.deepEqual({ vars, senses, steps }, { vars: {}, senses: {}, steps: [] });
    return released;
  }
  if (name === "loadBrain") {
    assert.deepEqual(Object.keys(answer), ["name", "agents"]);
    return undefined;
  }
  return answer;
}

/** Makes the world that a recording starts from, without replaying anything. */
function startOf(recording) {
  if (recording.snapshot) return restoreWorld(Buffer.from(recording.snapshot, "base64"));
  const pick = (functions, names) => Object.fromEntries(names.map((name) => [name, functions[name]]));
  return createWorld(recording.scene, {
    seed: recording.seed,
    brains: pick(brains, recording.brains),
    actions: pick(actions, recording.actions),
  });
}

for (const { name, seed, ticks, hash } of release.scenes) {
  test(`the frozen scene ${name} reaches its hash`, async () => {
    const world = await createWorld(fixture(`scenes/${name}.json`), { seed });
    world.step(ticks);
    assert.equal(world.hash(), hash);
    world.free();
  });
}

for (const { name, hasLink, hash, laterTicks, laterHash } of release.runs) {
  const snapshot = fixture(`runs/${name}.flock`, null);
  const recordingText = fixture(`runs/${name}.recording.json`);
  const recording = JSON.parse(recordingText);

  const assertIsTheSavedWorld = (world) => {
    assert.equal(world.hash(), hash);
    // Version 2 has a header of its own, and adds to the end of what version 1 holds.
    const written = world.snapshot().subarray(HEADER_BYTES, snapshot.length);
    assert.ok(snapshot.subarray(HEADER_BYTES).equals(written), "it writes the same snapshot");
    world.step(laterTicks);
    assert.equal(world.hash(), laterHash);
    world.free();
  };

  test(`the snapshot of ${name} opens, is written again and carries on`, async () => {
    const world = await restoreWorld(snapshot, { brains, actions });
    assert.equal(world.recording().snapshot, snapshot.toString("base64"));
    assertIsTheSavedWorld(world);
  });

  test(`the recording of ${name} replays, is written again and carries on`, async () => {
    const world = await replay(recordingText, { brains, actions });
    assert.equal(world.matchesRecording, true);
    assertSameData(world.recording(), recording, "the recording");
    assertIsTheSavedWorld(world);
    if (hasLink) assertSameData(await fromLink(fixture(`runs/${name}.link.txt`)), recording, "the link");
  });

  test(`the calls of ${name} get the same answers, and make the same files`, async () => {
    const world = await startOf(recording);
    for (const { call, answer } of JSON.parse(fixture(`runs/${name}.calls.json`))) {
      const actual = withoutNewFields(call, await perform(world, call, standIns));
      assertSameData(actual, answer, JSON.stringify(call).slice(0, 80));
    }
    assertSameData(withoutKeyOrders(world.recording()), recording, "the recording");
    assertIsTheSavedWorld(world);
  });
}

/** Makes every call before it compares any, so that one failure lists all that differ. */
async function assertRefuses(target, table) {
  const actual = {};
  const expected = {};
  for (const { call, error } of table) {
    const key = JSON.stringify(call);
    actual[key] = await refusalOf(target, call, standIns).catch(String);
    expected[key] = error;
  }
  assert.deepStrictEqual(actual, expected);
}

test("a world refuses the same calls with the same code and place, and is left as it was", async () => {
  const world = await createWorld(fixture("scenes/deer.json"), { seed: 7 });
  const saved = () => [world.snapshot(), world.groups(), world.obstacles(), world.recording().edits, world.revision];
  const before = saved();
  await assertRefuses(world, refusals.world);
  assert.deepStrictEqual(saved(), before);
});

test("the package's functions refuse the same calls with the same code and place", async () => {
  await assertRefuses(flockwork, refusals.package);
});

for (const version of [2, 3]) {
  test(`a snapshot of version ${version} opens, is written again and carries on`, async () => {
    const snapshot = read(`tests/fixtures/v${version}/snapshot.flock`, null);
    const { hash, laterTicks, laterHash } = JSON.parse(read(`tests/fixtures/v${version}/snapshot.json`));
    const world = await restoreWorld(snapshot);
    assert.equal(world.hash(), hash);
    assert.ok(snapshot.equals(world.snapshot()), "it writes the same snapshot");
    world.step(laterTicks);
    assert.equal(world.hash(), laterHash);
  });
}

test("a retuned scene keeps the names of its prefabs and the order of their rules", async () => {
  const ruleTypes = (prefab) => (prefab.steering?.rules ?? []).map(({ type }) => type);
  const released = scenes.filter((name) => existsSync(new URL(`../fixtures/v1/scenes/${name}.json`, import.meta.url)));
  assert.ok(released.length >= 10);
  for (const name of released) {
    const then = await createWorld(read(`tests/fixtures/v1/scenes/${name}.json`));
    const now = await createWorld(name);
    for (const [prefab, settings] of Object.entries(then.get("/prefabs"))) {
      const types = ruleTypes(settings);
      assert.deepEqual(ruleTypes(now.get(`/prefabs/${prefab}`)).slice(0, types.length), types, `${name}: ${prefab}`);
    }
  }
});
