// The public `sweep`. Most pages never call it, so the code that does the work is loaded on demand.
import { copyBytes, isBinary, readOptions } from "./arguments.js";
import { cloneJson } from "./clone-json.js";
import { importOnDemand } from "./loading/on-demand.js";

/** @import { SweepPlan } from "./sweep/plan.js" */
/** @import { SweepRow } from "./sweep/rows.js" */
/** @import { SweepProgress } from "./sweep/run-plan.js" */
/** @import * as T from "./types.js" */

const PLAN_KEYS = [
  "grid",
  "pointer",
  "values",
  "seeds",
  "ticks",
  "warmup",
  "every",
  "group",
  "brains",
  "actions",
  "onProgress",
  "signal",
];

/**
 * Runs a scene once for each seed and each value or combination of a plan, and returns a row for each of those.
 * @param {string | T.Scene | ArrayBuffer | ArrayBufferView} scene
 * @param {SweepPlan & SweepProgress & T.OwnFunctions} plan
 * @returns {Promise<SweepRow[]>}
 */
export async function sweep(scene, plan) {
  // The data is copied before the first `await`, so that the caller is free to change it.
  const { brains, actions, onProgress, signal, ...data } = readOptions(plan, PLAN_KEYS);
  const ownPlan = cloneJson(data);
  const ownScene = isBinary(scene) ? copyBytes(scene, "scene") : cloneJson(scene);

  const { runPlan } = await importOnDemand("The code for sweeps", import("./sweep/run-plan.js"));
  return runPlan(ownScene, ownPlan, { brains, actions, onProgress, signal });
}
