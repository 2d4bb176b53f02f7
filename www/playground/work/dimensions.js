// Switches the user's work between two and three dimensions.
import { startWorld } from "./source.js";

/** @import { FlockworkError, OwnFunctions } from "../../api/index.js" */
/** @import { Source } from "./source.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * Respawns the world on show in so many dimensions. Reset keeps them, since code that is applied later may need them.
 * @param {Workspace} workspace
 * @param {2 | 3} dimensions
 */
export async function setDimensions(workspace, dimensions) {
  const { world, source } = workspace;
  if (!world || !source) return;
  const edit = { op: "set", values: { "/dimensions": dimensions } };
  try {
    world.set(edit.values);
  } catch (error) {
    throw dimensions === 2 ? explainRefusal(/** @type {FlockworkError} */ (error)) : error;
  }
  // Any plane scene can be lifted. But the start of this one may have a sphere, say, that was deleted in the run.
  const canKeep = dimensions === 3 || (await canStart({ ...source, kept: [...source.kept, edit] }, world._functions));
  if (canKeep && workspace.world === world && world.dimensions === dimensions) workspace.keep(edit);
}

/** @param {FlockworkError} error */
function explainRefusal(error) {
  if (!error.pointer || error.code === "limit" || error.code === "no-room") return error;
  const advice = "Change or remove it under Code, Rules or Tools first.";
  return new Error(`This scene needs three dimensions for ${error.pointer}. ${advice}`, { cause: error });
}

/**
 * @param {Source} source
 * @param {OwnFunctions} functions
 */
async function canStart(source, functions) {
  try {
    const trial = await startWorld(source, [], functions);
    trial.free();
    return true;
  } catch {
    return false;
  }
}
