// Holds one world's JavaScript brains and actions, and answers the wasm module's calls to them.
//
// `think` and `act` must never throw. An exception would cut the tick short, as a trap does,
// and the world would be lost.
import { loadSandbox } from "#sandbox-loader";
import { Functions } from "../../wasm/bindings.js";
import { expectFunction, readOptions } from "../arguments.js";
import { replyWithError, runAction } from "./action-runner.js";
import { runBatch } from "./brain-runner.js";
import { checkMemory } from "./check-memory.js";
import { copyNeighbor } from "./copy-neighbor.js";

/** @import { Arena } from "../memory/arena.js" */
/** @import { Action, Brain, OwnFunctions } from "../types.js" */
/** @import { ActionSite } from "./action-runner.js" */
/** @import { BatchResult } from "./brain-runner.js" */
/** @import { SandboxedBrain } from "./sandbox-types.js" */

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
  /**
   * By archetype, and then by leaf.
   * @type {ActionSite[][]}
   */
  #sites = [];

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
   * The wasm module calls this on each tick, before it first runs a leaf for the agents of an archetype.
   * @param {number} archetype
   * @param {number} leaf
   * @param {string} description The JSON of an `ActionSite`.
   */
  describe(archetype, leaf, description) {
    this.#sites[archetype] ??= [];
    this.#sites[archetype][leaf] = JSON.parse(description);
  }

  /**
   * The wasm module calls this to run a tree's action for one agent.
   * @param {number} archetype
   * @param {number} leaf
   * @param {Float64Array} numbers
   * @param {string} [memory] The agent's memory as JSON, unless that is empty.
   */
  act(archetype, leaf, numbers, memory = "") {
    try {
      const site = this.#sites[archetype][leaf];
      const action = /** @type {Action} */ (this.actions.get(site.name));
      return runAction((...args) => this.#callUserFunction(action, ...args), site, numbers, memory);
    } catch {
      return replyWithError("It gave no result.");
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
    return runBatch(this.#callUserFunction.bind(this, ownBrain), numbers, text, copyNeighbor);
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
