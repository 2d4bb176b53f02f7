// What all painters share. A painter draws one kind of body as it looks from above.

/** @import { Colors } from "../colors.js" */

/**
 * Draws a body at the origin, facing +x, in units of its radius. It is called for each agent in each
 * frame, so it takes plain arguments and creates no object. It may leave the context's state changed.
 * @callback Painter
 * @param {CanvasRenderingContext2D} context
 * @param {Colors} colors
 * @param {number} phase How many cycles the wings or legs have made, or `AT_REST`.
 * @param {number} pose The flags of `view().pose`.
 * @param {number} screenRadius The radius in CSS pixels, for lines that keep their width. An atlas
 *   gives it in device pixels.
 * @returns {void}
 */

export const TAU = 2 * Math.PI;

/** The phase of a body that is not moving. Every other phase is 0 or more. */
export const AT_REST = -1;

/** No painter reaches further from the origin than this many radii. */
export const MAX_REACH = 2.4;

// The flags of `view().pose`.
export const WALKING = 1;
export const COLLIDED = 2;
export const STRUCK = 4;
export const HURT = 8;
export const FLEEING = 16;

export const HURT_COLOR = "#ff4d4d";
export const IMPACT_COLOR = "#ffb020";

/** A ring is this many pixels wide, unless that would be more than the given share of a small body. */
const RING_WIDTH = { pixels: 2, maxRadii: 0.3 };

/**
 * Draws a ring round a body, which shows that something has just happened to it.
 * @param {CanvasRenderingContext2D} context
 * @param {string} color
 * @param {number} radius In radii of the body.
 * @param {number} screenRadius
 */
export function drawRing(context, color, radius, screenRadius) {
  context.strokeStyle = color;
  context.lineWidth = Math.min(RING_WIDTH.maxRadii, RING_WIDTH.pixels / screenRadius);
  context.beginPath();
  context.arc(0, 0, radius, 0, TAU);
  context.stroke();
}
