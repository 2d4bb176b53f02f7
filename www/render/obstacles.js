// Draws obstacles. The context is in world units, with y up.
import { sceneryColorOf } from "./colors.js";

/** @import { Obstacle } from "../api/types.js" */

/** @typedef {{ path: Path2D, isSolid: boolean, color: string | undefined }} ObstacleShape */

// Widths and dashes are in CSS pixels. The outline keeps a wall of no thickness in sight.
const OUTLINE_WIDTH = 1.5;
/** An obstacle that is only sensed is dashed and almost hollow, since agents can pass through it. */
const SENSED_DASH = [4, 3];
const SENSED_OPACITY = 0.14;
const SOLID_OPACITY = 0.9;

/** @param {Obstacle} obstacle */
function pathOf(obstacle) {
  const path = new Path2D();
  if (obstacle.shape === "circle" || obstacle.shape === "sphere") {
    path.arc(obstacle.at[0], obstacle.at[1], obstacle.radius, 0, 2 * Math.PI);
  } else if (obstacle.shape === "box") {
    const [width, height] = obstacle.size;
    const degrees = ((obstacle.angle ?? 0) * 180) / Math.PI;
    const box = new Path2D();
    box.rect(-width / 2, -height / 2, width, height);
    path.addPath(box, new DOMMatrix().translate(obstacle.at[0], obstacle.at[1]).rotate(degrees));
  } else if (obstacle.shape === "segment") {
    // A segment is a capsule: a half circle at each end, which the path joins with straight lines.
    const { from, to } = obstacle;
    const radius = (obstacle.thickness ?? 0) / 2;
    const normalAngle = Math.atan2(to[1] - from[1], to[0] - from[0]) + Math.PI / 2;
    path.arc(from[0], from[1], radius, normalAngle, normalAngle + Math.PI);
    path.arc(to[0], to[1], radius, normalAngle + Math.PI, normalAngle);
  } else if (obstacle.shape === "polygon") {
    for (const [x, y] of obstacle.points) path.lineTo(x, y);
  }
  path.closePath();
  return path;
}

/**
 * What is needed to draw an obstacle. It can be kept until the world is next edited.
 * @param {Obstacle} obstacle
 * @param {boolean} isDark Whether the theme is dark.
 * @returns {ObstacleShape}
 */
export function shapeOf(obstacle, isDark) {
  const color = obstacle.skin ? sceneryColorOf(obstacle.skin, isDark) : undefined;
  return { path: pathOf(obstacle), isSolid: obstacle.solid !== false, color };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {ObstacleShape[]} shapes
 * @param {string} themeColor That of obstacles which have no skin.
 * @param {number} scale The CSS pixels in a world unit.
 */
export function drawObstacles(context, shapes, themeColor, scale) {
  const sensedDash = SENSED_DASH.map((length) => length / scale);
  context.lineJoin = "round";
  context.lineWidth = OUTLINE_WIDTH / scale;
  for (const { path, isSolid, color = themeColor } of shapes) {
    context.fillStyle = color;
    context.strokeStyle = color;
    context.setLineDash(isSolid ? [] : sensedDash);
    context.globalAlpha = 1;
    context.stroke(path);
    context.globalAlpha = isSolid ? SOLID_OPACITY : SENSED_OPACITY;
    context.fill(path, "evenodd");
  }
  context.globalAlpha = 1;
  context.setLineDash([]);
}
