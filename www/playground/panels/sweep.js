// The Sweep panel: it runs a scene for each value of a setting, in a worker, and draws the curve as it grows.
import { html, nothing } from "lit";
import { readSliders } from "../../element/scene-summary.js";
import { csv } from "../files/csv.js";
import { download } from "../files/download.js";
import { Chart } from "../widgets/chart.js";
import { menu } from "../widgets/inputs.js";
import { METRIC_NAMES, metricMenu } from "../widgets/metric-menu.js";
import { Panel } from "./panel.js";

/** @import { Scene, SweepRow, World } from "../../api/index.js" */
/** @import { Slider } from "../../element/scene-summary.js" */
/** @import { SweepMessage } from "../sweep-worker.js" */
/** @import { MetricName } from "../widgets/metric-menu.js" */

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

export default class SweepPanel extends Panel {
  #chart = new Chart();
  /**
   * This is present while a sweep runs.
   * @type {Worker | undefined}
   */
  #worker;
  /** @type {SweepRow[]} */
  #rows = [];
  #progress = 0;
  /** The name of the setting that was swept last. It is empty until a sweep has started. */
  #sweptLabel = "";
  /** The label of the slider that is chosen in the menu. */
  #chosenSlider = "";
  /** @type {MetricName} */
  #shownMetric = "polarization";

  close() {
    this.#worker?.terminate();
    this.#chart.destroy();
    super.close();
  }

  /**
   * @param {string | Scene} scene
   * @param {string} label
   * @param {object} plan
   */
  #start(scene, label, plan) {
    this.#stop();
    this.#rows = [];
    this.#progress = 0;
    this.#sweptLabel = label;
    this.error = "";
    this.#worker = new Worker(new URL("../sweep-worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#onMessage(data);
    this.#worker.onerror = () => this.#onMessage({ error: "The worker could not be started." });
    this.#worker.postMessage({ scene, plan });
    this.update();
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.update();
  }

  /**
   * A failure comes with no progress and no rows. It ends the sweep, and keeps the rows so far.
   * @param {SweepMessage} message
   */
  #onMessage({ progress = 1, rows = this.#rows, error = "" }) {
    this.#progress = progress;
    this.#rows = rows;
    this.error = error;
    if (progress === 1) this.#stop();
    else this.update();
  }

  update() {
    super.update();
    if (this.#sweptLabel && !this.signal.aborted) this.#drawChart();
  }

  #drawChart() {
    const rows = this.#rows;
    const metric = this.#shownMetric;
    const lines = [
      { label: "mean", y: rows.map((row) => row[metric]) },
      { label: "+ spread", y: rows.map((row) => row[metric] + row.spread[metric]) },
      { label: "− spread", y: rows.map((row) => row[metric] - row.spread[metric]) },
    ];
    this.#chart.show({ xLabel: this.#sweptLabel, x: rows.map((row) => row.value), lines, isBand: true });
  }

  #downloadCsv() {
    const header = [this.#sweptLabel, ...METRIC_NAMES.flatMap((name) => [name, `${name} spread`])];
    const rows = this.#rows.map((row) => [row.value, ...METRIC_NAMES.flatMap((name) => [row[name], row.spread[name]])]);
    download("sweep.csv", csv([header, ...rows]));
  }

  /** @param {World | null} world */
  render(world) {
    const sliders = world ? readSliders(world) : [];
    const startVicsek = () => this.#start("vicsek", "noise", VICSEK_PLAN);
    /** @param {MetricName} name */
    const chooseMetric = (name) =>
      this.attempt(() => {
        this.#shownMetric = name;
      });
    return html`<p class="hint">A sweep runs a scene for each value of one setting, over several seeds,
        and averages the metrics.</p>
      <div class="row"><button class="primary" @click=${startVicsek}>Draw the Vicsek curve</button></div>
      ${sliders.length > 0 ? this.#sliderRow(sliders) : nothing}
      ${this.#worker ? this.#progressRow() : nothing}
      ${this.#sweptLabel ? metricMenu(this.#shownMetric, chooseMetric) : nothing}
      ${this.#chart.element}
      ${this.#rows.length > 0 ? html`<button @click=${() => this.#downloadCsv()}>Sweep as CSV</button>` : nothing}`;
  }

  /** @param {Slider[]} sliders */
  #sliderRow(sliders) {
    const slider = sliders.find(({ label }) => label === this.#chosenSlider) ?? sliders[0];
    const labels = sliders.map(({ label }) => label);
    /** @param {string} label */
    const chooseSlider = (label) => {
      this.#chosenSlider = label;
    };
    const start = () => this.attempt((world) => this.#start(world.scene(), slider.label, planFor(slider)));
    return html`<div class="row">
      ${menu("Vary", labels, slider.label, chooseSlider)}<button @click=${start}>Sweep this scene</button>
    </div>`;
  }

  #progressRow() {
    const bar = html`<progress aria-label="Sweep" .value=${this.#progress}></progress>`;
    return html`<div class="row">${bar}<button @click=${() => this.#stop()}>Cancel</button></div>`;
  }
}
