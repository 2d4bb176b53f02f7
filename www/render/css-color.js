// Reads any CSS colour as numbers. The browser does the parsing, and gives the colour back as text. No pixel
// is read, since a browser that resists fingerprinting answers that with noise.

/** @typedef {{ red: number, green: number, blue: number, alpha: number }} Rgba Each is from 0 to 255. */

/** How bright each primary looks to the eye, as in the luma of ITU-R BT.601. */
const LUMA_WEIGHTS = { red: 0.3, green: 0.59, blue: 0.11 };

/** @type {CanvasRenderingContext2D | undefined} */
let probe;

/**
 * A colour as the browser writes it: `#rrggbb`, `rgba(…)` or `color(srgb …)`.
 * @param {string} color
 */
function normalize(color) {
  probe ??= /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  // A context ignores a style that it cannot parse, and keeps the one before.
  probe.fillStyle = "gray";
  probe.fillStyle = color;
  // A colour such as `oklch(…)` stays in its own space, until it is mixed in another.
  if (!/^(#|rgb)/.test(probe.fillStyle)) probe.fillStyle = `color-mix(in srgb, ${color}, ${color})`;
  return probe.fillStyle;
}

/**
 * A share from 0 to 1 as a channel. A colour outside sRGB has shares beyond those.
 * @param {number} share
 */
function toChannel(share) {
  return Math.round(255 * Math.min(1, Math.max(0, share)));
}

/**
 * @param {string} color Text that is not a colour gives grey.
 * @returns {Rgba}
 */
export function parseColor(color) {
  const text = normalize(color);
  if (text.startsWith("#")) {
    const [red, green, blue] = [1, 3, 5].map((start) => Number.parseInt(text.slice(start, start + 2), 16));
    return { red, green, blue, alpha: 255 };
  }
  const numbers = (text.match(/-?[\d.]+(e-?\d+)?/g) ?? []).map(Number);
  const fullChannel = text.startsWith("rgb") ? 255 : 1;
  const [red, green, blue] = numbers.map((number) => toChannel(number / fullChannel));
  return { red, green, blue, alpha: toChannel(numbers[3] ?? 1) };
}

/**
 * How bright a colour looks, from 0 for black to 1 for white.
 * @param {Rgba} color
 */
export function brightness({ red, green, blue }) {
  return (LUMA_WEIGHTS.red * red + LUMA_WEIGHTS.green * green + LUMA_WEIGHTS.blue * blue) / 255;
}

/** @param {Rgba} color */
export function cssOf({ red, green, blue, alpha }) {
  return `rgba(${red}, ${green}, ${blue}, ${alpha / 255})`;
}
