// Makes single runs of a sweep in a worker, so that the page's own world keeps moving.
import workerpool from "workerpool";
import { asError } from "../api/error.js";
import { startingScene } from "../api/sweep/plan.js";
import { runOnce } from "../api/sweep/run.js";

/** @import { RunResult, Sampling } from "../api/sweep/run.js" */
/** @import { Scene } from "../api/types.js" */

/** @typedef {{ scene: string | Scene, settings: Record<string, unknown>, seed: number, sampling: Sampling }} RunTask */

/** @typedef {RunResult | { refusal: string }} RunOutcome A refusal says why the scene cannot run with these settings. */

/** These errors are not about one run's settings, so they end the whole sweep. */
const FATAL_CODES = ["load-failed", "unsupported"];

/**
 * @param {RunTask} task
 * @returns {Promise<RunOutcome>}
 */
async function run({ scene, settings, seed, sampling }) {
  try {
    const onProgress = (/** @type {number} */ fraction) => workerpool.workerEmit(fraction);
    return await runOnce(await startingScene(scene, settings), { seed, sampling, onProgress });
  } catch (thrown) {
    const { code, message } = asError(thrown);
    if (FATAL_CODES.includes(code)) throw thrown;
    return { refusal: message };
  }
}

workerpool.worker({ run });
