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
 * Whatever was thrown, as a `FlockworkError`. The wasm module throws its errors as JSON text.
 * @param {unknown} thrown
 */
export function asError(thrown) {
  if (thrown instanceof FlockworkError) return thrown;
  if (typeof thrown === "string" && thrown.startsWith("[")) {
    const [message, code, pointer, line, column] = JSON.parse(thrown).map(
      (/** @type {unknown} */ part) => part ?? undefined,
    );
    return new FlockworkError(code, message, { pointer, line, column });
  }
  return new FlockworkError("internal", `Flockwork failed, perhaps for lack of memory: ${thrown}`, { cause: thrown });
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
