// Runs a sweep in a worker, so that the page's own world keeps moving.
import { sweep } from "../api/index.js";

/** @import { SweepRow } from "../api/index.js" */

/**
 * What the worker posts: the progress and the rows so far, or else why the sweep has failed.
 * @typedef {{ progress?: number, rows?: SweepRow[], error?: string }} SweepMessage
 */

/** @param {SweepMessage} message */
function report(message) {
  postMessage(message);
}

addEventListener("message", ({ data: { scene, plan } }) => {
  /** @type {(progress: number, rows: SweepRow[]) => void} */
  const onProgress = (progress, rows) => report({ progress, rows });
  sweep(scene, { ...plan, onProgress }).catch((error) => report({ error: error.message }));
});
