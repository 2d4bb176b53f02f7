// Starts a QuickJS interpreter in a wasm instance of its own, with capped memory and metered work.
// The build adds the counters to QuickJS's wasm module; see `scripts/meter.js` and `scripts/heap-counter.js`.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { DefaultIntrinsics, newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";
import { unpack } from "../api/packing.js";
import { packed } from "../wasm/quickjs.js";

/** @import { QuickJSContext } from "quickjs-emscripten-core" */

/**
 * @typedef {object} Machine
 * @property {QuickJSContext} context
 * @property {WebAssembly.Memory} memory
 * @property {Globals} globals With the memory, these are all the state of the instance.
 */

/**
 * @typedef {object} Globals
 * @property {{ value: number }} fuel The work that is left. The instance traps when this reaches 0.
 * @property {{ value: number }} heapBytes The size of what QuickJS has allocated, garbage included.
 * @property {{ value: number }} collectAt QuickJS collects its garbage once `heapBytes` is above this.
 */

/** A page of wasm memory is 64 KB. */
const PAGES_PER_MEGABYTE = 16;
/** This is what QuickJS's module asks for at its start. */
const INITIAL_MEGABYTES = 16;
/** This holds the largest batch that is likely, and still lets a page run several brains. */
export const MAX_MEGABYTES = 64;
/** A memory of more than this share of the cap may be unable to grow. */
const FULL_SHARE = 0.9;
/**
 * This allows a little over 1,000 nested calls. Each also takes the JavaScript engine's own stack, and
 * QuickJS should notice a runaway recursion before that ends. The usual stack of V8 and of SpiderMonkey
 * ends between 256 and 384 KB of this one, for the costliest calls, and JavaScriptCore's later.
 */
const STACK_BYTES = 192 * 1024;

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

  const globals = /** @type {Globals} */ ({});
  const emscriptenModule = {
    // A brain's failure is reported through its world, so the interpreter stays out of the console.
    printErr() {},
    /** @type {(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => any} */
    async instantiateWasm(imports, done) {
      const instance = await WebAssembly.instantiate(module, imports);
      const exported = Object.entries(instance.exports).filter(([, value]) => value instanceof WebAssembly.Global);
      Object.assign(globals, Object.fromEntries(exported));
      done(instance);
    },
  };
  const meteredVariant = newVariant(/** @type {any} */ (variant), { wasmMemory, emscriptenModule });
  const quickjs = await newQuickJSWASMModuleFromVariant(meteredVariant);
  const runtime = quickjs.newRuntime({ maxStackSizeBytes: STACK_BYTES });
  // A brain that could read the clock would not replay.
  const context = runtime.newContext({ intrinsics: { ...DefaultIntrinsics, Date: false } });
  return { context, memory: wasmMemory, globals };
}

/**
 * Whether the memory has grown as far as it will. It grows by a twentieth or more at a time, so it may
 * end a little short of the cap.
 * @param {Machine} machine
 */
export function isMemoryAtCap({ memory }) {
  return memory.buffer.byteLength > FULL_SHARE * MAX_MEGABYTES * 2 ** 20;
}

/**
 * Frees the cycles that nothing refers to. It burns fuel like any other call.
 * @param {Machine} machine
 */
export function collectGarbage({ context, globals }) {
  globals.collectAt.value = 0;
  // The first allocation finds that a collection is due, and making an object then starts it.
  context.newString("due").dispose();
  context.newObject().dispose();
}

/**
 * The buffer of the last copy. Up to 30 machines are copied on one tick, and a new buffer for each
 * would take longer than the copying.
 * @type {WeakRef<Uint8Array> | undefined}
 */
let lastCopy;

/**
 * Copies the state of a machine that is between calls. A trap leaves QuickJS's data half changed, and
 * this is the only way to use the machine after one. Only the latest copy of any machine can be used.
 * @param {Machine} machine
 * @returns {() => void} Puts the machine back as it is now. Handles made since must not be used again.
 */
export function saveMachine({ memory, globals }) {
  const size = memory.buffer.byteLength;
  const spare = lastCopy?.deref();
  const bytes = spare?.length === size ? spare : new Uint8Array(size);
  if (bytes !== spare) lastCopy = new WeakRef(bytes);
  bytes.set(new Uint8Array(memory.buffer));
  const values = Object.values(globals).map((global) => ({ global, value: global.value }));
  return () => {
    // The memory may have grown. The allocator takes the added pages for unused again.
    new Uint8Array(memory.buffer).set(bytes);
    for (const { global, value } of values) global.value = value;
  };
}
