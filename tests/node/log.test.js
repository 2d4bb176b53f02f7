// `world.log()`, and what it tells of brains and actions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, restoreWorld } from "flockwork";

/** Three bugs on the brain `mine`, which is this source in the sandbox or as the page's own function. */
async function bugsOn(source, isSandboxed) {
  const world = await createWorld({ seed: 1, dt: 0.01, spawn: [{ prefab: "bug", count: 3, radius: 5 }] });
  if (isSandboxed) await world.loadBrain("mine", source);
  else world.defineBrain("mine", new Function(`return ${source}`)());
  world.assign("bugs", { brain: "mine" });
  return world;
}

const withoutText = (records) => records.map(({ text, ...fields }) => fields);

test("records have a level and a tick, and only the other fields that apply", async () => {
  const scene = {
    assets: { "talk.behavior": "{ sequence: [{ log: { message: hi } }, broken, running,\n  oops ] }" },
    prefabs: { talker: { behavior: "talk" } },
  };
  const world = await createWorld(scene, { actions: { broken: () => assert.fail("no") } });
  world.step(4);
  world.spawn("talker");
  world.step();
  const records = world.log();
  assert.deepEqual(withoutText(records), [
    { level: "warning", tick: 0, line: 2, column: 3 },
    { level: "log", tick: 4 },
    { level: "error", tick: 4, action: "broken" },
  ]);
  assert.equal(records[1].text, "hi");
});

test("log and messages take from one queue, and a restored world logs at its own tick", async () => {
  const scene = { assets: { "talk.behavior": "{ log: { message: hi } }" }, prefabs: { talker: { behavior: "talk" } } };
  const world = await createWorld({ ...scene, spawn: [{ prefab: "talker" }] });
  world.step();
  assert.deepEqual([world.messages(), world.log()], [["hi"], []]);
  world.step();
  assert.deepEqual([world.log().length, world.messages()], [1, []]);
  const copy = await restoreWorld(world.snapshot());
  copy.step();
  assert.deepEqual(copy.log(), [{ text: "hi", level: "log", tick: 2 }]);
});

test("a sandboxed brain's runtime error has its line in the source, however the source is written", async () => {
  for (const [source, line] of [
    ["(me) => {\n  const a = 1;\n  return me.nothing.x;\n}", 3],
    ["function fail() {\n  throw new Error('no');\n}\n\n() => fail();", 2],
    ["(me) => {\n  if (me.id < 3) return { accel: 1 };\n  [1].map(() =>\n    missing());\n}", 4],
  ]) {
    const world = await bugsOn(source, true);
    world.step(3);
    const [{ text, column, ...fields }, ...rest] = world.log();
    assert.deepEqual([fields, rest], [{ level: "error", tick: 0, brain: "mine", line }, []]);
    assert.ok(column >= 1 && column <= source.split("\n")[line - 1].length, `column ${column}`);
    assert.ok(text.includes(`line ${line}`), text);
  }
});

test("a thrown value that has no stack is reported with no place", async () => {
  const world = await bugsOn("() => { throw null; }", true);
  world.step();
  assert.deepEqual(withoutText(world.log()), [{ level: "error", tick: 0, brain: "mine" }]);
});

for (const isSandboxed of [false, true]) {
  const kind = isSandboxed ? "a sandboxed brain" : "a page's own brain";

  test(`${kind} gets one warning of an odd answer, which counts as 0`, async () => {
    for (const [source, words, meaning] of [
      ["() => ({ acel: 1, trun: 1 })", /"acel".*Did you mean "accel"/, { accel: 0, turn: 0 }],
      ["() => ({ accel: 1, trun: 1 })", /"trun".*Did you mean "turn"/, { accel: 1, turn: 0 }],
      ["(me) => (me.id === 2 ? { trun: 1 } : { turn: 0 })", /agent 2.*"trun"/, { accel: 0, turn: 0 }],
      ["() => ({})", /neither "accel" nor "turn"/, { accel: 0, turn: 0 }],
      ["() => [1, 1]", /neither "accel" nor "turn"/, { accel: 0, turn: 0 }],
      ["() => {}", /nothing/, { accel: 0, turn: 0 }],
      ["() => ({ accel: 1, turn: 0 / 0 })", /finite number for "turn"/, { accel: 1, turn: 0 }],
      ["() => ({ accel: 1 / 0, turn: 1 })", /finite number for "accel"/, { accel: 0, turn: 1 }],
      ["() => ({ accel: '1', turn: 1 })", /finite number for "accel"/, { accel: 0, turn: 1 }],
    ]) {
      const world = await bugsOn(source, isSandboxed);
      const twin = await bugsOn(`() => (${JSON.stringify(meaning)})`, isSandboxed);
      world.step(5);
      twin.step(5);
      const records = world.log();
      assert.deepEqual(withoutText(records), [{ level: "warning", tick: 0, brain: "mine" }], source);
      assert.match(records[0].text, words);
      assert.equal(world.hash(), twin.hash(), source);
    }
  });

  test(`${kind} may leave one control out, or return more than the two`, async () => {
    for (const source of ["() => ({ accel: 1 })", "() => ({ turn: 1 })", "() => ({ accel: 1, turn: 1, note: 1 })"]) {
      const world = await bugsOn(source, isSandboxed);
      world.step(2);
      assert.deepEqual(world.log(), [], source);
    }
  });

  test(`${kind} keeps its memory when its answer is odd`, async () => {
    const world = await bugsOn("(me) => { me.memory.calls = (me.memory.calls ?? 0) + 1; }", isSandboxed);
    world.step(3);
    assert.deepEqual(world.inspect(1).mind.memory, { calls: 3 });
  });
}

test("a promise is a warning in the sandbox, and a failure of a page's own brain", async () => {
  for (const [isSandboxed, level, words] of [
    [true, "warning", /promise/],
    [false, "error", /asynchronous/],
  ]) {
    const world = await bugsOn("async () => ({ accel: 1 })", isSandboxed);
    world.step(3);
    const records = world.log();
    assert.deepEqual(withoutText(records), [{ level, tick: 0, brain: "mine" }]);
    assert.match(records[0].text, words);
  }
});

test("a brain is warned of again once it has been loaded again", async () => {
  const world = await bugsOn("() => {}", true);
  world.step(3);
  await world.loadBrain("mine", "() => {}");
  world.step(3);
  assert.deepEqual(
    world.log().map(({ tick }) => tick),
    [0, 3],
  );
});
