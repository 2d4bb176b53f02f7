// The one class of error that the API throws, and how the wasm module's errors become one.

/**
 * @typedef {"syntax" | "unknown-key" | "invalid-value" | "unknown-name" | "unknown-id" | "limit"
 *   | "circular" | "no-room" | "wrong-state" | "corrupt" | "version" | "aborted" | "unsupported"
 *   | "load-failed" | "internal"} ErrorCode
 */

/** Why a call was refused. The world is as it was before the call, unless it is now `freed`. */
export class FlockworkError extends Error {
  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {{ pointer?: string, line?: number, column?: number, formulaColumn?: number, reason?: string, cause?: unknown }} [place]
   */
  constructor(code, message, { pointer, line, column, formulaColumn, reason = message, cause } = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.name = "FlockworkError";
    /** The kind of cause. Codes are stable; the wording of messages is not. */
    this.code = code;
    /** The message without the place that ends it, for a form that shows the place in its own way. */
    this.reason = reason;
    /** The JSON Pointer of the bad value, within the scene or the call's arguments. */
    this.pointer = pointer;
    /** The line of the text at fault, from 1. */
    this.line = line;
    /** The column of the text at fault, from 1. For a fault in a formula, it is `formulaColumn`. */
    this.column = column;
    /** For a fault in a formula, the character of that formula which it is at, from 1. */
    this.formulaColumn = formulaColumn;
  }
}

/** A call that a trap or an exception cut short, so that nothing was put back as it was. */
export class Fault extends FlockworkError {}

export const OUT_OF_MEMORY = "There is not enough memory for this.";

/** Rust panics with these words when a vector would pass 2 GB, which is half of all that wasm has. */
const VECTOR_TOO_LONG = "capacity overflow";

/**
 * What the wasm module said as it panicked, until the trap that follows is caught.
 * @type {string | undefined}
 */
let panicMessage;

/**
 * The wasm module calls this just before a panic makes it trap.
 * @param {string} message
 */
export function notePanic(message) {
  panicMessage = message.replaceAll("\n", " ");
}

/**
 * The error for whatever has cut a call into the wasm module short.
 * @param {unknown} thrown
 * @param {boolean} hasAllocationFailed Rust gives no message then. It only traps.
 */
export function faultOf(thrown, hasAllocationFailed) {
  const panic = panicMessage;
  panicMessage = undefined;
  // JavaScript throws a `RangeError` when it has no room for an answer, or none on its stack.
  const isOutOfMemory = panic ? panic.endsWith(VECTOR_TOO_LONG) : hasAllocationFailed || thrown instanceof RangeError;
  if (isOutOfMemory) return new Fault("limit", OUT_OF_MEMORY, { cause: thrown });
  return new Fault("internal", `Flockwork has a bug: it ${panic ?? `failed with ${thrown}`}`, { cause: thrown });
}

/**
 * Whatever was thrown, as a `FlockworkError`. The wasm module refuses a call by throwing `{ refusal }`.
 * @param {any} thrown
 * @returns {FlockworkError}
 */
export function asError(thrown) {
  // A world may come from another copy of the library, whose errors are of another class.
  if (thrown?.name === "FlockworkError") return thrown;
  if (!thrown?.refusal) return faultOf(thrown, false);
  const { code, message, ...place } = thrown.refusal;
  return new FlockworkError(code, message, place);
}
