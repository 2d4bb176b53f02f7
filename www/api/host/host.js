// Holds one world's JavaScript brains and actions, and answers the wasm module's calls to them.
//
// `think` and `act` must never throw. An exception would cut the tick short, as a trap does,
// and the world would be lost.
import { loadSandbox } from "#sandbox-loader";
import { Functions } from "../../wasm/bindings.js";
import { expectFunction, invalidValue, readOptions } from "../arguments.js";
import { cloneJson, MAX_DEPTH } from "../clone-json.js";
import { addHeights, runAsAgent, runBatch } from "./brain-runner.js";

/** @import { Arena } from "../memory/arena.js" */
/** @import { Action, Brain, OwnFunctions } from "../types.js" */
/** @import { BatchResult } from "./brain-runner.js" */
/** @import { SandboxedBrain } from "./sandbox-types.js" */

/** Every agent's memory is passed as text on every tick, and is saved in snapshots. */
const MAX_MEMORY_LENGTH = 65536;
/** `inspect` returns a memory inside other objects, which need these four levels of nesting. */
const MAX_MEMORY_DEPTH = MAX_DEPTH - 4;
/** A level of nesting takes two characters, so JSON of at most this length cannot be too deep. */
const SHALLOW_MEMORY_LENGTH = 200;
/** The core accepts no position further from the origin than this. */
const MAX_COORDINATE = 1e6;

const BAD_MEMORY = `me.memory must be a JSON-safe object of at most ${MAX_MEMORY_LENGTH} characters.`;

/** @type {unknown[]} */
const ACTION_STATUSES = ["success", "failure", "running"];

/**
 * Checks the memory that a brain or an action has left. Any text may come, since a sandboxed brain
 * can replace `JSON.stringify`.
 * @param {string} json
 * @returns {{ memory?: string, error?: string }} The memory as it is saved, or why it cannot be.
 */
function checkMemory(json) {
  if (json.length > MAX_MEMORY_LENGTH || !json.startsWith("{")) return { error: BAD_MEMORY };
  try {
    const parsed = JSON.parse(json);
    const checked = json.length > SHALLOW_MEMORY_LENGTH ? cloneJson(parsed, "", MAX_MEMORY_DEPTH) : parsed;
    const memory = JSON.stringify(checked);
    return { memory: memory === "{}" ? "" : memory };
  } catch {
    return { error: BAD_MEMORY };
  }
}

/**
 * Checks one agent's update. It may come from the sandbox, so its types are not trusted.
 * @param {BatchResult["updates"][number]} update
 */
function checkUpdate([index, json, failure, remark]) {
  if (typeof json === "string") {
    const { memory, error } = checkMemory(json);
    return [Number(index), memory, error, undefined];
  }
  if (remark?.problem) {
    return [Number(index), undefined, undefined, { problem: String(remark.problem), key: String(remark.key) }];
  }
  const place = remark?.line ? { line: Number(remark.line), column: Number(remark.column) } : undefined;
  return [Number(index), undefined, String(failure), place];
}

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
 * @template {Function} F
 * @param {Record<string, F> | undefined} given
 * @param {string} optionName
 */
function readFunctions(given, optionName) {
  /** @type {Map<string, F>} */
  const functions = new Map();
  for (const [name, fn] of Object.entries(readOptions(given))) {
    functions.set(name, expectFunction(/** @type {F} */ (fn), `${optionName}/${name}`));
  }
  return functions;
}

export class Host {
  /**
   * The brains that are the page's own functions, by name.
   * @type {Map<string, Brain>}
   */
  brains;
  /** @type {Map<string, Action>} */
  actions;
  /**
   * The brains that were given as source text, by name.
   * @type {Map<string, SandboxedBrain>}
   */
  sandboxedBrains = new Map();
  /** The world sets this when the brain or action that is running calls into it, which is forbidden. */
  hasReenteredWorld = false;

  /** @param {OwnFunctions} functions */
  constructor({ brains, actions }) {
    this.brains = readFunctions(brains, "brains");
    this.actions = readFunctions(actions, "actions");
  }

