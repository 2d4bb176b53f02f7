// What the pointer points at, at one moment. The tools ask an aim, and so need not know whether the world is
// seen from above or in perspective.
import { containsPoint, distance, distanceToLine, rounded } from "./obstacle-geometry.js";
import { SpaceAim } from "./space/space-aim.js";

/** @import { Point, World } from "../api/index.js" */
/** @import { Camera } from "../element/view-geometry.js" */
/** @import { Aim } from "./aim-types.js" */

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
