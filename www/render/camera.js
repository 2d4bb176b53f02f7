// The element's public `camera`. It maps between the world, where y is up, and the view, where y is down.
// In three dimensions z is up, and the camera orbits the point in the middle of the view.
import { Lens } from "./lens.js";
import { along, between, dot, inSpace } from "./vectors.js";

/**
 * A rectangle or a box of the world, as a scene's `view` gives it.
 * @typedef {object} Region
 * @property {number[]} min The lower left corner.
 * @property {number[]} max The upper right corner.
 * @property {boolean} [follow] Whether the camera drifts along with the agents.
 * @property {number} [yaw] In three dimensions, the angles that it is seen from.
 * @property {number} [pitch]
 */

// At the least zoom the scene is a speck, and at the most one agent fills the view.
const MIN_ZOOM = 0.02;
const MAX_ZOOM = 2000;

/** Unless a region has angles, it is seen from a little to one side and above, which shows all three axes. */
const DEFAULT_YAW = 0.45;
const DEFAULT_PITCH = 0.4;
/** At zoom 1 the eye is this many of the region's radii from its middle, which is like a normal lens. */
const RADII_TO_EYE = 2.8;
/** Over solid ground, the eye stays this share of its distance above it. */
const MIN_EYE_HEIGHT = 0.02;
/** The ground is taken to end at this many times the depth of the middle of the view. */
const HORIZON_DEPTH = 100;

/** Which part of the world is in view. Lengths on screen are in CSS pixels. */
export class Camera {
  #pose = { x: 0, y: 0, z: 0, zoom: 1, yaw: 0, pitch: Math.PI / 2 };
  /**
   * The region that just fits the view at zoom 1.
   * @type {Region}
   */
  #fittedRegion = { min: [-1, -1], max: [1, 1] };
  /** How wide and how high that region looks, in world units. */
  #fittedSize = [2, 2];
  #onChange;
  /** The width of the view. Until the element has been laid out, it is that of a default canvas. */
  width = 300;
  /** The height of the view. */
  height = 150;
  /**
   * The id of the agent that it keeps in the middle. Panning lets go of it.
   * @type {number | null}
   */
  follow = null;
  /** Whether it drifts along with the agents' mean position. Panning ends that too. */
  drifts = false;
  /** Whether the world has three dimensions. Call `fit` after a change. */
  orbits = false;
  /** Whether the plane z = 0 is solid ground, which the eye stays above. */
  isOverGround = false;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** The world point in the middle of the view. */
  get x() {
    return this.#pose.x;
  }

  set x(x) {
    this.#move({ x });
  }

  get y() {
    return this.#pose.y;
  }

  set y(y) {
    this.#move({ y });
  }

  /** In the plane it stays 0. */
  get z() {
    return this.#pose.z;
  }

  set z(z) {
    this.#move({ z });
  }

  /** How far the eye has gone round anticlockwise, in radians. At 0 it has x to its right, as it has in the plane. */
  get yaw() {
    return this.#pose.yaw;
  }

  set yaw(yaw) {
    this.#move({ yaw });
  }

  /** How far it looks down, in radians: 0 is level, and π/2 is straight down, as it stays in the plane. */
  get pitch() {
    return this.#pose.pitch;
  }

  set pitch(pitch) {
    this.#move({ pitch });
  }

  /** The magnification. At 1, the scene's own frame just fits. */
  get zoom() {
    return this.#pose.zoom;
  }

  set zoom(zoom) {
    this.#move({ zoom });
  }

  /** The pixels in a world unit. In three dimensions, that is at the point in the middle of the view. */
  get scale() {
    const [width, height] = this.#fittedSize;
    return this.zoom * Math.min(this.width / width, this.height / height);
  }

  set scale(scale) {
    this.zoom *= scale / this.scale;
  }

  /** The region that was last fitted. In three dimensions its corners have three numbers. */
  get region() {
    return this.#fittedRegion;
  }

  /** Half the diagonal of that region. */
  get regionRadius() {
    const { min, max } = this.#fittedRegion;
    return Math.hypot(...between(min, max)) / 2;
  }

