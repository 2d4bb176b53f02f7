// Runs brains that come as source text, which may be a stranger's. Each brain has a machine of its
// own, so one that overruns its memory or its fuel is simply thrown away.
import runnerSource from "../api/host/brain-runner.js?raw";
import { evaluateBrain, placeInSource } from "./evaluate.js";
import { collectGarbage, isMemoryAtCap, MAX_MEGABYTES, saveMachine, startMachine } from "./machine.js";
import shapesSource from "./shapes.js?raw";

/** @import { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core" */
/** @import { BatchResult } from "../api/host/brain-runner.js" */
/** @import { SandboxedBrain } from "../api/host/sandbox-types.js" */
/** @import { Evaluation } from "./evaluate.js" */
/** @import { Machine } from "./machine.js" */

/** @typedef {import("../api/host/sandbox-types.js").Sandbox} Sandbox */

// A unit of fuel is a call or a turn of a loop in QuickJS's C code, and a simple statement takes about
// ten. A stop is recorded, so a replay does not depend on these amounts to stop a brain. But with less
// fuel, it could stop a brain that an old recording let run.
/** Each batch gets this much, and so does the evaluation of the source text. */
const BASE_FUEL = 40e6;
const FUEL_PER_AGENT = 20e3;
/** This is given for each number and each character of a batch, to pay for unpacking it. */
const FUEL_PER_INPUT = 400;
/**
 * This pays for collecting garbage, which takes time in proportion to the heap. It covers the five or
 * so collections that a brain can bring about by spending `BASE_FUEL` on large arrays.
 */
const FUEL_PER_HEAP_BYTE = 2;
/** This pays for describing a batch's first throw and first odd answer, which old recordings did not. */
const REMARK_FUEL = 50e3;
/** The meter is a signed 32-bit integer, so both a batch's fuel and a text's are capped. */
const MAX_BATCH_FUEL = 1e9;
const FUEL_PER_SOURCE_CHARACTER = 200;
const MAX_FUELLED_SOURCE_LENGTH = 4e6;

/**
 * Once some brains have overrun on a tick, the world marks the batches of the rest as rationed; see
 * `step/brains/mod.rs`. Such a batch gets this in place of `BASE_FUEL` and the fuel for its heap. It
 * keeps the fuel for its agents and its input, most of which an ordinary brain needs.
 */
const RATIONED_BASE_FUEL = 1e6;

/** Evaluating a source text that burns more than this takes some milliseconds. */
const COSTLY_SOURCE_FUEL = 1e6;

/**
 * A collection cannot free what a call is still using. If a batch leaves this much more on the heap,
 * another as large might not fit beside it, so a collection follows it.
 */
const LARGE_GROWTH_BYTES = 16 * 1024 * 1024;

/**
 * This is run in each machine before the brain's text, and its value is the function that runs a
 * batch. It removes what would make a run differ from its replay, and has `Math.random` draw from the
 * agent's own stream. The runner uses globals that a brain can replace, such as `JSON.parse`. That can
 * spoil only the brain's own answers, and the host checks whatever comes back.
 */
const PRELUDE = `(() => {
  ${(runnerSource + shapesSource).replaceAll("export function", "function")}
  for (const name of ["WeakRef", "FinalizationRegistry", "Atomics", "SharedArrayBuffer"]) delete globalThis[name];
  let currentRandom = createRandom(0);
  Math.random = () => currentRandom();
  const { stringify } = JSON;
  const Numbers = Float64Array;
  const run = (brain, buffer, text) => {
    const seededBrain = (me, agents, things, tools) => {
      currentRandom = tools.random;
      return brain(me, agents, things, tools);
    };
    const { controls, updates } = runBatch(seededBrain, new Numbers(buffer), text);
    return [controls.buffer, stringify(updates)];
  };
  run.shapeKeepers = makeShapeKeepers();
  return run;
})()`;

/**
 * After a costly source text, the next waits for this, so that many in a row do not block the page.
 * @type {Promise<void> | undefined}
 */
let pause;

function startPause() {
  pause = new Promise((resolve) => setTimeout(resolve)).then(() => {
    pause = undefined;
  });
}

/**
 * @param {typeof import("../api/error.js").FlockworkError} FlockworkError The caller's own class. The
 *   sandbox may be a bundle by itself, and a second copy of the class would fail `instanceof`.
 * @returns {Sandbox}
 */
export function createSandbox(FlockworkError) {
  return {
    async compile(name, source) {
      const machine = await startMachine();
      const runner = machine.context.unwrapResult(machine.context.evalCode(PRELUDE));
      while (pause) await pause;
      const { brain, message, line, column } = evaluateWithFuel(machine, source);
      if (brain) return new QuickJsBrain({ machine, runner, brain, source });

      const place = line ? ` (at line ${line}, column ${column})` : "";
      throw new FlockworkError("syntax", `The brain "${name}" cannot be loaded. ${message}${place}`, { line, column });
    },
  };
}

