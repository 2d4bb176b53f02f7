// Finds where a line of sight meets the obstacles of a world of three dimensions.
import { along, between, contains, dot, edgesOf, outsideOf } from "../../element/view-geometry.js";

/** @import { Solid } from "../../element/view-geometry.js" */

/**
 * The points `origin + depth * direction`, for every depth above 0.
 * @typedef {{ origin: number[], direction: number[] }} Ray
 */

/**
 * The solid that a ray enters first. One that the ray starts in is passed over, as it is not drawn either.
 * @param {Ray} ray
 * @param {Solid[]} solids
 * @returns {{ index: number, depth: number } | undefined}
 */
export function castRay(ray, solids) {
  let first;
  for (const [index, solid] of solids.entries()) {
    if (contains(solid, ray.origin)) continue;
    const depths = solid.sphere
      ? sphereDepths(ray, solid.sphere)
      : [...sideDepths(ray, solid), ...endDepths(ray, solid)];
    const depth = Math.min(...depths.filter((each) => each > 0));
    if (depth < (first?.depth ?? Number.POSITIVE_INFINITY)) first = { index, depth };
  }
  return first;
}

/**
 * @param {Ray} ray
 * @param {{ center: number[], radius: number }} sphere
 */
function sphereDepths({ origin, direction }, { center, radius }) {
  const squaredLength = dot(direction, direction);
  const closestDepth = dot(between(origin, center), direction) / squaredLength;
  const miss = between(center, along(origin, direction, closestDepth));
  const squaredHalfChord = radius ** 2 - dot(miss, miss);
  return squaredHalfChord < 0 ? [] : [closestDepth - Math.sqrt(squaredHalfChord / squaredLength)];
}

/**
 * The depths at which a ray crosses the upright sides of a solid.
 * @param {Ray} ray
 * @param {Solid} solid
 */
function sideDepths({ origin, direction }, { outline, bottom, top }) {
  return edgesOf(outline).flatMap((edge) => {
    const gap = outsideOf(edge, origin);
    const depth = gap / (gap - outsideOf(edge, along(origin, direction, 1)));
    const [x, y, z] = along(origin, direction, depth);
    const [from, to] = edge;
    const isBetweenCorners = (x - from[0]) * (x - to[0]) + (y - from[1]) * (y - to[1]) <= 0;
    return isBetweenCorners && z >= bottom && z <= top ? [depth] : [];
  });
}

/**
 * The depths at which a ray crosses the bottom and the top of a solid.
 * @param {Ray} ray
 * @param {Solid} solid
 */
function endDepths({ origin, direction }, solid) {
  return [solid.bottom, solid.top].flatMap((z) => {
    const depth = (z - origin[2]) / direction[2];
    const [x, y] = along(origin, direction, depth);
    return Number.isFinite(depth) && contains(solid, [x, y, z]) ? [depth] : [];
  });
}
