// Draws the ground: the world's bounds, and a grid of faint dots that shows panning and zooming.
// The context is in world units, with y up.
import { visibleEdges } from "./viewport.js";

/** @import { Camera } from "./camera.js" */

/** @typedef {{ type: string, min: number[], max: number[] }} Bounds */

// Lengths are in CSS pixels. A wall is a firm line. An edge that wraps stops nobody, and is barely there.
const WALL = { width: 1.5, opacity: 0.35 };
const WRAPPED_EDGE = { width: 1, opacity: 0.09 };

/** The dots are between this far apart and twice as far, so that their number is bounded at any zoom. */
const MIN_DOT_SPACING = 36;
const DOT_SIZE = 1.5;
const DOT_OPACITY = 0.11;
/** Within bounds, the dots fade in as the zoom grows from 1 to this. */
const FULL_DOTS_ZOOM = 2;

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
  const strength = dotStrength(camera, bounds);
  context.globalAlpha = DOT_OPACITY * strength;
  if (strength > 0) drawDots(context, edges, camera.scale);
  context.globalAlpha = 1;
}

/**
 * How strongly the dots show, up to 1. They are needed only where no edge shows that the camera moves.
 * @param {Camera} camera
 * @param {Bounds} bounds
 */
function dotStrength(camera, bounds) {
  if (bounds.type === "open" || camera.drifts || camera.follow !== null) return 1;
  return Math.min(1, (camera.zoom - 1) / (FULL_DOTS_ZOOM - 1));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Bounds} bounds
 * @param {number} scale
 */
function drawBounds(context, { type, min, max }, scale) {
  const { width, opacity } = type === "walls" ? WALL : WRAPPED_EDGE;
  context.globalAlpha = opacity;
  context.lineWidth = width / scale;
  context.strokeRect(min[0], min[1], max[0] - min[0], max[1] - min[1]);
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
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) {
      context.fillRect(firstX + column * spacing - size / 2, firstY + row * spacing - size / 2, size, size);
    }
  }
}
