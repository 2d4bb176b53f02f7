// Chooses the painter and the colours for a look.
import { colorsOf } from "./colors.js";
import { createSpeckPainter } from "./painters/marks.js";
import { paletteOf } from "./palette.js";
import { silhouetteOf } from "./silhouettes.js";

/** @import { Look } from "../api/types.js" */
/** @import { Colors } from "./colors.js" */
/** @import { Painter } from "./painters/painter.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Silhouette } from "./silhouettes.js" */

/**
 * How the agents of one look are drawn. The renderer sets the last two members anew in each frame.
 * @typedef {object} Style
 * @property {Look} look
 * @property {Silhouette} silhouette
 * @property {Colors} colors With a palette, these are only typical.
 * @property {Palette | undefined} palette It is there if the look has `colorBy`.
 * @property {number} deviceRadius The radius in device pixels.
 * @property {boolean} isStamped Whether they are stamped as sprites, and not painted one by one.
 */

/** Below this radius, in device pixels, no silhouette can be made out, and an agent is drawn as a speck. */
const MAX_SPECK_RADIUS = 1.5;

/**
 * A painter builds its paths once, and is then shared by all the worlds of a page.
 * @type {Map<() => Painter, Painter>}
 */
const painters = new Map();

/**
 * @param {Style} style
 * @param {number} deviceRadius The radius that the agents are to be painted with.
 * @returns {Painter}
 */
export function painterOf({ silhouette, look }, deviceRadius) {
  // A dot is as solid as a speck already, and may have a glow to keep.
  const isSpeck = deviceRadius < MAX_SPECK_RADIUS && look.silhouette !== "dot";
  const create = isSpeck ? createSpeckPainter : silhouette.createPainter;
  const painter = painters.get(create) ?? create();
  painters.set(create, painter);
  return painter;
}

/**
 * @param {Look} look
 * @param {boolean} isDark Whether the theme is dark.
 * @returns {Style}
 */
export function styleOf(look, isDark) {
  const palette = look.colorBy ? paletteOf(look.colorBy.scale, isDark) : undefined;
  const colors = palette?.typical ?? colorsOf(look.skin, isDark);
  return { look, silhouette: silhouetteOf(look), colors, palette, deviceRadius: 0, isStamped: false };
}

/** @param {Style} style */
export function isVisible({ silhouette }) {
  return silhouette.layer !== "nowhere";
}
