// Chooses the painter and the colours for a look.
import { colorsOf } from "./colors.js";
import { createSpeckPainter } from "./painters/marks.js";
import { paletteOf } from "./palette.js";
import { silhouetteOf } from "./silhouettes.js";

/** @import { Look } from "../api/types.js" */
/** @import { Colors } from "./colors.js" */
/** @import { FlightPainter } from "./painters/bird.js" */
/** @import { Painter } from "./painters/painter.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Silhouette } from "./silhouettes.js" */

/**
 * How the agents of one look are drawn. The renderer sets the last three members anew in each frame.
 * @typedef {object} Style
 * @property {Look} look
 * @property {Silhouette} silhouette
 * @property {Colors} colors With a palette, these are only typical.
 * @property {Colors} thinColors Those for when the agents are drawn very small.
 * @property {Palette | undefined} palette It is there if the look has `colorBy`.
 * @property {number} deviceRadius The radius in device pixels.
 * @property {boolean} isStamped Whether they are stamped as sprites, and not painted one by one.
 * @property {boolean} showsPoses Whether a stamped one that has a pose is painted over its sprite.
 */

/**
 * Below this radius, in device pixels, no silhouette can be made out, and an agent is drawn as a speck. Where
 * stamps overlap only the strongest pixel is kept, so a crowd of thin shapes would stay faint however dense it was.
 */
const MAX_SPECK_RADIUS = 1.6;
/** Below this radius a silhouette covers few pixels wholly, and so it keeps the deep colour of a speck. */
const MAX_THIN_RADIUS = 3;

/**
 * A painter builds its paths once, and is then shared by all the worlds of a page.
 * @type {Map<() => unknown, any>}
 */
const painters = new Map();

/**
 * @template T
 * @param {() => T} create
 * @returns {T}
 */
function shared(create) {
  if (!painters.has(create)) painters.set(create, create());
  return painters.get(create);
}

/**
 * @param {Style} style
 * @returns {Painter}
 */
export function painterOf(style) {
  return shared(isSpeck(style) ? createSpeckPainter : style.silhouette.createPainter);
}

/** @param {Style} style Its silhouette must have wings. */
export function flightPainterOf({ silhouette }) {
  return shared(/** @type {() => FlightPainter} */ (silhouette.createFlightPainter));
}

/**
 * @param {Look} look
 * @param {boolean} isDark Whether the theme is dark.
 * @returns {Style}
 */
export function styleOf(look, isDark) {
  const palette = look.colorBy ? paletteOf(look.colorBy.scale, isDark) : undefined;
  const colors = palette?.typical ?? colorsOf(look.skin, isDark);
  const thinColors = colors.isFillInvisible ? colors : { ...colors, fill: colors.speck };
  return {
    look,
    silhouette: silhouetteOf(look),
    colors,
    thinColors,
    palette,
    deviceRadius: 0,
    isStamped: false,
    showsPoses: false,
  };
}

/** @param {Style} style */
export function isVisible({ silhouette }) {
  return silhouette.layer !== "nowhere";
}

/** @param {Style} style */
export function hasWings({ silhouette }) {
  return silhouette.layer === "air";
}

/**
 * The colours of a style that has no palette, at the size that it has in this frame.
 * @param {Style} style
 */
export function colorsAtSize({ colors, thinColors, deviceRadius }) {
  return deviceRadius < MAX_THIN_RADIUS ? thinColors : colors;
}

/**
 * Whether the agents are drawn as specks in this frame.
 * @param {Style} style
 */
export function isSpeck({ look, deviceRadius }) {
  // A dot is as solid as a speck already, and may have a glow to keep.
  return deviceRadius < MAX_SPECK_RADIUS && look.silhouette !== "dot";
}
