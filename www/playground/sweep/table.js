// The results of a sweep as tables: one in the panel, and two for files.
import { html, nothing } from "lit";
import { formatTick } from "../../element/plots/number-text.js";
import { resultCells, runHeadings } from "../../tables/run-columns.js";
import { describeResult, describeSettings } from "./wording.js";

/** @import { Axis, Cell } from "../activities/sweep-job.js" */
/** @import { HeatMapData } from "./heat-map.js" */

/**
 * A row for each cell. A click anywhere on a row opens its run, and the button is the keyboard's way to do so.
 * @param {HeatMapData} data
 */
export function resultTable({ axes, cells, name, title, openedCell, onOpen }) {
  const rows = cells.map(
    (cell) => html`<tr aria-current=${cell === openedCell ? "true" : nothing} @click=${() => onOpen(cell)}>
      ${cell.values.map((value) => html`<th scope="row">${formatTick(value)}</th>`)}
      <td>${describeResult(cell, name)}</td>
      <td><button aria-label="Open ${describeSettings(axes, cell)}">Open</button></td>
    </tr>`,
  );
  const headings = [...axes.map(({ label }) => label), title, "Run"].map((text) => html`<th scope="col">${text}</th>`);
  return html`<table class="results"><thead><tr>${headings}</tr></thead><tbody>${rows}</tbody></table>`;
}

/**
 * The axes' labels, and then the other columns. A label that is also one of those is marked.
 * @param {Axis[]} axes
 * @param {string[]} columns
 */
function header(axes, columns) {
  return [...axes.map(({ label }) => (columns.includes(label) ? `${label} (setting)` : label)), ...columns];
}

/**
 * For a file: a row for each cell that has a result, with the means and spreads over the seeds.
 * @param {Axis[]} axes
 * @param {Cell[]} cells
 * @param {string[]} names
 */
export function meanRows(axes, cells, names) {
  const columns = names.flatMap((name) => [name, `${name} spread`]);
  const rows = cells.flatMap(({ values, row }) =>
    row ? [[...values, ...names.flatMap((name) => [row[name], row.spread[name]])]] : [],
  );
  return [header(axes, columns), ...rows];
}

/**
 * For a file: a row for each run of those cells, in the columns that the command line writes. The id of
 * the sweep is left empty, since it serves only to go on with a file.
 * @param {Cell[]} cells At least one has its results.
 */
export function runRows(cells) {
  const runs = cells.flatMap(({ settings, results = [] }) => results.map((result) => ({ settings, result })));
  const [first] = runs;
  const measureNames = first.result.measures.map(([name]) => name);
  const rows = runs.map(({ settings, result }) => [
    ...Object.values(settings),
    result.seed,
    ...resultCells(result, ""),
  ]);
  return [runHeadings(Object.keys(first.settings), measureNames), ...rows];
}
