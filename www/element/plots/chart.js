// A line chart on uPlot, for figures and for the playground. It fills the box that the page's styles give it.
import { html, nothing, render } from "lit";
import { ref } from "lit/directives/ref.js";
import uPlot from "uplot";
import uPlotCss from "uplot/dist/uPlot.min.css?inline";
import { seriesColor } from "../../render/series-colors.js";
import { windowOf } from "../owner-window.js";
import { adoptCss } from "../style-sheets.js";
import { drawableRange, rangeOf } from "./axis-range.js";
import chartCss from "./chart.css?inline";
import { drawLineEnds, LABEL_HEIGHT, LEADER_LENGTH, placeLineEnds } from "./line-ends.js";
import { formatTick, formatValue } from "./number-text.js";
import { OLD_PATH_STYLE, RECENT_PATH_STYLE, recentPath, wholePath } from "./phase-paths.js";

/** @import { LineEnd } from "./line-ends.js" */

/** @typedef {{ label: string, y: (number | null)[], color?: string }} Line A `null` leaves a gap in it. */

/**
 * @typedef {object} ChartData
 * @property {"time" | "phase" | "table" | "band"} kind The lines of a `time` chart are labelled at their ends.
 *   A `phase` chart's may turn back in x. The other two have a key that follows the pointer, and in a `band`
 *   chart the lines after the first only mark a band round it.
 * @property {string} xLabel
 * @property {(number | null)[]} x
 * @property {Line[]} lines
 * @property {[number, number]} [xRange] That of the data, unless given.
 * @property {number | null} [min] The bottom of the y axis. It follows the data unless given.
 * @property {number | null} [max]
 */

/** @typedef {{ color: string, width: number, dash: number[] }} Stroke */

const CSS = uPlotCss + chartCss;

// Lengths are in CSS pixels.
const FONT_SIZE = 11;
/** No digit is wider than this in the usual fonts, and few letters are. */
const CHARACTER_WIDTH = 6.8;
const X_AXIS_HEIGHT = 20;
/** The title of a y axis is one line of text on its side. */
const Y_TITLE_WIDTH = 16;
/** A line of one sample is a dot of this diameter. */
const LONE_POINT_SIZE = 7;
/** This keeps the highest tick's label and the last point's dot inside the canvas. */
const MARGIN = 8;
/** The ticks of each axis are at least this far apart. */
const TICK_SPACE = { x: 64, y: 26 };
/** This is a faint grey that suits both themes. */
const GRID_COLOR = "#8883";
const LINE_WIDTH = 1.75;
const BAND_EDGE = { width: 0.75, dash: [4, 4] };
/** These tell lines apart where no label does. Further lines get ever longer dashes. */
const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3], [4, 6], [9, 3, 2, 3, 2, 3]];
/** The labels at the ends of lines take at most this share of the width. */
const MAX_LABEL_SHARE = 0.4;
/** They leave their values out if they would take more than this share with them. */
const MAX_SHARE_WITH_VALUES = 0.3;
/** A label has room for a value such as -0.123 or 12,345. */
const VALUE_CHARACTERS = 6;

/**
 * @param {ChartData} data
 * @param {boolean} hasEndLabels
 * @returns {Stroke[]}
 */
function strokesOf({ kind, lines }, hasEndLabels) {
  const colors = lines.map(({ color }, index) => color ?? seriesColor(kind === "band" ? 0 : index));
  return colors.map((color, index) => {
    if (kind === "band" && index > 0) return { color, ...BAND_EDGE };
    // A labelled line needs dashes only to be followed where it crosses another of its colour.
    const rank = hasEndLabels ? colors.slice(0, index).filter((other) => other === color).length : index;
    return { color, width: LINE_WIDTH, dash: DASHES[rank] ?? [2 * rank, 3] };
  });
}

/**
 * How wide the labels at the ends of some lines are, and whether they show their values.
 * @param {Line[]} lines
 * @param {number} chartWidth
 */
function endLabelRoom(lines, chartWidth) {
  const nameWidth = LEADER_LENGTH + CHARACTER_WIDTH * Math.max(...lines.map(({ label }) => label.length + 1));
  const fullWidth = nameWidth + CHARACTER_WIDTH * VALUE_CHARACTERS;
  const hasValues = fullWidth <= MAX_SHARE_WITH_VALUES * chartWidth;
  return { hasValues, width: hasValues ? fullWidth : Math.min(nameWidth, MAX_LABEL_SHARE * chartWidth) };
}

/**
 * The title of the y axis of a phase plot with one line. Several lines have a key instead.
 * @param {Pick<ChartData, "kind" | "lines">} data
 */
function yTitleOf({ kind, lines }) {
  return kind === "phase" && lines.length === 1 ? lines[0].label : "";
}

