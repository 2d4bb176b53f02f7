// The one class of error that the API throws, and how the wasm module's errors become one.

/**
 * @typedef {"syntax" | "unknown-key" | "invalid-value" | "unknown-name" | "unknown-id" | "limit"
 *   | "circular" | "no-room" | "wrong-state" | "corrupt" | "version" | "aborted" | "unsupported"
 *   | "load-failed" | "internal"} ErrorCode
 */

/** Why a call was refused. The world is as it was before the call. */
export class FlockworkError extends Error {
  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {{ pointer?: string, line?: number, column?: number, cause?: unknown }} [place]
   */
  constructor(code, message, { pointer, line, column, cause } = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.name = "FlockworkError";
    /** The kind of cause. Codes are stable; the wording of messages is not. */
    this.code = code;
    /** The JSON Pointer of the bad value, within the scene or the call's arguments. */
    this.pointer = pointer;
    /** The line of the text at fault, from 1. */
    this.line = line;
    /** The column of the text at fault, from 1. */
    this.column = column;
  }
}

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
 * Whatever was thrown, as a `FlockworkError`. The wasm module refuses a call by throwing
 * `{ refusal }`, and anything else that comes out of it is a fault.
 * @param {any} thrown
 */
export function asError(thrown) {
  if (thrown instanceof FlockworkError) return thrown;
  if (thrown?.refusal) {
    const { code, message, ...place } = thrown.refusal;
    return new FlockworkError(code, message, place);
  }
  // Rust gives no message when an allocation fails. It only traps.
  const message = panicMessage
    ? `Flockwork has a bug: it ${panicMessage}`
    : `Flockwork failed, perhaps for lack of memory: ${thrown}`;
  panicMessage = undefined;
  return new FlockworkError("internal", message, { cause: thrown });
}

/**
 * Runs a call into the wasm module, and turns whatever it throws into a `FlockworkError`.
 * @template T
 * @param {() => T} call
 */
export function callWasm(call) {
  try {
    return call();
  } catch (thrown) {
    throw asError(thrown);
  }
}
