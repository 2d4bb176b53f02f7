// Checks what JSON and wasm would silently bend: NaN, fractions, functions, cycles.
import { FlockworkError } from "./error.js";

const DEEPEST = 128;
/** An object that repeats one part can be far larger written out than in memory. */
const MOST_VALUES = 20_000_000;

/** @param {unknown} value */
function describe(value) {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "a list" : `an object (${tag(value)})`;
}

/** @param {unknown} value */
const tag = (value) => Object.prototype.toString.call(value).slice(8, -1);

/**
 * @param {string} expected
 * @param {unknown} value
 * @param {string} pointer
 */
export function wrong(expected, value, pointer) {
  const place = pointer ? ` (at ${pointer})` : "";
  return new FlockworkError("invalid-value", `Expected ${expected}, not ${describe(value)}.${place}`, { pointer });
}

/**
 * A deep copy of JSON-safe data. Typed arrays count as lists.
 * @param {unknown} root
 * @param {string} [base] The pointer of `root`, for errors.
 * @returns {any}
 */
export function plain(root, base = "") {
  /** @type {(string | number)[]} */
  const keys = [];
  const pointer = () =>
    base + keys.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  let count = 0;
  /** @type {(key: string | number, value: unknown) => unknown} */
  const copyPart = (key, value) => {
    keys.push(key);
    const part = copy(value);
    keys.pop();
    return part;
  };
  /** @type {(value: any) => unknown} */
  const copy = (value) => {
    if (++count > MOST_VALUES) throw new FlockworkError("limit", "This is too large.", { pointer: base });
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
      return value;
    if (typeof value !== "object")
      throw wrong(typeof value === "number" ? "a finite number" : "JSON data", value, pointer());
    if (keys.length === DEEPEST) {
      keys.length = 8;
      const message = `The nesting is circular, or deeper than ${DEEPEST} levels. (below ${pointer()})`;
      throw new FlockworkError("limit", message, { pointer: pointer() });
    }
    if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
      const list = /** @type {unknown[]} */ (value);
      const items = [];
      for (let index = 0; index < list.length; index++) items.push(copyPart(index, list[index]));
      return items;
    }
    if (tag(value) !== "Object") throw wrong("JSON data", value, pointer());
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    return Object.fromEntries(members.map(([key, member]) => [key, copyPart(key, member)]));
  };
  try {
    return copy(root);
  } catch (cause) {
    if (cause instanceof FlockworkError) throw cause;
    throw new FlockworkError("invalid-value", `A value cannot be read. (at ${pointer()})`, {
      pointer: pointer(),
      cause,
    });
  }
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {number} [most]
 */
export function whole(value, name, most = 2 ** 32 - 1) {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw wrong(`a whole number from 0 to ${most}`, value, `/${name}`);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
export function text(value, name) {
  if (typeof value === "string") return value;
  throw wrong("a string", value, `/${name}`);
}

/**
 * @template {Function} T
 * @param {T} value
 * @param {string} name
 */
export function callable(value, name) {
  if (typeof value === "function") return value;
  throw wrong("a function", value, `/${name}`);
}

/**
 * @param {unknown} value
 * @returns {value is ArrayBuffer | ArrayBufferView}
 */
export const isBinary = (value) => ArrayBuffer.isView(value) || tag(value) === "ArrayBuffer";

/**
 * A copy, since the original could be a view of wasm memory, which the next call may move.
 * @param {unknown} value
 * @param {string} name
 */
export function bytes(value, name) {
  if (!isBinary(value) || value.byteLength > 2 ** 30) throw wrong("a Uint8Array of at most 1 GB", value, `/${name}`);
  if (value.byteLength === 0) return new Uint8Array();
  return new Uint8Array(
    ArrayBuffer.isView(value)
      ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
      : new Uint8Array(value),
  );
}

/**
 * An options object. With `known`, any other key is an error.
 * @template {object} T
 * @param {T | undefined} value
 * @param {string[]} [known]
 * @returns {Partial<T>}
 */
export function options(value, known) {
  if (value === undefined || value === null) return {};
  if (tag(value) !== "Object") throw wrong("an object of options", value, "");
  const stray = Object.keys(value).find((key) => (known ? !known.includes(key) : key === "op"));
  if (stray === undefined) {
    try {
      return { ...value };
    } catch (cause) {
      throw new FlockworkError("invalid-value", "An option cannot be read.", { cause });
    }
  }
  const choices = known ? ` The choices are: ${known.join(", ")}.` : "";
  throw new FlockworkError("unknown-key", `Unknown option ${describe(stray)}.${choices}`, { pointer: `/${stray}` });
}
