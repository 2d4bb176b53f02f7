// The eventful runs: what is done to each world, and which of its answers are kept.

/** @import { Scene } from "../../www/api/types.js" */

/** @typedef {(name: string, ...args: unknown[]) => Promise<any>} Caller Makes a call, and pins it with its answer. */

/**
 * @typedef {object} Run
 * @property {string} [scene] The frozen scene that it starts from.
 * @property {string} [snapshotOf] Or the earlier run from whose end it starts.
 * @property {Scene} [overrides] Keys that replace the scene's own.
 * @property {boolean} [startsWithFunctions] Whether the world is created with all the host's functions.
 * @property {boolean} [needsJavaScript] Whether it has brains or actions that Rust cannot run.
 * @property {(call: Caller) => Promise<void>} play
 */

/** Every number and string here has more than one spelling, and a tree's fingerprint hashes one of them. */
const AWKWARD_TREE = String.raw`// A comment, which is no part of the fingerprint.
{ sequence: [
  { log: {
    message: "é 鳥 🐦 \u00e9 \ud83d\udc26 \"quoted\" back\\slash \/ \t \n \r \b \f \u0001 \u007f \u2028 </script>",
    small: [1e-7, 0.000001, 0.00001, 0.1, 0.30000000000000004, 1e-300, .5, -0, -0.0, 0],
    large: [1e21, 1e20, 1e16, 1e15, 8999999999999999, 9007199254740993, 1.7976931348623157e308, -1E+3],
    java: [2.5f, 3F, 4d, +5, 6.],
    long: 0.1000000000000000055511151231257827021181583404541015625,
    words: [bare, 'single', “curly”, "3", "false", true, null, NaN, inf, Infinity, 0x10, 1_000, {}, []],
    "__proto__": 1, 10: a, 2: b, twice: 1, twice = 2,
  } },
  { set_speed: { speedMultiplier: 2.5f } },
  { sleep: { time: 1e-7 } },
  { sleep: { time: -0 } },
  { counter: { count: "3", child: { sleep: { time: 0.1 } } } },
  { lookup: { tree: "module:doRandomMove" } },
  { sleep: { time: 0.7 } },
] }`;

const GUARD_PREFAB = `{
  parent: "WildAnimals:greenDeer",
  Behavior: { tree: "Behaviors:guard" },
  GroupTag: { groups: [guards] },
  CharacterMovement: { speedMultiplier: 0.28f, radius: 0.35 },
  Health: { currentHealth: 30.1 },
  AttackOnHit: { maxDistance: 30 }, FindNearbyPlayers: { searchRadius: 30 }, TerritoryDistance: {},
  skeletalMesh: { material: "cyanDeerSkin" },
  Network: {},
}`;

const GUARD_TREE = `{ dynamic: [
  { guard: {
    componentPresent: AttackOnHit, values: ["N instigator exists"],
    child: { sequence: [check_attack_stop, set_target_to_followed_entity, { move_to: { distance: 2 } },
      damage_followed_entity, { sleep: { time: 0.5 } }] },
  } },
  { parallel: [
    { timeout: { time: 4, child: { loop: { child: { sequence: [target_character, { invert: { child: look_at } }] } } } } },
    { selector: [no_such_node, { sequence: [set_target_nearby_block_restricted, move_to] }] },
  ] },
] }`;

const REMEMBERING_SOURCE = `(me, agents, things, tools) => {
  me.memory.bias = Math.sin((me.memory.bias ?? 1) + Math.random());
  me.memory.awkward = JSON.parse('{ "__proto__": [1e-7, 1e21, "鳥"] }');
  return { accel: 0.28, turn: me.memory.bias };
}`;

/**
 * Pins what a world says of itself, and of some of its agents.
 * @param {Caller} call
 * @param {number[]} ids
 */
async function askEverything(call, ids) {
  const questions = ["tick", "time", "dt", "count", "seed", "revision", "player", "matchesRecording"];
  for (const name of [...questions, "looks", "groups", "names", "obstacles", "scene", "metrics"]) await call(name);
  for (const id of ids) await call("inspect", id);
}

/**
 * Edits that suit any scene. Most agents keep their own minds, so that the scene's rules still count.
 * @param {Scene} scene
 * @returns {Run["play"]}
 */
export const commonEvents = (scene) => async (call) => {
  const { min = [-10, -10], max = [10, 10] } = scene.bounds ?? {};
  /** @type {(across: number, up: number) => number[]} */
  const place = (across, up) => [min[0] + across * (max[0] - min[0]), min[1] + up * (max[1] - min[1])];
  const prefab = scene.spawn?.[0].prefab ?? "deer";
  await call("step", 20);
  await call("setPlayer", place(0.5, 0.75));
  const obstacle = await call("addObstacle", {
    shape: "circle",
    at: place(0.25, 0.25),
    radius: (max[1] - min[1]) / 16,
  });
  const [kept, removed, ...chosen] = await call("spawn", prefab, { count: 4 });
  await call("step", 15);
  await call("tag", chosen, "chosen");
  await call("assign", "chosen", "run", { skin: "white" });
  await call("moveObstacle", obstacle, place(0.625, 0.375));
  await call("step", 15);
  await call("hit", kept);
  await call("remove", removed);
  await call("setSpeed", "chosen", 0.5);
  await call("step", 10);
  await call("inspect", kept);
  await call("metrics");
};

