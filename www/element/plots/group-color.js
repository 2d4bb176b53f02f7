// The colour that stands for a group in a plot.
import { colorsOf } from "../../render/colors.js";
import { lookOfGroup } from "../group-look.js";

/** @import { Look } from "../../api/types.js" */

/**
 * A colour of the group's that can be seen on the theme's background.
 * @param {Look[]} looks
 * @param {string} group
 * @param {boolean} isDark
 * @returns {string | undefined} Nothing, if the group has no agents, or colours them by a value.
 */
export function colorOfGroup(looks, group, isDark) {
  const look = lookOfGroup(looks, group);
  if (!look || look.colorBy) return undefined;
  const { fill, outline, isFillInvisible } = colorsOf(look.skin, isDark);
  return isFillInvisible ? outline : fill;
}
