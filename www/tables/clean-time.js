// The time column of a table.

/** A product of two short decimals is exact to this many digits, and only the rest is rounding noise. */
const TIME_DIGITS = 15;

/**
 * A world's time as 0.3, where the product of its ticks and their length is 0.30000000000000004.
 * @param {number} seconds
 */
export function cleanTime(seconds) {
  return Number(seconds.toPrecision(TIME_DIGITS));
}
