// The metrics that can be plotted, and the menu that chooses one.
import { labelOf, menu } from "./inputs.js";

/** These are the members of `metrics()` that are single numbers. */
export const METRIC_NAMES = /** @type {const} */ ([
  "polarization",
  "rotation",
  "meanSpeed",
  "nearestDistance",
  "clusters",
  "count",
]);

/** @typedef {(typeof METRIC_NAMES)[number]} MetricName */

/**
 * @param {MetricName} chosen
 * @param {(name: MetricName) => unknown} onChoose
 */
export function metricMenu(chosen, onChoose) {
  return menu("Metric", METRIC_NAMES, chosen, onChoose, labelOf);
}
