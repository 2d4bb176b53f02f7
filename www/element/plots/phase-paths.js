// The paths of a phase plot. uPlot's own take it that x only grows.

/** @import uPlot from "uplot" */

/** The whole path is fainter and thinner than the recent part, which shows the way that the point goes. */
export const OLD_PATH_STYLE = { alpha: 0.75, width: 1.5 };
export const RECENT_PATH_STYLE = { width: 2.5 };
/** The recent part is this share of the points, but at least this many. */
const RECENT = { share: 0.1, minPoints: 40 };

/**
 * Joins the last points of a series in their order.
 * @param {uPlot} plot
 * @param {number} seriesIndex
 * @param {(pointCount: number) => number} countShown
 */
function lastPoints(plot, seriesIndex, countShown) {
  const [xs, ys] = /** @type {(number | null)[][]} */ (/** @type {unknown} */ (plot.data[seriesIndex]));
  const stroke = new Path2D();
  let isPenDown = false;
  for (let index = Math.max(0, xs.length - countShown(xs.length)); index < xs.length; index++) {
    const x = xs[index];
    const y = ys[index];
    if (x !== null && y !== null) {
      stroke[isPenDown ? "lineTo" : "moveTo"](plot.valToPos(x, "x", true), plot.valToPos(y, "y", true));
    }
    isPenDown = x !== null && y !== null;
  }
  return { stroke };
}

/** @type {uPlot.Series.PathBuilder} */
export const wholePath = (plot, seriesIndex) => lastPoints(plot, seriesIndex, (count) => count);

/** @type {uPlot.Series.PathBuilder} */
export const recentPath = (plot, seriesIndex) =>
  lastPoints(plot, seriesIndex, (count) => Math.max(RECENT.minPoints, Math.ceil(RECENT.share * count)));
