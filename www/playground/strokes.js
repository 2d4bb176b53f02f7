// What the drawing tools do to a world. Each function here begins a stroke, and returns what carries
// that stroke on as the pointer is dragged.
import { centerOf, distance } from "./obstacle-geometry.js";

/** @import { FlockworkError, Point, World } from "../api/index.js" */
/** @import { Aim, Grip } from "./aim-types.js" */
/** @import { Handle } from "./obstacle-geometry.js" */

/** @typedef {(aim: Aim) => void} Drag In three dimensions, it waits while the aim is at no point within reach. */

/** The brush is about as wide as a fingertip. This is in CSS pixels. */
export const BRUSH_RADIUS = 22;
/** Painting spawns one agent each time that the brush has moved by this share of its radius. */
const PAINT_SPACING = 0.5;

/**
 * @param {World} world
 * @param {string} prefab
 * @param {Aim} start
 * @param {number} height That of the level plane that is painted on, in three dimensions.
 * @returns {Drag}
 */
export function beginPainting(world, prefab, start, height) {
  /** @type {Point | undefined} */
  let lastPoint;
  /** @type {Drag} */
  const paint = (aim) => {
    const at = aim.pointAt(height);
    if (!at) return;
    const radius = aim.lengthOf(BRUSH_RADIUS, at);
    if (lastPoint && distance(lastPoint, at) < PAINT_SPACING * radius) return;
    lastPoint = at;
    spawnIfRoom(world, prefab, at, radius);
  };
  paint(start);
  return paint;
}

/**
 * @param {World} world
 * @param {string} prefab
 * @param {Point} at
 * @param {number} radius
 */
function spawnIfRoom(world, prefab, at, radius) {
  try {
    world.spawn(prefab, { at, radius });
  } catch (error) {
    // A stroke passes over places that are full.
    if (/** @type {FlockworkError} */ (error).code !== "no-room") throw error;
  }
}

/**
 * Removes the agents that the brush passes over on a straight way.
 * @param {World} world
 * @param {Aim} from
 * @param {Aim} to
 * @returns {number} How many they are.
 */
export function eraseAlong(world, from, to) {
  const ids = to.findAgents(world, from, BRUSH_RADIUS);
  if (ids.length > 0) world.remove(ids);
  return ids.length;
}

/**
 * @param {World} world
 * @param {Aim} start
 * @returns {Drag}
 */
export function beginErasing(world, start) {
  let lastAim = start;
  // In a quick swipe the pointer's events lie far apart, and all that is between them is erased too.
  return (aim) => {
    eraseAlong(world, lastAim, aim);
    lastAim = aim;
  };
}

/**
 * @param {World} world
 * @param {Grip} grip The point that was grabbed stays under the pointer, and keeps its height.
 * @param {Aim} start
 * @returns {Drag}
 */
export function beginMoving(world, { obstacle, at }, start) {
  const [x, y] = centerOf(obstacle);
  // The press may have been a little beside the obstacle, which must not jump by that much.
  const from = start.drag(at);
  return (aim) => {
    const to = aim.drag(at);
    if (from && to) world.moveObstacle(obstacle.id, [x + to[0] - from[0], y + to[1] - from[1]]);
  };
}

/**
 * @param {World} world
 * @param {number} obstacleIndex Its place in the scene's list, which is not its id.
 * @param {Handle} handle
 * @returns {Drag}
 */
export function beginReshaping(world, obstacleIndex, handle) {
  return (aim) => {
    const to = aim.drag(handle.at, handle.freedom);
    if (!to) return;
    const changes = Object.entries(handle.dragTo(to));
    world.set(Object.fromEntries(changes.map(([key, value]) => [`/obstacles/${obstacleIndex}/${key}`, value])));
  };
}
