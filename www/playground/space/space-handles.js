// The handles of an obstacle in three dimensions: those of its outline, and those that change a height.
import { along, between, inSpace } from "../../element/view-geometry.js";
import { centerOf, draggedSize, handlesOf, rounded } from "../obstacle-geometry.js";

/** @import { Obstacle, Point } from "../../api/index.js" */
/** @import { Camera } from "../../element/view-geometry.js" */
/** @import { Handle } from "../obstacle-geometry.js" */

/** A camera that looks up or down by more radians than this shows too little of a height to drag it. */
const MAX_PITCH_FOR_HEIGHTS = 1.3;

/**
 * The first is the one that is dragged while the obstacle is being drawn.
 * @param {Obstacle} obstacle
 * @param {Camera} camera
 * @returns {Handle[]}
 */
export function handlesInSpace(obstacle, camera) {
  // On the right of a round shape, its handle is in sight from every side.
  const { right } = camera.lens();
  const handles = obstacle.shape === "sphere" ? sphereHandles(obstacle, right) : uprightHandles(obstacle, right);
  const showsHeights = Math.abs(camera.pitch) <= MAX_PITCH_FOR_HEIGHTS;
  return handles.filter(({ freedom }) => showsHeights || freedom !== "upright");
}

/**
 * The height at which an obstacle's outline is reshaped. That of an upright shape is as near the ground as it comes.
 * @param {Obstacle} obstacle
 */
export function outlineHeight(obstacle) {
  if (obstacle.shape === "sphere") return inSpace(obstacle.at)[2];
  const { bottom = Number.NEGATIVE_INFINITY, top = Number.POSITIVE_INFINITY } = obstacle;
  return Math.min(Math.max(0, bottom), top);
}

/**
 * One on its rim resizes it, and one on its top lifts it.
 * @param {{ at: Point, radius: number }} sphere
 * @param {number[]} right
 * @returns {Handle[]}
 */
function sphereHandles({ at, radius }, right) {
  const center = inSpace(at);
  return [
    {
      at: along(center, right, radius),
      freedom: "facing",
      dragTo: (to) => ({ radius: draggedSize(Math.hypot(...between(center, to))) }),
    },
    {
      at: center.with(2, center[2] + radius),
      freedom: "upright",
      dragTo: (to) => ({ at: rounded(center.with(2, to[2] - radius)) }),
    },
  ];
}

/**
 * Those that it has in the plane, and one in the middle of each end that it has.
 * @param {Exclude<Obstacle, { shape: "sphere" }>} obstacle
 * @param {number[]} right
 */
function uprightHandles(obstacle, right) {
  const height = outlineHeight(obstacle);
  /** @type {Handle[]} */
  const handles = handlesOf(obstacle, right).map((handle) => ({ ...handle, at: [handle.at[0], handle.at[1], height] }));
  const [x, y] = centerOf(obstacle);
  const { bottom, top } = obstacle;
  // One end stops at the other, since the world refuses a top that is below the bottom.
  if (top !== undefined) {
    handles.push({ at: [x, y, top], freedom: "upright", dragTo: ([, , z]) => ({ top: Math.max(z, bottom ?? z) }) });
  }
  if (bottom !== undefined) {
    handles.push({ at: [x, y, bottom], freedom: "upright", dragTo: ([, , z]) => ({ bottom: Math.min(z, top ?? z) }) });
  }
  return handles;
}