/**
 * The runs that reach what `commonEvents` does not.
 * @type {Record<string, Run>}
 */
export const SPECIAL_RUNS = {
  hives: {
    scene: "deer",
    async play(call) {
      await call("loadTestData");
      for (const test of ["groupTestOne", "groupTestTwo", "groupTestThree", "groupTestFour", "groupTestFive"]) {
        await call(test);
        await call("step", 45);
      }
      await call("command", "spawnPrefab magentaDeer 2 5 5");
      await call("defineGroup", { groupLabel: "herd", needsHive: true, behavior: "stray" });
      await call("join", "herd", [11, 12, 13]);
      await call("command", "assign herd run unison");
      await call("step", 30);
      await call("join", "magenta", [21]);
      await call("leave", [13]);
      await call("untag", [20], "black");
      await call("setSpeed", "black", 0.28);
      await call("setPlayer", [0.1, 0.7]);
      await call("hit", 6, { damage: 49.9 });
      await call("hit", 7, { damage: 50 });
      await call("setPlayer", null);
      await call("command", "groups");
      await call("step", 5);
      await askEverything(call, [6, 11, 13, 14, 16]);
      await call("metrics", "black");
      await call("metrics", "nobody");
    },
  },

  "from-snapshot": {
    snapshotOf: "hives",
    async play(call) {
      await call("step", 20);
      await call("command", "restore herd");
      await call("restore", "magenta");
      await call("command", "spawnPrefab steelDeer");
      await call("step", 40);
      await call("groups");
    },
  },

  routes: {
    scene: "meadow",
    startsWithFunctions: true,
    async play(call) {
      await call("addObstacle", { shape: "segment", from: [0, -6], to: [0, 6], thickness: 0.3 });
      const box = await call("addObstacle", { shape: "box", at: [4, 4], size: [2, 1], angle: 0.3 });
      await call("addObstacle", { shape: "circle", at: [-3, 0], radius: 0.7, layer: "food", solid: false });
      const tree = "{ sequence: [{ aim: { to: [7, 0.5] } }, find_path, { move_along_path: { child: move_to } }] }";
      await call("loadAsset", "cross.behavior", tree);
      const ids = await call("spawn", "deer", { count: 4, min: [-4, -3], max: [-1, 3], heading: 1, speed: 0.5 });
      await call("tag", ids, "crossers");
      await call("assign", "crossers", "cross");
      await call("setSpeed", "crossers", 2.5);
      await call("step", 100);
      await call("moveObstacle", box, [4.1, -3.3]);
      await call("moveObstacle", 2, [9, 7]);
      await call("removeObstacle", 1);
      await call("defineAction", "aim", "$aim");
      await call("step", 60);
      await askEverything(call, [ids[0]]);
    },
  },

  assets: {
    scene: "meadow",
    async play(call) {
      await call("loadAsset", "assets/prefabs/guard.prefab", GUARD_PREFAB);
      await call("loadAsset", "guard.behavior.txt", GUARD_TREE);
      await call("loadAsset", "guards.group", "{ groupLabel: guards, needsHive: true, behavior: guard }");
      await call("loadAsset", "accent.behavior", "$windows1252Tree");
      await call("command", "spawnPrefab guard 4");
      await call("spawn", "cyanDeer", { count: 2 });
      await call("setPlayer", [6, 2]);
      await call("step", 40);
      await call("hit", 1);
      // The cyan deer keep the tree that they run, since the new text does not link.
      await call("loadAsset", "still.behavior", "{ lookup: { tree: missing } }");
      await call("step", 40);
      await askEverything(call, [1, 2, 5]);
      await call("treeText", "accent");
      await call("treeText", "stray");
    },
  },

  "awkward-tree": {
    scene: "meadow",
    overrides: {
      assets: { "inScene.behavior": AWKWARD_TREE },
      prefabs: { odd: { parent: "deer", behavior: "inScene" } },
    },
    async play(call) {
      await call("loadAsset", "loaded.behavior", AWKWARD_TREE);
      await call("spawn", "odd", { count: 2 });
      await call("spawn", "yellowDeer", { count: 2 });
      await call("spawn", "blackDeer", { count: 2 });
      await call("assign", "yellow", "loaded");
      await call("assign", "black", "loaded", { unison: true });
      await call("step", 12);
      await call("spawn", "odd");
      await call("step", 25);
      await call("inspect", 1);
      await call("treeText", "loaded");
      await call("messages");
    },
  },

  settings: {
    scene: "menagerie",
    async play(call) {
      await call("step", 20);
      await call("set", "/dt", 0.02);
      await call("step", 20);
      await call("set", { "/bounds/type": "wrap", "/spawn/0/count": 3 });
      await call("set", "/prefabs/orangeBird/steering/rules/-", { type: "wander", weight: 0.28 });
      await call("set", "/prefabs/orangeBird/steering/rules/3", null);
      await call("set", "/prefabs/orangeBird/steering/fieldOfView", 4.7);
      await call("set", "/prefabs/__proto__", { parent: "bug", health: 0.1, sensorRadius: 7.3, brain: "chase" });
      // Within a tick, a drag leaves only its last edit in the recording.
      for (const radius of [2.1, 2.2, 2.3]) await call("set", "/obstacles/0/radius", radius);
      for (const x of [1, 2, 3]) {
        await call("setPlayer", [x, 0.1]);
        await call("moveObstacle", 2, [x, -7.7]);
      }
      const [bug] = await call("spawn", "__proto__", { at: [3, -4] });
      const [bird] = await call("spawn", "orangeBird", { count: 4, at: [9, 9], radius: 0.7 });
      const [mindless] = await call("spawn", "greenDeer");
      await call("assign", "blue", { steering: { noise: 0.1, nearest: 3, rules: [{ type: "alignment" }] } });
      await call("assign", "green", { brain: "unstick" }, { skin: "rgb(1 2 3)" });
      await call("loadAsset", "glide.behavior", "{ steer: { time: 9, rules: [{ type: seek, target: [0.1, 0.2] }] } }");
      await call("tag", [bird + 1], "gliders");
      await call("assign", "gliders", "glide");
      await call("step", 10);
      await askEverything(call, [bug, bird, bird + 1, mindless]);
      for (const pointer of ["/dt", "/prefabs/__proto__", "/prefabs/beetle/body/drag", "/prefabs/beetle/brain"]) {
        await call("get", pointer);
      }
    },
  },

  destruction: {
    scene: "deer",
    async play(call) {
      await call("command", "LOADTESTDATA");
      await call("command", "assign yellow critter");
      await call("spawn", "deer", { count: 2 });
      await call("step", 10);
      await call("nuke");
      await call("step", 10);
      await call("command", "terminate");
      await call("metrics");
      await call("command", "help nuke");
      await call("command", "swarm 12");
      await call("step", 30);
      await call("groups");
    },
  },

  "odd-arguments": {
    scene: "deer",
    async play(call) {
      await call("spawn", "WildAnimals:DEER");
      await call("spawn", "bird", { speed: 1, heading: -0, at: [-0, 0.30000000000000004], count: 1 });
      await call("spawn", "bird", "$placementWithGaps");
      await call("spawn", "bird", null);
      await call("spawn", "bird", { count: 0 });
      await call("tag", "$typedIds", 'é "鳥" 🐦');
      await call("tag", 2, "__proto__");
      await call("remove", []);
      await call("setPlayer", "$typedPoint");
      await call("step");
      await call("setPlayer");
      await call("hit", 1, { damage: null });
      await call("hit", 1, { damage: 0 });
      await call("assign", "nobody", "stray", { unison: null, skin: null });
      await call("restore", "nobody");
      await call("defineGroup", { behavior: null, groupLabel: "plain" });
      await call("addObstacle", { solid: null, radius: 1, at: [-0, 7], shape: "circle" });
      await call("set", {});
      await call("set", "/title", "a \u2028 \u0001 \\ title");
      await call("command", '  spawnPrefab "bug", 2, +1.5f -.5e1 ');
      await call("step", 0);
      await call("step", 10);
      await askEverything(call, [1, 22]);
    },
  },

  "own-functions": {
    scene: "swarm",
    needsJavaScript: true,
    async play(call) {
      await call("defineBrain", "counter", "$counter");
      await call("defineBrain", "thrower", "$thrower");
      await call("defineAction", "wait", "$wait");
      await call("loadAsset", "idle.behavior", "{ wait: { ticks: 7, __proto__: [1e-7, 1e21, 2.5f, 'é'] } }");
      await call("addObstacle", { shape: "box", at: [0.5, 0.5], size: [0.9, 0.1], layer: "food", solid: false });
      await call("assign", "bugs", { brain: "counter" });
      await call("step", 20);
      await call("tag", [1, 2], "idlers");
      await call("assign", "idlers", "idle");
      await call("tag", [3], "failing");
      await call("assign", "failing", { brain: "thrower" });
      await call("step", 20);
      await askEverything(call, [1, 3, 4]);
      await call("messages");
    },
  },

  "source-brains": {
    scene: "swarm",
    needsJavaScript: true,
    overrides: { brains: { inScene: REMEMBERING_SOURCE } },
    async play(call) {
      await call("set", "/prefabs/bug/brain", "inScene");
      await call("step", 10);
      await call("loadBrain", "loaded", REMEMBERING_SOURCE);
      await call("loadBrain", "endless", "() => { for (;;); }");
      await call("tag", [1, 2], "second");
      await call("assign", "second", { brain: "loaded" });
      await call("tag", [3], "stuck");
      await call("assign", "stuck", { brain: "endless" });
      await call("step", 15);
      await askEverything(call, [1, 3, 4]);
    },
  },
};
