// The columns of a table that has a row for each run of a sweep. The command line and the playground
// both write one, and their files stack.
import { METRIC_NAMES } from "../api/metric-names.js";
import { headingsBeside } from "./csv.js";

/** @import { RunResult } from "../api/sweep/run.js" */

/**
 * @param {string[]} pointers Those of the settings.
 * @param {string[]} measureNames
 */
export function runHeadings(pointers, measureNames) {
  const leading = [...pointers, "seed", ...METRIC_NAMES];
  const trailing = ["hash", "sweep"];
  return [...leading, ...headingsBeside(measureNames, [...leading, ...trailing], "measures"), ...trailing];
}

/**
 * The cells of a row that come after its settings and its seed.
 * @param {RunResult} result
 * @param {string} sweepId
 */
export function resultCells({ metrics, measures, hash }, sweepId) {
  return [...METRIC_NAMES.map((name) => metrics[name]), ...measures.map(([, mean]) => mean), hash, sweepId];
}
