// Turns an agent's skin into colours that can be seen on the theme's background.
import { brightness, parseColor } from "./css-color.js";

/** @import { Rgba } from "./css-color.js" */

/** @typedef {{ isDark: boolean, text: string, obstacle: string, accent: string }} Theme The strings are CSS colours. */

/**
 * @typedef {object} Colors
 * @property {string} fill
 * @property {string} outline
 * @property {string} highlight The fill of a bird while its wings are raised.
 * @property {string} contrast That of a part which lies on the fill, such as a person's head.
 * @property {string} wool The fill of a sheep, which stays white on a light background, within its outline.
 * @property {string} speck The fill of an agent that is only a pixel or two across.
 * @property {boolean} isFillInvisible Whether the fill alone would vanish in the background.
 * @property {string[]} [glow] The stops of a halo round a dot, from its middle outward.
 */

/** Deer are named for plain colours, whose CSS values are too harsh or too dark. These suit both themes. */
const NAMED_SKINS = new Map([
  ["steel", "#8fa3b8"],
  ["green", "#45b862"],
  ["cyan", "#2fd3e8"],
  ["magenta", "#ee55cf"],
  ["yellow", "#f7d542"],
  ["black", "#1b1d24"],
]);

/**
 * On the light background a bright skin is dimmed, by a factor that falls as its brightness rises.
 * The line leaves skins below a brightness of 0.39 alone, and its floor keeps the hue recognisable.
 */
const DIMMING = { intercept: 1.62, slope: 1.6, floor: 0.68 };
/** Orange and yellow turn brown when they are dimmed, so a skin with much red is dimmed less. */
const WARM_SKIN = { minRed: 200, relief: 0.22 };
/** A skin that is nearly white has no hue to keep, and becomes dark grey. */
const WHITE_SKIN = { minChannel: 210, dimming: 0.28 };

/** On the dark background, a fill below this brightness cannot be seen, and gets a pale outline. */
const MIN_VISIBLE_BRIGHTNESS = 0.2;
const PALE_OUTLINE = "#a9b2c3";

/** An outline is the fill, darkened by this factor. */
const OUTLINE_SHADE = { onDark: 0.55, onLight: 0.6 };
/** A highlight stands out from the background: it is darker on a light one, and 30% white on a dark one. */
const HIGHLIGHT_SHADE_ON_LIGHT = 0.8;
const HIGHLIGHT_TINT_ON_DARK = { factor: 0.7, white: 76 };
/** A part that lies on the fill is 60% white on a dark background, and dark on a light one. */
const CONTRAST_TINT_ON_DARK = { factor: 0.4, white: 153 };
const CONTRAST_SHADE_ON_LIGHT = 0.42;
const TEXT_SHADE_ON_LIGHT = 0.7;
/** A pale speck is lost on a light background, so this share of the white in its colour is taken out. */
const SPECK_DEEPENING = 0.8;
/** The opacity of a full glow, at even steps from the middle of a dot outward. */
const GLOW_FALLOFF = [0.9, 0.62, 0.3, 0.13, 0.04, 0];
/** A glow grows with this power of a dot's opacity, so that only the bright ones have it. */
const GLOW_EXPONENT = 2;
const MIN_GLOW = 0.1;

/**
 * A CSS colour in which each channel is multiplied by `factor`, and then raised by `white`.
 * @param {Rgba} color
 * @param {number} factor
 * @param {number} [white]
 */
function shade({ red, green, blue, alpha }, factor, white = 0) {
  const channels = [red, green, blue].map((channel) => Math.round(channel * factor + white));
  return `rgba(${channels.join(", ")}, ${alpha / 255})`;
}

/** @param {Rgba} color */
function isWhite({ red, green, blue }) {
  return Math.min(red, green, blue) > WHITE_SKIN.minChannel;
}

/**
 * The factor that makes a skin stand out from the light background.
 * @param {Rgba} color
 */
function dimmingOnLight(color) {
  const dimming = Math.max(DIMMING.floor, DIMMING.intercept - DIMMING.slope * brightness(color));
  const relief = color.red > WARM_SKIN.minRed ? WARM_SKIN.relief : 0;
  return Math.min(1, dimming + relief);
}

/**
 * @param {string} skin Any CSS colour, or one of the named skins.
 * @param {boolean} isDark Whether the theme is dark.
 * @returns {Colors}
 */
