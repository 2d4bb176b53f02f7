// The shapes of obstacles in three dimensions. Each is a sphere, or an outline that stands upright.
import { sceneryColorOf } from "../colors.js";
import { parseColor } from "../css-color.js";
import { boundsInSpace } from "../framing.js";
import { between, inSpace } from "../vectors.js";
import { CIRCLE_CORNERS, circleCorners } from "./paths.js";

/** @import { Obstacle } from "../../api/types.js" */
/** @import { World } from "../../api/world.js" */
/** @import { Rgba } from "../css-color.js" */

/**
 * @typedef {object} Solid
 * @property {number[][]} outline Its corners as seen from above, anticlockwise.
 * @property {number} bottom
 * @property {number} top
 * @property {{ center: number[], radius: number } | undefined} sphere If it is one, the rest only bound it.
 * @property {boolean} isOpaque One that is only sensed can be seen through, as it can be flown through.
 * @property {Rgba | undefined} color It is absent for one that has no skin.
 */

/** An obstacle that has no end is drawn up and down as far as any coordinate can be. */
const ENDLESS = 1e6;

/**
 * Whether any of a world's looks is that of a body that stands on the ground, which is the plane z = 0.
 * @param {{ body: string }[]} looks
 */
export function hasGroundBodies(looks) {
  return looks.some(({ body }) => body !== "bird");
}

/**
 * A world's obstacles as they are drawn, in the order of `world.obstacles()`.
 * @param {World} world
 * @param {boolean} [isDark] Whether the theme is dark.
 */
export function solidsOf(world, isDark = false) {
  // Nobody can be outside the bounds, and nothing can be seen under the ground.
  const { type, min, max } = boundsInSpace(world.get("/bounds"));
  const ends = type === "open" ? { bottom: -ENDLESS, top: ENDLESS } : { bottom: min[2], top: max[2] };
  if (world.get("/view")?.sky || hasGroundBodies(world.looks())) ends.bottom = 0;
  return world.obstacles().map((obstacle) => solidOf(obstacle, ends, isDark));
}

/**
 * @param {Obstacle} obstacle
 * @param {{ bottom: number, top: number }} ends Where an obstacle that has no end of its own is cut off.
 * @param {boolean} isDark Whether the theme is dark.
 * @returns {Solid}
 */
function solidOf(obstacle, ends, isDark) {
  const common = {
    outline: outlineOf(obstacle),
    isOpaque: obstacle.solid !== false,
    color: obstacle.skin ? parseColor(sceneryColorOf(obstacle.skin, isDark)) : undefined,
  };
  if (obstacle.shape === "sphere") {
    const center = inSpace(obstacle.at);
    const { radius } = obstacle;
    return { ...common, bottom: center[2] - radius, top: center[2] + radius, sphere: { center, radius } };
  }
  const bottom = obstacle.bottom ?? Math.min(ends.bottom, obstacle.top ?? ends.bottom);
  return { ...common, bottom, top: obstacle.top ?? Math.max(ends.top, bottom), sphere: undefined };
}

/** @param {Obstacle} obstacle */
function outlineOf(obstacle) {
  if (obstacle.shape === "polygon") {
    const { points } = obstacle;
    const area = edgesOf(points).reduce((sum, [from, to]) => sum + from[0] * to[1] - from[1] * to[0], 0);
    return area < 0 ? [...points].reverse() : points;
  }
  if (obstacle.shape === "box") {
    const { at, size, angle = 0 } = obstacle;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    const halfWidth = size[0] / 2;
    const halfHeight = size[1] / 2;
    const corners = [
      [halfWidth, halfHeight],
      [-halfWidth, halfHeight],
      [-halfWidth, -halfHeight],
      [halfWidth, -halfHeight],
    ];
    return corners.map(([x, y]) => [at[0] + x * cos - y * sin, at[1] + x * sin + y * cos]);
  }
  if (obstacle.shape === "segment") return capsuleOutline(obstacle.from, obstacle.to, (obstacle.thickness ?? 0) / 2);
  return circleCorners(obstacle.at, obstacle.radius);
}

/** The ends of a wall are small, and need only one in this many of a circle's corners. */
const CAPSULE_CORNER_STEP = 4;

/**
 * A half circle round each end of a line.
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} radius
 */
function capsuleOutline(from, to, radius) {
  if (radius === 0) return [from, to];
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  return [to, from].flatMap((end, index) => {
    const cos = Math.cos(angle + index * Math.PI);
    const sin = Math.sin(angle + index * Math.PI);
    const circle = circleCorners(end, radius, [sin, -cos, 0], [cos, sin, 0]);
    return circle.filter((_, corner) => corner <= CIRCLE_CORNERS / 2 && corner % CAPSULE_CORNER_STEP === 0);
  });
}

/**
 * Each corner of an outline, with the next.
 * @param {number[][]} outline
 */
export function edgesOf(outline) {
  return outline.map((corner, index) => [corner, outline[(index + 1) % outline.length]]);
}

/**
 * How far a point is outside an edge of an outline, as seen from above, times the edge's length.
 * @param {number[][]} edge
 * @param {number[]} point
 */
export function outsideOf([from, to], point) {
  return (point[0] - from[0]) * (to[1] - from[1]) - (point[1] - from[1]) * (to[0] - from[0]);
}

/**
 * @param {Solid} solid
 * @param {number[]} point
 */
export function contains({ outline, bottom, top, sphere }, point) {
  if (sphere) return Math.hypot(...between(sphere.center, point)) <= sphere.radius;
  if (point[2] < bottom || point[2] > top) return false;
  // A point is inside if a line from it to the right crosses the outline an odd number of times.
  const crossed = edgesOf(outline).filter((edge) => {
    const [isFromAbove, isToAbove] = edge.map(([, y]) => y > point[1]);
    return isFromAbove !== isToAbove && outsideOf(edge, point) < 0 === isToAbove;
  });
  return crossed.length % 2 === 1;
}
