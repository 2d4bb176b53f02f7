// The table of a sweep, which has a row for each run: its settings, its seed, its means, its hash, and the sweep's id.
import { createHash } from "node:crypto";
import { METRIC_NAMES } from "../../api/metric-names.js";
import { csvLines } from "../../tables/csv.js";
import { resultCells, runHeadings } from "../../tables/run-columns.js";

/** @import { RunResult } from "../../api/sweep/run.js" */

/** @typedef {{ settings: Record<string, unknown>, seed: number }} Run */

/** Two sweeps have the same id by chance once in 2⁴⁸. */
const ID_DIGITS = 12;
/** A letter comes first, so that no reader takes an id for a number. */
const ID_PREFIX = "s";

/**
 * A short name for all that decides the rows of a sweep. A file's rows carry it, because a file has no
 * other place to say which scene, ticks and warm-up it was made with.
 * @param {object} definition
 */
export function sweepId(definition) {
  return ID_PREFIX + createHash("sha256").update(JSON.stringify(definition)).digest("hex").slice(0, ID_DIGITS);
}

/**
 * A number or a text is written as it is, and any other value as JSON.
 * @param {unknown} value
 */
const cellOf = (value) => (typeof value === "number" || typeof value === "string" ? value : JSON.stringify(value));

/** @param {Run} run */
const keyCells = ({ settings, seed }) => [...Object.values(settings).map(cellOf), seed];

export class SweepTable {
  #id;
  /** How many cells of a row come after its seed. */
  #resultCellCount;

  /** @param {{ id: string, pointers: string[], measureNames: string[] }} layout */
  constructor({ id, pointers, measureNames }) {
    const headings = runHeadings(pointers, measureNames);
    this.header = csvLines([headings]);
    this.#id = id;
    this.#resultCellCount = headings.length - (headings.indexOf("seed") + 1);
  }

  /**
   * @param {Run} run
   * @param {RunResult} result
   */
  line(run, result) {
    return csvLines([[...keyCells(run), ...resultCells(result, this.#id)]]);
  }

  /**
   * How the line of a run starts, which is known without doing the run.
   * @param {Run} run
   */
  lineStart(run) {
    return csvLines([keyCells(run)], ",");
  }

  /**
   * Whether a text is what follows `lineStart` in a row of this sweep. None of those cells is ever quoted.
   * @param {string} text It has no line end.
   */
  isRestOfLine(text) {
    const cells = text.split(",");
    return cells.length === this.#resultCellCount && cells.at(-1) === this.#id;
  }

  /**
   * Whether the metrics of a row are of anyone at all.
   * @param {string} restOfLine
   */
  countsAnyone(restOfLine) {
    return Number(restOfLine.split(",")[METRIC_NAMES.indexOf("count")]) > 0;
  }
}