/** @param {Stroke} stroke */
function swatch({ color, width, dash }) {
  return html`<svg class="chart-swatch" viewBox="0 0 24 4" aria-hidden="true">
    <path d="M0 2h24" stroke=${color} stroke-width=${width} stroke-dasharray=${dash.join(" ") || nothing}></path>
  </svg>`;
}

export class Chart {
  element = document.createElement("div");
  /** uPlot draws in this, which is all of the element but the key. */
  #area = document.createElement("div");
  #endLabels = document.createElement("div");
  #yTitle = document.createElement("span");
  #key = document.createElement("div");
  #resizeObserver = new ResizeObserver(() => this.#draw());
  #lifetime = new AbortController();
  /** @type {ChartData | undefined} */
  #data;
  /** @type {uPlot | undefined} */
  #plot;
  /** This sums up what the plot was made for. While it stays the same, only the data is replaced. */
  #layoutKey = "";
  /** @type {Stroke[]} */
  #strokes = [];
  #hasEndLabels = false;

  constructor() {
    this.element.className = "chart";
    this.#area.className = "chart-area";
    this.#key.className = "chart-key";
    this.#yTitle.className = "chart-y-title";
    this.#area.append(this.#yTitle, this.#endLabels);
    this.element.append(this.#area, this.#key);
    this.#resizeObserver.observe(this.#area);
    // No observer hears of the size that a printer gives it.
    matchMedia("print").addEventListener("change", () => this.#draw(), { signal: this.#lifetime.signal });
  }

  /** @param {ChartData} data */
  show(data) {
    this.#data = data;
    this.#draw();
  }

  destroy() {
    this.#lifetime.abort();
    this.#resizeObserver.disconnect();
    this.#plot?.destroy();
    this.#data = undefined;
  }

  #draw() {
    const data = this.#data;
    if (!data || !this.element.isConnected) return;
    adoptCss(this.element, CSS);
    const labelRoom = this.element.clientHeight - X_AXIS_HEIGHT;
    this.#hasEndLabels = data.kind === "time" && data.lines.length * LABEL_HEIGHT <= labelRoom;
    this.#strokes = strokesOf(data, this.#hasEndLabels);
    // The key comes first, since it decides how much room is left.
    this.#renderKey(data);
    this.#yTitle.textContent = yTitleOf(data);
    const { clientWidth: width, clientHeight: height } = this.#area;
    if (width === 0 || height === 0) return;

    const { color, fontFamily } = getComputedStyle(this.element);
    const ys = data.lines.map(({ y }) => y);
    // Each line of a phase plot is two series, the whole of it and then its recent part.
    const columns = data.kind === "phase" ? [null, ...[...ys, ...ys].map((y) => [data.x, y])] : [data.x, ...ys];
    const plotData = /** @type {uPlot.AlignedData} */ (/** @type {unknown} */ (columns));
    const labels = data.lines.map(({ label }) => label);
    const { devicePixelRatio } = windowOf(this.element);
    const layout = [data.kind, labels, this.#strokes, this.#hasEndLabels, width, height, color, devicePixelRatio];
    const layoutKey = JSON.stringify(layout);
    if (layoutKey === this.#layoutKey) {
      this.#plot?.setData(plotData);
      return;
    }
    this.#layoutKey = layoutKey;
    this.#plot?.destroy();
    const options = { width, height, ...this.#options(data, width), axes: this.#axes(data, color, fontFamily) };
    this.#plot = new uPlot(options, plotData, this.#area);
  }

  /**
   * @param {ChartData} data
   * @param {number} width
   * @returns {Omit<uPlot.Options, "width" | "height">}
   */
  #options({ kind, lines }, width) {
    const isPhase = kind === "phase";
    const followsPointer = kind === "table" || kind === "band";
    const hasLonePoint = () => followsPointer && this.#data?.x.length === 1;
    const series = this.#strokes.map(({ color, width: lineWidth, dash }, index) => ({
      stroke: color,
      width: lineWidth,
      // uPlot takes dashes in device pixels.
      dash: dash.map((length) => length * uPlot.pxRatio),
      // Points snapped to whole pixels would make a slow curve a staircase.
      pxAlign: 0,
      points: kind === "band" && index === 0 ? {} : { show: hasLonePoint, size: LONE_POINT_SIZE, fill: color },
    }));
    const facets = [{ scale: "x" }, { scale: "y" }];
    const phaseSeries = [
      ...series.map((line) => ({ ...line, facets, paths: wholePath, ...OLD_PATH_STYLE })),
      ...series.map((line) => ({ ...line, facets, paths: recentPath, ...RECENT_PATH_STYLE })),
    ];
    const rightMargin = this.#hasEndLabels ? endLabelRoom(lines, width).width : 2 * MARGIN;
    return {
      mode: isPhase ? 2 : 1,
      series: [{}, ...(isPhase ? phaseSeries : series)],
      padding: [MARGIN, Math.round(rightMargin), 0, yTitleOf({ kind, lines }) ? Y_TITLE_WIDTH : 0],
      legend: { show: false },
      cursor: { show: followsPointer, y: false, drag: { x: false, y: false } },
      scales: { x: { time: false, range: () => this.#xRange() }, y: { range: () => this.#yRange() } },
      hooks: followsPointer
        ? { setCursor: [() => this.#data && this.#renderKey(this.#data)] }
        : { draw: [(plot) => this.#markEnds(plot)] },
    };
  }

  /**
   * @param {ChartData} data
   * @param {string} color
   * @param {string} fontFamily
   * @returns {uPlot.Axis[]}
   */
  #axes({ kind }, color, fontFamily) {
    const grid = { stroke: GRID_COLOR, width: 1 };
    const axis = { stroke: color, grid, ticks: { show: false }, gap: 4, font: `${FONT_SIZE}px ${fontFamily}` };
    const unit = kind === "time" ? " s" : "";
    return [
      {
        ...axis,
        scale: "x",
        size: X_AXIS_HEIGHT,
        space: TICK_SPACE.x,
        grid: { ...grid, show: kind !== "time" },
        values: (_, ticks) => ticks.map((tick) => formatTick(tick) + unit),
      },
      {
        ...axis,
        scale: "y",
        space: TICK_SPACE.y,
        values: (_, ticks) => ticks.map(formatTick),
        // It is never less than three digits wide, so that the lines do not jump as the ticks change.
        size: (_, texts) => MARGIN + Math.ceil(CHARACTER_WIDTH * Math.max(3, ...(texts ?? []).map((it) => it.length))),
      },
    ];
  }

  /** @returns {[number, number]} */
  #xRange() {
    const { kind, x = [], xRange } = this.#data ?? {};
    if (xRange) return drawableRange(...xRange);
    if (kind === "phase") return rangeOf(x);
    const first = x[0] ?? 0;
    const last = x.at(-1) ?? 0;
    return drawableRange(first, last > first ? last : first + 1);
  }

  #yRange() {
    const { kind, lines = [], min, max } = this.#data ?? {};
    const values = lines.flatMap(({ y }) => y);
    return rangeOf(values, { min, max, hasZero: kind !== "phase" });
  }

  /**
   * Marks the present point of each line, and labels it if the chart has no key.
   * @param {uPlot} plot
   */
  #markEnds(plot) {
    const { x = [], lines = [] } = this.#data ?? {};
    const points = lines.map(({ y }) => ({ x: x.at(-1) ?? null, y: y.at(-1) ?? null }));
    const ends = placeLineEnds(plot, points);
    const colors = this.#strokes.map(({ color }) => color);
    drawLineEnds(plot, ends, colors, this.#hasEndLabels);

    const { hasValues } = endLabelRoom(lines, plot.width);
    /** @type {(end: LineEnd, index: number) => unknown} */
    const endLabel = ({ left, labelTop }, index) => {
      // Shares of the box stay right when a printer gives the chart another width.
      const place = {
        left: `${(100 * (left + LEADER_LENGTH)) / plot.width}%`,
        top: `${(100 * labelTop) / plot.height}%`,
      };
      // Lit writes a first style as an attribute, which a strict Content-Security-Policy refuses.
      const moveThere = (/** @type {Element | undefined} */ label) =>
        label && Object.assign(/** @type {HTMLElement} */ (label).style, place);
      return html`<div class="chart-label" ${ref(moveThere)}>
        <span>${lines[index].label}</span> ${hasValues ? html`<b>${formatValue(points[index].y)}</b>` : nothing}
      </div>`;
    };
    render(this.#hasEndLabels ? ends.map(endLabel) : nothing, this.#endLabels);
  }

  /**
   * The key shows the values under the pointer, and otherwise the latest ones.
   * @param {ChartData} data
   */
  #renderKey({ kind, xLabel, x, lines }) {
    const index = this.#plot?.cursor.idx ?? -1;
    /** @type {(mark: unknown, label: string, values: (number | null)[]) => unknown} */
    const entry = (mark, label, values) =>
      html`<li>${mark}<span>${label}</span> <b>${formatValue(values.at(index))}</b></li>`;
    const xEntry =
      kind === "time" || kind === "phase" ? nothing : entry(html`<span aria-hidden="true">→</span>`, xLabel, x);
    const entries = lines.map(({ label, y }, line) => entry(swatch(this.#strokes[line]), label, y));
    const xTitle = kind === "phase" ? html`<span class="chart-x-title">${xLabel}</span>` : nothing;
    const needsKey = !this.#hasEndLabels && !yTitleOf({ kind, lines });
    render(html`${xTitle}${needsKey ? html`<ul>${entries}${xEntry}</ul>` : nothing}`, this.#key);
  }
}
