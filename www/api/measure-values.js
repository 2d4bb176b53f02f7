// A scene's measures as plain numbers, for a plot or a table.

/** @import { World } from "./world.js" */

/**
 * Each measure by its name. One that is a vector gives two numbers, `NAME.x` and `NAME.y`.
 * @param {World} world
 * @returns {[name: string, value: number][]}
 */
export function measureValues(world) {
  /** @type {[string, number][]} */
  const values = [];
  for (const [name, value] of Object.entries(world.measures())) {
    if (typeof value === "number") values.push([name, value]);
    else values.push([`${name}.x`, value[0]], [`${name}.y`, value[1]]);
  }
  return values;
}
