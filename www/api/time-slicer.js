// Cuts long work into slices of time, so that a page stays responsive and the work can be cancelled.
import { expectFunction, invalidValue } from "./arguments.js";
import { FlockworkError } from "./error.js";

/** Browsers count a task of 50 ms as long. This leaves room for the batch that ends a slice. */
const SLICE_MS = 30;
/** A batch that takes less than this is doubled, so that little of the time goes to checkpoints. */
const QUICK_BATCH_MS = 2;
/** Ticks can suddenly become slow, as after a large spawn. This bounds how far a slice then overruns. */
const MAX_BATCH_SIZE = 64;

/**
 * Resolves after the tasks that are waiting have run. In a browser it posts a message, because a
 * timer would be held back in a hidden tab.
 * @returns {Promise<void>}
 */
function yieldToEventLoop() {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") {
      setImmediate(resolve);
      return;
    }
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export class TimeSlicer {
  /** How many ticks to run before the next `checkpoint`. It grows while ticks are quick. */
  batchSize = 1;
  #sliceStart = performance.now();
  #batchStart = performance.now();
  #onProgress;
  #signal;

  /** @param {{ onProgress?: (fraction: number, ...details: any[]) => void, signal?: AbortSignal }} options */
  constructor({ onProgress, signal }) {
    if (signal != null && typeof signal.aborted !== "boolean") throw invalidValue("an AbortSignal", signal, "/signal");
    this.#onProgress = onProgress && expectFunction(onProgress, "onProgress");
    this.#signal = signal;
    this.#throwIfAborted();
  }

  /**
   * Call this between batches. When the slice is used up, it reports the progress and lets other
   * tasks run. It rejects if the work has been cancelled.
   * @param {number} fraction How much of the work is done. 1 is always reported.
   * @param {unknown[]} details Further arguments for `onProgress`.
   */
  async checkpoint(fraction, ...details) {
    const now = performance.now();
    const wasQuick = now - this.#batchStart < QUICK_BATCH_MS;
    this.batchSize = wasQuick ? Math.min(2 * this.batchSize, MAX_BATCH_SIZE) : Math.ceil(this.batchSize / 2);

    if (now - this.#sliceStart > SLICE_MS || fraction === 1) {
      this.#onProgress?.(fraction, ...details);
      if (fraction < 1) await yieldToEventLoop();
      this.#sliceStart = performance.now();
    }
    this.#batchStart = performance.now();
    this.#throwIfAborted();
  }

  #throwIfAborted() {
    if (this.#signal?.aborted) throw new FlockworkError("aborted", "It was cancelled.", { cause: this.#signal.reason });
  }
}
