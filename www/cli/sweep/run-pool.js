// Does the runs of a sweep on several threads, and hands their results over in the order of the runs.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import workerpool from "workerpool";

/** @import { RunResult, Sampling } from "../../api/sweep/run.js" */
/** @import { Run } from "./sweep-table.js" */

/** The build puts the worker's script beside the program. */
const WORKER_PATH = join(fileURLToPath(import.meta.url), "../sweep-worker.js");

/**
 * A result waits for those before it. While one run is slow, each other thread may get this many runs
 * ahead, which bounds both the memory and the work that an interruption loses.
 */
const RUNS_AHEAD_PER_JOB = 32;

/**
 * @param {Run[]} runs
 * @param {{ scene: unknown, sampling: Sampling, jobs: number, signal: AbortSignal }} options
 * @returns {AsyncGenerator<RunResult>} It throws at the first run that fails, and when it is cancelled.
 */
export async function* resultsInOrder(runs, { scene, sampling, jobs, signal }) {
  const pool = workerpool.pool(WORKER_PATH, {
    maxWorkers: jobs,
    workerType: "thread",
    workerThreadOpts: { workerData: { scene, sampling } },
    // A thread in the middle of a long run has nothing to save, so it is not waited for.
    workerTerminateTimeout: 1,
  });
  const stop = () => pool.terminate(true);
  signal.addEventListener("abort", stop);

  /** @type {Promise<RunResult>[]} */
  const pending = [];
  let startedCount = 0;
  try {
    for (let index = 0; index < runs.length; index++) {
      signal.throwIfAborted();
      while (startedCount < runs.length && pending.length < jobs * RUNS_AHEAD_PER_JOB) {
        const result = Promise.resolve(pool.exec("run", [runs[startedCount++]]));
        // A failure is thrown when its turn comes. Until then, Node must not take it for unhandled.
        result.catch(() => {});
        pending.push(result);
      }
      yield await /** @type {Promise<RunResult>} */ (pending.shift());
    }
  } finally {
    signal.removeEventListener("abort", stop);
    await stop();
  }
}
