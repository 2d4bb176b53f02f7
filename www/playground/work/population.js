// Tells where a world's agents come from, and which scene then starts it afresh.

/** @import { Scene, World } from "../../api/index.js" */

export const TABLE_EXTENSION = /\.(csv|tsv)(\.txt)?$/i;

/**
 * Whether any step makes an agent, removes one, or turns one into another prefab.
 * @param {World} world
 */
export function changesItsPopulation(world) {
  const owners = [...Object.values(world.get("/prefabs")), world.get("/patches"), { update: world.get("/update") }];
  const steps = owners.flatMap((owner) => owner?.update ?? []);
  return steps.some(({ spawn, die, become, other }) => spawn || die || become || other?.die || other?.become);
}

/**
 * The scene for a new run like this one. It has the agents that the user has added, and not those taken
 * away. But the agents that an epidemic has left are its result, so such a model has its own spawns.
 * @param {World} world
 * @returns {Scene}
 */
export function sceneForNewRun(world) {
  return changesItsPopulation(world) ? world.scene() : world.scene({ agents: "living" });
}

/** @param {string} path */
export function withoutFolder(path) {
  return path.replace(/.*[/\\]/, "");
}

/**
 * The tables that a scene's `spawn` names. The scene may be one that has not been checked yet.
 * @param {Scene} scene
 * @returns {string[]}
 */
export function tableNamesIn(scene) {
  const entries = Array.isArray(scene?.spawn) ? scene.spawn : [];
  return entries.map((entry) => entry?.table).filter((table) => typeof table === "string");
}

/**
 * Whether an entry of a scene's `spawn` names a table, with or without its folder and its extension.
 * @param {Scene} scene
 * @param {string} path
 */
export function spawnsTable(scene, path) {
  const fileName = withoutFolder(path);
  const names = [path, fileName, fileName.replace(TABLE_EXTENSION, "")].map((name) => name.toLowerCase());
  return tableNamesIn(scene).some((table) => names.includes(table.toLowerCase()));
}
