// A thread that does runs of a sweep, one at a time.
import { workerData } from "node:worker_threads";
import workerpool from "workerpool";
import { startingScene } from "../../api/sweep/plan.js";
import { runOnce } from "../../api/sweep/run.js";

/** @import { Run } from "./sweep-table.js" */

const { scene, sampling } = workerData;

workerpool.worker({
  run: async (/** @type {Run} */ { settings, seed }) =>
    runOnce(await startingScene(scene, settings), { seed, sampling }),
});
