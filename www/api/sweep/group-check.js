// Refuses a sweep whose `group` nobody ever carries, since its metrics would all be 0.
import { pointerStep } from "../clone-json.js";
import { FlockworkError } from "../error.js";

/** @import { World } from "../world.js" */

/** A table may give each of thousands of agents a label of its own. */
const MAX_LISTED_LABELS = 20;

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
 * The labels that anyone carries, and those of the scene's own prefabs. The built-in prefabs that it does
 * not use have many more, which would mislead.
 * @param {World} world
 */
export function possibleLabels(world) {
  const prefabs = Object.keys(world.scene().prefabs ?? {});
  const carried = world.names().groups.filter((label) => world.metrics(label).count > 0);
  return [...new Set([...carried, ...prefabs.flatMap((name) => labelsOf(world, name))])];
}

/**
 * A sentence for someone who has named a label that is none of these.
 * @param {string[]} labels
 */
export function describeLabels(labels) {
  if (labels.length === 0) return 'The scene has no labels. A prefab or a spawn entry gives them as its "groups".';
  const listed = labels.slice(0, MAX_LISTED_LABELS).map((label) => JSON.stringify(label));
  return `The labels are: ${listed.join(", ")}${labels.length > listed.length ? " and more" : ""}.`;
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

/**
 * @param {string} group
 * @param {string[]} [labels] Those that there are, if `group` is none of them.
 */
export function uncarriedGroupError(group, labels) {
  const choices = labels ? ` ${describeLabels(labels)}` : "";
  const reason = `Nobody carries the label ${JSON.stringify(group)} in any run of this sweep.${choices}`;
  return new FlockworkError("unknown-name", `${reason} (at /group)`, { pointer: "/group", reason });
}
