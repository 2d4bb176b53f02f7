// The marks that the tools draw over the stage, on a context that is in CSS pixels.

/** @import { Camera } from "../element/view-geometry.js" */
/** @import { Handle } from "./obstacle-geometry.js" */

const LINE_WIDTH = 2;
const HANDLE_STYLE = { radius: 6, fill: "#fff", outline: "#3557c9" };
/** A handle that moves up and down is a diamond, which is this many radii tall on each side of its middle. */
const DIAMOND_HEIGHT = 1.6;
const CROSS_RADIUS = 9;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Handle[]} handles
 */
export function drawHandles(context, camera, handles) {
  const { radius, fill, outline } = HANDLE_STYLE;
  context.fillStyle = fill;
  context.strokeStyle = outline;
  context.lineWidth = LINE_WIDTH;
  for (const { at, freedom } of handles) {
    const [x, y] = camera.toScreen(at[0], at[1], at[2]);
    context.beginPath();
    if (freedom === "upright") {
      context.moveTo(x - radius, y);
      context.lineTo(x, y - DIAMOND_HEIGHT * radius);
      context.lineTo(x + radius, y);
      context.lineTo(x, y + DIAMOND_HEIGHT * radius);
      context.closePath();
    } else {
      context.arc(x, y, radius, 0, 2 * Math.PI);
    }
    context.fill();
    context.stroke();
  }
}

/**
 * Marks the middle of the view, where the keys use a tool.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {string} color
 */
export function drawCross(context, camera, color) {
  const x = camera.width / 2;
  const y = camera.height / 2;
  context.strokeStyle = color;
  context.lineWidth = LINE_WIDTH;
  context.beginPath();
  context.moveTo(x - CROSS_RADIUS, y);
  context.lineTo(x + CROSS_RADIUS, y);
  context.moveTo(x, y - CROSS_RADIUS);
  context.lineTo(x, y + CROSS_RADIUS);
  context.stroke();
}
