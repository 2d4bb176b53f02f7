// Turns the bytes of a user's file into text.
import { readText } from "../wasm/bindings.js";
import { startCore } from "./loading/core.js";
import { callWasm } from "./memory/arena.js";

/**
 * The text of a file in UTF-8, UTF-16 or Windows-1252, just as `loadAsset` would read it.
 * @param {Uint8Array} bytes
 * @returns {Promise<string>}
 */
export async function decodeFile(bytes) {
  await startCore();
  return callWasm(() => readText(bytes));
}
