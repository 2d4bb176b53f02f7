// In a world that wraps, every point has an image beyond each edge.

/** @import { Bounds } from "./ground.js" */

/**
 * The shortest way to go a distance along one axis, which may be across an edge.
 * @param {number} offset
 * @param {Bounds} bounds
 * @param {number} axis
 */
export function shortestOffset(offset, { type, min, max }, axis) {
  if (type !== "wrap") return offset;
  const period = max[axis] - min[axis];
  return offset - period * Math.round(offset / period);
}
