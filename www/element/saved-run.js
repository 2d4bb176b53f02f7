// Writes a run down so that it can be made again. Unlike a world, what is written needs no freeing, so an
// element that never uses it leaks nothing.
import { replay, restoreWorld } from "../api/index.js";
import { isStageEdit } from "./stages.js";

/** @import { World } from "../api/world.js" */
/** @import { Restart } from "./types.js" */

/**
 * Returns a way to carry on from where the world is now.
 * @param {World} world
 * @returns {(signal: AbortSignal) => Promise<World>}
 */
export function savePresent(world) {
  const snapshot = world.snapshot();
  const options = { ...world._functions, ...world._keeping };
  return (signal) => restoreWorld(snapshot, { ...options, signal });
}

/**
 * Returns a way to start the world's run again. The edits that came before its first tick are part of the start.
 * @param {World} world
 * @returns {Restart}
 */
export function saveStart(world) {
  const recording = world.recording();
  /** @type {[number, Record<string, any>][]} */
  const allEdits = recording.edits;
  const stages = world.get("/stages");
  const options = { ...world._functions, ...world._keeping };
  return ({ signal, withoutStages }) => {
    // The edits that follow a stage may point at settings which it has made, so they go with it.
    const cutIndex = withoutStages ? allEdits.findIndex(([, edit]) => isStageEdit(edit, stages)) : -1;
    const edits = cutIndex < 0 ? allEdits : allEdits.slice(0, cutIndex);
    return replay({ ...recording, edits }, { ...options, toTick: recording.firstTick, signal });
  };
}
