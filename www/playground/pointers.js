// JSON Pointers into a scene.

/**
 * The pointer to a member whose name the user has chosen, such as a prefab.
 * @param {string} table
 * @param {string} name
 */
export function pointerTo(table, name) {
  // A JSON Pointer escapes these two characters.
  return `/${table}/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}
