// Draws a single agent by itself, for a legend.
import { AT_REST, WALKING } from "./painters/painter.js";
import { painterOf, styleOf } from "./style.js";

/** @import { Look } from "../api/types.js" */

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
  const style = styleOf(look, isDark);
  const paint = painterOf({ ...style, deviceRadius: SCREEN_RADIUS });
  const middle = canvas.width / 2;
  const radius = middle / style.silhouette.iconReach;

  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.setTransform(radius, 0, 0, -radius, middle, middle);
  // The walking pose keeps a deer's head straight. There is no room for a glow.
  paint(context, { ...style.colors, glow: undefined }, AT_REST, WALKING, SCREEN_RADIUS);
}
