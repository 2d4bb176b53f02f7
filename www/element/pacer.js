// Decides how many ticks a frame runs, so that a run is as fast on any display.

/** A longer gap between frames is a pause or a hidden tab, and is not made up for. */
const LONGEST_GAP_MS = 250;
/** After this much work in one frame, the world slows down and the page does not. */
const BUDGET_MS = 12;

export class Pacer {
  /** @type {number | undefined} */
  #lastFrame;
  /** The simulated seconds that are due and have not been run. */
  #owed = 0;

  /** Forgets the time that has passed. */
  rest() {
    this.#lastFrame = undefined;
  }

  /**
   * Runs the ticks that are due, and returns how many seconds the picture should lag the world
   * for motion to look even.
   * @param {number} frameTime In milliseconds.
   * @param {{ dt: number, step(): void }} world
   * @param {number} timeScale
   */
  frame(frameTime, world, timeScale) {
    const [gap, { dt }, deadline] = [frameTime - (this.#lastFrame ?? frameTime), world, performance.now() + BUDGET_MS];
    this.#lastFrame = frameTime;
    this.#owed += gap > LONGEST_GAP_MS ? Math.min(dt, timeScale * (gap / 1000)) : (Math.max(gap, 0) / 1000) * timeScale;
    while (this.#owed >= dt) {
      world.step();
      this.#owed -= dt;
      if (performance.now() > deadline) this.#owed %= dt;
    }
    return dt - this.#owed;
  }
}
