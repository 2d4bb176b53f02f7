// What the pointer points at, at one moment. The tools ask an aim, and so need not know whether the world is
// seen from above or in perspective.
import { containsPoint, distance, distanceToLine, rounded } from "./obstacle-geometry.js";
import { SpaceAim } from "./space/space-aim.js";

/** @import { Obstacle, Point, World } from "../api/index.js" */
/** @import { Camera } from "../render/camera.js" */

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

/**
 * @param {Camera} camera
 * @param {[number, number]} [pixel] The middle of the view, unless given.
 * @returns {Aim}
 */
export function aimAt(camera, pixel = [camera.width / 2, camera.height / 2]) {
  return camera.orbits ? new SpaceAim(camera, pixel) : new PlaneAim(camera, pixel);
}

/**
 * In a world of two dimensions, a pixel is one point.
 * @implements {Aim}
 */
class PlaneAim {
  #at;
  #scale;

  /**
   * @param {Camera} camera
   * @param {[number, number]} pixel
   */
  constructor(camera, pixel) {
    this.pixel = pixel;
    this.#at = rounded(camera.toWorld(...pixel));
    this.#scale = camera.scale;
  }

  pointAt() {
    return this.#at;
  }

  drag() {
    return this.#at;
  }

  /** @param {number} pixels */
  lengthOf(pixels) {
    return pixels / this.#scale;
  }

  /**
   * @param {Point} point
   * @param {number} tolerance
   */
  isNear(point, tolerance) {
    return distance(point, this.#at) < this.lengthOf(tolerance);
  }

  /**
   * @param {World} world
   * @param {number} tolerance
   */
  findObstacle(world, tolerance) {
    const at = this.#at;
    // The last one is drawn uppermost.
    const obstacle = world.obstacles().findLast((each) => containsPoint(each, at, this.lengthOf(tolerance)));
    return obstacle && { obstacle, at };
  }

  /**
   * @param {World} world
   * @param {Aim} start
   * @param {number} radius
   */
  findAgents(world, start, radius) {
    const from = start.pointAt(0) ?? this.#at;
    const reach = this.lengthOf(radius);
    const { id, x, y } = world.view();
    return id.filter((_, index) => distanceToLine([x[index], y[index]], from, this.#at) < reach);
  }
}
