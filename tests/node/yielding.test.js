// Long work lets other tasks run, and can be cancelled. Nothing here is timed: the clock is replaced by
// one on which every step uses up a slice, and the turns of the event loop are counted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, replay, restoreWorld } from "flockwork";

const STEPS = 20;
const times = (make) => Array.from({ length: STEPS }, (_, index) => make(index));
const table = (name, value) => Object.fromEntries(times((index) => [name(index), value]));

const POPULATIONS = {
  commands: { commands: times(() => "swarm 3") },
  spawns: { spawn: times(() => ({ prefab: "bird" })) },
};
const SCENES = {
  ...POPULATIONS,
  assets: { assets: table((index) => `t${index}.behavior`, "success") },
  prefabs: { prefabs: table((index) => `p${index}`, { parent: "bird" }) },
  sliders: { sliders: times(() => ({ label: "dt", pointer: "/dt", min: 0.01, max: 1 })) },
};

function slowClock(context) {
  let now = 0;
  context.mock.method(performance, "now", () => {
    now += 1000;
    return now;
  });
}

/** Runs `work`, and calls `onTurn` with the number of each turn of the event loop meanwhile. */
async function eachTurn(work, onTurn) {
  let turn = 0;
  let timer = setImmediate(function tick() {
    onTurn(++turn);
    timer = setImmediate(tick);
  });
  try {
    return await work();
  } finally {
    clearImmediate(timer);
  }
}

/** Checks that `open` yields at least once for each step, and stops on the turn that it is cancelled in. */
async function assertYields(open) {
  let turns = 0;
  const world = await eachTurn(open, (turn) => {
    turns = turn;
  });
  assert.ok(turns >= STEPS, `${turns} turns`);

  const controller = new AbortController();
  const lastTurn = turns - STEPS / 2;
  const cancel = (turn) => {
    turns = turn;
    if (turn === lastTurn) controller.abort();
  };
  await assert.rejects(
    eachTurn(() => open(controller.signal), cancel),
    { code: "aborted" },
  );
  assert.equal(turns, lastTurn);
  return world;
}

for (const [name, scene] of Object.entries(SCENES)) {
  test(`making or replaying a scene of many ${name} yields after each`, async (context) => {
    const original = await createWorld(scene, { seed: 1 });
    const recording = original.recording();
    slowClock(context);
    const created = await assertYields((signal) => createWorld(scene, { seed: 1, signal }));
    const replayed = await assertYields((signal) => replay(recording, { signal }));
    for (const world of [created, replayed]) assert.deepEqual(world.snapshot(), original.snapshot());
  });
}

for (const [name, population] of Object.entries(POPULATIONS)) {
  test(`a recorded edit that respawns yields after each of its ${name}`, async (context) => {
    const original = await createWorld({}, { seed: 1 });
    original.set({ "/dt": 0.02, [`/${Object.keys(population)[0]}`]: Object.values(population)[0] });
    const recording = original.recording();
    slowClock(context);
    const replayed = await assertYields((signal) => replay(recording, { signal }));
    assert.deepEqual(replayed.snapshot(), original.snapshot());
    assert.deepEqual(replayed.recording(), recording);
  });
}

test("a replay yields after any tick that is slow, however quick those before it were", async (context) => {
  let now = 0;
  let thoughts = 0;
  const brain = () => {
    if (++thoughts > 500) now += 1000;
    return {};
  };
  const scene = { prefabs: { it: { parent: "bug", brain: "brain" } }, spawn: [{ prefab: "it" }] };
  const recording = { ...(await createWorld(scene, { brains: { brain } })).recording(), tick: 1000 };
  context.mock.method(performance, "now", () => now);
  const controller = new AbortController();
  const options = { brains: { brain }, signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(replay(recording, options), { code: "aborted" });
  assert.equal(thoughts, 501);
});

test("restoring a world yields after each brain that it compiles", async (context) => {
  const snapshot = (await createWorld({ brains: table((index) => `b${index}`, "() => ({})") })).snapshot();
  slowClock(context);
  const controller = new AbortController();
  const instantiations = context.mock.method(WebAssembly, "instantiate");
  const cancel = () => instantiations.mock.callCount() > 0 && controller.abort();
  await assert.rejects(
    eachTurn(() => restoreWorld(snapshot, { signal: controller.signal }), cancel),
    { code: "aborted" },
  );
  assert.equal(instantiations.mock.callCount(), 1);
});
