// Decides how many ticks a frame runs, so that a run goes at the same speed on any display.

/** A longer gap between two frames is a stall or a hidden tab, and is not made up for. */
const MAX_GAP_MS = 250;
/** This leaves time to draw within a 60 Hz frame. Beyond it, the world slows down and the page does not. */
const BUDGET_MS = 12;

export class FixedTimestep {
  /** @type {number | undefined} */
  #lastFrameTime;
  /** The simulated seconds that are due and have not been run. */
  #accumulator = 0;

  /** Stops the clock. The time from now to the next `advance` is not counted. */
  suspend() {
    this.#lastFrameTime = undefined;
  }

  /**
   * Runs the ticks that are due, and returns how many seconds the picture should lag the world
   * for motion to look even.
   * @param {number} frameTime In milliseconds.
   * @param {{ dt: number, step(): void }} world
   * @param {number} timeScale The simulated seconds in a real one.
   */
  advance(frameTime, world, timeScale) {
    const { dt } = world;
    const deadline = performance.now() + BUDGET_MS;
    const gapMs = Math.max(0, frameTime - (this.#lastFrameTime ?? frameTime));
    this.#lastFrameTime = frameTime;

    const elapsed = (gapMs / 1000) * timeScale;
    // A long gap still earns one tick, or a world whose every frame is that slow would stand still.
    this.#accumulator += gapMs > MAX_GAP_MS ? Math.min(dt, elapsed) : elapsed;

    while (this.#accumulator >= dt) {
      world.step();
      this.#accumulator -= dt;
      // Once the budget is spent, the ticks that are still due are dropped and not carried over.
      if (performance.now() > deadline) this.#accumulator %= dt;
    }
    return dt - this.#accumulator;
  }
}
