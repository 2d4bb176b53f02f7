// A uPlot line chart in the page's colours.
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { SERIES } from "./overlay.js";

export class Chart {
  element = document.createElement("div");
  /** @type {uPlot | undefined} */
  #plot;
  #key = "";

  /**
   * @param {string} xLabel
   * @param {string[]} names
   * @param {(number | null)[][]} columns The x values, and then those of each name.
   * @param {boolean} [isBand] Whether the lines after the first only bound it.
   */
  show(xLabel, names, columns, isBand = false) {
    const [width, ink] = [this.element.clientWidth, getComputedStyle(this.element).color];
    const [key, data] = [JSON.stringify([xLabel, names, width, ink]), /** @type {uPlot.AlignedData} */ (columns)];
    if (key === this.#key) return this.#plot?.setData(data);
    this.#key = key;
    this.#plot?.destroy();
    const axis = { stroke: ink, grid: { stroke: "#8883", width: 1 }, ticks: { show: false }, font: "11px system-ui" };
    /** @type {uPlot.Series.Value} */
    const value = (plot, hovered, series) => (hovered ?? plot.data[series].at(-1))?.toFixed(2) ?? "–";
    const series = [
      { label: xLabel, value },
      ...names.map((label, index) => ({
        label,
        value,
        stroke: SERIES[isBand ? 0 : index % SERIES.length],
        ...(isBand && index ? { width: 0.75, dash: [4, 4], points: { show: false } } : { width: 1.75 }),
      })),
    ];
    /** @type {uPlot.Range.Function} */
    const range = (_, low, high) => [Math.min(0, low), 1.05 * high || 1];
    const axes = [
      { ...axis, size: 28 },
      { ...axis, size: 42 },
    ];
    this.#plot = new uPlot(
      { width, height: 170, series, axes, scales: { x: { time: false }, y: { range } } },
      data,
      this.element,
    );
  }

  destroy() {
    this.#plot?.destroy();
  }
}
