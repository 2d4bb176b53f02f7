// Worlds that are too large for the memory. The cap holds for a whole process, so this file has its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createWorld, replay, restoreWorld } from "flockwork";
import { golden } from "../support.js";

const PAGES_PER_MB = 16;
const CAP_MB = 24;
setFlagsFromString(`--wasm-max-mem-pages=${CAP_MB * PAGES_PER_MB}`);
setFlagsFromString("--expose-gc");

const OUT_OF_MEMORY = { name: "FlockworkError", code: "limit", message: /memory/ };
const birds = (count) => ({ seed: 1, spawn: [{ prefab: "bird", count }] });
/** So many birds take over half of the memory, and leave too little to copy them or to run a tick. */
const MOST_OF_THE_MEMORY = 450_000;

/** Shows that the memory of the worlds that have failed is free again, and that the module is sound. */
async function assertAllIsWell() {
  (await createWorld(birds(MOST_OF_THE_MEMORY))).free();
  const { scene, commands, ticks, hash } = golden.runs[0];
  const world = await createWorld(scene, { seed: 7 });
  for (const line of commands) world.command(line);
  world.step(ticks);
  assert.equal(world.hash(), hash);
  assert.equal(world.inspect(1).id, 1);
  world.free();
}

/** Fills the memory to its last few bytes with worlds, and returns the way to free them. */
async function fillMemory() {
  const fillers = [];
  for (let count = 2 ** 19; count >= 1; count /= 2) {
    for (;;) {
      const filler = await createWorld(birds(count)).catch((error) => assert.equal(error.code, "limit"));
      if (!filler) break;
      fillers.push(filler);
    }
  }
  return () => {
    for (const filler of fillers) filler.free();
  };
}

test("a world that is too large is refused however it is made, again and again", async () => {
  const small = await createWorld(birds(1));
  const recording = { ...small.recording(), scene: birds(2_000_000) };
  // The first answers of the module fill caches, which must outlast the world that they came from.
  small.inspect(1);
  assert.throws(() => small.set("/spawn/0/count", 2_000_000), OUT_OF_MEMORY);
  small.free();

  const program = `import { createWorld } from "flockwork";
    process.stdout.write((await createWorld(${JSON.stringify(birds(600_000))})).snapshot());`;
  const cwd = new URL("../..", import.meta.url);
  const snapshot = execFileSync(process.execPath, ["--input-type=module"], { cwd, input: program, maxBuffer: 2 ** 26 });
  const tooLongToPass = " ".repeat(CAP_MB * 2 ** 20);
  for (let time = 0; time < 20; time++) {
    await assert.rejects(createWorld(birds(2_000_000)), OUT_OF_MEMORY);
    await assert.rejects(createWorld(tooLongToPass), OUT_OF_MEMORY);
    await assert.rejects(restoreWorld(snapshot), OUT_OF_MEMORY);
    await assert.rejects(replay(recording), OUT_OF_MEMORY);
    await assert.rejects(replay({ ...recording, scene: birds(MOST_OF_THE_MEMORY), tick: 1 }), OUT_OF_MEMORY);
  }
  // No destructor may run on memory that has been given back.
  runInNewContext("gc")();
  await new Promise(setImmediate);
  await assertAllIsWell();
});

test("a tick or an edit that runs out of memory fails alone, and other worlds run on", async () => {
  const bystander = await createWorld("deer", { seed: 1 });
  const calls = [(world) => world.step(), (world) => world.command("spawnPrefab bird 1000000")];
  for (let time = 0; time < 40; time++) {
    const world = await createWorld(birds(MOST_OF_THE_MEMORY));
    assert.throws(() => calls[time % 2](world), OUT_OF_MEMORY);
    if (world.freed) assert.throws(() => world.count, { code: "wrong-state", message: /memory/ });
    else assert.equal(world.count, MOST_OF_THE_MEMORY);
    world.free();
    bystander.step(5);
  }
  const twin = await createWorld("deer", { seed: 1 });
  twin.step(200);
  assert.deepEqual(bystander.snapshot(), twin.snapshot());
  twin.free();
  bystander.free();
  await assertAllIsWell();
});

test("a read that runs out of memory is refused, and the world carries on with the same bits", async () => {
  const source = await createWorld(birds(30_000));
  const snapshot = source.snapshot();
  source.step(2);
  const expected = source.hash();
  source.free();

  const world = await restoreWorld(snapshot);
  const freeFillers = await fillMemory();
  for (let time = 0; time < 500; time++) {
    for (const read of ["snapshot", "recording", "agents", "metrics", "keyframe"]) {
      assert.throws(() => world[read](), OUT_OF_MEMORY, read);
    }
    assert.throws(() => world._pixelLayer().load(2000, 2000, []), OUT_OF_MEMORY);
  }
  freeFillers();
  assert.deepEqual(world.snapshot(), snapshot);
  world.step(2);
  assert.equal(world.hash(), expected);
  world.free();
  await assertAllIsWell();
});

test("when memory is full to the brim, any call succeeds or fails with `limit`, and leaves no harm", async () => {
  const calls = [
    (world) => world.step(),
    (world) => world.scene(),
    (world) => world.inspect(1),
    (world) => world.groups(),
    (world) => world.get("/prefabs/bug"),
    (world) => world.groupTestThree(),
    (world) => world.spawn("bug", { count: 20 }),
    (world) => world.loadAsset("a.behavior", new Uint8Array(100_000).fill(32)),
  ];
  const worlds = [];
  for (let index = 0; index < 8 * calls.length; index++) {
    worlds.push(await createWorld("deer", { seed: 1 }));
    worlds[index].loadTestData();
  }
  let failures = 0;
  const freeFillers = [];
  for (const [index, world] of worlds.entries()) {
    freeFillers.push(await fillMemory());
    try {
      calls[index % calls.length](world);
    } catch (error) {
      if (error.code === "limit") failures++;
      else assert.equal(error.code, "syntax", error.stack);
    }
  }
  for (const free of freeFillers) free();
  for (const world of worlds) {
    if (!world.freed) world.spawn("bird");
    world.free();
  }
  assert.ok(failures >= 8, `${failures}`);
  await assertAllIsWell();
});

test("a brain that calls into a world which then fails is not harmed by it", async () => {
  const run = async (disturb) => {
    let victim;
    const brain = (me) => {
      if (me.id === 3) disturb(victim);
      me.memory.calls = (me.memory.calls ?? 0) + 1;
      return { accel: 1, turn: me.id };
    };
    const world = await createWorld("swarm", { seed: 1, brains: { brain } });
    world.assign("bugs", { brain: "brain" });
    for (let tick = 0; tick < 10; tick++) {
      victim = await createWorld(birds(MOST_OF_THE_MEMORY));
      world.step();
      victim.free();
    }
    const snapshot = world.snapshot();
    world.free();
    return snapshot;
  };
  const disturbed = await run((victim) => assert.throws(() => victim.step(), OUT_OF_MEMORY));
  assert.deepEqual(disturbed, await run(() => {}));
  await assertAllIsWell();
});

test("the memory of a world that is never freed comes back once it is collected", async () => {
  await (async () => {
    const world = await createWorld(birds(MOST_OF_THE_MEMORY));
    assert.throws(() => world.snapshot(), OUT_OF_MEMORY);
  })();
  for (let time = 0; time < 5; time++) {
    await new Promise((resolve) => setTimeout(resolve));
    runInNewContext("gc")();
  }
  await assertAllIsWell();
});
