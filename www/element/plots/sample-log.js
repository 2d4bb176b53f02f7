// The samples of one run. It outlasts a world, since a rewind goes on with the same run in another.
import { MAX_PLOTTED_STEPS, thinnedStride } from "./schedule.js";

/** A sample is kept at twice the detail that any plot shows it in, so that a short rewind loses none. */
const MAX_KEPT_STEPS = 2 * MAX_PLOTTED_STEPS;

export class SampleLog {
  /** The tick at which the agents were last spawned. Plots begin there. */
  startTick = 0;
  /**
   * The samples of each line, by tick. `null` stands for a tick at which there was nothing to measure.
   * @type {Map<string, Map<number, number | null>>}
   */
  #lines = new Map();
  /** How many samples have come since the old ones were last thinned. */
  #freshCount = 0;

  /** How many samples it holds. */
  get size() {
    return [...this.#lines.values()].reduce((sum, samples) => sum + samples.size, 0);
  }

  /**
   * @param {string} name
   * @returns {ReadonlyMap<number, number | null>}
   */
  samplesOf(name) {
    return this.#lines.get(name) ?? new Map();
  }

  /**
   * @param {string} name
   * @param {number} tick
   * @param {number | null} value
   */
  set(name, tick, value) {
    const samples = this.#lines.get(name) ?? new Map();
    this.#lines.set(name, samples.set(tick, value));
    this.#freshCount++;
  }

  /**
   * Now and then, drops the samples that no plot will show again. The older they are, the fewer stay, so
   * a line gains only a thousand each time that its run doubles in length.
   * @param {number} presentTick
   */
  thinIfDue(presentTick) {
    if (this.#freshCount < MAX_PLOTTED_STEPS * this.#lines.size) return;
    this.#freshCount = 0;
    for (const samples of this.#lines.values()) {
      for (const tick of samples.keys()) {
        const stride = thinnedStride(1, presentTick - tick, MAX_KEPT_STEPS);
        if (tick % stride !== 0 && tick !== this.startTick) samples.delete(tick);
      }
    }
  }

  /**
   * The log of a run that goes another way from a tick. It lacks that tick, whose edits may differ.
   * @param {number} branchTick
   */
  before(branchTick) {
    const branch = new SampleLog();
    branch.startTick = this.startTick;
    for (const [name, samples] of this.#lines) {
      branch.#lines.set(name, new Map([...samples].filter(([tick]) => tick < branchTick)));
    }
    return branch;
  }
}
