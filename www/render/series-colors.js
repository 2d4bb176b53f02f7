// The colours of a chart's lines and of a mind's arrows.

/** These can be told apart on both the light and the dark background. */
export const SERIES_COLORS = {
  blue: "#4c8dff",
  pink: "#e8549b",
  green: "#1fae7a",
  amber: "#d98a00",
  violet: "#9a6bff",
  teal: "#12a5c4",
  red: "#e5533d",
  olive: "#7d9a22",
};

const IN_ORDER = Object.values(SERIES_COLORS);

/**
 * Senses take the colours from the other end, so that an agent's first few differ from its first rules'.
 * @param {number} index
 */
export function senseColor(index) {
  return IN_ORDER[IN_ORDER.length - 1 - (index % IN_ORDER.length)];
}

/**
 * The colour of the series or the rule at an index. After the last colour they start again.
 * @param {number} index
 */
export function seriesColor(index) {
  return IN_ORDER[index % IN_ORDER.length];
}
