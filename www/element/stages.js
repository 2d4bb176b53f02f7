// Moves a world between the stages of its scene. Going to a stage sets the scene's caption, and that
// is the only record of it, so a replay and a snapshot know their stage too.

/** @import { World } from "../api/world.js" */
/** @import { SceneSummary, Stage } from "./scene-summary.js" */

/**
 * The index of the stage that a scene is at. It is 0 if the caption is that of no stage.
 * @param {SceneSummary} summary
 */
export function currentStageIndex({ stages, caption }) {
  const index = stages.findIndex((stage) => stage.caption === caption);
  return Math.max(0, index);
}

/**
 * Applies a stage or a preset, as one edit.
 * @param {World} world
 * @param {Stage} stage
 */
export function applyStage(world, { set, caption }) {
  world.set({ ...set, "/caption": caption });
}

/**
 * Whether an edit of a recording is one that `applyStage` has made.
 * @param {Record<string, any>} edit
 */
export function isStageEdit({ op, values }) {
  return op === "set" && ("/stage" in values || "/caption" in values);
}
