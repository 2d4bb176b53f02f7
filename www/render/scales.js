// The colour scales of `colorBy`, as each theme shows them.
import { scaleColorOf } from "./colors.js";
import { parseColor } from "./css-color.js";

/** @import { Rgba } from "./css-color.js" */

/** @typedef {string | string[]} Scale `"hue"`, `"viridis"`, or a list of CSS colours. */

/** An agent's place on its scale is one of this many levels. */
export const LEVEL_COUNT = 256;

/** These are 30 degrees apart in OKLCH, from red round to red, at one lightness so that no hue stands out. */
const HUE = {
  onDark: "#ff8a82 #f99549 #dca81c #afbc3a #6eca73 #06ceac #00c8d8 #39beff #8bafff #b89eff #e08ee5 #fa86b6 #ff8a82",
  onLight: "#d55753 #cb6700 #a97f00 #848f00 #399e43 #009d82 #0098a4 #0091ca #5680e6 #8f6edb #b55fba #cd568b #d55753",
};
/**
 * Viridis runs from nearly black to nearly white, so one end would vanish on either background. These
 * have its hues, with its lightness in OKLab squeezed away from that of the background.
 */
const VIRIDIS = {
  onDark: "#894c9b #8164b9 #6f7fc3 #6097bf #55abb7 #4dc0aa #56d292 #7fe06c #bde83b #fde725",
  onLight: "#440154 #432372 #35407e #225a7f #026f7b #008471 #00985e #49a933 #8eb202 #c9b700",
};

/**
 * The colours that a scale is drawn with, evenly spaced from its minimum to its maximum. A CSS gradient
 * through them shows the whole scale.
 * @param {Scale} scale
 * @param {boolean} isDark Whether the theme is dark.
 * @returns {string[]}
 */
export function scaleStops(scale, isDark) {
  if (Array.isArray(scale)) return scale.map((color) => scaleColorOf(color, isDark));
  const { onDark, onLight } = scale === "hue" ? HUE : VIRIDIS;
  return (isDark ? onDark : onLight).split(" ");
}

/**
 * The colour of each level of a scale.
 * @param {Scale} scale
 * @param {boolean} isDark
 * @returns {Rgba[]}
 */
export function levelColors(scale, isDark) {
  const stops = scaleStops(scale, isDark).map(parseColor);
  // Hue is a circle, so its last level is one step short of its first.
  const stepCount = scale === "hue" ? LEVEL_COUNT : LEVEL_COUNT - 1;
  return Array.from({ length: LEVEL_COUNT }, (_, level) => {
    const place = (level / stepCount) * (stops.length - 1);
    const before = Math.min(Math.floor(place), stops.length - 2);
    return mix(stops[before], stops[before + 1], place - before);
  });
}

/**
 * Mixes two colours as a CSS gradient does: the more opaque one counts for more.
 * @param {Rgba} from
 * @param {Rgba} to
 * @param {number} share That of `to`, from 0 to 1.
 * @returns {Rgba}
 */
export function mix(from, to, share) {
  const alpha = from.alpha + (to.alpha - from.alpha) * share;
  const weight = alpha > 0 ? (to.alpha * share) / alpha : share;
  /** @param {"red" | "green" | "blue"} name */
  const channel = (name) => Math.round(from[name] + (to[name] - from[name]) * weight);
  return { red: channel("red"), green: channel("green"), blue: channel("blue"), alpha: Math.round(alpha) };
}
