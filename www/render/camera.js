/** @typedef {{ min: number[], max: number[], follow?: boolean }} Frame */

/** Which part of the world is in view. Lengths on screen are in CSS pixels. */
export class Camera {
  #x = 0;
  #y = 0;
  #zoom = 1;
  /** @type {Frame} */
  #home = { min: [-1, -1], max: [1, 1] };
  #onChange;
  width = 300;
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
    this.#move(x, this.#y, this.#zoom);
  }

  get y() {
    return this.#y;
  }

  set y(y) {
    this.#move(this.#x, y, this.#zoom);
  }

  /** 1 fits the scene's own frame. */
  get zoom() {
    return this.#zoom;
  }

  set zoom(zoom) {
    this.#move(this.#x, this.#y, zoom);
  }

  /** The pixels in a world unit. */
  get scale() {
    const { min, max } = this.#home;
    return this.#zoom * Math.min(this.width / (max[0] - min[0]), this.height / (max[1] - min[1]));
  }

  set scale(scale) {
    this.zoom *= scale / this.scale;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} zoom
   */
  #move(x, y, zoom) {
    if (![x, y, zoom].every(Number.isFinite) || (x === this.#x && y === this.#y && zoom === this.#zoom)) return;
    [this.#x, this.#y, this.#zoom] = [x, y, Math.min(Math.max(zoom, 0.02), 2000)];
    this.#onChange();
  }

  /**
   * Shows the whole of a frame, which from then on is what zoom 1 means.
   * @param {Frame} [frame]
   */
  fit(frame = this.#home) {
    [this.#home, this.follow, this.drifts] = [frame, null, Boolean(frame.follow)];
    this.#move((frame.min[0] + frame.max[0]) / 2, (frame.min[1] + frame.max[1]) / 2, 1);
    this.#onChange();
  }

  /**
   * Drags the world by so many pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    [this.follow, this.drifts] = [null, false];
    this.#move(this.#x - right / this.scale, this.#y + down / this.scale, this.#zoom);
  }

  /**
   * Zooms, and keeps one world point where it is on screen.
   * @param {number} factor
   * @param {number[]} [anchor]
   */
  zoomBy(factor, [x, y] = [this.#x, this.#y]) {
    const before = this.#zoom;
    this.zoom *= factor;
    const shrink = before / this.#zoom;
    this.#move(x + (this.#x - x) * shrink, y + (this.#y - y) * shrink, this.#zoom);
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
   * @param {number} left
   * @param {number} top
   * @returns {[number, number]}
   */
  toWorld(left, top) {
    return [this.#x + (left - this.width / 2) / this.scale, this.#y - (top - this.height / 2) / this.scale];
  }
}
