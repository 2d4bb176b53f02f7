// Cuts long work into slices, so that a page stays responsive and the work can be cancelled.
import { callable, wrong } from "./arguments.js";
import { FlockworkError } from "./error.js";

const SLICE_MS = 30;

/** Unlike a timer, a message is not held back in a hidden tab. */
function nextTask() {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") return setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

export class Pace {
  #sliceStart = performance.now();
  #lastCall = performance.now();
  #onProgress;
  #signal;
  /** How many steps to take before the next `rest`. It grows while steps are quick. */
  stride = 1;

  /** @param {{ onProgress?: (fraction: number, ...more: any[]) => void, signal?: AbortSignal }} progress */
  constructor({ onProgress, signal }) {
    if (signal != null && typeof signal.aborted !== "boolean") throw wrong("an AbortSignal", signal, "/signal");
    this.#onProgress = onProgress && callable(onProgress, "onProgress");
    this.#signal = signal;
    this.#check();
  }

  #check() {
    if (this.#signal?.aborted) throw new FlockworkError("aborted", "It was cancelled.", { cause: this.#signal.reason });
  }

  /**
   * Call it between steps. It lets other tasks run when the slice is used up.
   * @param {number} fraction
   * @param {unknown[]} more
   */
  async rest(fraction, ...more) {
    const now = performance.now();
    this.stride = now - this.#lastCall < 2 ? Math.min(2 * this.stride, 64) : Math.ceil(this.stride / 2);
    if (now - this.#sliceStart > SLICE_MS || fraction === 1) {
      this.#onProgress?.(fraction, ...more);
      if (fraction < 1) await nextTask();
      this.#sliceStart = performance.now();
    }
    this.#lastCall = performance.now();
    this.#check();
  }
}
