// How a group looks on the stage, for whatever stands for it elsewhere, such as a legend or a plot.

/** @import { Look } from "../api/types.js" */
/** @import { World } from "../api/world.js" */

/**
 * The looks of the world's agents, followed by one for each of these groups that has no agent now. That
 * is the look of a prefab with its label, so a group keeps its colour before its first agent and after its last.
 * @param {World} world
 * @param {string[]} groups
 * @returns {Look[]}
 */
export function looksWithEmptyGroups(world, groups) {
  const looks = world.looks();
  const emptyGroups = groups.filter((group) => !lookOfGroup(looks, group));
  if (emptyGroups.length === 0) return looks;
  const prefabLooks = Object.values(world.get("/prefabs")).map((prefab) => ({ ...prefab, body: prefab.body.type }));
  for (const group of emptyGroups) {
    const look = lookOfGroup(prefabLooks, group);
    if (look) looks.push({ ...look, groups: [group] });
  }
  return looks;
}

/**
 * It is best taken from agents who have only this label, and else from those whose flock it is.
 * @param {Look[]} looks
 * @param {string} group
 * @returns {Look | undefined} Nothing, if the group has no agents.
 */
export function lookOfGroup(looks, group) {
  const members = looks.filter((look) => look.groups.includes(group));
  const flock = members.filter(({ groups }) => groups[0] === group);
  return flock.find(({ groups }) => groups.length === 1) ?? flock[0] ?? members[0];
}
