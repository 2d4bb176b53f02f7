// Runs brains from source text in QuickJS. Each has a wasm instance of its own, with capped
// memory and metered work (`scripts/meter.js`), so one that goes wrong is simply thrown away.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { DefaultIntrinsics, newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";
import runnerSource from "../api/host/brain-runner.js?raw";
import { unpack } from "../api/packing.js";
import { packed } from "../wasm/quickjs.js";

/** @import { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core" */
/** @import { runBatch } from "../api/host/brain-runner.js" */

/**
 * @typedef {object} SandboxedBrain
 * @property {string} source
 * @property {boolean} isStopped
 * @property {(numbers: Float64Array, text: string) => ReturnType<typeof runBatch>} think Throws if it overruns.
 */

/** @typedef {{ compile(name: string, source: string): Promise<SandboxedBrain> }} Sandbox */

const PAGES_PER_MEGABYTE = 16;
const MOST_MEGABYTES = 64;
/** Small enough that QuickJS notices a runaway recursion before the browser's own stack ends. */
const STACK_BYTES = 64 * 1024;
/** A unit is a call or a turn of a loop in QuickJS's C code; a simple statement takes about ten. */
const FUEL = { tick: 40e6, agent: 20e3, number: 400, most: 1e9 };

const PRELUDE = `(() => {
  ${runnerSource.replaceAll("export function", "function")}
  for (const name of ["WeakRef", "FinalizationRegistry", "Atomics", "SharedArrayBuffer"]) delete globalThis[name];
  let roll = stream(0);
  Math.random = () => roll();
  const { stringify } = JSON;
  const Numbers = Float64Array;
  return (brain, buffer, text) => {
    const seeded = (me, agents, things, tools) => {
      roll = tools.random;
      return brain(me, agents, things, tools);
    };
    const { controls, news } = runBatch(seeded, new Numbers(buffer), text);
    return [controls.buffer, stringify(news)];
  };
})()`;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function startMachine() {
  compiled ??= unpack(packed).then(WebAssembly.compile);
  const module = await compiled;
  const machine = { fuel: { value: 0 } };
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MEGABYTE,
    maximum: MOST_MEGABYTES * PAGES_PER_MEGABYTE,
  });
  const emscriptenModule = {
    printErr() {},
    /** @type {(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => any} */
    async instantiateWasm(imports, done) {
      const instance = await WebAssembly.instantiate(module, imports);
      machine.fuel = /** @type {WebAssembly.Global} */ (instance.exports.fuel);
      done(instance);
    },
  };
  const quickjs = await newQuickJSWASMModuleFromVariant(
    newVariant(/** @type {any} */ (variant), { wasmMemory, emscriptenModule }),
  );
  const runtime = quickjs.newRuntime({ maxStackSizeBytes: STACK_BYTES });
  return { context: runtime.newContext({ intrinsics: { ...DefaultIntrinsics, Date: false } }), fuel: machine.fuel };
}

/**
 * The function that a text stands for: the text itself, or else the value of its last statement.
 * @param {QuickJSContext} context
 * @param {string} source
 * @returns {{ brain?: QuickJSHandle, message?: string, line?: number, column?: number }}
 */
function evaluate(context, source) {
  const script = { type: /** @type {const} */ ("global") };
  const expression = `(\n${source.trimEnd().replace(/;$/, "")}\n)`;
  const asExpression = context.evalCode(expression, "brain", { ...script, compileOnly: true });
  const isAnonymous = /^(\s|\/\/.*|\/\*[\s\S]*?\*\/)*function\s*\(/.test(source.slice(0, 4096));
  const isExpression = !asExpression.error || isAnonymous;
  const { value, error } = /** @type {{ value?: QuickJSHandle, error?: QuickJSHandle }} */ (
    context.evalCode(isExpression ? expression : `\n${source}`, "brain", script)
  );
  if (value && context.typeof(value) === "function") return { brain: value };
  if (!error)
    return { message: "It must be a function, such as (me, agents, things, tools) => ({ accel: 1, turn: 0 })." };
  const thrown = context.dump(error);
  const [, line, column] = String(thrown?.stack).match(/brain:(\d+):(\d+)/) ?? [];
  const message = thrown?.message ? `${thrown.name}: ${thrown.message}` : `It threw ${String(thrown)}.`;
  return line
    ? { message, line: Math.min(Number(line) - 1, source.split("\n").length), column: Number(column) }
    : { message };
}

/**
 * @param {typeof import("../api/error.js").FlockworkError} FlockworkError The caller's own class.
 * @returns {Sandbox}
 */
export function createSandbox(FlockworkError) {
  return {
    async compile(name, source) {
      const { context, fuel } = await startMachine();
      /** @param {unknown} thrown */
      const reason = (thrown) =>
        fuel.value === 0
          ? "It was stopped for doing too much work at once. Is there an endless loop?"
          : thrown instanceof RangeError
            ? "It was stopped for nesting too deeply."
            : `It was stopped for using more than ${MOST_MEGABYTES} MB of memory, or for breaking its sandbox.`;
      const runner = context.unwrapResult(context.evalCode(PRELUDE));
      fuel.value = FUEL.tick + 200 * Math.min(source.length, 4e6);
      const { brain, message, line, column } = (() => {
        try {
          return evaluate(context, source);
        } catch (thrown) {
          return { message: reason(thrown) };
        }
      })();
      if (!brain) {
        const place = line ? ` (at line ${line}, column ${column})` : "";
        throw new FlockworkError("syntax", `The brain "${name}" cannot be loaded. ${message}${place}`, {
          line,
          column,
        });
      }
      /** @type {SandboxedBrain} */
      const sandboxed = {
        source,
        isStopped: false,
        think(numbers, text) {
          try {
            const agents = JSON.parse(text).memories.length;
            fuel.value = Math.min(
              FUEL.most,
              FUEL.tick + FUEL.agent * agents + FUEL.number * (numbers.length + text.length),
            );
            return call(context, [runner, brain], numbers, text);
          } catch (thrown) {
            sandboxed.isStopped = true;
            throw new Error(reason(thrown));
          }
        },
      };
      return sandboxed;
    },
  };
}

/**
 * @param {QuickJSContext} context
 * @param {QuickJSHandle[]} functions
 * @param {Float64Array} numbers
 * @param {string} text
 * @returns {ReturnType<typeof runBatch>}
 */
function call(context, [runner, brain], numbers, text) {
  const inputs = [context.newArrayBuffer(numbers.buffer), context.newString(text)];
  const result = context.unwrapResult(context.callFunction(runner, context.undefined, brain, ...inputs));
  const outputs = [context.getProp(result, 0), context.getProp(result, 1)];
  const controls = context.getArrayBuffer(outputs[0]).consume(({ value }) => new Float64Array(value.slice().buffer));
  const news = JSON.parse(context.getString(outputs[1]));
  for (const handle of [...inputs, ...outputs, result]) handle.dispose();
  // Running out of memory is an ordinary exception in there, and `null` if even that will not fit.
  if (news.some((/** @type {string[]} */ item) => item[2] === "InternalError: out of memory"))
    throw new Error("memory");
  return { controls, news };
}
