// What lies under the agents. The context is in world units, y up.

/** @import { Obstacle } from "../api/types.js" */
/** @import { Camera } from "./camera.js" */

/** @typedef {{ type: string, min: number[], max: number[] }} Bounds */

/**
 * An obstacle's outline.
 * @param {Obstacle} obstacle
 * @param {number} [thinnest] The least width to give a segment.
 */
export function outline(obstacle, thinnest = 0) {
  const path = new Path2D();
  if (obstacle.shape === "circle") {
    path.arc(obstacle.at[0], obstacle.at[1], obstacle.radius, 0, 2 * Math.PI);
  } else if (obstacle.shape === "box") {
    const [box, [width, height]] = [new Path2D(), obstacle.size];
    box.rect(-width / 2, -height / 2, width, height);
    path.addPath(
      box,
      new DOMMatrix().translate(obstacle.at[0], obstacle.at[1]).rotate(((obstacle.angle ?? 0) * 180) / Math.PI),
    );
  } else if (obstacle.shape === "segment") {
    const { from, to } = obstacle;
    const [radius, side] = [
      Math.max(obstacle.thickness ?? 0, thinnest) / 2,
      Math.atan2(to[1] - from[1], to[0] - from[0]) + Math.PI / 2,
    ];
    path.arc(from[0], from[1], radius, side, side + Math.PI);
    path.arc(to[0], to[1], radius, side + Math.PI, side);
  } else {
    for (const [x, y] of obstacle.points) path.lineTo(x, y);
  }
  path.closePath();
  return path;
}

/**
 * Solid obstacles, and things that are only sensed, which are drawn hollow.
 * @param {CanvasRenderingContext2D} context
 * @param {{ path: Path2D, solid: boolean }[]} obstacles
 * @param {string} colour
 * @param {number} scale
 */
export function drawObstacles(context, obstacles, colour, scale) {
  context.fillStyle = context.strokeStyle = colour;
  context.lineJoin = "round";
  context.lineWidth = 1.5 / scale;
  for (const { path, solid } of obstacles) {
    context.setLineDash(solid ? [] : [4 / scale, 3 / scale]);
    context.globalAlpha = 1;
    context.stroke(path);
    context.globalAlpha = solid ? 0.9 : 0.14;
    context.fill(path, "evenodd");
  }
  context.globalAlpha = 1;
  context.setLineDash([]);
}

/**
 * Faint dots that show panning and zooming, and the edge of the field.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Bounds} bounds
 * @param {string} ink
 */
export function drawField(context, camera, { type, min, max }, ink) {
  const { scale } = camera;
  let [[left, top], [right, bottom]] = [camera.toWorld(0, 0), camera.toWorld(camera.width, camera.height)];
  context.fillStyle = context.strokeStyle = ink;
  if (type !== "open") {
    [left, right, bottom, top] = [
      Math.max(left, min[0]),
      Math.min(right, max[0]),
      Math.max(bottom, min[1]),
      Math.min(top, max[1]),
    ];
    context.globalAlpha = 0.35;
    context.lineWidth = (type === "walls" ? 1.5 : 1) / scale;
    context.setLineDash(type === "wrap" ? [5 / scale, 5 / scale] : []);
    context.strokeRect(min[0], min[1], max[0] - min[0], max[1] - min[1]);
    context.setLineDash([]);
  }
  const [step, dot] = [2 ** Math.ceil(Math.log2(36 / scale)), 1.5 / scale];
  const [firstX, firstY] = [Math.floor(left / step + 1) * step, Math.floor(bottom / step + 1) * step];
  context.globalAlpha = 0.16;
  for (let column = 0; column < (right - firstX) / step; column++) {
    for (let row = 0; row < (top - firstY) / step; row++)
      context.fillRect(firstX + column * step - dot / 2, firstY + row * step - dot / 2, dot, dot);
  }
  context.globalAlpha = 1;
}
