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

/**
 * Whether an entry of a scene's `spawn` names a table, with or without its folder and its extension.
 * @param {Scene} scene
 * @param {string} path
 */
export function spawnsTable({ spawn = [] }, path) {
  const fileName = path.replace(/.*[/\\]/, "");
  const names = [path, fileName, fileName.replace(TABLE_EXTENSION, "")].map((name) => name.toLowerCase());
  return spawn.some((/** @type {{ table?: string }} */ { table }) => table && names.includes(table.toLowerCase()));
}
