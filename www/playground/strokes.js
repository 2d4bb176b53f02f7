// What the drawing tools do to a world. Each function here begins a stroke, and returns what carries
// that stroke on as the pointer is dragged.
import { centerOf, distance, distanceToLine } from "./obstacle-geometry.js";

/** @import { FlockworkError, Obstacle, Point, World } from "../api/index.js" */
/** @import { Handle } from "./obstacle-geometry.js" */

/** @typedef {(to: Point) => void} Drag */

/** Painting spawns one agent each time that the brush has moved by this share of its radius. */
const PAINT_SPACING = 0.5;

/**
 * @param {World} world
 * @param {string} prefab
 * @param {Point} start
 * @param {number} radius That of the brush.
 * @returns {Drag}
 */
export function beginPainting(world, prefab, start, radius) {
  let lastPoint = start;
  spawnIfRoom(world, prefab, start, radius);
  return (to) => {
    if (distance(lastPoint, to) < PAINT_SPACING * radius) return;
    lastPoint = to;
    spawnIfRoom(world, prefab, to, radius);
  };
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
 * Removes the agents that a brush passes over on a straight way.
 * @param {World} world
 * @param {Point} from
 * @param {Point} to
 * @param {number} radius That of the brush.
 * @returns {number} How many they are.
 */
export function eraseAlong(world, from, to, radius) {
  const { id, x, y } = world.view();
  const ids = id.filter((_, index) => distanceToLine([x[index], y[index]], from, to) < radius);
  if (ids.length > 0) world.remove(ids);
  return ids.length;
}

/**
 * @param {World} world
 * @param {Point} start
 * @param {number} radius That of the brush.
 * @returns {Drag}
 */
export function beginErasing(world, start, radius) {
  let lastPoint = start;
  // In a quick swipe the pointer's events lie far apart, and all that is between them is erased too.
  return (to) => {
    eraseAlong(world, lastPoint, to, radius);
    lastPoint = to;
  };
}

/**
 * @param {World} world
 * @param {Obstacle & { id: number }} obstacle
 * @param {Point} start Where the obstacle was grabbed. That point stays under the pointer.
 * @returns {Drag}
 */
export function beginMoving(world, obstacle, start) {
  const [x, y] = centerOf(obstacle);
  return (to) => world.moveObstacle(obstacle.id, [x + to[0] - start[0], y + to[1] - start[1]]);
}

/**
 * @param {World} world
 * @param {number} obstacleIndex Its place in the scene's list, which is not its id.
 * @param {Handle} handle
 * @returns {Drag}
 */
export function beginReshaping(world, obstacleIndex, handle) {
  return (to) => {
    const changes = Object.entries(handle.dragTo(to));
    world.set(Object.fromEntries(changes.map(([key, value]) => [`/obstacles/${obstacleIndex}/${key}`, value])));
  };
}
