// Refuses a sweep whose `group` nobody ever carries, since its metrics would all be 0.
import { pointerStep } from "../clone-json.js";
import { FlockworkError } from "../error.js";

/** @import { World } from "../world.js" */

/**
 * Whether anyone carries a label or could come to. In a run that nobody edits, a label is only gained
 * from a prefab, by a birth or a change of kind. Only the runs can tell whether that happens.
 * @param {World} world
 * @param {string} group
 */
export function mayCarry(world, group) {
  if (world.metrics(group).count > 0) return true;
  return world.names().prefabs.some((name) => labelsOf(world, name).includes(group));
}

/**
 * @param {World} world
 * @param {string} prefab
 * @returns {string[]}
 */
function labelsOf(world, prefab) {
  try {
    return world.get(`/prefabs${pointerStep(prefab)}/groups`) ?? [];
  } catch {
    // A file may hold a prefab that cannot be used, such as one whose parent is missing. It makes no agents.
    return [];
  }
}

/** @param {string} group */
export function uncarriedGroupError(group) {
  const message = `Nobody carries the label ${JSON.stringify(group)} in any run of this sweep. (at /group)`;
  return new FlockworkError("unknown-name", message, { pointer: "/group" });
}
