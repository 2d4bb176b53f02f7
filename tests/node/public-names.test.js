// The names that programs are written against. Add new ones here; never take one out.
// The fields of answers are pinned by `release.test.js`, and the live element by the browser's test.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import * as flockwork from "flockwork";
import { read } from "../support.js";

const words = (text) => text.trim().split(/\s+/);
const exists = (path) => existsSync(new URL(`../../${path}`, import.meta.url));

function assertHasAll(actual, names) {
  const missing = words(names).filter((name) => !actual.includes(name));
  assert.deepEqual(missing, [], `These names are gone: ${missing}`);
}

const functionsOf = (object) => Object.getOwnPropertyNames(object).filter((name) => isFunction(object, name));
const isFunction = (object, name) => typeof Object.getOwnPropertyDescriptor(object, name).value === "function";

test("the package exports its functions and the names of its scenes", () => {
  const exported = functionsOf(flockwork);
  assertHasAll(exported, "createWorld parseScene restoreWorld replay toLink fromLink sweep FlockworkError");
  assertHasAll(
    flockwork.scenes,
    "three-flocks flock-steps deer meadow swarm menagerie predator murmuration vicsek couzin",
  );
  assertHasAll(
    flockwork.scenes,
    "epidemic ecosystem ants swarmalators door fireflies lanes leaders couzin-3d three-flocks-3d starlings",
  );
});

test("the package exports its types", () => {
  const folder = "dist/types/api";
  const index = read(`${folder}/index.d.ts`);
  const reexported = [...index.matchAll(/export \* from "\.\/(.+)\.js"/g)].map(([, name]) =>
    read(`${folder}/${name}.d.ts`),
  );
  const declared = [...[index, ...reexported].join("\n").matchAll(/^export (?:type|interface) (\w+)/gm)];
  assertHasAll(
    declared.map(([, name]) => name),
    `World SweepRow Point Ids Scene Recording Placement Obstacle Agents View Look Group Metrics SteeringMind TreeMind
     BrainMind Mind Inspection Neighbor Thing Me Tools Brain Action OwnFunctions Keyframe Progress
     CommandReply SceneOptions Asset AssetProblem LogRecord AgentChange Keeping WorldEvent WorldEvents SpawnColumns
     SceneDefinition SweepRun`,
  );
});

test("package.json keeps its entry points, and each leads to a built file", async () => {
  const { exports, types, customElements } = JSON.parse(read("package.json"));
  assertHasAll(Object.keys(exports), ". ./element ./dist/* ./scene.schema.json ./package.json");
  assertHasAll(Object.keys(exports["."]), "types default");
  assertHasAll(Object.keys(exports["./element"]), "types browser node worker default");
  const targets = (entry) => (typeof entry === "string" ? [entry] : Object.values(entry).flatMap(targets));
  for (const path of [...targets(exports), types, customElements].filter((path) => !path.includes("*"))) {
    assert.ok(exists(path), path);
  }
  assertHasAll(
    readdirSync(new URL("../../dist", import.meta.url)),
    "flockwork.js flockwork-sandbox.js index.js element.js scene.schema.json custom-elements.json",
  );
  assert.equal(typeof (await import("flockwork/element")).FlockWork, "function");
});

test("a world keeps its methods and properties", async () => {
  const world = await flockwork.createWorld("deer");
  assertHasAll(
    functionsOf(Object.getPrototypeOf(world)),
    `step profile free subscribe agents view looks inspect metrics groups obstacles scene get names treeText messages
     hash snapshot recording keyframe spawn remove addObstacle moveObstacle removeObstacle set command loadTestData
     groupTestOne groupTestTwo groupTestThree groupTestFour groupTestFive nuke defineGroup tag untag join leave assign
     restore setSpeed loadAsset defineAction defineBrain loadBrain setPlayer hit runCommand checkAsset log
     setAgent drive near has spawnTable events onTick`,
  );
  for (const name of words("tick time dt count seed revision")) assert.equal(typeof world[name], "number", name);
  assert.deepEqual([world.freed, world.matchesRecording, world.player], [false, null, null]);
});

