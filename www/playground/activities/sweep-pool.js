// The workers of one sweep. The page loads this, and the library with it, only when a sweep starts.
import workerpool from "workerpool";
import workerUrl from "../sweep-worker.js?worker&url";

/** @import { RunOutcome, RunTask } from "../sweep-worker.js" */

export class SweepPool {
  /** It starts a worker only when it has a run for it. */
  #pool = workerpool.pool(workerUrl, { maxWorkers: navigator.hardwareConcurrency, workerOpts: { type: "module" } });

  /**
   * Runs start in the order of these calls.
   * @param {RunTask} task
   * @param {(fraction: number) => void} onProgress
   * @returns {Promise<RunOutcome>}
   */
  async run(task, onProgress) {
    try {
      return await this.#pool.exec("run", [task], { on: onProgress });
    } catch (cause) {
      // A browser does not tell the pool why a worker has failed.
      if (cause instanceof workerpool.TerminateError) throw new Error("A worker could not be started.", { cause });
      throw cause;
    }
  }

  /** Ends the workers at once. The runs that are left reject. */
  close() {
    this.#pool.terminate(true);
  }
}
