// How the cells of a sweep are put into words.
import { formatTick, formatValue } from "../../element/plots/number-text.js";

/** @import { Axis, Cell } from "../activities/sweep-job.js" */

/**
 * Such as "Contagion 0.5, Pace 2".
 * @param {Axis[]} axes
 * @param {Cell} cell
 */
export function describeSettings(axes, cell) {
  return axes.map(({ label }, index) => `${label} ${formatTick(cell.values[index])}`).join(", ");
}

/**
 * The mean of a metric or a measure with its spread, or why there is none.
 * @param {Cell} cell
 * @param {string} name
 */
export function describeResult({ row, refusal }, name) {
  if (row) return `${formatValue(row[name])} ± ${formatValue(row.spread[name])}`;
  return refusal ? "refused" : "no result";
}
