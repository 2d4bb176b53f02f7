// Counts how often each agent has gone round a wrapped world, so that its path can be written without jumps.

/** @import { World } from "../api/index.js" */

/**
 * One agent, with an entry for each axis in both lists.
 * @typedef {object} Track
 * @property {number[]} place Where it was last seen.
 * @property {number[]} laps How often it has left by the upper edge, less how often by the lower one.
 * @property {number} tick When it was last seen.
 */

/** A position has up to nine digits. An unwrapped one keeps as many decimals as one of the world's size has. */
const POSITION_DIGITS = 9;

export class Unwrapper {
  #world;
  /** The world's length along each axis. */
  #sizes;
  #decimals;
  /** @type {Map<number, Track>} */
  #tracks = new Map();

  /** @param {World} world Its bounds must wrap. */
  constructor(world) {
    this.#world = world;
    const { min, max } = world.get("/bounds");
    this.#sizes = Array.from({ length: world.dimensions }, (_, axis) => max[axis] - min[axis]);
    this.#decimals = this.#sizes.map((size) => Math.max(0, POSITION_DIGITS - Math.floor(Math.log10(size))));
    this.follow();
  }

  /** Looks at where everyone is. Call it after every tick, since an agent may go round many times between samples. */
  follow() {
    const { tick, dt } = this.#world;
    const isBird = this.#world.looks().map(({ body }) => body === "bird");
    const view = this.#world.view();
    const places = /** @type {Float32Array[]} */ ([view.x, view.y, view.z]);
    const directions = /** @type {Float32Array[]} */ ([view.dirX, view.dirY, view.dirZ]);
    const sizes = this.#sizes;

    for (let slot = 0; slot < view.count; slot++) {
      const track = this.#tracks.get(view.id[slot]);
      if (!track) {
        const place = sizes.map((_, axis) => places[axis][slot]);
        this.#tracks.set(view.id[slot], { place, laps: sizes.map(() => 0), tick });
        continue;
      }
      // A bird may fly more than half way round in a tick, so the move nearest to its velocity is taken.
      // A solid body never goes more than an eighth of the way, so its move is the shortest one.
      const flight = isBird[view.look[slot]] ? view.speed[slot] * dt : 0;
      for (let axis = 0; axis < sizes.length; axis++) {
        const seenMove = places[axis][slot] - track.place[axis];
        track.laps[axis] += Math.round((flight * directions[axis][slot] - seenMove) / sizes[axis]);
        track.place[axis] = places[axis][slot];
      }
      track.tick = tick;
    }
    if (this.#tracks.size > view.count) this.#forgetTheDead(tick);
  }

  /** @param {number} tick */
  #forgetTheDead(tick) {
    for (const [id, track] of this.#tracks) {
      if (track.tick !== tick) this.#tracks.delete(id);
    }
  }

  /**
   * A coordinate of an agent, moved on by a world's length for each of its laps.
   * @param {number} id
   * @param {number} axis
   * @param {number} coordinate
   */
  unwrapped(id, axis, coordinate) {
    const laps = this.#tracks.get(id)?.laps[axis];
    if (!laps) return coordinate;
    return Number((coordinate + laps * this.#sizes[axis]).toFixed(this.#decimals[axis]));
  }
}
