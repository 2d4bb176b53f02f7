// Chooses the ends of a chart's axes.
import uPlot from "uplot";

/** An axis that follows the data goes this share beyond it, so that no line runs along the edge. */
const HEADROOM = 0.05;
// uPlot counts its way from tick to tick, and never ends if a step is lost in rounding. These limits keep
// every axis well within the digits of a number, whatever a scene gives it to plot.
const MAX_END = 1e15;
const MIN_LENGTH = 1e-9;
const MIN_SHARE_OF_END = 1e-5;

/** @param {number} value */
function withinLimits(value) {
  return Math.min(MAX_END, Math.max(-MAX_END, value));
}

/**
 * The nearest range that uPlot can draw.
 * @param {number} low
 * @param {number} high
 * @returns {[number, number]}
 */
export function drawableRange(low, high) {
  const start = withinLimits(low);
  const minLength = Math.max(MIN_LENGTH, MIN_SHARE_OF_END * Math.abs(start));
  return [start, Math.max(withinLimits(high), start + minLength)];
}

/**
 * The ends of an axis that has round numbers just beyond the data, where it is not told otherwise.
 * @param {(number | null)[]} values
 * @param {{ min?: number | null, max?: number | null, hasZero?: boolean }} [options]
 */
export function rangeOf(values, { min, max, hasZero } = {}) {
  const known = [...values, min, max, hasZero ? 0 : null].filter((value) => value != null);
  const lowest = known.reduce((a, b) => Math.min(a, b), known[0] ?? 0);
  const highest = known.reduce((a, b) => Math.max(a, b), lowest);
  const [roundLow, roundHigh] =
    lowest === highest ? [lowest, lowest + 1] : uPlot.rangeNum(...drawableRange(lowest, highest), HEADROOM, true);
  const low = min ?? Number(roundLow);
  const high = max ?? Number(roundHigh);
  if (low < high) return drawableRange(low, high);
  // All of the data lies beyond the one end that was given.
  return min == null ? drawableRange(high - 1, high) : drawableRange(low, low + 1);
}
