// The names that a model's settings may refer to.

/** @import { World } from "../../api/index.js" */

/**
 * The labels that agents carry now, and those that prefabs will give to agents yet to come.
 * @param {World} world
 * @returns {string[]}
 */
export function groupLabels(world) {
  const ofPrefabs = Object.values(world.get("/prefabs")).flatMap((prefab) => prefab.groups);
  return [...new Set([...world.names().groups, ...ofPrefabs])];
}
