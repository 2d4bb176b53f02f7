// Copies data that is about to become JSON. `JSON.stringify` would silently write NaN as null and
// leave out a function, and `structuredClone` would accept both, so neither can do this check.
import { invalidValue, typeTagOf } from "./arguments.js";
import { FlockworkError } from "./error.js";

/** The core's reader accepts no deeper nesting. A circular object is caught by this limit too. */
export const MAX_DEPTH = 128;
/** A recording has five levels round the value of a setting, which may have the full depth itself. */
export const MAX_RECORDING_DEPTH = MAX_DEPTH + 5;
/**
 * An object that refers to one part many times can be far larger written out than in memory. So past
 * this many values, no part may come twice. No one list may be longer, either.
 */
const MAX_VALUES = 20_000_000;
/** An error about nesting names only this many keys, which is enough to show where a circle starts. */
const REPORTED_DEPTH = 8;

const PLAIN_DATA = "a number, a string, true or false, a list or a plain object";

/**
 * One step of a JSON Pointer, escaped as RFC 6901 asks.
 * @param {string | number} key
 */
export function pointerStep(key) {
  return `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** @param {string} pointer */
function tooLargeError(pointer) {
  return new FlockworkError("limit", "This is too large.", { pointer });
}

/**
 * @param {object} value
 * @returns {value is ArrayLike<unknown>}
 */
function isList(value) {
  // A `DataView` is the one kind of view that has no length.
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/**
 * A deep copy of JSON-safe data. Typed arrays become lists, and members that are `undefined` are
 * left out. Anything else that JSON cannot hold is refused.
 * @param {unknown} root
 * @param {string} [rootPointer] The JSON Pointer of `root`, for errors.
 * @param {number} [maxDepth]
 * @returns {any}
 */
export function cloneJson(root, rootPointer = "", maxDepth = MAX_DEPTH) {
  /**
   * The keys that lead from the root to the value that is being copied.
   * @type {(string | number)[]}
   */
  const path = [];
  let valueCount = 0;
  const lateParts = new WeakSet();

  /** @param {(string | number)[]} keys */
  function pointerTo(keys) {
    return rootPointer + keys.map(pointerStep).join("");
  }

  /**
   * @param {string | number} key
   * @param {unknown} value
   */
  function copyChild(key, value) {
    path.push(key);
    const child = copy(value);
    path.pop();
    return child;
  }

  /**
   * @param {unknown} value
   * @returns {unknown}
   */
  function copy(value) {
    valueCount++;
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") {
      if (Number.isFinite(value)) return value;
      throw invalidValue("a finite number", value, pointerTo(path));
    }
    if (typeof value !== "object") throw invalidValue(PLAIN_DATA, value, pointerTo(path));

    if (path.length === maxDepth) {
      const pointer = pointerTo(path.slice(0, REPORTED_DEPTH));
      const message = `The nesting is circular, or deeper than ${maxDepth} levels. (below ${pointer})`;
      throw new FlockworkError("limit", message, { pointer });
    }
    if (valueCount > MAX_VALUES) {
      if (lateParts.has(value)) throw tooLargeError(rootPointer);
      lateParts.add(value);
    }
    if (isList(value)) {
      const items = [];
      for (let index = 0; index < value.length; index++) {
        if (index === MAX_VALUES) throw tooLargeError(rootPointer);
        items.push(copyChild(index, value[index]));
      }
      return items;
    }
    if (typeTagOf(value) !== "Object") throw invalidValue(PLAIN_DATA, value, pointerTo(path));
    return copyMembers(/** @type {Record<string, unknown>} */ (value));
  }

  /**
   * A long recording has millions of members, and `Object.fromEntries` is several times as slow.
   * @param {Record<string, unknown>} object
   */
  function copyMembers(object) {
    /** @type {Record<string, unknown>} */
    let members = {};
    for (const key of Object.keys(object)) {
      const member = object[key];
      if (member === undefined) continue;
      const child = copyChild(key, member);
      // Assigning to a key such as `__proto__` would not make a member.
      if (key in Object.prototype) members = { ...members, [key]: child };
      else members[key] = child;
    }
    return members;
  }

  try {
    return copy(root);
  } catch (cause) {
    if (cause instanceof FlockworkError) throw cause;
    // A getter or a proxy has thrown, and `path` still leads to it.
    const pointer = pointerTo(path);
    throw new FlockworkError("invalid-value", `A value cannot be read. (at ${pointer})`, { pointer, cause });
  }
}

/**
 * The text of data that `cloneJson` has given.
 * @param {unknown} checked
 */
export function stringifyChecked(checked) {
  try {
    return JSON.stringify(checked);
  } catch {
    // Nothing is wrong with the data, so the text must be longer than any string can be.
    throw tooLargeError("");
  }
}
