// Lines that show where in space a tool acts. They are drawn in perspective, on a context that is in CSS pixels.
import { circleCorners, inSpace, pixelsOfPolygon, traceLine, traceOutline } from "../../element/view-geometry.js";

/** @import { Point } from "../../api/index.js" */
/** @import { Bounds, Camera } from "../../element/view-geometry.js" */

/** In an open world, the grid is a square with this many cells on each side of the middle of the view. */
const GRID_REACH = 7;
/** The side of a cell is the power of two of which about this many fit across the view's shorter side. */
const CELLS_IN_VIEW = 14;
/** However far the view is zoomed in, no more cells than this are ruled on each side of its middle. */
const MAX_GRID_REACH = 100;
const GRID_OPACITY = 0.3;
/** The ring at the foot of a plumb line looks about this many pixels in radius. */
const FOOT_PIXELS = 8;

/**
 * Rules the level plane that a tool draws on, as far as the bounds. The floor of the picture may lie far below it.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number} height
 * @param {Bounds} bounds
 */
export function drawGrid(context, camera, height, bounds) {
  const lens = camera.lens();
  const viewSide = Math.min(camera.width, camera.height) / camera.scale;
  const cell = 2 ** Math.round(Math.log2(viewSide / CELLS_IN_VIEW));
  const [xs, ys] = [camera.x, camera.y].map((middle, axis) => {
    if (bounds.type === "open") return linesAbout(middle, cell, GRID_REACH);
    const low = bounds.min[axis];
    const high = bounds.max[axis];
    return [low, ...linesAbout(middle, cell, MAX_GRID_REACH).filter((line) => line > low && line < high), high];
  });
  context.save();
  context.globalAlpha = GRID_OPACITY;
  context.lineWidth = 1;
  context.beginPath();
  for (const x of xs) traceLine(context, lens, [x, ys[0], height], [x, ys[ys.length - 1], height]);
  for (const y of ys) traceLine(context, lens, [xs[0], y, height], [xs[xs.length - 1], y, height]);
  context.stroke();
  context.restore();
}

/**
 * The multiples of `cell` that are nearest to `middle`, in rising order.
 * @param {number} middle
 * @param {number} cell
 * @param {number} reach How many there are on each side.
 */
function linesAbout(middle, cell, reach) {
  return Array.from({ length: 2 * reach + 1 }, (_, index) => cell * (Math.round(middle / cell) + index - reach));
}

/**
 * Draws a level circle.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Point} center
 * @param {number} radius
 */
export function drawRing(context, camera, center, radius) {
  context.beginPath();
  traceOutline(context, pixelsOfPolygon(camera.lens(), circleCorners(inSpace(center), radius)));
  context.stroke();
}

/**
 * Joins a point in the air to the ground, since a picture alone does not tell high from far.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Point} point
 */
export function drawPlumbLine(context, camera, [x, y, z]) {
  if (!z) return;
  context.save();
  context.lineWidth = 1;
  drawRing(context, camera, [x, y, 0], FOOT_PIXELS / camera.scale);
  context.beginPath();
  traceLine(context, camera.lens(), [x, y, 0], [x, y, z]);
  context.stroke();
  context.restore();
}
