// The Sweep panel: it starts a sweep of one setting, and draws the curve as it grows.
import { html, nothing } from "lit";
import { isMetricName, METRIC_NAMES } from "../../api/metric-names.js";
import { Chart } from "../../element/plots/chart.js";
import { readSliders } from "../../element/scene-summary.js";
import { csv } from "../files/csv.js";
import { download } from "../files/download.js";
import { labelOf, menu } from "../widgets/inputs.js";
import { sceneForNewRun } from "../work/population.js";
import { Panel } from "./panel.js";

/** @import { World } from "../../api/index.js" */
/** @import { Slider } from "../../element/scene-summary.js" */

/** Values are rounded to this many digits, so that the CSV has 0.3 and not 0.30000000000000004. */
const SIGNIFICANT_DIGITS = 6;

/** The noise goes from none to nearly a full turn, and the runs are long because order settles slowly. */
const VICSEK_PLAN = {
  pointer: "/prefabs/particle/steering/noise",
  values: evenlySpaced(0, 6, 13),
  seeds: 4,
  warmup: 1000,
  ticks: 3000,
};

/** The user's own scene may be heavy, so its sweep has fewer and shorter runs. */
const SLIDER_VALUE_COUNT = 9;
const SLIDER_RUNS = { seeds: 3, warmup: 600, ticks: 1500 };

/**
 * @param {number} min
 * @param {number} max
 * @param {number} count How many values there are, with both ends.
 */
function evenlySpaced(min, max, count) {
  return Array.from({ length: count }, (_, index) => {
    const value = min + ((max - min) * index) / (count - 1);
    return Number(value.toPrecision(SIGNIFICANT_DIGITS));
  });
}

/**
 * The plan that sweeps the whole range of one of a scene's sliders.
 * @param {Slider} slider
 */
function planFor({ pointer, also = [], min, max }) {
  const values = evenlySpaced(min, max, SLIDER_VALUE_COUNT);
  const isCount = pointer.endsWith("/count");
  return { pointer: [pointer, ...also], values: isCount ? values.map(Math.round) : values, ...SLIDER_RUNS };
}

// These two outlast the panel.
let chosenLabel = "";
let chosenMetric = "";

/**
 * The label of each slider, numbered where several have the same.
 * @param {Slider[]} sliders
 */
function distinctLabels(sliders) {
  const labels = sliders.map(({ label }) => label);
  const isShared = (/** @type {string} */ label) => labels.indexOf(label) !== labels.lastIndexOf(label);
  return labels.map((label, index) => (isShared(label) ? `${label} (slider ${index + 1})` : label));
}

export default class SweepPanel extends Panel {
  #chart = new Chart();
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
    if (this.#job.settingLabel && !this.signal.aborted) this.#drawChart();
  }

  /** What the rows hold: the scene's own measures, and then the metrics. */
  get #names() {
    const names = Object.keys(this.#job.rows[0]?.spread ?? {});
    return [...names.filter((name) => !isMetricName(name)), ...METRIC_NAMES];
  }

  get #shownMetric() {
    const names = this.#names;
    return names.includes(chosenMetric) ? chosenMetric : names[0];
  }

  #drawChart() {
    const shownMetric = this.#shownMetric;
    const { rows, settingLabel } = this.#job;
    const lines = [
      { label: "mean", y: rows.map((row) => row[shownMetric]) },
      { label: "+ spread", y: rows.map((row) => row[shownMetric] + row.spread[shownMetric]) },
      { label: "− spread", y: rows.map((row) => row[shownMetric] - row.spread[shownMetric]) },
    ];
    this.#chart.show({ kind: "band", xLabel: settingLabel, x: rows.map((row) => row.value), lines });
  }

  #downloadCsv() {
    const { rows, settingLabel } = this.#job;
    const names = this.#names;
    const header = [settingLabel, ...names.flatMap((name) => [name, `${name} spread`])];
    const cells = rows.map((row) => [row.value, ...names.flatMap((name) => [row[name], row.spread[name]])]);
    download("sweep.csv", csv([header, ...cells]));
  }

  /** @param {World | null} world */
  render(world) {
    const job = this.#job;
    const sliders = world ? readSliders(world) : [];
    const startVicsek = () =>
      job.start({ scene: "vicsek", sceneTitle: "Vicsek", settingLabel: "noise", plan: VICSEK_PLAN });
    return html`<p class="hint">A sweep runs a scene for each value of one setting, over several seeds,
        and averages the metrics and the scene's measures. It goes on while this panel is closed.</p>
      <div class="row"><button class="primary" @click=${startVicsek}>Draw the Vicsek curve</button></div>
      ${sliders.length > 0 ? this.#sliderRow(sliders) : nothing}
      ${job.isRunning ? this.#progressRow() : nothing}
      ${job.settingLabel ? this.#result() : nothing}`;
  }

  #result() {
    const { sceneTitle, settingLabel, rows, problem } = this.#job;
    /** @param {string} name */
    const chooseMetric = (name) => {
      chosenMetric = name;
      this.update();
    };
    const wordsFor = (/** @type {string} */ name) => (isMetricName(name) ? labelOf(name) : name);
    return html`<h3>${sceneTitle}, by ${settingLabel}</h3>
      ${menu("Metric", this.#names, this.#shownMetric, chooseMetric, wordsFor)}
      ${this.#chart.element}
      ${rows.length > 0 ? html`<button @click=${() => this.#downloadCsv()}>Sweep as CSV</button>` : nothing}
      ${problem ? html`<p class="error" role="alert">${problem}</p>` : nothing}`;
  }

  /** @param {Slider[]} sliders */
  #sliderRow(sliders) {
    const labels = distinctLabels(sliders);
    const index = Math.max(0, labels.indexOf(chosenLabel));
    /** @param {string} label */
    const chooseSlider = (label) => {
      chosenLabel = label;
      this.update();
    };
    /** @param {World} world */
    const start = (world) =>
      this.#job.start({
        scene: sceneForNewRun(world),
        sceneTitle: world.get("/title") ?? "This scene",
        settingLabel: labels[index],
        plan: planFor(sliders[index]),
      });
    return html`<div class="row">
      ${menu("Vary", labels, labels[index], chooseSlider)}
      <button @click=${() => this.attempt(start)}>Sweep this scene</button>
    </div>`;
  }

  #progressRow() {
    const bar = html`<progress aria-label="Sweep" .value=${this.#job.progress}></progress>`;
    return html`<div class="row">${bar}<button @click=${() => this.#job.stop()}>Cancel</button></div>`;
  }
}