export function colorsOf(skin, isDark) {
  const namedSkin = NAMED_SKINS.get(skin.toLowerCase());
  const color = parseColor(namedSkin ?? skin);
  if (isDark) return shadesOnDark(color, brightness(color) < MIN_VISIBLE_BRIGHTNESS);
  if (isWhite(color)) return { ...shadesOnLight(color, WHITE_SKIN.dimming), wool: shade(color, 1) };
  return shadesOnLight(color, namedSkin ? 1 : dimmingOnLight(color));
}

/**
 * @param {Rgba} color
 * @param {boolean} isFillInvisible
 * @returns {Colors}
 */
function shadesOnDark(color, isFillInvisible) {
  const fill = shade(color, 1);
  return {
    fill,
    outline: isFillInvisible ? PALE_OUTLINE : shade(color, OUTLINE_SHADE.onDark),
    highlight: shade(color, HIGHLIGHT_TINT_ON_DARK.factor, HIGHLIGHT_TINT_ON_DARK.white),
    contrast: shade(color, CONTRAST_TINT_ON_DARK.factor, CONTRAST_TINT_ON_DARK.white),
    wool: fill,
    speck: isFillInvisible ? PALE_OUTLINE : fill,
    isFillInvisible,
  };
}

/**
 * @param {Rgba} color
 * @param {number} dimming
 * @returns {Colors}
 */
function shadesOnLight(color, dimming) {
  const fill = shade(color, dimming);
  const white = dimming * Math.min(color.red, color.green, color.blue);
  return {
    fill,
    outline: shade(color, dimming * OUTLINE_SHADE.onLight),
    highlight: shade(color, dimming * HIGHLIGHT_SHADE_ON_LIGHT),
    contrast: shade(color, dimming * CONTRAST_SHADE_ON_LIGHT),
    wool: fill,
    speck: shade(color, dimming, -SPECK_DEEPENING * white),
    isFillInvisible: false,
  };
}

/**
 * The colours of an agent at one level of a scale. Its fill stands for a value, so nothing tints it.
 * @param {Rgba} color
 * @param {boolean} isDark
 * @param {boolean} canGlow
 * @returns {Colors}
 */
export function colorsOfLevel(color, isDark, canGlow) {
  const shades = isDark ? shadesOnDark(color, false) : shadesOnLight(color, 1);
  const colors = { ...shades, highlight: shades.fill, speck: shades.fill };
  const strength = (color.alpha / 255) ** GLOW_EXPONENT;
  if (!canGlow || strength < MIN_GLOW) return colors;
  return { ...colors, glow: GLOW_FALLOFF.map((opacity) => shade({ ...color, alpha: 255 * opacity * strength }, 1)) };
}

/**
 * The colour of an obstacle or of a layer of patches, kept clear of the background.
 * @param {string} text Any CSS colour, or one of the named skins.
 * @param {boolean} isDark
 */
export function sceneryColorOf(text, isDark) {
  return isDark ? scaleColorOf(text, isDark) : colorsOf(text, isDark).fill;
}

/**
 * A colour of a scale's list, kept clear of the background. Unlike a skin, white stays lighter than black,
 * or the scale would lose its order.
 * @param {string} text Any CSS colour, or one of the named skins.
 * @param {boolean} isDark
 */
export function scaleColorOf(text, isDark) {
  const namedSkin = NAMED_SKINS.get(text.toLowerCase());
  const color = parseColor(namedSkin ?? text);
  if (!isDark && isWhite(color)) return shade(color, DIMMING.floor);
  if (!isDark) return shade(color, namedSkin ? 1 : dimmingOnLight(color));
  return shade(color, 1, 255 * Math.max(0, MIN_VISIBLE_BRIGHTNESS - brightness(color)));
}

/**
 * A line's colour, for the text that names it. Letters are thin, and need more contrast than a line does.
 * @param {string} lineColor
 * @param {boolean} isDark
 */
export function textColorOf(lineColor, isDark) {
  const color = parseColor(lineColor);
  if (isDark) return shade(color, HIGHLIGHT_TINT_ON_DARK.factor, HIGHLIGHT_TINT_ON_DARK.white);
  return shade(color, TEXT_SHADE_ON_LIGHT);
}
