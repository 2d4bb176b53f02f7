// Starts a run with other params. Setting them afterwards would come too late for the starting values
// of agents and patches, which may be formulas of params.
import { replay } from "./create.js";

/** @import * as T from "./types.js" */
/** @import { World } from "./world.js" */

/**
 * Takes a world that has not run yet, and gives the one that its scene would have made with these params.
 * If that is another world, the given one is freed.
 * @param {World} world
 * @param {Record<string, unknown>} params Those that the world lacks are ignored.
 * @param {AbortSignal} [signal]
 * @returns {Promise<World>}
 */
export async function startWithParams(world, params, signal) {
  const known = world.get("/params");
  const wanted = Object.entries(params).filter(([name]) => Object.hasOwn(known, name));
  if (wanted.length === 0) return world;

  let isKept = false;
  try {
    const recording = world.recording();
    const { scene, edits, firstTick } = recording;
    // A run that starts from a snapshot has no scene, and an edit may have set a param since the start.
    const written = scene?.params ?? known;
    const changed = wanted.filter(([name, value]) => value !== known[name] || value !== written[name]);
    isKept = changed.length === 0;
    if (isKept) return world;

    if (scene) scene.params = { ...scene.params, ...Object.fromEntries(changed) };
    const values = Object.fromEntries(changed.map(([name, value]) => [`/params/${name}`, value]));
    edits.push([firstTick, { op: "set", values }]);
    // A replay that reaches the last tick compares hashes, which would differ.
    recording.tick = firstTick + 1;
    return await replay(recording, { ...world._functions, ...world._keeping, toTick: firstTick, signal });
  } finally {
    if (!isKept) world.free();
  }
}
