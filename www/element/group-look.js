// How a group looks on the stage, for whatever stands for it elsewhere, such as a legend or a plot.
import { colorsOf } from "../render/colors.js";

/** @import { Look } from "../api/types.js" */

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

/**
 * A colour of the group's that can be seen on the theme's background.
 * @param {Look[]} looks
 * @param {string} group
 * @param {boolean} isDark
 */
export function colorOfGroup(looks, group, isDark) {
  const look = lookOfGroup(looks, group);
  if (!look) return undefined;
  const { fill, outline, isFillInvisible } = colorsOf(look.skin, isDark);
  return isFillInvisible ? outline : fill;
}
