// The file of a sweep, which may hold the rows of an earlier, interrupted try. A whole row is never changed.
import { appendFileSync, closeSync, openSync, readFileSync, statSync, truncateSync } from "node:fs";
import { BadInput, fileError } from "../failures.js";

/** @import { Run, SweepTable } from "./sweep-table.js" */

const LINE_END = "\n";

/**
 * Whether one of two texts starts with the other.
 * @param {Buffer} bytes
 * @param {string} text
 */
function agrees(bytes, text) {
  const expected = Buffer.from(text);
  const length = Math.min(bytes.length, expected.length);
  return bytes.subarray(0, length).equals(expected.subarray(0, length));
}

/**
 * After a power cut, a file may end in bytes that were never written, which read as NUL.
 * @param {Buffer} bytes
 */
function withoutUnwritten(bytes) {
  return bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1);
}

export class SweepFile {
  /** How many of the runs the file had already. */
  doneCount = 0;
  /** Whether the file had its header already. */
  hasHeader = false;
  /** Whether any row that it had has a count above 0. */
  hasCountedAnyone = false;
  isClosed = false;
  isTerminal = false;
  #path;
  /** The length in bytes of the whole lines. */
  #length = 0;
  /**
   * What follows the whole lines: the start of one that was being written.
   * @type {Buffer}
   */
  #tail;

  /**
   * Opens or makes the file, and refuses one that holds anything but the first rows of these runs.
   * @param {string} path
   * @param {SweepTable} table
   * @param {Run[]} runs
   */
  constructor(path, table, runs) {
    this.#path = path;
    try {
      // Opening it to append makes the file if it is missing, and shows now whether it can be written.
      closeSync(openSync(path, "a"));
      this.#tail = readFileSync(path);
    } catch (thrown) {
      throw fileError(path, "written", thrown);
    }

    if (!agrees(this.#tail, table.header)) throw this.#refusal("Its header is not that of this sweep.");
    const headerLength = Buffer.byteLength(table.header);
    this.hasHeader = this.#tail.length >= headerLength;
    if (!this.hasHeader) return;
    this.#keep(headerLength);
    for (const run of runs) {
      if (!this.#keepRow(table, run)) return;
    }
    if (this.#tail.length > 0) throw this.#refusal("It has more rows than this sweep or --shard.");
  }

  /** @param {number} byteCount */
  #keep(byteCount) {
    this.#length += byteCount;
    this.#tail = this.#tail.subarray(byteCount);
  }

  /**
   * @param {SweepTable} table
   * @param {Run} run
   * @returns {boolean} Whether the file has a whole row for it.
   */
  #keepRow(table, run) {
    const start = table.lineStart(run);
    const startLength = Buffer.byteLength(start);
    const row = `Its row ${this.doneCount + 1}`;
    if (!agrees(withoutUnwritten(this.#tail), start)) {
      throw this.#refusal(`${row} is other text, or has the settings or the seed of another sweep or another --shard.`);
    }
    // A setting may have line ends within its quotes, so the search for the row's own starts after the settings.
    const end = this.#tail.indexOf(LINE_END, startLength);
    if (end === -1) return false;
    const rest = this.#tail.toString("utf8", startLength, end);
    if (!table.isRestOfLine(rest)) throw this.#otherSweepRefusal();
    this.hasCountedAnyone ||= table.countsAnyone(rest);
    this.#keep(end + LINE_END.length);
    this.doneCount++;
    return true;
  }

  /** @param {string} reason */
  #refusal(reason) {
    return new BadInput(
      `${this.#path}: It is not a file of this sweep, and is left as it is. ${reason} Give another --out, or remove it.`,
    );
  }

  #otherSweepRefusal() {
    return this.#refusal(
      `Its row ${this.doneCount + 1} was edited, or made with another scene, --set, --vary, --seeds, --ticks, ` +
        "--warmup, --every, --group or release of Flockwork.",
    );
  }

  /**
   * Adds a line, in place of any that was left unfinished.
   * @param {string} line
   */
  async write(line) {
    // Only the new line itself can show that the unfinished one was its start.
    if (!agrees(withoutUnwritten(this.#tail), line)) throw this.#otherSweepRefusal();
    if (statSync(this.#path, { throwIfNoEntry: false })?.size !== this.#length + this.#tail.length) {
      throw new BadInput(`${this.#path}: Another program has changed it. Give each sweep and shard its own --out.`);
    }
    try {
      if (this.#tail.length > 0) truncateSync(this.#path, this.#length);
      appendFileSync(this.#path, line);
    } catch (thrown) {
      throw fileError(this.#path, "written", thrown);
    }
    this.#tail = Buffer.alloc(0);
    this.#length += Buffer.byteLength(line);
  }
}
