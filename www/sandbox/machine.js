// Starts a QuickJS interpreter in a wasm instance of its own, with capped memory and metered work.
// The build adds the meter to QuickJS's wasm module; see `scripts/meter.js`.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { DefaultIntrinsics, newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";
import { unpack } from "../api/packing.js";
import { packed } from "../wasm/quickjs.js";

/** @import { QuickJSContext } from "quickjs-emscripten-core" */

/**
 * @typedef {object} Machine
 * @property {QuickJSContext} context
 * @property {{ value: number }} fuel The work that is left. The instance traps when this reaches 0.
 */

/** A page of wasm memory is 64 KB. */
const PAGES_PER_MEGABYTE = 16;
/** This is what QuickJS's module asks for at its start. */
const INITIAL_MEGABYTES = 16;
/** This holds the largest batch that is likely, and still lets a page run several brains. */
export const MAX_MEGABYTES = 64;
/** This is small enough that QuickJS notices a runaway recursion before the browser's own stack ends. */
const STACK_BYTES = 64 * 1024;

/**
 * The module is compiled once, and shared by all instances.
 * @type {Promise<WebAssembly.Module> | undefined}
 */
let compiledModule;

/** @returns {Promise<Machine>} */
export async function startMachine() {
  compiledModule ??= unpack(packed).then(WebAssembly.compile);
  const module = await compiledModule;
  const wasmMemory = new WebAssembly.Memory({
    initial: INITIAL_MEGABYTES * PAGES_PER_MEGABYTE,
    maximum: MAX_MEGABYTES * PAGES_PER_MEGABYTE,
  });

  /** @type {Machine["fuel"]} */
  let fuel = { value: 0 };
  const emscriptenModule = {
    // A brain's failure is reported through its world, so the interpreter stays out of the console.
    printErr() {},
    /** @type {(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => any} */
    async instantiateWasm(imports, done) {
      const instance = await WebAssembly.instantiate(module, imports);
      fuel = /** @type {WebAssembly.Global} */ (instance.exports.fuel);
      done(instance);
    },
  };
  const meteredVariant = newVariant(/** @type {any} */ (variant), { wasmMemory, emscriptenModule });
  const quickjs = await newQuickJSWASMModuleFromVariant(meteredVariant);
  const runtime = quickjs.newRuntime({ maxStackSizeBytes: STACK_BYTES });
  // A brain that could read the clock would not replay.
  const context = runtime.newContext({ intrinsics: { ...DefaultIntrinsics, Date: false } });
  return { context, fuel };
}
