/** @import { Keyframe, World } from "../api/index.js" */

/** Snapshots along a run, within a fixed budget. When that is used up, every other one goes. */
export class Keyframes {
  /** @type {Keyframe[]} */
  #frames = [];
  /** The ticks between two. */
  #gap = 120;
  #budget;

  constructor(budget = 32 << 20) {
    this.#budget = budget;
  }

  get bytes() {
    return this.#frames.reduce((sum, frame) => sum + frame.snapshot.length, 0);
  }

  /**
   * Keeps the world's present state if one is due.
   * @param {World} world
   */
  note(world) {
    // No agent takes fewer bytes than this, so a huge world is not even copied.
    const isAffordable = 24 * world.count < this.#budget / 2;
    if (!isAffordable || world.tick < (this.#frames.at(-1)?.tick ?? 0) + this.#gap) return;
    this.#frames.push(world.keyframe());
    while (this.bytes > this.#budget) {
      this.#frames = this.#frames.filter((_, index) => index % 2 === 1);
      this.#gap *= 2;
    }
  }

  /**
   * The last one at or before a tick.
   * @param {number} tick
   */
  before(tick) {
    return this.#frames.findLast((frame) => frame.tick <= tick);
  }

  /**
   * Forgets those after a tick, from which the run now goes another way.
   * @param {number} tick
   */
  cut(tick) {
    this.#frames = this.#frames.filter((frame) => frame.tick <= tick);
  }
}
