// Calls a tree's action for one agent, whose numbers `step/trees/hosted.rs` has packed.
import { invalidValue } from "../arguments.js";
import { addHeights, readVars, runAsAgent } from "./brain-runner.js";
import { checkMemory } from "./check-memory.js";

/** @import { Action } from "../types.js" */
/** @import { AgentContext } from "./brain-runner.js" */

/**
 * What the calls of one leaf have in common on one tick, for the agents of one archetype.
 * @typedef {object} ActionSite
 * @property {string} name
 * @property {string} params The leaf's parameters, as JSON.
 * @property {string} prefab
 * @property {AgentContext["setting"]} setting
 * @property {string[]} varNames
 * @property {boolean} hasZ
 */

/**
 * @typedef {object} ActionReply
 * @property {number} outcome The index of its status in `STATUSES`, or else `HAS_ERROR`.
 * @property {string} error
 * @property {number} targetX It is NaN if no target was set.
 * @property {number} targetY
 * @property {string | undefined} memory The agent's memory, if that has changed.
 */

// Where the numbers are that follow those of `me`.
const Z = 15;
const PITCH = 16;
const FIRST_VAR = 17;

/** @type {unknown[]} */
const STATUSES = ["success", "failure", "running"];
const HAS_ERROR = STATUSES.length;

/** The core accepts no position further from the origin than this. */
const MAX_COORDINATE = 1e6;

/**
 * A checked copy of the point that an action has given to `tools.setTarget`.
 * @param {number[] | undefined} at
 */
function readTarget(at) {
  const target = [at?.[0], at?.[1]];
  const isValid = target.every((value) => typeof value === "number" && Math.abs(value) <= MAX_COORDINATE);
  if (!isValid) throw invalidValue(`a target [x, y] within ±${MAX_COORDINATE}`, at, "");
  return /** @type {number[]} */ (target);
}

/**
 * Makes `tools.setTarget`. It is not written where it is assigned, because V8 takes a function that is
 * written into a property for a lasting method. One for each call would fill the old generation.
 * @param {ActionReply} reply
 */
function createTargetSetter(reply) {
  return (/** @type {number[]} */ at) => {
    [reply.targetX, reply.targetY] = readTarget(at);
  };
}

/**
 * @param {string} error
 * @returns {ActionReply}
 */
export function replyWithError(error) {
  return { outcome: HAS_ERROR, error, targetX: Number.NaN, targetY: Number.NaN, memory: undefined };
}

/**
 * @param {(...args: Parameters<Action>) => unknown} action
 * @param {ActionSite} site
 * @param {Float64Array} numbers A view of wasm memory, which the action may move. So it is read first.
 * @param {string} memory
 * @returns {ActionReply}
 */
export function runAction(action, { params, prefab, setting, varNames, hasZ }, numbers, memory) {
  const reply = replyWithError("");
  const result = runAsAgent(numbers, 0, { prefab, memory, setting }, (me, tools) => {
    if (varNames.length > 0) me.vars = readVars(varNames, numbers, FIRST_VAR);
    if (hasZ) addHeights(me, tools, [numbers[Z], numbers[PITCH]], setting);
    tools.setTarget = createTargetSetter(reply);
    const status = action(me, params === "{}" ? {} : JSON.parse(params), tools);
    reply.outcome = STATUSES.indexOf(status);
    if (reply.outcome < 0) throw invalidValue('"success", "failure" or "running"', status, "");
  });
  const checked = result.memory === undefined ? result : checkMemory(result.memory);
  if (checked.error !== undefined) return replyWithError(checked.error);
  reply.memory = checked.memory;
  return reply;
}
