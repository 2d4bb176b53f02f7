// Draws a single agent by itself, for a legend.
import { BIRD_SCALE } from "./painters/bird.js";
import { AT_REST, WALKING } from "./painters/painter.js";
import { styleOf } from "./style.js";

/** @import { Look } from "../api/types.js" */

/** An icon is this many radii wide, which holds a deer from its tail to its antlers. */
const WIDTH_IN_RADII = 3.6;
/** A body in a legend has a radius of about this many CSS pixels. */
const SCREEN_RADIUS = 6;

/**
 * Fills a small square canvas with one agent that faces right.
 * @param {HTMLCanvasElement} canvas
 * @param {Look} look
 * @param {boolean} isDark
 */
export function drawIcon(canvas, look, isDark) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { paint, colors } = styleOf(look, isDark);
  // A bird is painted smaller than its radius, so it is enlarged to fill the icon like the others.
  const radius = canvas.width / (look.body === "bird" ? WIDTH_IN_RADII * BIRD_SCALE : WIDTH_IN_RADII);
  const middle = canvas.width / 2;

  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.setTransform(radius, 0, 0, -radius, middle, middle);
  // The walking pose keeps a deer's head straight.
  paint(context, colors, AT_REST, WALKING, SCREEN_RADIUS);
}
