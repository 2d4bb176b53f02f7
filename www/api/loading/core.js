// Starts the wasm module, once for all the worlds of a page.
import instantiate, { onPanic } from "../../wasm/bindings.js";
import { FlockworkError, notePanic } from "../error.js";
import { unpack } from "../packing.js";
import { importOnDemand } from "./on-demand.js";

/** A module whose one function type has a `v128` result, which only an engine with SIMD accepts. */
const SIMD_PROBE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123);

/** @type {Promise<void> | undefined} */
let started;

/**
 * The memory that all worlds share. It is set once `startCore` has resolved.
 * @type {WebAssembly.Memory}
 */
export let memory;

/**
 * The top of the module's stack, which lies in that memory.
 * @type {WebAssembly.Global}
 */
export let stackPointer;

function checkSupport() {
  const hasSimd = typeof WebAssembly === "object" && WebAssembly.validate(SIMD_PROBE);
  if (hasSimd && typeof DecompressionStream === "function") return;
  throw new FlockworkError(
    "unsupported",
    "Flockwork needs WebAssembly with SIMD: Chrome 111, Firefox 119, Safari 16.4, Node 20 or later.",
  );
}

/** The module's bytes. A page that makes no world never fetches them. */
async function loadBytes() {
  const { packed } = await importOnDemand("Flockwork's WebAssembly", import("../../wasm/core.js"));
  return unpack(packed);
}

/** @param {BufferSource} bytes */
async function compile(bytes) {
  try {
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    // Browsers have no error type for a refusal by policy, and each words it differently.
    const isRefused = /content.security|csp|unsafe-eval|disallowed/i.test(String(cause));
    const message = isRefused
      ? "This page's Content-Security-Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src."
      : `This browser cannot compile Flockwork's WebAssembly: ${cause}`;
    throw new FlockworkError("unsupported", message, { cause });
  }
}

async function start() {
  checkSupport();
  const module = await compile(await loadBytes());
  const instance = await instantiate({ module_or_path: module });
  memory = instance.memory;
  stackPointer = Reflect.get(instance, "__stack_pointer");
  onPanic(notePanic);
}

/** Resolves once the wasm module runs. A failure is not remembered, so the next call tries again. */
export function startCore() {
  started ??= start().catch((error) => {
    started = undefined;
    throw error;
  });
  return started;
}
