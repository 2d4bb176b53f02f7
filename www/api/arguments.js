// Checks the arguments of public calls. JSON and wasm would silently turn a bad argument, such as
// NaN or a fraction, into another value, so it is refused here with a pointer to its place.
import { FlockworkError } from "./error.js";

/** Ids, seeds and counts are `u32` in the wasm module. */
const MAX_U32 = 2 ** 32 - 1;
/** A wasm module has at most 4 GB of memory, which must hold the bytes and what is made of them. */
const MAX_BYTES = 2 ** 30;
/** A message quotes this many characters of a string, which is enough to recognise it. */
const MAX_QUOTED_LENGTH = 60;

/**
 * The built-in kind of a value, such as "Object", "Map" or "ArrayBuffer". Unlike `instanceof`, this
 * also knows a value that was made in another frame.
 * @param {unknown} value
 */
export function typeTagOf(value) {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/**
 * A few words for a value, to put in a message.
 * @param {unknown} value
 */
function describe(value) {
  if (typeof value === "string") return JSON.stringify(value.slice(0, MAX_QUOTED_LENGTH));
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "a list" : `an object (${typeTagOf(value)})`;
}

/**
 * The error for a value of the wrong kind.
 * @param {string} expected What would have been right, such as "a string".
 * @param {unknown} value
 * @param {string} pointer The JSON Pointer of the value, or "" if it has no place.
 */
export function invalidValue(expected, value, pointer) {
  const place = pointer ? ` (at ${pointer})` : "";
  return new FlockworkError("invalid-value", `Expected ${expected}, not ${describe(value)}.${place}`, { pointer });
}

/**
 * Returns the value if it is a whole number from 0 to `max`, and throws otherwise.
 * @param {unknown} value
 * @param {string} name
 * @param {number} [max]
 */
export function expectInteger(value, name, max = MAX_U32) {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= max) return value;
  throw invalidValue(`a whole number from 0 to ${max}`, value, `/${name}`);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
export function expectString(value, name) {
  if (typeof value === "string") return value;
  throw invalidValue("a string", value, `/${name}`);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
export function expectBoolean(value, name) {
  if (typeof value === "boolean") return value;
  throw invalidValue("true or false", value, `/${name}`);
}

/**
 * @template {Function} T
 * @param {T} value
 * @param {string} name
 */
export function expectFunction(value, name) {
  if (typeof value === "function") return value;
  throw invalidValue("a function", value, `/${name}`);
}

/**
 * @param {unknown} value
 * @returns {value is ArrayBuffer | ArrayBufferView}
 */
export function isBinary(value) {
  return ArrayBuffer.isView(value) || typeTagOf(value) === "ArrayBuffer";
}

/**
 * Copies the bytes of a buffer or a view. The original could be a view of wasm memory, which the
 * next call into the module may move.
 * @param {unknown} value
 * @param {string} name
 */
export function copyBytes(value, name) {
  if (!isBinary(value) || value.byteLength > MAX_BYTES) {
    throw invalidValue("a Uint8Array of at most 1 GB", value, `/${name}`);
  }
  // A detached buffer has a length of 0, and making a view of it would throw.
  if (value.byteLength === 0) return new Uint8Array();
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
  return new Uint8Array(value).slice();
}

/**
 * A shallow copy of an object of options. `null` and `undefined` stand for no options.
 * @template {object} T
 * @param {T | undefined} value
 * @param {string[]} [knownKeys] Any other key is refused. Without this list, the core checks the
 *   keys, and only `op` is refused here, because it would replace the name of the edit.
 * @returns {Partial<T>}
 */
export function readOptions(value, knownKeys) {
  if (value === undefined || value === null) return {};
  if (typeTagOf(value) !== "Object") throw invalidValue("an object of options", value, "");

  const unknownKey = Object.keys(value).find((key) => (knownKeys ? !knownKeys.includes(key) : key === "op"));
  if (unknownKey !== undefined) {
    const choices = knownKeys ? ` The choices are: ${knownKeys.join(", ")}.` : "";
    const message = `Unknown option ${describe(unknownKey)}.${choices}`;
    throw new FlockworkError("unknown-key", message, { pointer: `/${unknownKey}` });
  }

  try {
    return { ...value };
  } catch (cause) {
    // A getter or a proxy has thrown.
    throw new FlockworkError("invalid-value", "An option cannot be read.", { cause });
  }
}
