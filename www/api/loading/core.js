// Starts the wasm module, once for all the worlds of a page.
import { coreBytes } from "#core-bytes";
import start from "../../wasm/bindings.js";
import { FlockworkError } from "../error.js";

/** A module whose one function type has a `v128` result, which only an engine with SIMD accepts. */
const SIMD_PROBE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123);

/** @type {Promise<void> | undefined} */
let started;
/** @type {WebAssembly.Memory} */
export let memory;

async function compile() {
  if (
    typeof WebAssembly !== "object" ||
    typeof DecompressionStream !== "function" ||
    !WebAssembly.validate(SIMD_PROBE)
  ) {
    throw new FlockworkError(
      "unsupported",
      "Flockwork needs WebAssembly with SIMD: Chrome 96, Firefox 113, Safari 16.4, Node 20 or later.",
    );
  }
  const bytes = await coreBytes();
  const module = await WebAssembly.compile(bytes).catch((cause) => {
    const isRefused = /content.security|csp|unsafe-eval|disallowed/i.test(String(cause));
    const message = isRefused
      ? "This page's Content-Security-Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src."
      : `This browser cannot compile Flockwork's WebAssembly: ${cause}`;
    throw new FlockworkError("unsupported", message, { cause });
  });
  ({ memory } = await start({ module_or_path: module }));
}

export function startCore() {
  started ??= compile();
  return started;
}
