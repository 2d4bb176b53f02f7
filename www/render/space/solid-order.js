// Puts solids in an order in which each can be painted over those before it.
//
// Distance alone does not do, since the middle of a long wall may be farther than a post that stands behind it.
// But if a plane parts two solids, the one on the eye's side of it is in front.
import { edgesOf, outsideOf } from "./solids.js";

/** @import { SeenSolid } from "./faces.js" */
/** @import { Solid } from "./solids.js" */

/** Comparing every pair of more solids than this would drop frames, so they go by distance alone. */
const MAX_COMPARED = 200;

/**
 * @param {SeenSolid[]} solids
 * @param {number[]} eye
 * @returns {SeenSolid[]} The farthest comes first.
 */
export function farToNear(solids, eye) {
  const byDistance = solids
    .map((seen) => ({ seen, distance: distanceTo(seen.solid, eye) }))
    .sort((a, b) => b.distance - a.distance)
    .map(({ seen }) => seen);
  if (solids.length > MAX_COMPARED) return byDistance;

  /** @type {SeenSolid[]} */
  const ordered = [];
  const waiting = new Set(byDistance);
  /** @param {SeenSolid} seen */
  function place(seen) {
    waiting.delete(seen);
    for (const other of waiting) {
      if (overlap(seen.extent, other.extent) && isInFront(seen.solid, other.solid, eye)) place(other);
    }
    ordered.push(seen);
  }
  for (const seen of waiting) place(seen);
  return ordered;
}

/**
 * From the eye to a solid's upright axis.
 * @param {Solid} solid
 * @param {number[]} eye
 */
function distanceTo({ outline, bottom, top }, eye) {
  const [x, y] = [0, 1].map((axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length);
  return Math.hypot(x - eye[0], y - eye[1], Math.max(0, bottom - eye[2], eye[2] - top));
}

/**
 * @param {number[]} one The left, top, right and bottom of a rectangle.
 * @param {number[]} other
 */
function overlap(one, other) {
  return one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];
}

/**
 * Whether a plane shows one solid to be in front of another. For two that run into each other, none does.
 * @param {Solid} one
 * @param {Solid} other
 * @param {number[]} eye
 */
function isInFront(one, other, eye) {
  if (one.bottom >= other.top) return eye[2] > one.bottom;
  if (one.top <= other.bottom) return eye[2] < one.top;
  const ownEdge = partingEdge(one, other);
  if (ownEdge) return outsideOf(ownEdge, eye) < 0;
  const othersEdge = partingEdge(other, one);
  return othersEdge !== undefined && outsideOf(othersEdge, eye) > 0;
}

/** Rounding may put a corner that lies on an edge this far outside it. */
const ON_EDGE = 1e-9;

/**
 * An edge of one solid that has all of that solid inside it, and all of the other outside.
 * @param {Solid} one
 * @param {Solid} other
 */
function partingEdge(one, other) {
  return edgesOf(one.outline).find(
    (edge) =>
      other.outline.every((corner) => outsideOf(edge, corner) > -ON_EDGE) &&
      one.outline.every((corner) => outsideOf(edge, corner) < ON_EDGE),
  );
}
