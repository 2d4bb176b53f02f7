// Moves a world between the stages of its scene. Going to a stage sets the scene's `stage`, so a replay,
// a snapshot and a saved scene know their stage too.

/** @import { World } from "../api/world.js" */
/** @import { Stage } from "./types.js" */

/**
 * The index of the stage that a world has been taken to, or -1 if it has been through none.
 * @param {World} world
 * @returns {number}
 */
export function reachedStageIndex(world) {
  /** @type {Stage[]} */
  const stages = world.get("/stages");
  const index = world.get("/stage");
  if (index !== null) return Math.min(index, stages.length - 1);
  // A run that was recorded without `stage` has only its caption to go by.
  const caption = world.get("/caption");
  return caption ? stages.findIndex((stage) => stage.caption === caption) : -1;
}

/**
 * Applies one stage, as one edit.
 * @param {World} world
 * @param {number} index
 */
function applyStage(world, index) {
  const { set, caption } = world.get(`/stages/${index}`);
  world.set({ ...set, "/caption": caption, "/stage": index });
}

/**
 * Takes a new world to its first stage, unless its scene was saved at a stage.
 * @param {World} world
 */
export function applyFirstStage(world) {
  // A scene may share its caption with its first stage, so only the caption of a later one is a sign.
  if (world.tick > 0 || world.get("/stage") !== null || reachedStageIndex(world) > 0) return;
  /** @type {Stage | undefined} */
  const first = world.get("/stages")[0];
  if (first && Object.keys(first.set).length > 0) applyStage(world, 0);
}

/**
 * Applies each stage that lies between a world's own and the target.
 * @param {World} world
 * @param {number} targetIndex
 */
export function advanceToStage(world, targetIndex) {
  // A scene that was saved at a later stage has no earlier start. The first stages are laid over it.
  if (reachedStageIndex(world) > targetIndex) applyStage(world, 0);
  else applyFirstStage(world);
  for (let index = reachedStageIndex(world) + 1; index <= targetIndex; index++) applyStage(world, index);
}

/**
 * The params that a reset keeps. That is all but those which stages set, since it goes back to the first stage.
 * @param {World} world
 * @returns {Record<string, unknown>}
 */
export function paramsToKeep(world) {
  /** @type {Stage[]} */
  const stages = world.get("/stages");
  const isStaged = (/** @type {string} */ name) =>
    stages.some(({ set }) => `/params/${name}` in set || "/params" in set);
  return Object.fromEntries(Object.entries(world.get("/params")).filter(([name]) => !isStaged(name)));
}

/**
 * Whether an edit of a recording is the move to a stage.
 * @param {Record<string, any>} edit
 * @param {Stage[]} stages
 */
export function isStageEdit({ op, values }, stages) {
  return op === "set" && ("/stage" in values || stages.some(({ caption }) => caption === values["/caption"]));
}