  /**
   * Zooming in takes the eye nearer. Zooming out widens the lens, so that the eye stays in the scene.
   * @param {number} zoom
   */
  #distanceAt(zoom) {
    return (RADII_TO_EYE * this.regionRadius) / Math.max(1, zoom);
  }

  /**
   * How a world of three dimensions is seen.
   * @param {{ width: number, height: number }} [size] That of the view, if it is not in CSS pixels.
   */
  lens({ width, height } = this) {
    const { x, y, z, yaw, pitch, zoom } = this.#pose;
    const aim = { target: [x, y, z], yaw, pitch, distance: this.#distanceAt(zoom) };
    return new Lens(aim, (this.scale * width) / this.width, width, height);
  }

  /**
   * Every move goes through here. One that is not finite is ignored, since it could never be undone.
   * @param {Partial<Record<"x" | "y" | "z" | "zoom" | "yaw" | "pitch", number>>} changes
   */
  #move(changes) {
    const pose = { ...this.#pose, ...changes };
    if (!Object.values(pose).every(Number.isFinite)) return;
    pose.zoom = clamp(pose.zoom, MIN_ZOOM, MAX_ZOOM);
    if (this.orbits) {
      if (this.isOverGround) pose.z = Math.max(0, pose.z);
      const lowestSine = this.isOverGround ? MIN_EYE_HEIGHT - pose.z / this.#distanceAt(pose.zoom) : -1;
      pose.pitch = clamp(pose.pitch, Math.asin(Math.max(-1, lowestSine)), Math.PI / 2);
    } else {
      Object.assign(pose, { z: 0, yaw: 0, pitch: Math.PI / 2 });
    }
    const oldValues = Object.values(this.#pose);
    this.#pose = pose;
    if (Object.values(pose).some((value, index) => value !== oldValues[index])) this.#onChange();
  }

  /**
   * Shows the whole of a region, which from then on is what zoom 1 means.
   * @param {Region} [region] The last one that was fitted, unless given.
   */
  fit(region = this.#fittedRegion) {
    const min = inSpace(region.min);
    const max = inSpace(region.max);
    const size = between(min, max);
    const [x, y, z] = along(min, size, 0.5);
    this.#fittedRegion = this.orbits ? { ...region, min, max } : region;
    this.#fittedSize = size;
    this.follow = null;
    this.drifts = Boolean(region.follow);
    this.#move({ x, y, z, zoom: 1, yaw: region.yaw ?? DEFAULT_YAW, pitch: region.pitch ?? DEFAULT_PITCH });
    if (this.orbits) this.#fittedSize = apparentSize(this.lens(), min, max);
    // A region of another size changes the scale, even if the middle and the zoom stay the same.
    this.#onChange();
  }

  /**
   * Drags the world by a number of pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.follow = null;
    this.drifts = false;
    const [x, y, z] = this.pointFacing(this.width / 2 - right, this.height / 2 - down);
    this.#move({ x, y, z });
  }

  /**
   * Takes the eye round the middle of the view, by radians. It does nothing in the plane.
   * @param {number} yaw
   * @param {number} pitch
   */
  orbit(yaw, pitch) {
    this.#move({ yaw: this.yaw + yaw, pitch: this.pitch + pitch });
  }

  /**
   * Zooms, and keeps one world point where it is on screen.
   * @param {number} factor
   * @param {number[]} [anchor] The middle of the view, unless given.
   */
  zoomBy(factor, anchor = [this.x, this.y, this.z]) {
    const oldZoom = this.zoom;
    this.zoom *= factor;
    // The zoom may have met its limit, so the real change is used here and not `factor`.
    const shrink = oldZoom / this.zoom;
    const fixed = inSpace(anchor);
    const [x, y, z] = along(fixed, between(fixed, [this.x, this.y, this.z]), shrink);
    this.#move({ x, y, z });
  }

  /**
   * The pixel, from the view's upper left corner, of a world point. Both are NaN for a point behind the eye.
   * @param {number} x
   * @param {number} y
   * @param {number} [z]
   * @returns {[number, number]}
   */
  toScreen(x, y, z = 0) {
    if (this.orbits) return this.lens().toScreen([x, y, z]);
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }

  /**
   * The world point at a pixel, counted from the view's upper left corner. In three dimensions it is on the plane
   * z = 0. Where the pixel shows no ground, it is a far point of the plane that lies that way.
   * @param {number} left
   * @param {number} top
   * @returns {[number, number]} The type leaves out that z, so that code for the plane can take it as a pair.
   */
  toWorld(left, top) {
    if (!this.orbits) {
      return [this.x + (left - this.width / 2) / this.scale, this.y - (top - this.height / 2) / this.scale];
    }
    const lens = this.lens();
    const depth = Math.min(lens.groundDepth(left, top), this.#horizonDepth);
    const [x, y] = along(lens.eye, lens.rayThrough(left, top), depth);
    return /** @type {any} */ ([x, y, 0]);
  }

  /**
   * Whether a pixel shows the plane z = 0, and so has the very point that `toWorld` gives.
   * @param {number} left
   * @param {number} top
   */
  showsGround(left, top) {
    return !this.orbits || this.lens().groundDepth(left, top) <= this.#horizonDepth;
  }

  get #horizonDepth() {
    return HORIZON_DEPTH * this.#distanceAt(1);
  }

  /**
   * The world point at a pixel that is as far ahead of the eye as the middle of the view is.
   * @param {number} left
   * @param {number} top
   */
  pointFacing(left, top) {
    if (!this.orbits) return inSpace(this.toWorld(left, top));
    const lens = this.lens();
    return along(lens.eye, lens.rayThrough(left, top), lens.distance);
  }
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * The width and the height of a view that just holds a box in its middle, in world units at that depth.
 * @param {Lens} lens
 * @param {number[]} min
 * @param {number[]} max
 */
function apparentSize(lens, min, max) {
  const corners = [min, max].flatMap(([x]) => [min, max].flatMap(([, y]) => [min, max].map(([, , z]) => [x, y, z])));
  const rays = corners.map((corner) => between(lens.eye, corner));
  return [lens.right, lens.up].map((axis) => {
    const slopes = rays.map((ray) => Math.abs(dot(ray, axis) / dot(ray, lens.ahead)));

    return 2 * lens.distance * Math.max(...slopes);
  });
}
