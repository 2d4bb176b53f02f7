// Writes the numbers of plots and scales, in English as the rest of a figure is.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const TWO_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const THREE_DECIMALS = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });
/** Ticks are round numbers, so these digits only cut off the errors of floating point. */
const TICK = new Intl.NumberFormat("en", { maximumSignificantDigits: 8 });
const SCIENTIFIC_VALUE = new Intl.NumberFormat("en", { notation: "scientific", maximumSignificantDigits: 2 });
const SCIENTIFIC_TICK = new Intl.NumberFormat("en", { notation: "scientific", maximumSignificantDigits: 8 });

/**
 * Whether a number has too many zeros to be written out.
 * @param {number} value
 */
function isExtreme(value) {
  return value !== 0 && (Math.abs(value) < 1e-5 || Math.abs(value) >= 1e7);
}

/**
 * A value in about three digits, which is as much as can be read while it changes.
 * @param {number | null | undefined} value
 */
export function formatValue(value) {
  if (value == null) return "–";
  if (isExtreme(value)) return SCIENTIFIC_VALUE.format(value);
  const size = Math.abs(value);
  if (size >= 100) return WHOLE.format(value);
  if (size >= 1 || size === 0) return THREE_DIGITS.format(value || 0);
  return (size < 0.01 ? TWO_DIGITS : THREE_DECIMALS).format(value);
}

/** @param {number} tick */
export function formatTick(tick) {
  return (isExtreme(tick) ? SCIENTIFIC_TICK : TICK).format(tick || 0);
}
