// A sweep of two settings as a grid of coloured cells. The first setting rises to the right, and the second upward.
import { html, nothing } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import { formatValue } from "../../element/plots/number-text.js";
import { VALUE_GRADIENT, valueColor } from "../../element/plots/value-colors.js";
import { describeResult, describeSettings } from "./wording.js";

/** @import { Axis, Cell } from "../activities/sweep-job.js" */

/**
 * @typedef {object} HeatMapData
 * @property {Axis[]} axes
 * @property {Cell[]} cells The second axis changes fastest.
 * @property {string} name The metric or the measure that the colours stand for.
 * @property {string} title That name as the user reads it.
 * @property {Cell | undefined} openedCell The one whose run is on show.
 * @property {(cell: Cell) => void} onOpen
 */

/** About this many labels fit along each axis in the narrowest drawer. */
const MAX_LABELS = { x: 5, y: 9 };

/** @param {{ onLight: string, onDark: string }} paint */
function themed({ onLight, onDark }) {
  return styleMap({ "--on-light": onLight, "--on-dark": onDark });
}

/**
 * A slot for each value, of which evenly spaced ones have a label.
 * @param {number[]} values
 * @param {number} maxLabels
 */
function axisLabels(values, maxLabels) {
  const stride = Math.ceil(values.length / maxLabels);
  const short = values.map(formatValue);
  // In a narrow range, three digits would not tell the values apart.
  const texts = new Set(short).size === values.length ? short : values.map(String);
  return texts.map((text, index) => html`<span>${index % stride === 0 ? text : nothing}</span>`);
}

export class HeatMap {
  /** The index of the cell that Tab leads to. */
  #focusIndex = 0;
  /**
   * The cell that the pointer or the focus has last come to.
   * @type {Cell | undefined}
   */
  #readCell;
  #onChange;

  /** @param {() => void} onChange It must render the map again. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {HeatMapData} data */
  render(data) {
    const { axes, cells, name, title } = data;
    const [xAxis, yAxis] = axes;
    const rowCount = yAxis.values.length;
    if (this.#focusIndex >= cells.length) this.#focusIndex = 0;

    const means = cells.map(({ row }) => row?.[name]).filter(Number.isFinite);
    const range = { min: Math.min(...means), max: Math.max(...means) };
    const rows = yAxis.values.map((_, row) => {
      const rowCells = xAxis.values.map((_, column) => this.#cell(column * rowCount + row, range, data));
      return html`<div role="row">${rowCells}</div>`;
    });
    // Each cell's own label has both of its settings, so a screen reader needs no axes.
    return html`<div class="heat-map">
        <div class="y-title" aria-hidden="true">${yAxis.label}</div>
        <div class="y-labels" aria-hidden="true">${axisLabels(yAxis.values, MAX_LABELS.y)}</div>
        <div role="grid" aria-label="${title} by ${xAxis.label} and ${yAxis.label}"
          @keydown=${(/** @type {KeyboardEvent} */ event) => this.#onKey(event, data)}>${rows.reverse()}</div>
        <div class="x-labels" aria-hidden="true">${axisLabels(xAxis.values, MAX_LABELS.x)}</div>
        <div class="x-title" aria-hidden="true">${xAxis.label}</div>
      </div>
      ${means.length > 0 ? colorKey(title, range) : nothing}
      <p class="readout">${this.#readout(data)}</p>`;
  }

  /**
   * @param {number} index
   * @param {{ min: number, max: number }} range
   * @param {HeatMapData} data
   */
  #cell(index, { min, max }, { axes, cells, name, openedCell, onOpen }) {
    const cell = cells[index];
    const mean = cell.row?.[name];
    // Where all cells are alike, they take the middle of the scale.
    const share = max > min ? (mean - min) / (max - min) : 0.5;
    const hasColor = Number.isFinite(mean);
    const read = () => {
      this.#readCell = cell;
      this.#onChange();
    };
    const onFocus = () => {
      this.#focusIndex = index;
      read();
    };
    return html`<div role="gridcell" data-index=${index} tabindex=${index === this.#focusIndex ? 0 : -1}
      class=${hasColor ? "themed" : cell.refusal ? "refused" : ""} style=${hasColor ? themed(valueColor(share)) : nothing}
      aria-label="${describeSettings(axes, cell)}: ${describeResult(cell, name)}"
      aria-current=${cell === openedCell ? "true" : nothing}
      @pointerenter=${read} @focus=${onFocus} @click=${() => onOpen(cell)}></div>`;
  }

  /** @param {HeatMapData} data */
  #readout({ axes, cells, name }) {
    const cell = this.#readCell;
    if (!cell || !cells.includes(cell)) return html`<span class="hint">Choose a cell to open its run.</span>`;
    return html`${describeSettings(axes, cell)}: <b>${describeResult(cell, name)}</b>`;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {HeatMapData} data
   */
  #onKey(event, { axes, cells, onOpen }) {
    // With these, an arrow is the browser's own Back or Forward.
    if (event.altKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      onOpen(cells[this.#focusIndex]);
      return;
    }
    const lastColumn = axes[0].values.length - 1;
    const rowCount = axes[1].values.length;
    const column = Math.floor(this.#focusIndex / rowCount);
    const row = this.#focusIndex % rowCount;
    const target = {
      ArrowLeft: [Math.max(column - 1, 0), row],
      ArrowRight: [Math.min(column + 1, lastColumn), row],
      ArrowDown: [column, Math.max(row - 1, 0)],
      ArrowUp: [column, Math.min(row + 1, rowCount - 1)],
      Home: [0, row],
      End: [lastColumn, row],
    }[event.key];
    if (!target) return;
    event.preventDefault();
    const [targetColumn, targetRow] = target;
    const grid = /** @type {HTMLElement} */ (event.currentTarget);
    const selector = `[data-index="${targetColumn * rowCount + targetRow}"]`;
    /** @type {HTMLElement} */ (grid.querySelector(selector)).focus();
  }
}

/**
 * @param {string} title
 * @param {{ min: number, max: number }} range
 */
function colorKey(title, { min, max }) {
  const paint = max > min ? VALUE_GRADIENT : valueColor(0.5);
  const [low, high] = [min, max].map(formatValue);
  return html`<div class="color-key" role="img" aria-label="The colours show ${title}, from ${low} to ${high}.">
    <span>${low}</span><span class="themed" style=${themed(paint)}></span><span>${high}</span>
  </div>`;
}