/**
 * @param {Machine} machine
 * @param {string} source
 * @returns {Evaluation}
 */
function evaluateWithFuel(machine, source) {
  const fuel = BASE_FUEL + FUEL_PER_SOURCE_CHARACTER * Math.min(source.length, MAX_FUELLED_SOURCE_LENGTH);
  machine.globals.fuel.value = fuel;
  try {
    return evaluateBrain(machine.context, source);
  } catch (thrown) {
    return { message: explainStop(machine, thrown) };
  } finally {
    if (fuel - machine.globals.fuel.value > COSTLY_SOURCE_FUEL) startPause();
  }
}

/**
 * Says why a call into a machine has thrown.
 * @param {Machine} machine
 * @param {unknown} thrown
 */
function explainStop(machine, thrown) {
  if (machine.globals.fuel.value === 0) {
    return "It was stopped for doing too much work at once. Is there an endless loop?";
  }
  // When its own stack ends, Firefox throws an `InternalError`, and other engines a `RangeError`.
  // What QuickJS has thrown may have those names too, but comes with a cause.
  const isFromEngine = thrown instanceof Error && thrown.cause === undefined;
  if (isFromEngine && ["RangeError", "InternalError"].includes(thrown.name))
    return "It was stopped for nesting too deeply.";
  return `It was stopped for using more than ${MAX_MEGABYTES} MB of memory, or for breaking its sandbox.`;
}

/** @implements {SandboxedBrain} */
class QuickJsBrain {
  isStopped = false;
  #machine;
  #runner;
  #brain;

  /** @param {{ machine: Machine, runner: QuickJSHandle, brain: QuickJSHandle, source: string }} parts */
  constructor({ machine, runner, brain, source }) {
    this.source = source;
    this.#machine = machine;
    this.#runner = runner;
    this.#brain = brain;
  }

  /**
   * @param {Float64Array} numbers
   * @param {string} text
   */
  think(numbers, text) {
    const { memories, isRationed = false } = JSON.parse(text);
    const { fuel, heapBytes } = this.#machine.globals;
    // A brain that overruns a ration may be correct, so it must be able to run on the next tick.
    const undo = isRationed ? saveMachine(this.#machine) : undefined;
    const heapBytesBefore = heapBytes.value;
    const fuelForSize = FUEL_PER_AGENT * memories.length + FUEL_PER_INPUT * (numbers.length + text.length);
    const baseFuel = isRationed ? RATIONED_BASE_FUEL : BASE_FUEL + FUEL_PER_HEAP_BYTE * heapBytesBefore;
    fuel.value = Math.min(MAX_BATCH_FUEL, baseFuel + fuelForSize) + REMARK_FUEL;
    try {
      const result = this.#runBatch(this.#machine.context, numbers, text);
      if (heapBytes.value - heapBytesBefore > LARGE_GROWTH_BYTES) {
        // The cap on memory bounds this work, so the brain need not pay for it.
        fuel.value = MAX_BATCH_FUEL;
        collectGarbage(this.#machine);
      }
      return result;
    } catch (thrown) {
      const reason = explainStop(this.#machine, thrown);
      if (undo) undo();
      else this.isStopped = true;
      throw new Error(reason);
    }
  }

  /**
   * Copies a batch into the machine, runs it, and copies the result out.
   * @param {QuickJSContext} context
   * @param {Float64Array} numbers
   * @param {string} text
   * @returns {BatchResult}
   */
  #runBatch(context, numbers, text) {
    const numbersHandle = context.newArrayBuffer(numbers.buffer);
    const textHandle = context.newString(text);
    const called = context.callFunction(this.#runner, context.undefined, this.#brain, numbersHandle, textHandle);
    const resultHandle = context.unwrapResult(called);
    const controlsHandle = context.getProp(resultHandle, 0);
    const updatesHandle = context.getProp(resultHandle, 1);

    const controls = context
      .getArrayBuffer(controlsHandle)
      .consume((bytes) => new Float64Array(bytes.value.slice().buffer));
    /** @type {BatchResult["updates"]} */
    const updates = JSON.parse(context.getString(updatesHandle));
    for (const handle of [numbersHandle, textHandle, controlsHandle, updatesHandle, resultHandle]) handle.dispose();

    // Inside QuickJS, running out of memory is an ordinary exception, which the runner has caught as
    // one agent's error. It must stop the whole brain. With no room even for that error, QuickJS throws null.
    const hasError = (/** @type {string} */ text) => updates.some(([, , error]) => error === text);
    if (hasError("InternalError: out of memory") || (hasError("null") && isMemoryAtCap(this.#machine))) {
      throw new Error("Out of memory.");
    }

    const firstThrow = updates.find(([, , , remark]) => remark?.stack !== undefined);
    if (firstThrow) firstThrow[3] = placeInSource(firstThrow[3]?.stack, this.source);
    return { controls, updates };
  }
}
