// A scene's measures as plain numbers, for a plot or a table.

/** @import { World } from "./world.js" */

/**
 * Each measure by its name. One that is a vector gives `NAME.x` and `NAME.y`, and in three dimensions `NAME.z`.
 * @param {World} world
 * @returns {[name: string, value: number][]}
 */
export function measureValues(world) {
  /** @type {[string, number][]} */
  const values = [];
  for (const [name, value] of Object.entries(world.measures())) {
    if (typeof value === "number") values.push([name, value]);
    else for (const [axis, part] of value.entries()) values.push([`${name}.${"xyz"[axis]}`, part]);
  }
  return values;
}
