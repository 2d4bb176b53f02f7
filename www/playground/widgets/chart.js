// A uPlot line chart in the page's colours.
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { seriesColor } from "../../element/series-colors.js";

/**
 * @typedef {object} ChartData
 * @property {string} xLabel
 * @property {number[]} x
 * @property {{ label: string, y: (number | null)[], color?: string }[]} lines A `null` leaves a gap in its line.
 * @property {boolean} [isBand] Whether the lines after the first only mark a band round it.
 */

// Lengths are in CSS pixels. Two charts of this height fit in the drawer of a laptop's screen.
const HEIGHT = 170;
/** The axes get just the room that their labels need. */
const X_AXIS_HEIGHT = 28;
const Y_AXIS_WIDTH = 42;
/** This is a faint grey that suits both themes. */
const GRID_COLOR = "#8883";
const MAIN_LINE = { width: 1.75 };
const DASH_LENGTH = 4;
const BAND_LINE = { width: 0.75, dash: [4, 4] };
/** The y axis goes this much beyond the highest value, so that no line runs along the edge. */
const HEADROOM = 1.05;

/**
 * The legend shows the value under the pointer, and otherwise the latest one.
 * @type {uPlot.Series.Value}
 */
const legendValue = (plot, hoveredValue, seriesIndex) => {
  const value = hoveredValue ?? plot.data[seriesIndex].at(-1);
  return value?.toFixed(2) ?? "–";
};

/**
 * The y axis always includes 0, and is one unit high if there is nothing but 0 to show.
 * @type {uPlot.Range.Function}
 */
const yRange = (_plot, lowest, highest) => [Math.min(0, lowest), HEADROOM * highest || 1];

/**
 * @param {ChartData} data
 * @returns {uPlot.Series[]}
 */
function seriesOf({ xLabel, lines, isBand }) {
  const ySeries = lines.map(({ label, color }, index) => {
    // Groups may share a colour, and then only the dashes tell their lines apart.
    const twinsBefore = lines.slice(0, index).filter((other) => color && other.color === color).length;
    const dash = twinsBefore > 0 ? [DASH_LENGTH * twinsBefore, DASH_LENGTH] : undefined;
    const common = { label, value: legendValue, stroke: color ?? seriesColor(isBand ? 0 : index), dash };
    const isBandEdge = isBand && index > 0;
    return isBandEdge ? { ...common, ...BAND_LINE, points: { show: false } } : { ...common, ...MAIN_LINE };
  });
  return [{ label: xLabel, value: legendValue }, ...ySeries];
}

export class Chart {
  element = document.createElement("div");
  /** @type {uPlot | undefined} */
  #plot;
  /** This sums up what the plot was made for. While it stays the same, only the data is replaced. */
  #layoutKey = "";

  /** @param {ChartData} data */
  show(data) {
    const width = this.element.clientWidth;
    const textColor = getComputedStyle(this.element).color;
    const columns = /** @type {uPlot.AlignedData} */ ([data.x, ...data.lines.map((line) => line.y)]);
    const lineStyles = data.lines.map(({ label, color }) => [label, color]);
    const layoutKey = JSON.stringify([data.xLabel, lineStyles, width, textColor]);
    if (layoutKey === this.#layoutKey) {
      this.#plot?.setData(columns);
      return;
    }

    this.#layoutKey = layoutKey;
    this.#plot?.destroy();
    const axis = {
      stroke: textColor,
      grid: { stroke: GRID_COLOR, width: 1 },
      ticks: { show: false },
      font: "11px system-ui",
    };
    const options = {
      width,
      height: HEIGHT,
      series: seriesOf(data),
      axes: [
        { ...axis, size: X_AXIS_HEIGHT },
        { ...axis, size: Y_AXIS_WIDTH },
      ],
      scales: { x: { time: false }, y: { range: yRange } },
    };
    this.#plot = new uPlot(options, columns, this.element);
  }

  destroy() {
    this.#plot?.destroy();
  }
}
