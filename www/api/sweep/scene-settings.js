// Changes a scene's settings before its world is made, as an author would in the scene's text.
//
// Only the core knows what a pointer means: which defaults and inherited lists it reaches into, and
// which values it takes. So the settings are given to a trial world, and the parts that they touch
// are read back from it.
import { readOptions, typeTagOf } from "../arguments.js";
import { createWorld, parseScene } from "../create.js";

/** @import * as T from "../types.js" */
/** @typedef {string | T.Scene | ArrayBuffer | ArrayBufferView} SceneSource */

/** `set` would add a name that one of these tables lacks. Nothing reads a new name, so here it is a misspelling. */
const NAME_IN_A_MODEL = /^\/(params|define|(patches\/)?vars|prefabs\/[^/]+\/(vars|senses))\/[^/]+$/;

/**
 * A copy of a scene with other settings. It throws if `set` would refuse them. Whether the scene's
 * agents then have room shows only when its world is made.
 * @param {SceneSource} scene A built-in name, a scene, or its text or bytes.
 * @param {Record<string, unknown>} settings Values by JSON Pointer, which are applied in their order.
 * @param {T.OwnFunctions & { signal?: AbortSignal }} [ownFunctions] Those that the scene names.
 * @returns {Promise<T.Scene>}
 */
export async function sceneWithSettings(scene, settings, ownFunctions) {
  const values = readOptions(settings);
  const pointers = Object.keys(values);
  // An object is copied and checked by the same call.
  const written = await parseScene(/** @type {string} */ (scene));
  if (pointers.length === 0) return written;

  const touchedKeys = new Set(pointers.map((pointer) => pointer.split("/")[1]));
  // A prefab that is changed takes the place of the file that it came from.
  if (touchedKeys.has("prefabs")) touchedKeys.add("assets");
  const isPopulationTouched = touchedKeys.has("spawn") || touchedKeys.has("commands");
  const population = { "/spawn": written?.spawn ?? [], "/commands": written?.commands ?? [] };

  const trial = await emptyWorld(scene, written, { ...ownFunctions, seed: 0 });
  try {
    for (const pointer of pointers) {
      // This throws for an unknown name, and suggests the nearest one.
      if (NAME_IN_A_MODEL.test(pointer)) trial.get(pointer);
    }
    trial.set(isPopulationTouched ? { ...population, ...values } : values);
    for (const key of touchedKeys) {
      const part = trial.get(`/${key}`);
      if (part === null) delete written[key];
      else written[key] = part;
    }
    return written;
  } finally {
    trial.free();
  }
}

/**
 * The scene's world without its agents. It is quick to make, and no setting is refused for their sake.
 * @param {SceneSource} scene
 * @param {T.Scene} written The same scene, parsed.
 * @param {Parameters<typeof createWorld>[1]} options
 */
async function emptyWorld(scene, written, options) {
  try {
    // The entries stay, because a world lists the built-in prefabs that they name among its own.
    const spawn = written.spawn?.map((/** @type {{ prefab: string }} */ { prefab }) => ({ prefab, count: 0 }));
    if (typeTagOf(written) === "Object") return await createWorld({ ...written, spawn, commands: [] }, options);
  } catch {
    // The scene itself is opened below, so that the error has its line and column.
  }
  return createWorld(scene, options);
}
