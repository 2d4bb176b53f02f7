import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { createWorld, fromLink, replay, restoreWorld, toLink } from "flockwork";
import { Keyframes } from "../../www/playground/keyframes.js";
import { golden, read } from "../support.js";

test("every golden run reaches its hash", async () => {
  for (const { scene, commands, ticks, hash } of golden.runs) {
    const world = await createWorld(scene, { seed: 7 });
    for (const line of commands) world.command(line);
    world.step(ticks);
    assert.equal(world.hash(), hash, scene);
  }
});

test("the snapshot, recording and link of version 1 open and carry on", async () => {
  const fixture = (name, encoding) => read(`tests/fixtures/v1/${name}`, encoding);
  for (const world of [
    await restoreWorld(fixture("snapshot.flock", null)),
    await replay(fixture("recording.json")),
    await replay(await fromLink(fixture("link.txt"))),
  ]) {
    world.step(300);
    assert.equal(world.hash(), golden.v1.after300);
  }
});

test("a page's own functions are saved by name, with their memories", async () => {
  const counter = (me, _, __, tools) => {
    me.memory.n = (me.memory.n ?? 0) + tools.random();
    return { accel: 1, turn: (me.memory.n % 4) - 2 };
  };
  const brains = { counter };
  const world = await createWorld("swarm", { seed: 1 });
  world.defineBrain("counter", brains.counter);
  world.assign("bugs", { brain: "counter" });
  world.step(50);
  await assert.rejects(restoreWorld(world.snapshot()), /"counter"/);
  await assert.rejects(replay(world.recording()), /"counter"/);
  const all = [world, await restoreWorld(world.snapshot(), { brains }), await replay(world.recording(), { brains })];
  for (const it of all) it.step(50);
  assert.equal(new Set(all.map((it) => it.hash())).size, 1);
  assert.equal(all[1].recording().firstTick, 50);
  assert.equal((await replay(all[1].recording(), { brains: { counter: () => ({}) } })).matchesRecording, false);
});

test("keyframes keep to their budget, and a rewind from one reaches the same state and carries on", async () => {
  const [world, keyframes, hashes] = [await createWorld("deer", { seed: 1 }), new Keyframes(60_000), []];
  for (let tick = 0; tick < 3000; tick++) {
    world.setPlayer([1, 1]);
    keyframes.captureIfDue(world);
    world.setPlayer([(tick % 17) - 8, 0]);
    if (tick % 700 === 0) world.command("spawnPrefab deer");
    hashes.push(world.hash());
    world.step();
    assert.ok(keyframes.bytes <= 60_000);
  }
  assert.ok(keyframes.before(2999).tick > 2000);
  for (const toTick of [0, 1400, keyframes.before(2000).tick, 2999]) {
    const rewound = await replay(world.recording(), { toTick, from: keyframes.before(toTick) });
    assert.equal(rewound.hash(), hashes[toTick]);
    rewound.nuke();
    rewound.step(10);
    assert.equal((await replay(rewound.recording())).matchesRecording, true);
  }
});

test("a long replay shows progress and can be cancelled", async () => {
  const [recording, controller] = [
    { ...(await createWorld("three-flocks")).recording(), tick: 9e6 },
    new AbortController(),
  ];
  const onProgress = (fraction) => fraction > 0 && controller.abort();
  await assert.rejects(replay(recording, { onProgress, signal: controller.signal }), { code: "aborted" });
});

test("a damaged, newer or oversized link is refused with the reason", async () => {
  // A few bits at the end of a zlib stream are padding. With a frozen scene, the damage below stays clear of them.
  const recording = (await createWorld(read("tests/fixtures/v1/scenes/swarm.json"), { seed: 1 })).recording();
  const link = await toLink(recording);
  const open = async (text) => replay(await fromLink(text));
  assert.equal(
    (await open(`See https://example.org/${link.slice(0, 70)}\r\n${link.slice(70)}.`)).matchesRecording,
    true,
  );
  for (let at = 8; at < link.length - 1; at += 7) {
    await assert.rejects(open(link.slice(0, at)), { code: "corrupt" });
    await assert.rejects(open(link.slice(0, at) + (link[at] === "A" ? "_" : "A") + link.slice(at + 1)), {
      code: "corrupt",
    });
  }
  await assert.rejects(open(link.replace("run=1", "run=2")), { code: "version" });
  await assert.rejects(open(`#run=1.${deflateSync(Buffer.alloc(200 << 20)).toString("base64url")}`), { code: "limit" });
  for (const [change, code] of [
    [{ version: 2 }, "version"],
    [{ tick: 1e15 }, "limit"],
    [{ scene: { spawn: [{ prefab: "bird", count: 4e9 }] } }, "limit"],
    [{ edits: [[5, { op: "nuke" }]] }, "corrupt"],
    [{ edits: [[0, { op: "eval" }]] }, "unknown-name"],
  ]) {
    await assert.rejects(open(await toLink({ ...recording, ...change })), { code });
  }
});

test("a saved form that is given to the wrong function is told which is the right one", async () => {
  const world = await createWorld("deer");
  const link = await toLink(world.recording());
  await assert.rejects(toLink(world), /world\.recording\(\)/);
  await assert.rejects(toLink(world.scene()), /world\.recording\(\)/);
  for (const open of [createWorld, replay]) {
    await assert.rejects(open(world.snapshot()), /restoreWorld/);
    await assert.rejects(open(`https://example.org/${link}`), /fromLink/);
  }
});
