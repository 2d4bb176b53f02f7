// Puts the runs of one combination of settings together as a row.

/** @import { MetricName } from "../metric-names.js" */
/** @import { Variant } from "./plan.js" */
/** @import { RunResult } from "./run.js" */

/** A row or a run has these keys of its own, so a measure with such a name is called `measures.NAME` there. */
const OWN_KEYS = ["value", "settings", "spread", "runs", "seed", "hash"];

/**
 * The metrics, and the scene's measures by their names. A measure takes the place of a metric of its name.
 * @typedef {Record<MetricName, number> & Record<string, any>} MetricValues
 */

/**
 * One seed's own means, and the hash of its world after the last tick.
 * @typedef {MetricValues & { seed: number, hash: string }} SweepRun
 */

/**
 * The means over all seeds. `spread` has the sample standard deviations of the seeds' own means,
 * which are 0 with one seed. A row has `value` if its plan has `pointer`, and `settings` if that has `grid`.
 * @typedef {MetricValues & { value: any, settings: Record<string, any>, spread: MetricValues, runs: SweepRun[] }} SweepRow
 */

/**
 * @param {Variant["heading"]} heading
 * @param {RunResult[]} results At least one, in the order of the seeds, on which the last bits of a mean depend.
 * @returns {SweepRow}
 */
export function rowOf(heading, results) {
  const runMeans = results.map(meansOf);
  /** @param {(name: string) => number} compute */
  const forEachName = (compute) =>
    /** @type {MetricValues} */ (Object.fromEntries(Object.keys(runMeans[0]).map((name) => [name, compute(name)])));

  const mean = forEachName((name) => runMeans.reduce((sum, run) => sum + run[name], 0) / runMeans.length);
  const spread = forEachName((name) => {
    const sumOfSquares = runMeans.reduce((sum, run) => sum + (run[name] - mean[name]) ** 2, 0);
    return Math.sqrt(sumOfSquares / Math.max(1, runMeans.length - 1));
  });
  const runs = results.map(({ seed, hash }, index) => ({ seed, hash, ...runMeans[index] }));
  return /** @type {SweepRow} */ ({ ...heading, ...mean, spread, runs });
}

/**
 * @param {RunResult} result
 * @returns {MetricValues}
 */
function meansOf({ metrics, measures }) {
  const named = new Map();
  for (const [name, mean] of measures) {
    let key = name;
    // A measure may itself be called `measures.seed`, or `centre.x` beside the vector `centre`.
    while (OWN_KEYS.includes(key) || named.has(key)) key = `measures.${key}`;
    named.set(key, mean);
  }
  // Unlike an assignment, these make a member even of `__proto__`.
  return { ...metrics, ...Object.fromEntries(named) };
}
