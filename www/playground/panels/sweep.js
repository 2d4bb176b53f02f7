// The Sweep panel: it starts a sweep of one setting or two, and draws the curve or the heat map as it grows.
import { html, nothing } from "lit";
import { isMetricName, METRIC_NAMES } from "../../api/metric-names.js";
import { readSampling } from "../../api/sweep/run.js";
import { Chart } from "../../element/plots/chart.js";
import { readSliders } from "../../element/scene-summary.js";
import { csv } from "../files/csv.js";
import { download } from "../files/download.js";
import { counted, messageOf } from "../status-line.js";
import { evenlySpaced, SweepForm } from "../sweep/form.js";
import { HeatMap } from "../sweep/heat-map.js";
import { openRun } from "../sweep/open-run.js";
import { meanRows, resultTable, runRows } from "../sweep/table.js";
import { describeSettings } from "../sweep/wording.js";
import { labelOf, menu } from "../widgets/inputs.js";
import { sceneForNewRun } from "../work/population.js";
import { Panel } from "./panel.js";
import "../sweep/sweep.css";

/** @import { World } from "../../api/index.js" */
/** @import { Slider } from "../../element/scene-summary.js" */
/** @import { Cell, PageSweep } from "../activities/sweep-job.js" */
/** @import { Origin } from "../work/source.js" */

/**
 * The noise goes from none to nearly a full turn, and the runs are long because order settles slowly.
 * @type {PageSweep}
 */
const VICSEK_SWEEP = {
  scene: "vicsek",
  sceneTitle: "Vicsek",
  axes: [{ label: "noise", pointers: ["/prefabs/particle/steering/noise"], values: evenlySpaced(0, 6, 13) }],
  seeds: [1, 2, 3, 4],
  sampling: readSampling({ warmup: 1000, ticks: 3000 }),
};

// These outlast the panel.
const form = new SweepForm();
let chosenMetric = "";
let chosenSeed = 1;
let isTableOpen = false;
/**
 * The run that was opened last.
 * @type {{ cell: Cell, origin: Origin } | undefined}
 */
let opened;

/** @param {string} name */
function wordsFor(name) {
  return isMetricName(name) ? labelOf(name) : name;
}

export default class SweepPanel extends Panel {
  #chart = new Chart();
  #heatMap = new HeatMap(() => this.update());
  #job = this.page.sweep;

  open() {
    this.watch(this.#job);
    super.open();
  }

  close() {
    this.#chart.destroy();
    super.close();
  }

  update() {
    super.update();
    const { sweep } = this.#job;
    if (sweep?.axes.length === 1 && !this.signal.aborted) this.#drawCurve(sweep.axes[0].label);
  }

  /** What the rows hold: the scene's own measures, and then the metrics. */
  get #names() {
    const names = Object.keys(this.#job.cells.find(({ row }) => row)?.row?.spread ?? {});
    return [...names.filter((name) => !isMetricName(name)), ...METRIC_NAMES];
  }

  get #shownMetric() {
    const names = this.#names;
    return names.includes(chosenMetric) ? chosenMetric : names[0];
  }

