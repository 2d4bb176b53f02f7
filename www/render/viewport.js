// Says where things are drawn in one frame.
//
// A frame seldom falls exactly on a tick. So that motion looks even, each agent is drawn a little
// behind its true position, where its velocity says that it was `lag` seconds ago.

/** @import { Projection } from "./space/projection.js" */
/** @import { View } from "../api/types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Lens } from "./lens.js" */

/**
 * How a world of three dimensions is seen in one frame, in device pixels.
 * @typedef {object} Space
 * @property {Lens} lens
 * @property {Projection} projection The agents, as that lens sees them.
 * @property {(x: number, y: number, z: number) => boolean} isHidden Whether an obstacle hides a point.
 */

/**
 * How the world maps to device pixels in one frame.
 * @typedef {object} Viewport
 * @property {number} scale The device pixels in a world unit.
 * @property {number} left How far the world's origin is from the canvas's left edge.
 * @property {number} top How far the world's origin is from the canvas's top edge.
 * @property {number} pixelRatio The device pixels in a CSS pixel.
 * @property {number} lag Agents are drawn where they were this many seconds ago.
 * @property {Space} [space] In three dimensions, this takes the place of `left` and `top`.
 */

/**
 * @param {Camera} camera
 * @param {HTMLCanvasElement} canvas
 * @param {number} lag
 * @returns {Viewport}
 */
export function viewportOf(camera, canvas, lag) {
  const pixelRatio = canvas.width / camera.width;
  const [left, top] = camera.toScreen(0, 0);
  return { scale: camera.scale * pixelRatio, left: left * pixelRatio, top: top * pixelRatio, pixelRatio, lag };
}

/**
 * Makes a context draw in world units, with y up. No transform can do that in perspective, so there it draws
 * in CSS pixels.
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 */
export function setWorldTransform(context, { scale, left, top, pixelRatio, space }) {
  if (space) context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
  else context.setTransform(scale, 0, 0, -scale, left, top);
}

/**
 * The edges of the view, in world units.
 * @param {Camera} camera
 */
export function visibleEdges(camera) {
  const [left, top] = camera.toWorld(0, 0);
  const [right, bottom] = camera.toWorld(camera.width, camera.height);
  return { left, right, bottom, top };
}

/**
 * The world x at which an agent is drawn.
 * @param {View} view
 * @param {number} index
 * @param {number} lag
 */
export function laggedX(view, index, lag) {
  return view.x[index] - view.dirX[index] * view.speed[index] * lag;
}

/**
 * The world y at which an agent is drawn.
 * @param {View} view
 * @param {number} index
 * @param {number} lag
 */
export function laggedY(view, index, lag) {
  return view.y[index] - view.dirY[index] * view.speed[index] * lag;
}

/**
 * The world z at which an agent is drawn. In the plane it is 0.
 * @param {View} view
 * @param {number} index
 * @param {number} lag
 */
export function laggedZ({ z, dirZ, speed }, index, lag) {
  return z && dirZ ? z[index] - dirZ[index] * speed[index] * lag : 0;
}

/**
 * How many device pixels from the canvas's left edge an agent is drawn.
 * @param {View} view
 * @param {number} index
 * @param {Viewport} viewport
 */
export function screenX(view, index, viewport) {
  if (viewport.space) return viewport.space.projection.x(index);
  return viewport.left + laggedX(view, index, viewport.lag) * viewport.scale;
}

/**
 * How many device pixels from the canvas's top edge an agent is drawn.
 * @param {View} view
 * @param {number} index
 * @param {Viewport} viewport
 */
export function screenY(view, index, viewport) {
  if (viewport.space) return viewport.space.projection.y(index);
  return viewport.top - laggedY(view, index, viewport.lag) * viewport.scale;
}
