// Keeps snapshots along a run, so that a rewind need not replay it from the start.

/** @import { Keyframe, World } from "../api/index.js" */

/** A phone can spare this much memory. */
const DEFAULT_BUDGET_BYTES = 32 * 2 ** 20;
/** This is two seconds at 60 ticks a second, which replays quickly enough to scrub. */
const INITIAL_INTERVAL_TICKS = 120;
/** No agent takes fewer bytes than this in a snapshot. */
const MIN_BYTES_PER_AGENT = 24;

/** When the budget is used up, every other keyframe goes, and new ones are taken half as often. */
export class Keyframes {
  /** @type {Keyframe[]} */
  #keyframes = [];
  #intervalTicks = INITIAL_INTERVAL_TICKS;
  #budgetBytes;

  constructor(budgetBytes = DEFAULT_BUDGET_BYTES) {
    this.#budgetBytes = budgetBytes;
  }

  /** The size of all the snapshots together. */
  get bytes() {
    return this.#keyframes.reduce((sum, keyframe) => sum + keyframe.snapshot.length, 0);
  }

  /**
   * Keeps the world's present state, if the last keyframe is old enough.
   * @param {World} world
   */
  captureIfDue(world) {
    const lastTick = this.#keyframes.at(-1)?.tick ?? 0;
    if (world.tick >= lastTick + this.#intervalTicks) this.capture(world);
  }

  /**
   * Keeps the world's present state.
   * @param {World} world
   */
  capture(world) {
    // A world of which two snapshots could not fit is not even copied.
    if (MIN_BYTES_PER_AGENT * world.count >= this.#budgetBytes / 2) return;
    const last = this.#keyframes.at(-1);
    if (last?.tick === world.tick && last.edits === world._sealEdits()) return;

    this.#keyframes.push(world.keyframe());
    while (this.bytes > this.#budgetBytes) {
      this.#keyframes = this.#keyframes.filter((_, index) => index % 2 === 1);
      this.#intervalTicks *= 2;
    }
  }

  /**
   * The last keyframe at or before a tick.
   * @param {number} tick
   * @param {number} [edits] The most edits that it may come after.
   */
  before(tick, edits = Number.POSITIVE_INFINITY) {
    return this.#keyframes.findLast((keyframe) => keyframe.tick <= tick && keyframe.edits <= edits);
  }

  /**
   * The keyframes of a run that goes another way from this tick and this many edits.
   * @param {number} tick
   * @param {number} edits
   */
  upTo(tick, edits) {
    const shared = new Keyframes(this.#budgetBytes);
    shared.#keyframes = this.#keyframes.filter((keyframe) => keyframe.tick <= tick && keyframe.edits <= edits);
    shared.#intervalTicks = this.#intervalTicks;
    return shared;
  }
}
