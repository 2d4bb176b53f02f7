// What the pointer points at in a world of three dimensions, where a pixel is a whole line of sight.
import { along, between, dot, inSpace, solidsOf } from "../../element/view-geometry.js";
import { distance, distanceToLine, rounded } from "../obstacle-geometry.js";
import { castRay } from "./ray-casting.js";

/** @import { Point, World } from "../../api/index.js" */
/** @import { Camera } from "../../element/view-geometry.js" */
/** @import { Aim, Freedom } from "../aim-types.js" */

const UP = [0, 0, 1];
/** Toward the horizon a pixel covers ever more ground, so tools reach only this many of the scene's radii. */
const REACH_IN_RADII = 12;
/**
 * A level plane that is seen at less than this angle, in radians, is too thin to drag on: a slip of a few pixels
 * would send what is held far away.
 */
const MIN_DRAG_ANGLE = 0.15;
/** A press beside an obstacle is tried at this many pixels round it. */
const PROBE_COUNT = 8;

/** @implements {Aim} */
export class SpaceAim {
  #lens;
  #maxDepth;

  /**
   * @param {Camera} camera
   * @param {[number, number]} pixel
   */
  constructor(camera, pixel) {
    this.pixel = pixel;
    this.#lens = camera.lens();
    this.#maxDepth = REACH_IN_RADII * camera.regionRadius;
  }

  /**
   * Where the line of sight meets a plane, unless that is behind the eye or out of reach.
   * @param {number[]} point Any point of the plane.
   * @param {number[]} normal
   */
  #meet(point, normal) {
    const { eye, near } = this.#lens;
    const direction = this.#lens.rayThrough(...this.pixel);
    const depth = dot(between(eye, point), normal) / dot(direction, normal);
    return depth > near && depth < this.#maxDepth ? rounded(along(eye, direction, depth)) : undefined;
  }

  /** @param {number} height */
  pointAt(height) {
    return this.#meet([0, 0, height], UP)?.with(2, height);
  }

  /**
   * @param {Point} held
   * @param {Freedom} [freedom]
   */
  drag(held, freedom = "level") {
    const start = inSpace(held);
    const { eye, ahead } = this.#lens;
    if (freedom === "facing") return this.#meet(start, ahead);

    const [awayX, awayY, rise] = between(eye, start);
    const angle = Math.atan2(Math.abs(rise), Math.hypot(awayX, awayY));
    if (freedom === "level" && angle >= MIN_DRAG_ANGLE) return this.pointAt(start[2]);
    // On an upright plane that faces the eye, the pointer's moves are either sideways or up and down.
    const point = this.#meet(start, [awayX, awayY, 0]);
    return point && (freedom === "level" ? point.with(2, start[2]) : start.with(2, point[2]));
  }

  /**
   * @param {number} pixels
   * @param {Point} at
   */
  lengthOf(pixels, at) {
    const { eye, ahead, focalLength } = this.#lens;
    return (pixels * Math.abs(dot(between(eye, inSpace(at)), ahead))) / focalLength;
  }

  /**
   * @param {Point} point
   * @param {number} tolerance
   */
  isNear(point, tolerance) {
    return distance(this.#lens.toScreen(inSpace(point)), this.pixel) < tolerance;
  }

  /**
   * @param {World} world
   * @param {number} tolerance
   */
  findObstacle(world, tolerance) {
    const lens = this.#lens;
    const solids = solidsOf(world);
    const [left, top] = this.pixel;
    const probes = Array.from({ length: PROBE_COUNT }, (_, index) => {
      const angle = (2 * Math.PI * index) / PROBE_COUNT;
      return [left + tolerance * Math.cos(angle), top + tolerance * Math.sin(angle)];
    });
    for (const [x, y] of [this.pixel, ...probes]) {
      const direction = lens.rayThrough(x, y);
      const hit = castRay({ origin: lens.eye, direction }, solids);
      if (hit) return { obstacle: world.obstacles()[hit.index], at: along(lens.eye, direction, hit.depth) };
    }
    return undefined;
  }

  /**
   * The brush takes whoever is seen under it, at any height, and spares those that an obstacle hides.
   * @param {World} world
   * @param {Aim} start
   * @param {number} radius
   */
  findAgents(world, start, radius) {
    const lens = this.#lens;
    const opaqueSolids = solidsOf(world).filter(({ isOpaque }) => isOpaque);
    const { id, x, y, z } = world.view();
    return id.filter((_, index) => {
      const position = [x[index], y[index], z?.[index] ?? 0];
      const isUnderBrush = distanceToLine(lens.toScreen(position), start.pixel, this.pixel) < radius;
      if (!isUnderBrush) return false;
      // Along this ray, the agent is at a depth of 1.
      const hit = castRay({ origin: lens.eye, direction: between(lens.eye, position) }, opaqueSolids);
      return !hit || hit.depth > 1;
    });
  }
}