  /**
   * This host and the names that it knows, in the form that the wasm module takes to make a world.
   * @param {Arena} arena That of the call under way.
   */
  functions(arena) {
    return arena.hold(new Functions(this, [...this.brains.keys()], [...this.actions.keys()]));
  }

  /** Lets go of all functions and sandboxes. A world that has trapped never lets go of its host. */
  clear() {
    this.brains.clear();
    this.actions.clear();
    this.sandboxedBrains.clear();
  }

  /**
   * Compiles each source text that is new, has changed, or whose brain has been stopped.
   * @param {{ name: string, source: string }[]} sources
   * @param {() => Promise<void>} checkpoint This comes after each, to let other tasks run or to cancel.
   */
  async compile(sources, checkpoint) {
    for (const { name, source } of sources) {
      const known = this.sandboxedBrains.get(name);
      if (known && known.source === source && !known.isStopped) continue;
      const sandbox = await loadSandbox();
      this.sandboxedBrains.set(name, await sandbox.compile(name, source));
      await checkpoint();
    }
  }

  /**
   * The wasm module calls this to run a brain for a batch of agents.
   * @param {string} name
   * @param {string | undefined} source It is absent for a brain that is the page's own function.
   * @param {Float64Array} numbers A view of wasm memory, which a call into any world may move.
   * @param {string} text
   * @returns {{ controls?: Float64Array, text: string }} With `controls`, `text` is the JSON of the
   *   updates. Without them, it says why the brain had to be stopped.
   */
  think(name, source, numbers, text) {
    try {
      const { controls, updates } = this.#runBrain(name, source, numbers.slice(), text);
      return { controls, text: JSON.stringify(updates.map(checkUpdate)) };
    } catch (thrown) {
      return { text: thrown instanceof Error ? thrown.message : "It could not be run." };
    }
  }

  /**
   * The wasm module calls this to run a tree's action for one agent.
   * @param {string} name
   * @param {string} request JSON with the agent's numbers, the leaf's parameters and an `AgentContext`.
   * @returns {string} JSON with the status and any new target and memory, or with an error.
   */
  act(name, request) {
    try {
      const { me: numbers, params, vars, height, ...context } = JSON.parse(request);
      const action = /** @type {Action} */ (this.actions.get(name));
      /** @type {{ status?: unknown, target?: number[] }} */
      const reply = {};
      const result = runAsAgent(numbers, 0, context, (me, tools) => {
        if (vars) me.vars = Object.fromEntries(vars);
        if (height) addHeights(me, tools, height, context.setting);
        tools.setTarget = (/** @type {number[]} */ at) => {
          reply.target = readTarget(at);
        };
        reply.status = this.#callUserFunction(action, me, JSON.parse(params), tools);
        if (!ACTION_STATUSES.includes(reply.status)) {
          throw invalidValue('"success", "failure" or "running"', reply.status, "");
        }
      });
      const { memory, error } = result.memory === undefined ? result : checkMemory(result.memory);
      return JSON.stringify(error === undefined ? { ...reply, memory } : { error });
    } catch {
      // The core takes a reply with no status for a failure.
      return "{}";
    }
  }

  /**
   * @param {string} name
   * @param {string | undefined} source
   * @param {Float64Array} numbers
   * @param {string} text
   * @returns {BatchResult}
   */
  #runBrain(name, source, numbers, text) {
    if (source !== undefined) {
      const sandboxedBrain = /** @type {SandboxedBrain} */ (this.sandboxedBrains.get(name));
      return sandboxedBrain.think(numbers, text);
    }
    const ownBrain = /** @type {Brain} */ (this.brains.get(name));
    return runBatch(this.#callUserFunction.bind(this, ownBrain), numbers, text);
  }

  /**
   * Calls one of the page's own functions. One that has called into its world has failed, even if it
   * caught the error that this gave.
   * @param {Function} fn
   * @param {unknown[]} args
   */
  #callUserFunction(fn, ...args) {
    this.hasReenteredWorld = false;
    const result = fn(...args);
    if (this.hasReenteredWorld) throw new Error("It called into its own world.");
    if (result instanceof Promise) {
      // The failure is reported below, so a later rejection need not reach the console as well.
      result.catch(() => {});
      throw new Error("It is asynchronous, but must answer within the tick.");
    }
    return result;
  }
}
