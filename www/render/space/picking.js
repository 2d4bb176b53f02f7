// Finds the agent that the reader sees at a pixel.

/** @import { Projection } from "./projection.js" */

/**
 * The id of the agent that is nearest to the eye of those under a pixel. Failing that, it is the one whose rim is
 * nearest to the pixel, or `null` if none is near. One that a solid hides is passed over.
 * @param {Projection} projection
 * @param {number} x In device pixels, as the other two are.
 * @param {number} y
 * @param {number} tolerance How far beside an agent still counts.
 */
export function agentSeenAt(projection, x, y, tolerance) {
  let bestId = null;
  let bestGap = tolerance;
  let bestDepth = 0;
  for (let index = 0; index < projection.id.length; index++) {
    if (!projection.isInSight(index)) continue;
    const gap = Math.max(0, Math.hypot(projection.x(index) - x, projection.y(index) - y) - projection.radius(index));
    const depth = projection.depth(index);
    if (gap < bestGap || (gap === bestGap && depth < bestDepth)) {
      bestId = projection.id[index];
      bestGap = gap;
      bestDepth = depth;
    }
  }
  return bestId;
}
