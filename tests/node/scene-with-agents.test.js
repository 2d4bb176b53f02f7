// `world.scene({ agents })`, and the keys of a scene that it needs.
import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv";
import { createWorld, restoreWorld, scenes } from "flockwork";
import { read } from "../support.js";

const MODES = ["living", "placed"];
const fitsSchema = new Ajv({ strict: false, validateFormats: false }).compile(
  JSON.parse(read("dist/scene.schema.json")),
);

/** What each agent is and what each group is, without ids and places. */
function census(world) {
  const mindOf = (mind) => mind && [mind.type, mind.name];
  const agents = [...world.agents().id].map((id) => {
    const { prefab, groups, skin, mind, assigned, remembered, speedFactor, hive } = world.inspect(id);
    return JSON.stringify([prefab, groups, skin, mindOf(mind), assigned, mindOf(remembered), speedFactor, hive]);
  });
  const groups = world.groups().map(({ label, members, hive }) => ({
    label,
    members: members.length,
    hive: hive && [hive.behavior, hive.unison, hive.members.length],
  }));
  return { agents: agents.sort(), groups };
}

/** Opens a world's scene, and checks that it has the same census and needs no leniency. */
async function reopened(world, agents) {
  const scene = world.scene({ agents });
  assert.ok(fitsSchema(scene), JSON.stringify(fitsSchema.errors));
  assert.equal(scene.lenient, undefined);
  const copy = await createWorld(scene);
  assert.deepEqual(census(copy), census(world));
  return copy;
}

test("an untouched world gives its plain scene, also after it has run or respawned", async () => {
  const withCommands = { spawn: [{ prefab: "yellowDeer" }], commands: ["loadTestData", "spawnPrefab deer 3"] };
  // In these, agents may be born or change their prefab on the first ticks, and then the two scenes must differ.
  const changing = ["epidemic", "ecosystem", "swarmalators", "fireflies"];
  for (const scene of [...scenes, withCommands]) {
    const world = await createWorld(scene);
    if (!changing.includes(scene)) world.step(2);
    assert.deepEqual(world.scene({ agents: "living" }), world.scene());
    world.set("/dt", 0.02);
    assert.deepEqual(world.scene({ agents: "living" }), world.scene());
    world.free();
  }
});

test("own entries keep their index and placement for their survivors, and added agents their place", async () => {
  const disc = { at: [5, 5], radius: 3 };
  const world = await createWorld({
    spawn: [
      { prefab: "bird", count: 2 },
      { prefab: "deer", count: 6, ...disc },
    ],
    commands: ["loadTestData"],
  });
  // After this respawn the birds are 9 and 10, and the deer 11 to 16.
  world.set("/dt", 0.02);
  world.remove([9, 10, 11]);
  world.tag([12, 13], "pets");
  world.spawn("bird", { at: [1.23456, -2], heading: 0.98765, speed: 3 });
  const expected = [
    { prefab: "bird", count: 0 },
    { prefab: "deer", count: 3, ...disc },
    { prefab: "deer", count: 2, ...disc, groups: ["pets"] },
    { prefab: "bird", count: 1, at: [1.235, -2], heading: 0.988 },
  ];
  for (const source of [world, await restoreWorld(world.snapshot())]) {
    const { spawn, commands } = source.scene({ agents: "living" });
    assert.deepEqual({ spawn, commands }, { spawn: expected, commands: [] });
  }
});

test("the group tests go on in the reopened scene as they do in the world", async () => {
  const lines = ["loadTestData", "groupTestOne", "groupTestTwo", "groupTestThree", "groupTestFour", "groupTestFive"];
  for (const agents of MODES) {
    const world = await createWorld("meadow", { seed: 3 });
    for (const color of ["yellow", "cyan", "magenta", "black"]) world.command(`spawnPrefab ${color}Deer 3`);
    for (const line of [...lines, "restore cyan", "nuke"]) {
      const copy = await reopened(world, agents);
      assert.deepEqual(copy.runCommand(line), world.runCommand(line));
      assert.deepEqual(census(copy), census(world), line);
      world.step(20);
    }
    const emptied = await reopened(world, agents);
    assert.throws(() => emptied.groupTestOne(), { code: "wrong-state" });
  }
});

test("placed agents start where they are, to a hundredth of their radius, even where they touch", async () => {
  for (const [scene, command, radius] of [
    ["swarm", "swarm 150", 0.02],
    ["deer", "spawnPrefab deer 40", 0.3],
    ["three-flocks", "help", 0.28],
  ]) {
    const world = await createWorld(scene, { seed: 2 });
    world.command(command);
    world.step(300);
    const copy = await reopened(world, "placed");
    const actual = copy.agents();
    const expected = world.agents();
    for (const column of ["x", "y", "heading", "speed"]) {
      const errors = expected[column].map((value, index) => Math.abs(actual[column][index] - value));
      assert.ok(Math.max(...errors) <= (column === "heading" ? 0.001 : radius / 100), `${column} in ${scene}`);
    }
  }
});

