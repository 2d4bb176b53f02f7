// The metrics that can be plotted and swept.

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
 * @param {string} name
 * @returns {name is MetricName}
 */
export function isMetricName(name) {
  return METRIC_NAMES.some((metric) => metric === name);
}
