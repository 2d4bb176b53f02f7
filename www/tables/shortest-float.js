// The engine's state is `f32`. Printed as a JavaScript number, its 0.1 would read 0.10000000149011612.

/** An `f32` tells all decimals of this many digits apart, so rounding to them also finds any shorter form. */
const FEWEST_DIGITS = 6;
/** This many digits tell all `f32` apart. */
const MOST_DIGITS = 9;

/**
 * The number with the fewest digits that reads back as this `f32`.
 * @param {number} value
 */
export function shortestFloat(value) {
  if (Number.isInteger(value) && Math.abs(value) < 10 ** FEWEST_DIGITS) return value;
  for (let digits = FEWEST_DIGITS; digits < MOST_DIGITS; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number(value.toPrecision(MOST_DIGITS));
}

/** A product of two short decimals is exact to this many digits, and only the rest is rounding noise. */
const TIME_DIGITS = 15;

/**
 * A world's time as 0.3, where the product of its ticks and their length is 0.30000000000000004.
 * @param {number} seconds
 */
export function cleanTime(seconds) {
  return Number(seconds.toPrecision(TIME_DIGITS));
}