test("placed agents leave the entries that a slider points at in their places, empty", async () => {
  const sliders = [{ label: "Birds", pointer: "/spawn/0/count", min: 0, max: 9 }];
  const spawn = [{ prefab: "bird", count: 2, radius: 4 }];
  const counts = async (scene) =>
    (await createWorld(scene)).scene({ agents: "placed" }).spawn.map(({ count }) => count);
  assert.deepEqual(await counts({ spawn }), [1, 1]);
  assert.deepEqual(await counts({ spawn, sliders }), [0, 1, 1]);
});

test("agents whose spawn has lost its room, or whose files have been broken, are all there", async () => {
  const world = await createWorld({
    assets: { "herd.group": "{ groupLabel: herd, needsHive: true }" },
    spawn: [{ prefab: "deer", count: 5, at: [0, 0], radius: 2 }, { prefab: "steelDeer" }],
  });
  world.command("nuke");
  world.spawn("steelDeer");
  world.addObstacle({ shape: "circle", at: [0, 0], radius: 3 });
  world.loadAsset("stray.behavior", "{ lookup: { tree: nowhere } }");
  world.loadAsset("steelDeer.prefab", "{ parent: nobody }");
  for (const agents of MODES) {
    const copy = await reopened(world, agents);
    copy.step();
    const { x, y } = copy.agents();
    assert.ok(x.every((_, index) => Math.hypot(x[index], y[index]) >= 3));
  }
});

test("past 10,000 entries, each kind of agent is a count in the box that holds it", async () => {
  const world = await createWorld({ spawn: [{ prefab: "deer", count: 2 }] });
  world.spawn("bird", { count: 10_000, min: [10, 20], max: [30, 40] });
  world.spawn("bird", { at: [5, 50] });
  const [own, { max, ...box }, ...rest] = world.scene({ agents: "living" }).spawn;
  assert.deepEqual([own, box.count, box.min[0], max[1], rest], [{ prefab: "deer", count: 2 }, 10_001, 5, 50, []]);
  assert.equal((await createWorld(world.scene({ agents: "placed" }))).count, 10_003);
});

test("a spawn may give labels, a skin, a mind, a speed factor and a hive, and restore undoes the mind", async () => {
  const world = await createWorld({
    groups: [
      { label: "loose", hive: {} },
      { label: "one", hive: { behavior: "stray", unison: true } },
    ],
    spawn: [
      { prefab: "deer", groups: ["a"], skin: "red", mind: { brain: "chase" }, speedFactor: 2, hive: "loose" },
      { prefab: "bird", hive: "one" },
    ],
  });
  const { groups, skin, mind, speedFactor, hive } = world.inspect(1);
  assert.deepEqual([groups, skin, mind.name, speedFactor, hive], [["a"], "red", "chase", 2, "loose"]);
  assert.equal(world.restore("a"), 1);
  assert.equal(world.inspect(1).mind.name, "critter");

  // A newcomer to a hive in unison falls in with the others.
  world.step(10);
  const [newcomer] = world.spawn("bird", { hive: "one" });
  world.step();
  assert.equal(world.inspect(newcomer).mind.name, "stray");
  assert.ok(Math.abs(world.inspect(newcomer).heading - world.inspect(2).heading) < 0.01);

  world.set("/groups/-", { label: "more" });
  assert.deepEqual([world.count, world.groups().map(({ label }) => label)], [2, ["a", "loose", "more", "one"]]);
});

test("what makes no sense in a spawn, a group or the options is refused, with its place", async () => {
  const groups = [{ label: "one", hive: { behavior: "stray", unison: true } }];
  for (const [entry, key, code] of [
    [{ hive: "none" }, "hive", "unknown-name"],
    [{ mind: "none" }, "mind", "unknown-name"],
    [{ hive: "one", mind: "stray" }, "mind", "invalid-value"],
    [{ speedFactor: 1001 }, "speedFactor", "invalid-value"],
    [{ assignedTo: "a" }, "assignedTo", "invalid-value"],
  ]) {
    const scene = { groups, spawn: [{ prefab: "deer", ...entry }] };
    await assert.rejects(createWorld(scene), { code, pointer: `/spawn/0/${key}` });
  }
  const noTree = { groups: [{ label: "one", hive: { unison: true } }] };
  await assert.rejects(createWorld(noTree), { code: "invalid-value", pointer: "/groups/0/hive/behavior" });
  const world = await createWorld({});
  assert.throws(() => world.scene({ agents: "all" }), { code: "invalid-value", pointer: "/agents" });
  assert.throws(() => world.scene({ agent: "living" }), { code: "unknown-key", pointer: "/agent" });
});
