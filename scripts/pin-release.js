// `node scripts/pin-release.js DIST FOLDER` writes the fixtures of a release, which every later one
// must agree with. DIST is the `dist` folder of a built checkout of that release.
// `tests/fixtures/README.md` describes the files.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { perform, refusalOf } from "./pin/calls.js";
import { actions, brains, standIns } from "./pin/host.js";
import { REFUSED_BY_A_WORLD, REFUSED_BY_THE_PACKAGE } from "./pin/refusals.js";
import { commonEvents, SPECIAL_RUNS } from "./pin/runs.js";

/** @import { Scene } from "../www/api/types.js" */
/** @import { Run } from "./pin/runs.js" */

const SEED = 7;
/** How long a frozen scene runs, and how long a saved run carries on. */
const TICKS = 200;
/** A scene with more agents than this runs for a tenth as long, so that the tests stay quick. */
const CROWD = 10_000;
/** An eventful run cuts each spawn down to this, so that its snapshot stays small. */
const MOST_IN_A_SPAWN = 16;

const [dist, folder] = process.argv.slice(2);
if (!folder) throw new Error("Write it as: node scripts/pin-release.js DIST FOLDER");
if (existsSync(join(folder, "release.json"))) throw new Error(`${folder} holds a release, and fixtures never change.`);

/** @type {typeof import("../www/api/index.js")} */
const release = await import(pathToFileURL(resolve(dist, "index.js")).href);

/**
 * @param {string} path
 * @param {string | Uint8Array} contents
 */
function write(path, contents) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), contents);
}

/**
 * Like `JSON.stringify`, but it keeps the sign of a negative zero.
 * @param {unknown} value
 */
function exactJson(value) {
  const marker = "a negative zero";
  return JSON.stringify(value, (_, part) => (Object.is(part, -0) ? marker : part)).replaceAll(`"${marker}"`, "-0");
}

/**
 * A JSON list with one item on each line.
 * @param {unknown[]} items
 */
const jsonLines = (items) => `[\n${items.map(exactJson).join(",\n")}\n]`;

/** The built-in scenes and the figures of the docs, by name. */
async function readScenes() {
  /** @type {Map<string, Scene>} */
  const scenes = new Map();
  for (const name of release.scenes) scenes.set(name, await release.parseScene(name));
  const figures = resolve(dist, "../scenes/figures");
  for (const file of readdirSync(figures).sort()) {
    scenes.set(`figure-${basename(file, ".json")}`, await release.parseScene(readFileSync(join(figures, file))));
  }
  return scenes;
}

/**
 * @param {string} name
 * @param {Scene} scene
 */
async function pinScene(name, scene) {
  write(`scenes/${name}.json`, `${exactJson(scene)}\n`);
  const world = await release.createWorld(scene, { seed: SEED });
  const ticks = world.count > CROWD ? TICKS / 10 : TICKS;
  world.step(ticks);
  return { name, needsJavaScript: "brains" in scene, seed: SEED, ticks, hash: world.hash() };
}

/**
 * @param {Run} run
 * @param {Map<string, Scene>} scenes
 */
function startWorld({ scene: name = "", snapshotOf, overrides, startsWithFunctions }, scenes) {
  if (snapshotOf) return release.restoreWorld(readFileSync(join(folder, `runs/${snapshotOf}.flock`)));
  const scene = structuredClone({ ...scenes.get(name), ...overrides });
  for (const spawn of scene.spawn ?? []) {
    if (spawn.count > MOST_IN_A_SPAWN) spawn.count = MOST_IN_A_SPAWN;
  }
  return release.createWorld(scene, { seed: SEED, ...(startsWithFunctions && { brains, actions }) });
}

/**
 * @param {string} name
 * @param {Run} run
 * @param {Map<string, Scene>} scenes
 */
async function pinRun(name, run, scenes) {
  const world = await startWorld(run, scenes);
  /** @type {unknown[]} */
  const calls = [];
  await run.play(async (...call) => {
    const answer = await perform(world, call, standIns);
    calls.push({ call, answer });
    return answer;
  });
  write(`runs/${name}.calls.json`, `${jsonLines(calls)}\n`);
  write(`runs/${name}.flock`, world.snapshot());
  write(`runs/${name}.recording.json`, exactJson(world.recording()));
  if (name in SPECIAL_RUNS) write(`runs/${name}.link.txt`, await release.toLink(world.recording()));
  const hash = world.hash();
  world.step(TICKS);
  const needsJavaScript = run.needsJavaScript ?? false;
  return { name, needsJavaScript, hasLink: name in SPECIAL_RUNS, hash, laterTicks: TICKS, laterHash: world.hash() };
}

/**
 * @param {unknown} target
 * @param {import("./pin/calls.js").Call[]} calls
 */
async function pinRefusals(target, calls) {
  const refusals = [];
  for (const call of calls) refusals.push({ call, error: await refusalOf(target, call, standIns) });
  return jsonLines(refusals);
}

const scenes = await readScenes();
const pinnedScenes = [];
const pinnedRuns = [];
for (const [name, scene] of scenes) {
  const pinned = await pinScene(name, scene);
  pinnedScenes.push(pinned);
  const run = { scene: name, needsJavaScript: pinned.needsJavaScript, play: commonEvents(scene) };
  pinnedRuns.push(await pinRun(name, run, scenes));
}
for (const [name, run] of Object.entries(SPECIAL_RUNS)) pinnedRuns.push(await pinRun(name, run, scenes));

const byAWorld = await pinRefusals(await release.createWorld(scenes.get("deer"), { seed: SEED }), REFUSED_BY_A_WORLD);
const byThePackage = await pinRefusals(release, REFUSED_BY_THE_PACKAGE);
write("refusals.json", `{"world":${byAWorld},\n"package":${byThePackage}}\n`);
write("host.js", readFileSync(new URL("pin/host.js", import.meta.url)));
write("release.json", `{"scenes":${jsonLines(pinnedScenes)},\n"runs":${jsonLines(pinnedRuns)}}\n`);
