// Gives the text of the Scene tab to the world. Only what the user has changed in the text is applied,
// so whatever else has happened to the world meanwhile stays.

import { createWorld, parseScene } from "../../api/index.js";
import { pointerTo } from "../pointers.js";
import { spawnsTable } from "../work/population.js";
import { sourceOf } from "../work/source.js";
import { changedKeys, isSameJson, merge } from "./merge.js";

/** @import { Scene, World } from "../../api/index.js" */
/** @import { Edit, Source } from "../work/source.js" */
/** @import { MakeWorld, Workspace } from "../work/workspace.js" */

/** These keys of a scene say how a run starts, so a change to one of them needs a new run. */
const RESTARTING_KEYS = ["spawn", "dt", "dimensions", "bounds", "seed", "commands", "groups", "testData"];
/** These hold their members by name, and a world takes those one at a time. */
const TABLES = ["prefabs", "assets", "brains"];
const RULE_CONTROLS = ["sliders", "presets", "stages"];
/** The world writes these by itself, and they cannot be set. */
const FIXED_KEYS = ["version", "lenient"];
/** The text of a scene leaves these out when they are empty. */
const EMPTY_PARTS = { prefabs: {}, assets: {}, brains: {}, obstacles: [] };

/**
 * A scene in the form in which two can be compared.
 * @param {Scene} scene
 * @returns {Scene}
 */
function comparable(scene) {
  const members = Object.entries(scene).filter(([, value]) => !isSameJson(value, []));
  return { ...EMPTY_PARTS, ...Object.fromEntries(members.filter(([key]) => !FIXED_KEYS.includes(key))) };
}

/**
 * Why the present run cannot take a scene, or nothing if it can.
 * @param {Scene} present
 * @param {Scene} wanted
 */
function reasonToRestart(present, wanted) {
  const keys = changedKeys(present, wanted).filter((changed) => RESTARTING_KEYS.includes(changed));
  if (keys.length > 0) return `${new Intl.ListFormat("en").format(keys.map((key) => `“${key}”`))} changed`;
  for (const table of ["assets", "brains"]) {
    const removed = Object.keys(present[table]).find((name) => !Object.hasOwn(wanted[table], name));
    if (removed) return `“${removed}” was taken out`;
  }
  const changedTable = changedKeys(present.assets, wanted.assets).find((path) => spawnsTable(wanted, path));
  if (changedTable) return `“${changedTable}” changed`;
  return undefined;
}

/**
 * @param {Workspace} workspace
 * @param {World} world
 * @param {Scene} present
 * @param {Scene} wanted
 */
async function changeRunningWorld(workspace, world, present, wanted) {
  for (const name of changedKeys(present.brains, wanted.brains)) await world.loadBrain(name, wanted.brains[name]);

  /** @type {Record<string, unknown>} */
  const values = {};
  for (const table of ["assets", "prefabs"]) {
    for (const name of changedKeys(present[table], wanted[table])) {
      values[pointerTo(table, name)] = Object.hasOwn(wanted[table], name) ? wanted[table][name] : null;
    }
  }
  for (const key of changedKeys(present, wanted)) {
    if (!TABLES.includes(key)) values[`/${key}`] = wanted[key] ?? null;
  }
  if (Object.keys(values).length === 0) return;
  world.set(values);
  workspace.keep({ op: "set", values: { ...rulesAndTheirControls(values, wanted), ...values } });
}

/**
 * Sliders, presets and stages point at rules by their places, and the user may have moved rules during the
 * run. So if Reset is to bring back a change to any of these, it must bring back all, as the text has them.
 * @param {Record<string, any>} values The changed settings, by pointer.
 * @param {Scene} scene
 */
function rulesAndTheirControls(values, scene) {
  const controls = RULE_CONTROLS.map((key) => [`/${key}`, scene[key] ?? null]);
  const isAffected =
    controls.some(([pointer]) => pointer in values) || Object.values(values).some((it) => it?.steering);
  if (!isAffected) return {};
  const flocks = Object.keys(scene.prefabs).filter((name) => scene.prefabs[name].steering);
  const unchanged = flocks.filter((name) => !(pointerTo("prefabs", name) in values));
  const rules = unchanged.map((name) => [`${pointerTo("prefabs", name)}/steering`, scene.prefabs[name].steering]);
  return Object.fromEntries([...rules, ...controls]);
}

/**
 * Gives groups the minds that were assigned to them under Code, since a scene's text does not hold those.
 * @param {World} world
 * @param {Edit[]} kept
 */
function assignAgain(world, kept) {
  const { trees, brains } = world.names();
  for (const { op, label, mind, ...options } of kept) {
    const isGone = typeof mind === "string" ? !trees.includes(mind) : mind?.brain && !brains.includes(mind.brain);
    if (op === "assign" && !isGone) world.assign(label, mind, options);
  }
  return world;
}

/**
 * @param {Workspace} workspace
 * @param {string | Scene} scene
 * @param {number} seed
 */
async function restartWith(workspace, scene, seed) {
  const { origin, kept } = /** @type {Source} */ (workspace.source);
  const functions = workspace.world?._functions;
  /** @type {MakeWorld} */
  const makeWorld = async ({ signal }) => assignAgain(await createWorld(scene, { ...functions, seed, signal }), kept);
  const world = await workspace.open(makeWorld, {
    label: "the change of scene",
    findSource: (made) => sourceOf(origin, made.recording()),
    isFromScene: true,
  });
  if (!world) throw new Error("The restart was cancelled.");
  origin.needsStoring = true;
}

/**
 * @param {Workspace} workspace
 * @param {string} text
 * @param {string | null | undefined} baseText The world's scene when the typing began, if that is known.
 * @returns {Promise<{ report: string, isWhole: boolean }>} `isWhole` says that the world's scene is now
 *   just what the text describes.
 */
export async function applyScene(workspace, text, baseText) {
  const world = /** @type {World} */ (workspace.world);
  const written = await parseScene(text);
  // Making a world checks the text, and fills in the defaults, so that the scenes can be compared.
  const trial = await createWorld(text, { ...world._functions, seed: written.seed == null ? world.seed : undefined });
  const mine = comparable(trial.scene());
  trial.free();

  const { lenient, ...presentScene } = world.scene();
  const present = comparable(presentScene);
  const base = baseText ? comparable(JSON.parse(baseText)) : present;
  const wanted = comparable(merge(base, mine, present));

  const reports = [];
  const reason = reasonToRestart(present, wanted);
  if (reason) {
    // The user's own text keeps what inherits from what, which a scene with its defaults filled in does not.
    await restartWith(workspace, isSameJson(wanted, mine) ? text : { ...wanted, lenient }, wanted.seed);
    reports.push(`Restarted, because ${reason}. Undo brings the earlier run back.`);
  } else if (changedKeys(present, wanted).length > 0) {
    await changeRunningWorld(workspace, world, present, wanted);
    reports.push("Applied without a restart.");
  } else {
    reports.push("Nothing changed.");
  }

  const result = comparable(/** @type {World} */ (workspace.world).scene());
  const isDeleted = (/** @type {string} */ name) => !Object.hasOwn(written.prefabs ?? {}, name);
  const staying = Object.keys(base.prefabs).filter((name) => isDeleted(name) && Object.hasOwn(result.prefabs, name));
  if (staying.length > 0) reports.push(`Still in use, as built in or as a file has it: ${staying.join(", ")}.`);
  return { report: reports.join("\n"), isWhole: isSameJson(result, mine) };
}
