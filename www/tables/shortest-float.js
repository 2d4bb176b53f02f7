// The engine's state is `f32`. Printed as a JavaScript number, its 0.1 would read 0.10000000149011612.

/** An `f32` tells all decimals of this many digits apart, so rounding to them also finds any shorter form. */
const FEWEST_DIGITS = 6;
/** This many digits tell all `f32` apart. */
const MOST_DIGITS = 9;
/** A JavaScript number holds each of these exactly, so dividing by one gives the number nearest to a decimal. */
const EXACT_POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * The number with the fewest digits that reads back as this `f32`.
 * @param {number} value
 */
export function shortestFloat(value) {
  if (value === 0) return value;
  const wholeDigits = Math.floor(Math.log10(Math.abs(value))) + 1;
  /** @param {number} digits */
  const roundedTo = (digits) => {
    // Scaling is several times as fast as `toPrecision`, which is left with the very large and the very small.
    const scale = EXACT_POWERS_OF_TEN[digits - wholeDigits];
    return scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
  };
  for (let digits = FEWEST_DIGITS; digits < MOST_DIGITS; digits++) {
    const rounded = roundedTo(digits);
    if (Math.fround(rounded) === value) return rounded;
  }
  return roundedTo(MOST_DIGITS);
}
