// JSON Pointers into a scene.
import { pointerStep } from "../api/clone-json.js";

/**
 * The pointer to a member whose name the user has chosen, such as a prefab.
 * @param {string} table
 * @param {string} name
 */
export function pointerTo(table, name) {
  return `/${table}${pointerStep(name)}`;
}
