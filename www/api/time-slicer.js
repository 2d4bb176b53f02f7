// Cuts long work into slices of time, so that a page stays responsive and the work can be cancelled.
import { expectFunction, invalidValue } from "./arguments.js";
import { FlockworkError } from "./error.js";

/** Browsers count a task of 50 ms as long. This leaves room for the step that ends a slice. */
const SLICE_MS = 30;
/** A batch that takes less than this is doubled, so that little of the time goes to checkpoints. */
const QUICK_BATCH_MS = 2;
/** Ticks can become slow, as when a flock gathers. This bounds how far a slice then overruns. */
const MAX_TICKS_PER_CHECKPOINT = 64;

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
  /** For a caller that runs ticks in batches: how many to run before the next `checkpoint`. */
  ticksPerCheckpoint = 1;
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

  /** Whether the slice is used up. */
  get isDue() {
    return performance.now() - this.#sliceStart > SLICE_MS;
  }

  /** Lets other tasks run if the slice is used up. It rejects if the work has been cancelled. */
  async yieldIfDue() {
    if (this.isDue) {
      await yieldToEventLoop();
      this.#sliceStart = performance.now();
    }
    this.#throwIfAborted();
  }

  /**
   * Waits for something that the work needs. The wait holds no task up, so it is no part of the slice.
   * @param {Promise<unknown>} promise
   */
  async waitFor(promise) {
    const usedMs = performance.now() - this.#sliceStart;
    await promise;
    this.#sliceStart = performance.now() - usedMs;
    await this.yieldIfDue();
  }

  /**
   * Call this between batches. When the slice is used up, it reports the progress and lets other
   * tasks run. It rejects if the work has been cancelled.
   * @param {number} fraction How much of the work is done. 1 is always reported.
   * @param {unknown[]} details Further arguments for `onProgress`.
   */
  async checkpoint(fraction, ...details) {
    const wasQuick = performance.now() - this.#batchStart < QUICK_BATCH_MS;
    const ticks = this.ticksPerCheckpoint;
    this.ticksPerCheckpoint = wasQuick ? Math.min(2 * ticks, MAX_TICKS_PER_CHECKPOINT) : Math.ceil(ticks / 2);

    if (fraction === 1) {
      this.#onProgress?.(fraction, ...details);
    } else if (this.isDue) {
      this.#onProgress?.(fraction, ...details);
      await this.yieldIfDue();
    }
    this.#batchStart = performance.now();
    this.#throwIfAborted();
  }

  #throwIfAborted() {
    if (this.#signal?.aborted) throw new FlockworkError("aborted", "It was cancelled.", { cause: this.#signal.reason });
  }
}
