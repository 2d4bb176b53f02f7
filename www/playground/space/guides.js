// Lines that show where in space a tool acts. They are drawn in perspective, on a context that is in CSS pixels.
import { circleCorners, pixelsOfPolygon, traceLine, traceOutline } from "../../render/space/paths.js";
import { inSpace } from "../../render/vectors.js";

/** @import { Point } from "../../api/index.js" */
/** @import { Camera } from "../../render/camera.js" */

/** The grid is a disc with this many lines on each side of its middle. */
const GRID_LINES = 8;
/** The side of a cell is the power of two that looks about this many pixels long. */
const CELL_PIXELS = 44;
const GRID_OPACITY = 0.3;
/** The ring at the foot of a plumb line looks about this many pixels in radius. */
const FOOT_PIXELS = 8;

/**
 * Rules a part of the level plane that a tool draws on. The floor of the picture may lie far below that.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number} height
 */
export function drawGrid(context, camera, height) {
  const lens = camera.lens();
  const cell = 2 ** Math.round(Math.log2(CELL_PIXELS / camera.scale));
  const [x, y] = [camera.x, camera.y].map((coordinate) => cell * Math.round(coordinate / cell));
  context.save();
  context.globalAlpha = GRID_OPACITY;
  context.lineWidth = 1;
  context.beginPath();
  for (let line = 1 - GRID_LINES; line < GRID_LINES; line++) {
    const offset = cell * line;
    const halfLength = cell * Math.sqrt(GRID_LINES ** 2 - line ** 2);
    traceLine(context, lens, [x + offset, y - halfLength, height], [x + offset, y + halfLength, height]);
    traceLine(context, lens, [x - halfLength, y + offset, height], [x + halfLength, y + offset, height]);
  }
  context.stroke();
  drawRing(context, camera, [x, y, height], cell * GRID_LINES);
  context.restore();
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
