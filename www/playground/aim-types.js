// What the tools may ask of an aim, which `aim.js` makes. This module holds no code.

/** @import { Obstacle, Point, World } from "../api/index.js" */

/**
 * How a point that is held can move in three dimensions: at its own height, straight up and down, or across
 * the line of sight.
 * @typedef {"level" | "upright" | "facing"} Freedom
 */

/**
 * Every distance that it is given is in CSS pixels.
 * @typedef {object} Aim
 * @property {[number, number]} pixel From the view's upper left corner.
 * @property {(height: number) => Point | undefined} pointAt The point that it shows of a level plane, if any.
 * @property {(held: Point, freedom?: Freedom) => Point | undefined} drag Where it takes a point that is held.
 * @property {(pixels: number, at: Point) => number} lengthOf How many world units look that long at a point.
 * @property {(point: Point, tolerance: number) => boolean} isNear
 * @property {(world: World, tolerance: number) => Grip | undefined} findObstacle The one that it shows.
 * @property {(world: World, start: Aim, radius: number) => Uint32Array} findAgents The ids of those that a brush
 *   has passed over, on a straight way from an earlier aim.
 */

/** @typedef {{ obstacle: Obstacle & { id: number }, at: Point }} Grip An obstacle, and where it is taken hold of. */

export {};
