// How an obstacle is grabbed and reshaped.

/** @import { Obstacle, Point } from "../api/index.js" */

/** @typedef {{ at: Point, drag(to: Point): Record<string, number> }} Handle `drag` gives values by relative pointer. */

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(vector: Point, angle: number) => Point} */
const turned = ([x, y], angle) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
];

/**
 * @param {Obstacle} obstacle
 * @returns {Handle[]}
 */
export function handlesOf(obstacle) {
  /** @type {(key: string, at: Point) => Handle} */
  const corner = (key, at) => ({ at, drag: ([x, y]) => ({ [`${key}/0`]: x, [`${key}/1`]: y }) });
  if (obstacle.shape === "segment") return [corner("to", obstacle.to), corner("from", obstacle.from)];
  if (obstacle.shape === "polygon") return obstacle.points.map((point, index) => corner(`points/${index}`, point));
  const [x, y] = obstacle.at;
  if (obstacle.shape === "circle")
    return [{ at: [x + obstacle.radius, y], drag: (to) => ({ radius: Math.max(1e-4, distance(to, [x, y])) }) }];
  const { size, angle = 0 } = obstacle;
  const [dx, dy] = turned([size[0] / 2, size[1] / 2], angle);
  /** @param {Point} to */
  const drag = (to) =>
    Object.fromEntries(
      turned([to[0] - x, to[1] - y], -angle).map((half, axis) => [`size/${axis}`, Math.max(1e-4, 2 * Math.abs(half))]),
    );
  return [{ at: [x + dx, y + dy], drag }];
}

/**
 * The point that `moveObstacle` places.
 * @param {Obstacle} obstacle
 */
export function middleOf(obstacle) {
  if ("at" in obstacle) return obstacle.at;
  const along = (/** @type {number} */ axis) => handlesOf(obstacle).map((handle) => handle.at[axis]);
  return [0, 1].map((axis) => (Math.min(...along(axis)) + Math.max(...along(axis))) / 2);
}

/**
 * Whether a point is on an obstacle, or within `slack` of a round or thin one.
 * @param {Obstacle} obstacle
 * @param {Point} at
 * @param {number} slack
 */
export function isOn(obstacle, at, slack) {
  const [x, y] = at;
  if (obstacle.shape === "circle") return distance(obstacle.at, at) < obstacle.radius + slack;
  if (obstacle.shape === "box") {
    return turned([x - obstacle.at[0], y - obstacle.at[1]], -(obstacle.angle ?? 0)).every(
      (it, axis) => Math.abs(it) < obstacle.size[axis] / 2 + slack,
    );
  }
  if (obstacle.shape === "segment") {
    const { from, to, thickness = 0 } = obstacle;
    const [along, across] = turned([x - from[0], y - from[1]], -Math.atan2(to[1] - from[1], to[0] - from[0]));
    return Math.abs(across) < thickness / 2 + slack && along > -slack && along < distance(from, to) + slack;
  }
  /** @type {(a: Point, index: number, all: Point[]) => boolean} */
  const isCrossed = (a, index, all) => {
    const b = all[(index + 1) % all.length];
    return a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0]);
  };
  return obstacle.points.filter(isCrossed).length % 2 === 1;
}
