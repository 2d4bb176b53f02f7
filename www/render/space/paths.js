// Puts lines and polygons of the world onto the canvas. What lies outside the view is cut off first, since a
// point behind the eye has no pixel, and a dashed line of a million pixels would stall the browser.
import { along, between, dot } from "../vectors.js";

/** @import { Lens } from "../lens.js" */

/** Shapes are cut off this many pixels outside the view, so that no stroke shows the cut. */
const CUT_MARGIN = 8;

/**
 * The pixels of the part of a polygon that is in view. A line is a polygon of two points.
 * @param {Lens} lens
 * @param {number[][]} points
 */
export function pixelsOfPolygon(lens, points) {
  const { eye, right, up, ahead, focalLength, width, height, near } = lens;
  let corners = points.map((point) => {
    const ray = between(eye, point);
    return [dot(ray, right) * focalLength, -dot(ray, up) * focalLength, dot(ray, ahead)];
  });
  corners = cut(corners, [0, 0, 1], near);
  for (const side of [-1, 1]) {
    corners = cut(corners, [side, 0, width / 2 + CUT_MARGIN], 0);
    corners = cut(corners, [0, side, height / 2 + CUT_MARGIN], 0);
  }
  return corners.map(([x, y, depth]) => [width / 2 + x / depth, height / 2 + y / depth]);
}

/**
 * The part of a polygon that is at least `offset` along `normal`, by the method of Sutherland and Hodgman.
 * @param {number[][]} corners
 * @param {number[]} normal
 * @param {number} offset
 */
function cut(corners, normal, offset) {
  const kept = [];
  let from = corners[corners.length - 1];
  for (const to of corners) {
    const fromHeight = dot(from, normal) - offset;
    const toHeight = dot(to, normal) - offset;
    if (fromHeight < 0 !== toHeight < 0)
      kept.push(along(from, between(from, to), fromHeight / (fromHeight - toHeight)));
    if (toHeight >= 0) kept.push(to);
    from = to;
  }
  return kept;
}

/**
 * Adds a closed outline to the context's path.
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} pixels
 */
export function traceOutline(context, pixels) {
  if (pixels.length === 0) return;
  context.moveTo(pixels[0][0], pixels[0][1]);
  for (const [x, y] of pixels) context.lineTo(x, y);
  context.closePath();
}

/**
 * Adds a line of the world to the context's path.
 * @param {CanvasRenderingContext2D} context
 * @param {Lens} lens
 * @param {number[]} from
 * @param {number[]} to
 */
export function traceLine(context, lens, from, to) {
  traceOutline(context, pixelsOfPolygon(lens, [from, to]));
}

/**
 * Fills a polygon of the world.
 * @param {CanvasRenderingContext2D} context
 * @param {Lens} lens
 * @param {number[][]} points
 */
export function fillPolygon(context, lens, points) {
  context.beginPath();
  traceOutline(context, pixelsOfPolygon(lens, points));
  context.fill();
}

/** A circle is drawn as a polygon of this many corners. It is within a pixel of one that fills a screen. */
export const CIRCLE_CORNERS = 64;

/**
 * The corners of a circle, anticlockwise from `first` to `second`.
 * @param {number[]} center
 * @param {number} radius
 * @param {number[]} [first] A unit vector in its plane. The circle is level unless these are given.
 * @param {number[]} [second] Another, at a right angle to that.
 */
export function circleCorners(center, radius, first = [1, 0, 0], second = [0, 1, 0]) {
  return Array.from({ length: CIRCLE_CORNERS }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / CIRCLE_CORNERS;
    return along(along(center, first, radius * Math.cos(angle)), second, radius * Math.sin(angle));
  });
}
