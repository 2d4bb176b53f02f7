// Counts ticks and frames, and shows how many of each there are in a second.

/** The rates are averaged over this long, so that they can be read. */
const WINDOW_SECONDS = 1;
/** A longer window has spanned a time when no frames ran, and its rates would mislead. */
const MAX_WINDOW_SECONDS = 5;

export class RateMeter {
  /** The text goes straight into this element, so that a new rate needs no rendering of the template. */
  element = document.createElement("span");
  #windowStart = 0;
  #ticks = 0;
  #frames = 0;

  /**
   * @param {number} frameTime In milliseconds.
   * @param {number} ticks How many ticks the frame ran.
   */
  countFrame(frameTime, ticks) {
    this.#ticks += ticks;
    this.#frames++;
    // After a move to another window, whose clock is its own, the start may lie ahead.
    if (frameTime < this.#windowStart) this.clear(frameTime);
    const seconds = (frameTime - this.#windowStart) / 1000;
    if (seconds < WINDOW_SECONDS) return;

    const tickRate = Math.round(this.#ticks / seconds);
    const frameRate = Math.round(this.#frames / seconds);
    const text = `${tickRate} ticks/s · ${frameRate} frames/s`;
    this.#startWindow(frameTime, seconds > MAX_WINDOW_SECONDS ? "" : text);
  }

  /**
   * Shows no rates, as while the world is paused.
   * @param {number} frameTime
   */
  clear(frameTime) {
    this.#startWindow(frameTime, "");
  }

  /**
   * @param {number} frameTime
   * @param {string} text What to show until the window ends.
   */
  #startWindow(frameTime, text) {
    this.element.textContent = text;
    this.#windowStart = frameTime;
    this.#ticks = 0;
    this.#frames = 0;
  }
}
