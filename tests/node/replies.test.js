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

/** Three wild deer run `critter`, which looks up `stray`. Two cyan ones stand still, and a green one has no mind. */
function herd() {
  return createWorld({
    seed: 1,
    spawn: [{ prefab: "deer", count: 3 }, { prefab: "cyanDeer", count: 2 }, { prefab: "greenDeer" }],
  });
}

test("loadAsset gives each warning's place as fields", async () => {
  const world = await herd();
  const { warnings, problems, unusable } = world.loadAsset("odd.behavior", "{ sequence: [\n  moev_to ] }");
  const [{ message, ...place }] = problems;
  assert.deepEqual([problems.length, place, unusable], [1, { line: 2, column: 3 }, null]);
  assert.deepEqual(warnings, [`line 2, column 3: ${message}`]);
});

test("loadAsset counts the agents that run a tree, and those of a prefab and its children", async () => {
  const world = await herd();
  const agents = (file, text) => world.loadAsset(file, text).agents;
  assert.equal(agents("stray.behavior", "running"), 3);
  assert.equal(agents("still.behavior", "running"), 2);
  assert.equal(agents("unused.behavior", "running"), 0);
  assert.equal(agents("cyan.group", "{ groupLabel: cyan }"), 0);

  // A mind that is only remembered does not run.
  world.assign("cyan", "critter", { unison: true });
  assert.equal(agents("still.behavior", "success"), 0);
  assert.equal(agents("stray.behavior", "success"), 5);

  assert.equal(agents("deer.prefab", "{ parent: greenDeer }"), 3);
  assert.equal(agents("greenDeer.prefab", "{}"), 6);
  assert.equal(agents("elk.prefab", "{ parent: deer }"), 0);
});

test("a tree or a prefab that cannot be used still loads, and says why and where", async () => {
  for (const [file, text, words, line] of [
    ["critter.behavior", "{ sequence: [ success,\n{ lookup: { tree: nowhere } } ] }", /missing.*"nowhere"/, 2],
    ["critter.behavior", "\n\n{ lookup: { tree: critter } }", /circular: critter → critter/, 3],
    ["stray.behavior", "{ sequence: [{ lookup: { tree: run } },\n{ lookup: { tree: critter } }] }", /circular/, 2],
    ["elk.prefab", "{\n  parent: moose }", /no prefab "moose"/, 2],
    ["elk.prefab", "{ parent: deer,\n\n  Behavior: { tree: nowhere } }", /no tree "nowhere"/, 3],
  ]) {
    const world = await herd();
    const { unusable, agents } = world.loadAsset(file, text);
    assert.match(unusable.message, words);
    assert.doesNotMatch(unusable.message, /line \d/);
    assert.deepEqual([unusable.line, unusable.column > 0, agents], [line, true, 0], text);
  }
});

test("a tree becomes usable, and is run, once the file that it looks up is loaded", async () => {
  const world = await herd();
  assert.notEqual(world.loadAsset("critter.behavior", "{ lookup: { tree: later } }").unusable, null);
  const { unusable, agents } = world.loadAsset("later.behavior", "running");
  assert.deepEqual([unusable, agents], [null, 3]);
});

test("checkAsset answers and throws as loadAsset does, and changes nothing", async () => {
  const outcome = (call) => {
    try {
      return call();
    } catch ({ code, message, line, column }) {
      return { code, message, line, column };
    }
  };
  for (const [file, contents] of [
    ["stray.behavior", "{ sequence: [ oops, { lookup: { tree: flock } } ] }"],
    ["critter.behavior", new TextEncoder().encode("{ lookup: { tree: nowhere } }")],
    ["deer.prefab", "{ parent: steelDeer }"],
    ["new.group", "{ needsHive: true }"],
    ["broken.behavior", "{ sequence: ["],
    ["notes.txt", "running"],
  ]) {
    const world = await herd();
    world.step(5);
    const saved = () => [world.snapshot(), world.recording(), world.revision, world._lastEdit, world.log()];
    const before = saved();
    const checked = outcome(() => world.checkAsset(file, contents));
    assert.deepEqual(saved(), before, file);
    assert.deepEqual(
      checked,
      outcome(() => world.loadAsset(file, contents)),
    );
  }
});

test("loadBrain tells how many agents run the brain", async () => {
  const world = await createWorld("swarm");
  const source = "() => ({ accel: 1 })";
  assert.deepEqual(await world.loadBrain("mine", source), { name: "mine", agents: 0 });
  assert.deepEqual(await world.loadBrain("center", source), { name: "center", agents: 10 });
  world.tag([1, 2, 3], "few");
  world.assign("few", { brain: "mine" });
  assert.deepEqual(await world.loadBrain("mine", source), { name: "mine", agents: 3 });
});

test("an error of range names the bound that was passed, with its unit and in few digits", async () => {
  const world = await createWorld("three-flocks");
  const bird = "/prefabs/orangeBird";
  for (const [pointer, value, cause] of [
    [`${bird}/steering/fieldOfView`, 270, "Expected at most 2π (6.283) radians, not 270."],
    [`${bird}/steering/fieldOfView`, 2.1 * Math.PI, "Expected at most 2π (6.283) radians."],
    [`${bird}/steering/fieldOfView`, -1, "Expected at least 0 radians, not -1."],
    ["/dt", 1001, "Expected at most 1000 seconds, not 1001."],
    ["/dt", 0, "Expected at least 0.000001 seconds, not 0."],
    [`${bird}/body/radius`, 0, "Expected at least 0.000001, not 0."],
    [`${bird}/body/maxSpeed`, -0.5, "Expected at least 0, not -0.5."],
    [`${bird}/steering/rules/0/weight`, 2e6, "Expected at most 1000000, not 2000000."],
    ["/bounds/min/0", -2e6, "Expected at least -1000000, not -2000000."],
    ["/title", undefined, "Expected a number, a string, true or false, a list or a plain object, not undefined."],
  ]) {
    assert.throws(() => world.set(pointer, value), { code: "invalid-value", message: `${cause} (at ${pointer})` });
  }
});
