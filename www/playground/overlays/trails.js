// Draws where agents have been. It listens to the element by itself, so it stays on when its panel closes.

/** @import { World } from "../../api/index.js" */
/** @import { DrawDetail, FlockWork } from "../../element/index.js" */

/**
 * @typedef {object} Trail
 * @property {number[]} coordinates The x and y of each point in turn, oldest first.
 * @property {string} skin That of its agent when it was last seen.
 * @property {number} lastTick When its agent was last seen.
 */

/** Together, these make a trail about a second and a half long at 60 ticks a second. */
const MAX_POINTS = 24;
const TICKS_PER_POINT = 4;
/** Each trail is a path of its own, and more of them would drop frames. */
const MAX_TRAILS = 1000;

/**
 * An agent has jumped, as at an edge that wraps, if it has gone further than its speed explains.
 * The factor allows for its having been faster, and the radii for its having been pushed.
 */
const JUMP = { speedFactor: 3, radii: 10 };

const OPACITY = 0.3;
/** This is in CSS pixels. */
const LINE_WIDTH = 1.25;

export class Trails {
  /**
   * The trails, by the id of their agent.
   * @type {Map<number, Trail>}
   */
  #trails = new Map();
  #lastSampledTick = Number.NEGATIVE_INFINITY;
  /**
   * This removes the listeners. It is absent while the trails are off.
   * @type {AbortController | undefined}
   */
  #listening;

  get isOn() {
    return this.#listening !== undefined;
  }

  /**
   * @param {FlockWork} figure
   * @param {boolean} isOn
   */
  setOn(figure, isOn) {
    this.#listening?.abort();
    this.#listening = isOn ? new AbortController() : undefined;
    this.#clear();
    figure.redraw();
    if (!this.#listening) return;

    const { signal } = this.#listening;
    /** @param {Event} event */
    const onDraw = (event) => this.#onFrame(figure, /** @type {CustomEvent<DrawDetail>} */ (event).detail);
    figure.addEventListener("load", () => this.#clear(), { signal });
    figure.addEventListener("draw", onDraw, { signal });
  }

  #clear() {
    this.#trails.clear();
    this.#lastSampledTick = Number.NEGATIVE_INFINITY;
  }

  /**
   * @param {FlockWork} figure
   * @param {DrawDetail} frame
   */
  #onFrame({ world }, frame) {
    if (!world) return;
    const { tick, dt } = world;
    if (tick >= this.#lastSampledTick + TICKS_PER_POINT) {
      this.#sample(world, tick, (tick - this.#lastSampledTick) * dt);
      this.#lastSampledTick = tick;
    }
    this.#draw(frame);
    for (const [id, trail] of this.#trails) {
      const isAgentGone = trail.lastTick !== this.#lastSampledTick;
      if (isAgentGone) this.#trails.delete(id);
    }
  }

  /**
   * Adds each agent's position to its trail.
   * @param {World} world
   * @param {number} tick
   * @param {number} seconds The time since the last sample.
   */
  #sample(world, tick, seconds) {
    const looks = world.looks();
    const { count, id, x, y, look, speed } = world.view();
    for (let index = 0; index < count; index++) {
      let trail = this.#trails.get(id[index]);
      if (!trail) {
        if (this.#trails.size >= MAX_TRAILS) continue;
        trail = { coordinates: [], skin: "", lastTick: tick };
        this.#trails.set(id[index], trail);
      }
      trail.skin = looks[look[index]].skin;
      trail.lastTick = tick;
      const maxStep = JUMP.speedFactor * Math.abs(speed[index]) * seconds + JUMP.radii * looks[look[index]].radius;
      addPoint(trail.coordinates, x[index], y[index], maxStep);
    }
  }

  /** @param {DrawDetail} frame */
  #draw({ context, scale }) {
    context.save();
    // The agents have been drawn already, and their trails go behind them.
    context.globalCompositeOperation = "destination-over";
    context.globalAlpha = OPACITY;
    context.lineWidth = LINE_WIDTH / scale;
    for (const { coordinates, skin } of this.#trails.values()) {
      // The context ignores a skin that is not a CSS colour, and the trail then stays grey.
      context.strokeStyle = "gray";
      context.strokeStyle = skin;
      context.beginPath();
      for (let at = 0; at < coordinates.length; at += 2) context.lineTo(coordinates[at], coordinates[at + 1]);
      context.stroke();
    }
    context.restore();
  }
}

/**
 * Lengthens a trail, and drops its oldest point if it is full.
 * @param {number[]} coordinates
 * @param {number} x
 * @param {number} y
 * @param {number} maxStep A point that is further than this from the last one starts a new line.
 */
function addPoint(coordinates, x, y, maxStep) {
  const lastX = coordinates.at(-2) ?? x;
  const lastY = coordinates.at(-1) ?? y;
  if (Math.hypot(x - lastX, y - lastY) > maxStep) coordinates.length = 0;
  if (coordinates.length === 2 * MAX_POINTS) coordinates.splice(0, 2);
  coordinates.push(x, y);
}
