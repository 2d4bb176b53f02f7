// Checks what a brain or an action has left in `me.memory`.
import { cloneJson, MAX_DEPTH } from "../clone-json.js";

/** Every agent's memory is passed as text on every tick, and is saved in snapshots. */
const MAX_MEMORY_LENGTH = 65536;
/** `inspect` returns a memory inside other objects, which need these four levels of nesting. */
const MAX_MEMORY_DEPTH = MAX_DEPTH - 4;
/** A level of nesting takes two characters, so JSON of at most this length cannot be too deep. */
const SHALLOW_MEMORY_LENGTH = 200;

const BAD_MEMORY = `me.memory must be a JSON-safe object of at most ${MAX_MEMORY_LENGTH} characters.`;

/**
 * Checks the memory that a brain or an action has left. Any text may come, since a sandboxed brain
 * can replace `JSON.stringify`.
 * @param {string} json
 * @returns {{ memory?: string, error?: string }} The memory as it is saved, or why it cannot be.
 */
export function checkMemory(json) {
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
