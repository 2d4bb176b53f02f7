// The geometry by which an obstacle is grabbed, moved and reshaped.

/** @import { Obstacle, Point } from "../api/index.js" */
/** @import { Freedom } from "./aim-types.js" */

/**
 * A point by which an obstacle can be reshaped.
 * @typedef {object} Handle
 * @property {Point} at
 * @property {Freedom} [freedom] In three dimensions it moves on the level, unless this says otherwise.
 * @property {(to: Point) => Record<string, number | Point>} dragTo The settings that would put the handle at
 *   a point, by their JSON Pointers within the obstacle.
 */

/** The world refuses a radius or a side of 0, which a drag onto the centre would give. */
const MIN_SIZE = 1e-4;
/** Points are rounded, so that the scene stays readable and a link stays short. */
const POINT_DECIMALS = 4;

/** @param {Point} point */
export function rounded(point) {
  return point.map((coordinate) => Number(coordinate.toFixed(POINT_DECIMALS)));
}

/**
 * A radius or a side that a drag gives, rounded as points are.
 * @param {number} length
 */
export function draggedSize(length) {
  return Math.max(MIN_SIZE, Number(length.toFixed(POINT_DECIMALS)));
}

/**
 * The distance between two points, as seen from above.
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * The distance from a point to the nearest one of a line with two ends.
 * @param {Point} point
 * @param {Point} from
 * @param {Point} to
 */
export function distanceToLine([x, y], [fromX, fromY], [toX, toY]) {
  const alongX = toX - fromX;
  const alongY = toY - fromY;
  const share = ((x - fromX) * alongX + (y - fromY) * alongY) / (alongX ** 2 + alongY ** 2) || 0;
  const limitedShare = Math.max(0, Math.min(1, share));
  return Math.hypot(x - fromX - limitedShare * alongX, y - fromY - limitedShare * alongY);
}

/**
 * @param {Point} vector
 * @param {number} angle
 */
export function rotate([x, y], angle) {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return [x * cos - y * sin, x * sin + y * cos];
}

/**
 * A point as it is seen from an origin whose x axis is turned by `angle`.
 * @param {Point} point
 * @param {Point} origin
 * @param {number} angle
 */
function toLocal(point, origin, angle) {
  return rotate([point[0] - origin[0], point[1] - origin[1]], -angle);
}

/**
 * @param {string} pointer
 * @param {Point} at
 * @returns {Handle}
 */
function vertexHandle(pointer, at) {
  return { at, dragTo: ([x, y]) => ({ [`${pointer}/0`]: x, [`${pointer}/1`]: y }) };
}

/**
 * @param {Point} center
 * @param {number} radius
 * @param {number[]} side
 * @returns {Handle}
 */
function rimHandle(center, radius, side) {
  return {
    at: [center[0] + radius * side[0], center[1] + radius * side[1]],
    dragTo: (to) => ({ radius: draggedSize(distance(to, center)) }),
  };
}

/**
 * @param {{ at: Point, size: Point, angle?: number }} box
 * @returns {Handle}
 */
function cornerHandle({ at: center, size, angle = 0 }) {
  const [offsetX, offsetY] = rotate([size[0] / 2, size[1] / 2], angle);
  return {
    at: [center[0] + offsetX, center[1] + offsetY],
    dragTo(to) {
      const [halfWidth, halfHeight] = toLocal(to, center, angle);
      return {
        "size/0": draggedSize(2 * Math.abs(halfWidth)),
        "size/1": draggedSize(2 * Math.abs(halfHeight)),
      };
    },
  };
}

/**
 * The handles of an obstacle's outline. The first is the one that is dragged while the obstacle is being drawn.
 * @param {Obstacle} obstacle
 * @param {number[]} [side] A unit vector from the centre of a round one to its handle.
 * @returns {Handle[]}
 */
export function handlesOf(obstacle, side = [1, 0]) {
  switch (obstacle.shape) {
    case "segment":
      return [vertexHandle("to", obstacle.to), vertexHandle("from", obstacle.from)];
    case "polygon":
      return obstacle.points.map((point, index) => vertexHandle(`points/${index}`, point));
    case "circle":
    case "sphere":
      return [rimHandle(obstacle.at, obstacle.radius, side)];
    case "box":
      return [cornerHandle(obstacle)];
  }
}

/**
 * The middle of an obstacle's bounding box, which is the point that `moveObstacle` places.
 * @param {Obstacle} obstacle
 */
export function centerOf(obstacle) {
  if ("at" in obstacle) return obstacle.at;
  const vertices = obstacle.shape === "segment" ? [obstacle.from, obstacle.to] : obstacle.points;
  return [0, 1].map((axis) => {
    const coordinates = vertices.map((vertex) => vertex[axis]);
    return (Math.min(...coordinates) + Math.max(...coordinates)) / 2;
  });
}

/**
 * Whether a point is on an obstacle.
 * @param {Obstacle} obstacle
 * @param {Point} point
 * @param {number} tolerance How far outside still counts. A polygon is tested exactly.
 */
export function containsPoint(obstacle, point, tolerance) {
  switch (obstacle.shape) {
    case "circle":
    case "sphere":
      return distance(obstacle.at, point) < obstacle.radius + tolerance;
    case "box": {
      const [x, y] = toLocal(point, obstacle.at, obstacle.angle ?? 0);
      const [width, height] = obstacle.size;
      return Math.abs(x) < width / 2 + tolerance && Math.abs(y) < height / 2 + tolerance;
    }
    case "segment": {
      const { from, to, thickness = 0 } = obstacle;
      const [along, across] = toLocal(point, from, Math.atan2(to[1] - from[1], to[0] - from[0]));
      const isAlongside = along > -tolerance && along < distance(from, to) + tolerance;
      return isAlongside && Math.abs(across) < thickness / 2 + tolerance;
    }
    case "polygon":
      return polygonContains(obstacle.points, point);
  }
}

/**
 * The even-odd rule: a point is inside if a ray from it to the right crosses an odd number of edges.
 * @param {Point[]} vertices
 * @param {Point} point
 */
function polygonContains(vertices, [x, y]) {
  let crossings = 0;
  for (const [index, [startX, startY]] of vertices.entries()) {
    const [endX, endY] = vertices[(index + 1) % vertices.length];
    const startsAbove = startY > y;
    const endsAbove = endY > y;
    if (startsAbove === endsAbove) continue;
    const crossingX = startX + ((y - startY) / (endY - startY)) * (endX - startX);
    if (x < crossingX) crossings++;
  }
  return crossings % 2 === 1;
}
