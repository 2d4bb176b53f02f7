// Reads the files that a command is given.
import { createReadStream } from "node:fs";
import { SNAPSHOT_MARK } from "../api/create.js";
import { startCore } from "../api/loading/core.js";
import { callWasm } from "../api/memory/arena.js";
import { readText } from "../wasm/bindings.js";
import { BadInput, fileError } from "./failures.js";
import { STANDARD_STREAM } from "./output.js";

/** A longer text would not fit in one of Node's strings. */
const MAX_MEGABYTES = 500;

/** An address or a bare fragment. A recording, which may quote one, starts with a brace or a comment. */
export const LINK = /^\s*(\w+:\/\/|([^\s{]*[#&])?run=\d+\.)/;

/**
 * How a path is named in a message.
 * @param {string} path
 */
export const displayName = (path) => (path === STANDARD_STREAM ? "<stdin>" : path);

/** @param {string} path */
async function readBytes(path) {
  const chunks = [];
  let size = 0;
  try {
    for await (const chunk of path === STANDARD_STREAM ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
    }
  } catch (thrown) {
    throw fileError(displayName(path), "read", thrown);
  }
  return Buffer.concat(chunks);
}

/**
 * The text of a file, decoded by the engine as it is for the page.
 * @param {string} path
 * @returns {Promise<string>}
 */
export async function readTextFile(path) {
  const bytes = await readBytes(path);
  if (bytes.toString("latin1", 0, SNAPSHOT_MARK.length) === SNAPSHOT_MARK) {
    throw new BadInput(
      `${displayName(path)}: This is a snapshot. Open it in the playground, and save its scene or run.`,
    );
  }
  await startCore();
  try {
    return callWasm(() => readText(bytes));
  } catch (thrown) {
    throw errorIn(displayName(path), thrown);
  }
}

/**
 * An error of the engine as `file:line:column: message`, which editors and CI services make a link of.
 * Anything else that was thrown is given back as it is.
 * @param {string} name
 * @param {any} thrown
 * @param {{ line?: number, column?: number }} [place] It takes the place of the error's own.
 */
export function errorIn(name, thrown, place) {
  if (thrown?.name !== "FlockworkError") return thrown;
  const { line, column = 1 } = place ?? thrown;
  const start = line === undefined ? name : `${name}:${line}:${column}`;
  // The message ends with a place, which is kept unless it only repeats the start of the line.
  const isPlaceRepeated = !place && line !== undefined && thrown.formulaColumn === undefined;
  const pointer = thrown.pointer ? ` (at ${thrown.pointer})` : "";
  return new BadInput(`${start}: ${isPlaceRepeated ? thrown.reason + pointer : thrown.message}`);
}
