// Makes the edit of `spawnTable`. Each column goes into it as the base64 of its 32-bit floats, which is
// exact, a quarter of the size of decimal text, and many times as quick to write and to read.
import { expectString, invalidValue, readOptions, typeTagOf } from "./arguments.js";
import { pointerStep } from "./clone-json.js";
import { FlockworkError } from "./error.js";
import { toBase64 } from "./packing.js";

/**
 * One number for each agent in each column, as arrays or typed arrays of the same length.
 * @typedef {object} SpawnColumns
 * @property {ArrayLike<number>} x
 * @property {ArrayLike<number>} y
 * @property {ArrayLike<number>} [z] In three dimensions; 0 unless given.
 * @property {ArrayLike<number>} [heading] In radians, counter-clockwise from +x. Random unless given.
 * @property {ArrayLike<number>} [pitch] In three dimensions, the angle up from the xy-plane in radians.
 * @property {ArrayLike<number>} [speed] In units a second; 0 unless given.
 * @property {Record<string, ArrayLike<number>>} [vars] Starting values of vars, in place of the prefab's.
 */

const COLUMN_NAMES = ["x", "y", "z", "heading", "pitch", "speed"];
/** The core's limit on agents. A longer column is refused before it is copied. */
const MAX_ROWS = 2_000_000;

/**
 * @param {unknown} column
 * @param {string} pointer
 */
function packColumn(column, pointer) {
  if (!Array.isArray(column) && !(ArrayBuffer.isView(column) && "length" in column)) {
    throw invalidValue("an array or a typed array of numbers", column, pointer);
  }
  const values = /** @type {ArrayLike<number>} */ (column);
  if (values.length > MAX_ROWS) {
    const message = `The limit is ${MAX_ROWS} agents, and this makes ${values.length}. (at ${pointer})`;
    throw new FlockworkError("limit", message, { pointer });
  }
  const floats = new Float32Array(values.length);
  for (let row = 0; row < floats.length; row++) {
    const value = values[row];
    if (!Number.isFinite(value)) throw invalidValue("a finite number", value, `${pointer}/${row}`);
    floats[row] = value;
  }
  return toBase64(new Uint8Array(floats.buffer));
}

/**
 * @param {Record<string, unknown>} columns One that is `undefined` or `null` is left out.
 * @param {string} pointer
 */
function packColumns(columns, pointer) {
  const given = Object.entries(columns).filter(([, column]) => column !== undefined && column !== null);
  return Object.fromEntries(given.map(([name, column]) => [name, packColumn(column, pointer + pointerStep(name))]));
}

/**
 * Checks the types of the arguments. The core checks the lengths, the ranges and the names.
 * @param {string} prefab
 * @param {SpawnColumns} columns
 * @returns {{ op: string } & Record<string, unknown>}
 */
export function spawnTableEdit(prefab, columns) {
  expectString(prefab, "prefab");
  const { vars, ...motion } = readOptions(columns, [...COLUMN_NAMES, "vars"]);
  const edit = { op: "spawnTable", prefab, ...packColumns(motion, "") };
  if (vars === undefined || vars === null) return edit;
  if (typeTagOf(vars) !== "Object") throw invalidValue("an object of columns", vars, "/vars");
  return { ...edit, vars: packColumns(vars, "/vars") };
}
