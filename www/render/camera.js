// The element's public `camera`. It maps between the world, where y is up, and the view, where y is down.

/**
 * A rectangle of the world, as a scene's `view` gives it.
 * @typedef {object} Region
 * @property {number[]} min The lower left corner.
 * @property {number[]} max The upper right corner.
 * @property {boolean} [follow] Whether the camera drifts along with the agents.
 */

// At the least zoom the scene is a speck, and at the most one agent fills the view.
const MIN_ZOOM = 0.02;
const MAX_ZOOM = 2000;

/** Which part of the world is in view. Lengths on screen are in CSS pixels. */
export class Camera {
  #x = 0;
  #y = 0;
  #zoom = 1;
  /**
   * The region that just fits the view at zoom 1.
   * @type {Region}
   */
  #fittedRegion = { min: [-1, -1], max: [1, 1] };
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

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** The world point in the middle of the view. */
  get x() {
    return this.#x;
  }

  set x(x) {
    this.#moveTo(x, this.#y, this.#zoom);
  }

  get y() {
    return this.#y;
  }

  set y(y) {
    this.#moveTo(this.#x, y, this.#zoom);
  }

  /** The magnification. At 1, the scene's own frame just fits. */
  get zoom() {
    return this.#zoom;
  }

  set zoom(zoom) {
    this.#moveTo(this.#x, this.#y, zoom);
  }

  /** The pixels in a world unit. */
  get scale() {
    const { min, max } = this.#fittedRegion;
    return this.#zoom * Math.min(this.width / (max[0] - min[0]), this.height / (max[1] - min[1]));
  }

  set scale(scale) {
    this.zoom *= scale / this.scale;
  }

  /**
   * Every move goes through here. One that is not finite is ignored, since it could never be undone.
   * @param {number} x
   * @param {number} y
   * @param {number} zoom
   */
  #moveTo(x, y, zoom) {
    if (![x, y, zoom].every(Number.isFinite)) return;
    if (x === this.#x && y === this.#y && zoom === this.#zoom) return;
    this.#x = x;
    this.#y = y;
    this.#zoom = Math.min(Math.max(zoom, MIN_ZOOM), MAX_ZOOM);
    this.#onChange();
  }

  /**
   * Shows the whole of a region, which from then on is what zoom 1 means.
   * @param {Region} [region] The last one that was fitted, unless given.
   */
  fit(region = this.#fittedRegion) {
    this.#fittedRegion = region;
    this.follow = null;
    this.drifts = Boolean(region.follow);
    this.#moveTo((region.min[0] + region.max[0]) / 2, (region.min[1] + region.max[1]) / 2, 1);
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
    this.#moveTo(this.#x - right / this.scale, this.#y + down / this.scale, this.#zoom);
  }

  /**
   * Zooms, and keeps one world point where it is on screen.
   * @param {number} factor
   * @param {number[]} [anchor] The middle of the view, unless given.
   */
  zoomBy(factor, anchor = [this.#x, this.#y]) {
    const [anchorX, anchorY] = anchor;
    const oldZoom = this.#zoom;
    this.zoom *= factor;
    // The zoom may have met its limit, so the real change is used here and not `factor`.
    const shrink = oldZoom / this.#zoom;
    this.#moveTo(anchorX + (this.#x - anchorX) * shrink, anchorY + (this.#y - anchorY) * shrink, this.#zoom);
  }

  /**
   * The pixel, from the view's upper left corner, of a world point.
   * @param {number} x
   * @param {number} y
   * @returns {[number, number]}
   */
  toScreen(x, y) {
    return [this.width / 2 + (x - this.#x) * this.scale, this.height / 2 - (y - this.#y) * this.scale];
  }

  /**
   * The world point at a pixel, counted from the view's upper left corner.
   * @param {number} left
   * @param {number} top
   * @returns {[number, number]}
   */
  toWorld(left, top) {
    return [this.#x + (left - this.width / 2) / this.scale, this.#y - (top - this.height / 2) / this.scale];
  }
}
