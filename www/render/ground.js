// Draws the ground: the world's bounds, and a grid of faint dots that shows panning and zooming.
// The context is in world units, with y up.
import { visibleEdges } from "./viewport.js";

/** @import { Camera } from "./camera.js" */

/** @typedef {{ type: string, min: number[], max: number[] }} Bounds */

// Lengths are in CSS pixels. Walls are a solid line, and an edge that wraps is a thinner, dashed one.
const WALL_WIDTH = 1.5;
const WRAP_WIDTH = 1;
const WRAP_DASH = 5;
const BOUNDS_OPACITY = 0.35;

/** The dots are between this far apart and twice as far, so that their number is bounded at any zoom. */
const MIN_DOT_SPACING = 36;
const DOT_SIZE = 1.5;
const DOT_OPACITY = 0.16;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Bounds} bounds
 * @param {string} color
 */
export function drawGround(context, camera, bounds, color) {
  const edges = visibleEdges(camera);
  context.fillStyle = color;
  context.strokeStyle = color;
  if (bounds.type !== "open") {
    drawBounds(context, bounds, camera.scale);
    // There is no ground outside the bounds.
    edges.left = Math.max(edges.left, bounds.min[0]);
    edges.right = Math.min(edges.right, bounds.max[0]);
    edges.bottom = Math.max(edges.bottom, bounds.min[1]);
    edges.top = Math.min(edges.top, bounds.max[1]);
  }
  drawDots(context, edges, camera.scale);
  context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Bounds} bounds
 * @param {number} scale
 */
function drawBounds(context, { type, min, max }, scale) {
  context.globalAlpha = BOUNDS_OPACITY;
  context.lineWidth = (type === "walls" ? WALL_WIDTH : WRAP_WIDTH) / scale;
  context.setLineDash(type === "wrap" ? [WRAP_DASH / scale, WRAP_DASH / scale] : []);
  context.strokeRect(min[0], min[1], max[0] - min[0], max[1] - min[1]);
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{ left: number, right: number, bottom: number, top: number }} edges
 * @param {number} scale
 */
function drawDots(context, { left, right, bottom, top }, scale) {
  // With a power of two for the spacing, the dots that remain in a zoom stay where they were.
  const spacing = 2 ** Math.ceil(Math.log2(MIN_DOT_SPACING / scale));
  const size = DOT_SIZE / scale;
  const firstX = Math.floor(left / spacing + 1) * spacing;
  const firstY = Math.floor(bottom / spacing + 1) * spacing;
  const columns = (right - firstX) / spacing;
  const rows = (top - firstY) / spacing;
  context.globalAlpha = DOT_OPACITY;
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) {
      context.fillRect(firstX + column * spacing - size / 2, firstY + row * spacing - size / 2, size, size);
    }
  }
}
