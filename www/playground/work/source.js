// The source of a world: where it came from, and the files and code that have been applied to it since.
// Reset starts the source again.
import { replay } from "../../api/index.js";
import { isStageEdit } from "../../element/stages.js";

/** @import { Keyframe, OwnFunctions, Progress, Recording, World } from "../../api/index.js" */
/** @import { Stage } from "../../element/types.js" */

/** @typedef {{ op: string } & Record<string, any>} Edit An edit, as a recording holds it. */

/**
 * One opening of a built-in scene, a link or a file.
 * @typedef {object} Origin
 * @property {number} id A later opening has a greater one.
 * @property {string} address The fragment that the page's address has for it.
 * @property {string} name What its scene's draft is stored under.
 * @property {boolean} needsStoring Whether there is more to it than its address can bring back.
 */

/**
 * It is never changed, so that an undo can go back to an earlier one.
 * @typedef {object} Source
 * @property {Origin} origin
 * @property {Recording} start A recording of the run, without its edits.
 * @property {Edit[]} kept The edits that are made again at the start.
 */

const CODE_OPS = ["loadAsset", "defineBrain", "defineAction", "assign"];
const MIND_SETTING = /^\/prefabs\/[^/]+\/(behavior|brain)$/;

let lastOriginId = 0;

/**
 * @param {Omit<Origin, "id" | "needsStoring"> & Partial<Origin>} fields
 * @returns {Origin}
 */
export function newOrigin(fields) {
  // The clock keeps an id from being used again after a reload.
  lastOriginId = Math.max(lastOriginId + 1, Date.now());
  return { needsStoring: false, ...fields, id: fields.id ?? lastOriginId };
}

/**
 * Whether an edit loads a file or code, spawns a file's table, or gives a tree or a brain to agents.
 * @param {Edit} edit
 */
export function isCodeEdit({ op, values, table }) {
  if (op === "spawn") return Boolean(table);
  if (op === "set") return Object.keys(values).every((pointer) => MIND_SETTING.test(pointer));
  return CODE_OPS.includes(op);
}

/**
 * The source of a run. What was done before its first tick counts as setting it up, and is kept too.
 * @param {Origin} origin
 * @param {Recording} recording
 * @returns {Source}
 */
export function sourceOf(origin, recording) {
  /** @type {[number, Edit][]} */
  const edits = recording.edits;
  const kept = edits.filter(([tick, edit]) => tick === recording.firstTick || isCodeEdit(edit));
  return { origin, start: { ...recording, edits: [] }, kept: kept.map(([, edit]) => edit) };
}

/**
 * Replays a recording as far as a tick, whatever edits it has been given.
 * @param {Recording} recording
 * @param {number} toTick
 * @param {OwnFunctions & Progress & { from?: Keyframe }} options
 */
export function replayPart(recording, toTick, options) {
  // A replay that reaches the last tick compares hashes, which would be wrong with edits left out.
  return replay({ ...recording, tick: toTick + 1 }, { ...options, toTick });
}

/**
 * Makes the world that a source starts with.
 * @param {Source} source
 * @param {Stage[]} skippedStages Any move to one of these is left out.
 * @param {OwnFunctions & Progress} options
 */
export function startWorld({ start, kept }, skippedStages, options) {
  const isSkipped = (/** @type {Edit} */ edit) => skippedStages.length > 0 && isStageEdit(edit, skippedStages);
  const edits = kept.filter((edit) => !isSkipped(edit)).map((edit) => [start.firstTick, edit]);
  return replayPart({ ...start, edits }, start.firstTick, options);
}

/**
 * The names of the brains and actions that a script has given a world. No link or file can carry them.
 * @param {World} world
 */
export function ownFunctionNames(world) {
  const { brains, actions } = world._functions;
  return [...Object.keys(brains), ...Object.keys(actions)];
}
