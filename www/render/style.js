// Chooses the painter and the colours for a look.
import { colorsOf } from "./colors.js";
import { createBirdPainter } from "./painters/bird.js";
import { createBugPainter } from "./painters/bug.js";
import { createDeerPainter } from "./painters/deer.js";

/** @import { Look } from "../api/types.js" */
/** @import { Colors } from "./colors.js" */
/** @import { Painter } from "./painters/painter.js" */

/**
 * How the agents of one look are drawn. The renderer sets the last two members anew in each frame.
 * @typedef {object} Style
 * @property {Look} look
 * @property {Painter} paint
 * @property {Colors} colors
 * @property {number} deviceRadius The radius in device pixels.
 * @property {boolean} isStamped Whether they are stamped as sprites, and not painted one by one.
 */

/**
 * A painter builds its paths once, and is then shared by all the worlds of a page. A bird's is kept
 * under its silhouette, and any other under its body.
 * @type {Map<string, Painter>}
 */
const painters = new Map();

/**
 * @param {Look} look
 * @returns {Painter}
 */
function painterOf({ body, silhouette }) {
  const name = body === "bird" ? (silhouette ?? "swallow") : body;
  let painter = painters.get(name);
  if (!painter) {
    if (body === "bird") painter = createBirdPainter(name);
    else if (body === "bug") painter = createBugPainter();
    else painter = createDeerPainter();
    painters.set(name, painter);
  }
  return painter;
}

/**
 * @param {Look} look
 * @param {boolean} isDark Whether the theme is dark.
 * @returns {Style}
 */
export function styleOf(look, isDark) {
  return { look, paint: painterOf(look), colors: colorsOf(look.skin, isDark), deviceRadius: 0, isStamped: false };
}
