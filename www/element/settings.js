// Reads settings that a scene points at, and that may not be there.

/** @import { World } from "../api/world.js" */

/** Changing one of these settings respawns the scene. */
export const RESPAWNING_SETTING = /^\/(spawn|dt|dimensions|bounds|groups|testData)(\/|$)/;
const RESPAWNING_COMMAND = /^\s*swarm\s/i;

/**
 * Whether an edit of a recording respawns the scene.
 * @param {Record<string, any> | undefined} edit
 */
export function isRespawn(edit) {
  if (edit?.op === "command") return RESPAWNING_COMMAND.test(edit.line);
  return edit?.op === "set" && Object.keys(edit.values).some((pointer) => RESPAWNING_SETTING.test(pointer));
}

/**
 * The setting at a pointer, or `undefined` if the pointer names none, as after a rule has been removed.
 * @param {World} world
 * @param {string} pointer
 */
export function settingAt(world, pointer) {
  try {
    return world.get(pointer);
  } catch {
    return undefined;
  }
}

/**
 * Whether a setting has all of a wanted value. It may have further keys, since the world fills in defaults.
 * @param {any} setting
 * @param {any} wanted
 * @returns {boolean}
 */
export function hasValue(setting, wanted) {
  if (wanted === null || typeof wanted !== "object") return (setting ?? null) === wanted;
  if (Array.isArray(wanted) && setting?.length !== wanted.length) return false;
  return setting != null && Object.entries(wanted).every(([key, part]) => hasValue(setting[key], part));
}
