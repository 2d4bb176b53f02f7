// Holds one world's JavaScript brains and actions, and answers the wasm module's calls to them.
// Nothing may be thrown back at it: that would leave the world locked for good.
import { loadSandbox } from "#sandbox-loader";
import { Functions } from "../../wasm/bindings.js";
import { callable, options, plain, wrong } from "../arguments.js";
import { callAs, runBatch } from "./brain-runner.js";

/** @import { Action, Brain } from "../types.js" */
/** @import { SandboxedBrain } from "../../sandbox/sandbox.js" */

const MOST_MEMORY = 65536;

/**
 * A memory as it can be saved, or the reason that it cannot.
 * @param {string} json
 * @returns {{ memory?: string, error?: string }}
 */
function vet(json) {
  try {
    if (json.length <= MOST_MEMORY && json.startsWith("{")) {
      // Put in a list, it may nest one level less than a document, which leaves room to show it.
      const [memory] = json.length > 200 ? plain([[[[JSON.parse(json)]]]]).flat(3) : [JSON.parse(json)];
      const clean = JSON.stringify(memory);
      return { memory: clean === "{}" ? "" : clean };
    }
  } catch {}
  return { error: `me.memory must be a JSON-safe object of at most ${MOST_MEMORY} characters.` };
}

export class Host {
  /** @type {Map<string, Brain>} */
  brains = new Map();
  /** @type {Map<string, Action>} */
  actions = new Map();
  /** @type {Map<string, SandboxedBrain>} */
  sandboxed = new Map();
  /** Whether the function that is running has called into its world. */
  hasTrespassed = false;

  /** @param {{ brains?: Record<string, Brain>, actions?: Record<string, Action> }} given */
  constructor({ brains, actions }) {
    for (const [name, fn] of Object.entries(options(brains)))
      this.brains.set(name, callable(/** @type {Brain} */ (fn), `brains/${name}`));
    for (const [name, fn] of Object.entries(options(actions)))
      this.actions.set(name, callable(/** @type {Action} */ (fn), `actions/${name}`));
  }

  /** What the wasm module takes to make a world. */
  functions() {
    return new Functions(this, [...this.brains.keys()], [...this.actions.keys()]);
  }

  /**
   * Compiles the source texts that are not in the sandbox yet.
   * @param {string} sources The JSON list of names and texts.
   */
  async compile(sources) {
    for (const [name, source] of JSON.parse(sources)) {
      const known = this.sandboxed.get(name);
      if (known?.source !== source || known?.isStopped)
        this.sandboxed.set(name, await (await loadSandbox()).compile(name, source));
    }
  }

  /**
   * Calls a user's function. One that called into the world has failed, even if it caught the error.
   * @param {Function} fn
   * @param {unknown[]} args
   */
  #call(fn, ...args) {
    this.hasTrespassed = false;
    const result = fn(...args);
    if (this.hasTrespassed) throw new Error("It called into its own world.");
    if (result instanceof Promise) {
      result.catch(() => {});
      throw new Error("It is asynchronous, but must answer within the tick.");
    }
    return result;
  }

  /**
   * @param {string} name
   * @param {string | undefined} source
   * @param {Float64Array} numbers A view of wasm memory, which a call into any world may move.
   * @param {string} text
   * @returns {{ controls?: Float64Array, text: string }}
   */
  think(name, source, numbers, text) {
    try {
      const own = /** @type {Brain} */ (this.brains.get(name));
      const { controls, news } =
        source === undefined
          ? runBatch(this.#call.bind(this, own), numbers.slice(), text)
          : /** @type {SandboxedBrain} */ (this.sandboxed.get(name)).think(numbers.slice(), text);
      const vetted = news.map(([index, json, failure]) => {
        const { memory, error } = typeof json === "string" ? vet(json) : { memory: undefined, error: String(failure) };
        return [Number(index), memory, error];
      });
      return { controls, text: JSON.stringify(vetted) };
    } catch (thrown) {
      return { text: thrown instanceof Error ? thrown.message : "It could not be run." };
    }
  }

  /**
   * @param {string} name
   * @param {string} request
   */
  act(name, request) {
    try {
      const { me: numbers, params, ...about } = JSON.parse(request);
      /** @type {{ status?: unknown, target?: number[] }} */
      const reply = {};
      const called = callAs(numbers, 0, about, (me, tools) => {
        tools.setTarget = (/** @type {number[]} */ at) => {
          const target = [at?.[0], at?.[1]];
          if (!target.every((it) => typeof it === "number" && Math.abs(it) <= 1e6))
            throw wrong("a target [x, y] within ±1000000", at, "");
          reply.target = target;
        };
        reply.status = this.#call(/** @type {Action} */ (this.actions.get(name)), me, JSON.parse(params), tools);
        if (reply.status !== "success" && reply.status !== "failure" && reply.status !== "running") {
          throw wrong('"success", "failure" or "running"', reply.status, "");
        }
      });
      const { memory, error } = called.memory === undefined ? called : vet(called.memory);
      return JSON.stringify(error === undefined ? { ...reply, memory } : { error });
    } catch {
      return "{}";
    }
  }
}
