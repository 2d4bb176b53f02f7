// A pinhole camera, which maps a world of three dimensions onto a view. The wasm crate's `lens.rs` is given
// these numbers, and maps the agents by them in the same way.
import { along, between, dot } from "./vectors.js";

/** Nothing is seen that is nearer to the eye than this share of the way to what it looks at. */
const NEAR_SHARE = 0.02;

/**
 * @typedef {object} Aim
 * @property {number[]} target The point in the middle of the view.
 * @property {number} yaw
 * @property {number} pitch
 * @property {number} distance From the eye to the target.
 */

export class Lens {
  /**
   * @param {Aim} aim
   * @param {number} scale The pixels in a world unit, at the target.
   * @param {number} width The size of the view, in those pixels.
   * @param {number} height
   */
  constructor({ target, yaw, pitch, distance }, scale, width, height) {
    // These are the unit vectors to the right of the view, to its top, and into it.
    this.right = [Math.cos(yaw), Math.sin(yaw), 0];
    this.up = [-Math.sin(yaw) * Math.sin(pitch), Math.cos(yaw) * Math.sin(pitch), Math.cos(pitch)];
    this.ahead = [-Math.sin(yaw) * Math.cos(pitch), Math.cos(yaw) * Math.cos(pitch), -Math.sin(pitch)];
    this.eye = along(target, this.ahead, -distance);
    this.distance = distance;
    /** The pixels that a world unit covers at a depth of 1. */
    this.focalLength = scale * distance;
    this.near = NEAR_SHARE * distance;
    this.width = width;
    this.height = height;
  }

  /**
   * How far a point is from the eye along one of the lens's axes.
   * @param {number[]} axis
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  #reach(axis, x, y, z) {
    const { eye } = this;
    return (x - eye[0]) * axis[0] + (y - eye[1]) * axis[1] + (z - eye[2]) * axis[2];
  }

  /**
   * The pixels in a world unit at a point. It is NaN behind the eye, and so are `screenX` and `screenY`.
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  scaleAt(x, y, z) {
    const depth = this.#reach(this.ahead, x, y, z);
    return depth >= this.near ? this.focalLength / depth : Number.NaN;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  screenX(x, y, z) {
    return this.width / 2 + this.#reach(this.right, x, y, z) * this.scaleAt(x, y, z);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  screenY(x, y, z) {
    return this.height / 2 - this.#reach(this.up, x, y, z) * this.scaleAt(x, y, z);
  }

  /**
   * The pixel of a point, from the view's upper left corner.
   * @param {number[]} point
   * @returns {[number, number]}
   */
  toScreen([x, y, z]) {
    return [this.screenX(x, y, z), this.screenY(x, y, z)];
  }

  /**
   * Where a vector at a point leads in the view, to the right and down. One that lies across the line of sight
   * keeps its length, and one that lies along it has none.
   * @param {number[]} point
   * @param {number[]} vector
   */
  foreshorten(point, vector) {
    const ray = between(this.eye, point);
    const across = along(vector, ray, -dot(vector, this.ahead) / dot(ray, this.ahead));
    return [dot(across, this.right), -dot(across, this.up)];
  }

  /**
   * The way from the eye through a pixel, as far as a depth of 1.
   * @param {number} left
   * @param {number} top
   */
  rayThrough(left, top) {
    const inRow = along(this.ahead, this.right, (left - this.width / 2) / this.focalLength);
    return along(inRow, this.up, (this.height / 2 - top) / this.focalLength);
  }

  /**
   * The depth at which the ray through a pixel meets the plane z = 0. It is infinite if it never does.
   * @param {number} left
   * @param {number} top
   */
  groundDepth(left, top) {
    const depth = -this.eye[2] / this.rayThrough(left, top)[2];
    return depth > 0 ? depth : Number.POSITIVE_INFINITY;
  }
}