test("columns, keyframes, profiles and sweeps keep their fields and types", async () => {
  const world = await flockwork.createWorld("deer");
  const assertTypes = (object, namesByType) => {
    for (const [type, names] of Object.entries(namesByType)) {
      for (const name of words(names)) assert.equal(object[name]?.constructor.name, type, name);
    }
  };
  assertTypes(world.agents(), { Number: "count", Uint32Array: "id", Float32Array: "x y heading speed" });
  assertTypes(world.view(), {
    Number: "count",
    Uint32Array: "id look",
    Float32Array: "x y dirX dirY speed",
    Uint8Array: "pose",
  });
  assertTypes(world.keyframe(), { Number: "tick edits", Uint8Array: "snapshot" });
  assertTypes(world.profile(), { Number: "index think move collide" });
  const [row] = await flockwork.sweep("deer", { pointer: "/dt", values: [0.1], seeds: 1, ticks: 30 });
  const figures = "polarization rotation meanSpeed nearestDistance clusters count";
  assertTypes(row, { Number: `value ${figures}` });
  assertTypes(row.spread, { Number: figures });
});

test("brains and actions are given the same views", async () => {
  const world = await flockwork.createWorld({
    prefabs: { looker: { parent: "bug", brain: "center", sensorRadius: 9 } },
    spawn: [{ prefab: "looker", count: 2, at: [0, 0], radius: 1 }],
    obstacles: [{ shape: "circle", at: [3, 0], radius: 1 }],
    assets: { "look.behavior": "look" },
  });
  const namesIn = (view) => {
    const names = [];
    for (const name in view) names.push(name);
    return names;
  };
  const seen = {};
  world.defineBrain("look", (me, [neighbor], [thing], tools) => {
    const views = { me, neighbor, thing, tools, bounds: tools.bounds };
    for (const [name, view] of Object.entries(views)) seen[name] = namesIn(view);
  });
  world.defineAction("look", (me, _, tools) => {
    seen.actor = namesIn(me);
    seen.actionTools = namesIn(tools);
    return "success";
  });
  for (const mind of [{ brain: "look" }, "look"]) {
    world.assign("bugs", mind);
    world.step();
  }
  const agent = "id prefab x y heading speed radius";
  const me = `${agent} accel turn minAccel maxAccel minTurn maxTurn collided memory`;
  const tools = "angleDiff random dt time bounds";
  assertHasAll(seen.me, me);
  assertHasAll(seen.neighbor, agent);
  assertHasAll(seen.thing, "id shape layer solid x y");
  assertHasAll(seen.tools, tools);
  assertHasAll(seen.bounds, "type min max");
  assertHasAll(seen.actor, me);
  assertHasAll(seen.actionTools, `${tools} setTarget`);
});

test("an error keeps its class and its fields", async () => {
  const error = await flockwork.createWorld("{\n  dt: -1 }").catch((thrown) => thrown);
  assert.ok(error instanceof flockwork.FlockworkError && error instanceof Error);
  const { name, code, pointer, line, column } = error;
  assert.deepEqual(
    { name, code, pointer, line, column },
    { name: "FlockworkError", code: "invalid-value", pointer: "/dt", line: 2, column: 3 },
  );
});

test("built-in scenes keep their prefabs, and the order of their rules", async () => {
  const ruleTypes = (prefab) => prefab?.steering?.rules?.map(({ type }) => type) ?? [];
  for (const { name } of JSON.parse(read("tests/fixtures/v1/release.json")).scenes) {
    if (name.startsWith("figure-")) continue;
    const released = await flockwork.createWorld(read(`tests/fixtures/v1/scenes/${name}.json`));
    const present = await flockwork.createWorld(name);
    for (const [prefab, settings] of Object.entries(released.scene().prefabs)) {
      const expected = ruleTypes(settings);
      const actual = ruleTypes(present.get(`/prefabs/${prefab}`));
      assert.deepEqual(actual.slice(0, expected.length), expected, `${prefab} in ${name}`);
    }
    released.free();
    present.free();
  }
});

test("the element's manifest keeps its attributes, members, events, parts and variables", () => {
  const [element] = JSON.parse(read("dist/custom-elements.json")).modules[0].declarations;
  const names = (list) => list.map(({ name }) => name);
  const members = (kind) => names(element.members.filter((member) => member.kind === kind));
  assert.deepEqual([element.name, element.tagName], ["FlockWork", "flock-work"]);
  assertHasAll(names(element.attributes), "scene src seed paused controls theme");
  assertHasAll(members("field"), "world ready selected camera scene src seed paused controls theme");
  assertHasAll(members("method"), "play pause step reset redraw focus toWorld");
  assertHasAll(names(element.events), "load error select draw");
  assertHasAll(names(element.cssParts), "frame stage canvas legend seed panel caption controls button slider error");
  assertHasAll(
    names(element.cssProperties).map((name) => name.replace("--flockwork-", "")),
    "background text accent obstacle font radius aspect focus panel-height",
  );
});