  /** @param {string} xLabel */
  #drawCurve(xLabel) {
    const name = this.#shownMetric;
    const cells = this.#job.cells.filter(({ row, refusal }) => row || refusal);
    /** @param {number} spreads How many of them the line lies above the mean. */
    const line = (spreads) => cells.map(({ row }) => (row ? row[name] + spreads * row.spread[name] : null));
    const lines = [
      { label: "mean", y: line(0) },
      { label: "+ spread", y: line(1) },
      { label: "− spread", y: line(-1) },
    ];
    this.#chart.show({ kind: "band", xLabel, x: cells.map(({ values }) => values[0]), lines });
  }

  /** @param {PageSweep} sweep */
  #start(sweep) {
    this.error = "";
    this.#job.start(sweep);
    // In a low drawer, the form would hide that anything is happening.
    this.host.querySelector(".sweep-result")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {PageSweep} sweep
   * @param {Cell} cell
   * @param {number} seed
   */
  async #openRun(sweep, cell, seed) {
    // Unlike `attempt`, this also works when the world on show has failed.
    this.error = "";
    try {
      const origin = await openRun(this.page, sweep, cell, seed);
      if (origin) opened = { cell, origin };
    } catch (error) {
      this.error = `${describeSettings(sweep.axes, cell)}: ${messageOf(error)}`;
    }
    this.update();
  }

  /** @param {World | null} world */
  render(world) {
    const { sweep } = this.#job;
    const sliders = world ? readSliders(world) : [];
    const noSliders = html`<p class="hint">To sweep this scene, give it a slider under Code.</p>`;
    return html`<div class="sweep">
      <p class="hint">A sweep runs a scene for each value of one setting or two, over several seeds,
        and averages the metrics and the scene's measures. It goes on while this panel is closed.</p>
      ${sliders.length > 0 ? form.render(sliders, () => this.update()) : noSliders}
      <div class="row">
        ${sliders.length > 0 ? this.#startButton(sliders) : nothing}
        <button @click=${() => this.#start(VICSEK_SWEEP)}>Draw the Vicsek curve</button>
      </div>
      ${sweep ? this.#result(sweep) : nothing}
    </div>`;
  }

  /** @param {Slider[]} sliders */
  #startButton(sliders) {
    /** @param {World} world */
    const start = (world) =>
      this.#start({
        ...form.read(sliders),
        scene: sceneForNewRun(world),
        sceneTitle: world.get("/title") ?? "This scene",
      });
    return html`<button class="primary" @click=${() => this.attempt(start)}>Sweep this scene</button>`;
  }

  /** @param {PageSweep} sweep */
  #result(sweep) {
    const { axes, seeds, sceneTitle } = sweep;
    const { cells } = this.#job;
    const name = this.#shownMetric;
    const seed = seeds.includes(chosenSeed) ? chosenSeed : seeds[0];
    const data = {
      axes,
      cells,
      name,
      title: wordsFor(name),
      openedCell: opened?.origin === this.workspace.source?.origin ? opened?.cell : undefined,
      onOpen: (/** @type {Cell} */ cell) => this.#openRun(sweep, cell, seed),
    };
    /** @param {string} choice */
    const chooseMetric = (choice) => {
      chosenMetric = choice;
      this.update();
    };
    /** @param {string} choice */
    const chooseSeed = (choice) => {
      chosenSeed = Number(choice);
      this.update();
    };
    /** @param {Event} event */
    const toggleTable = (event) => {
      isTableOpen = /** @type {HTMLDetailsElement} */ (event.target).open;
      this.update();
    };
    const isCurve = axes.length === 1;
    // A curve has no cells to click, so its table is always there.
    const table = isCurve
      ? resultTable(data)
      : html`<details ?open=${isTableOpen} @toggle=${toggleTable}>
          <summary>As a table</summary>${isTableOpen ? resultTable(data) : nothing}
        </details>`;
    return html`<section class="sweep-result">
      <h3>${sceneTitle}, by ${axes.map(({ label }) => label).join(" and ")}</h3>
      <div class="row state">${this.#job.isRunning ? this.#progress() : this.#extent(sweep)}</div>
      ${menu("Metric", this.#names, name, chooseMetric, wordsFor)}
      ${isCurve ? this.#chart.element : this.#heatMap.render(data)}
      ${this.#trouble(sweep, "refusal", "could not run")}
      ${this.#trouble(sweep, "loggedError", "logged an error")}
      <div class="row">${menu("Seed to open", seeds.map(String), String(seed), chooseSeed)}</div>
      ${cells.some(({ row }) => row) ? this.#fileButtons(sweep) : nothing}
      ${table}
    </section>`;
  }

  #progress() {
    const bar = html`<progress aria-label="Sweep" .value=${this.#job.progress}></progress>`;
    return html`${bar}<button @click=${() => this.#job.stop()}>Cancel</button>`;
  }

  /**
   * What a sweep that has ended has measured.
   * @param {PageSweep} sweep
   */
  #extent({ seeds, sampling }) {
    const { cells, problem } = this.#job;
    if (problem) return html`<span class="error" role="alert">${problem}</span>`;
    const [first, last] = [sampling.warmup, sampling.ticks].map((tick) => tick.toLocaleString("en"));
    const doneCount = cells.filter(({ row, refusal }) => row || refusal).length;
    const stopped = doneCount < cells.length ? `Stopped after ${doneCount} of ${cells.length}. ` : "";
    return html`<span class="hint">${stopped}Means of ${counted(seeds.length, "seed")}, ticks ${first} to ${last}.</span>`;
  }

  /**
   * Counts the cells that have one kind of trouble, and quotes the first.
   * @param {PageSweep} sweep
   * @param {"refusal" | "loggedError"} kind
   * @param {string} words What follows the count.
   */
  #trouble({ axes }, kind, words) {
    const { cells } = this.#job;
    const troubled = cells.filter((cell) => cell[kind]);
    if (troubled.length === 0) return nothing;
    const [first] = troubled;
    return html`<p class="error">${troubled.length} of ${cells.length} ${words}.
      At ${describeSettings(axes, first)}: ${first[kind]}</p>`;
  }

  /** @param {PageSweep} sweep */
  #fileButtons({ axes }) {
    const { cells } = this.#job;
    return html`<div class="row">
      <button @click=${() => download("sweep.csv", csv(meanRows(axes, cells, this.#names)))}>Sweep as CSV</button>
      <button @click=${() => download("runs.csv", csv(runRows(cells)))}>Runs as CSV</button>
    </div>`;
  }
}
