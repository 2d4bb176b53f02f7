import { html, nothing } from "lit";
import { Chart } from "./chart.js";
import { csv, download } from "./files.js";
import { menu, Panel } from "./panel.js";
import { METRICS } from "./plots.js";

/** @import { Scene, SweepRow, World } from "../api/index.js" */

/** @type {(min: number, max: number, count: number) => number[]} */
const spaced = (min, max, count) =>
  Array.from({ length: count }, (_, index) => Number((min + ((max - min) * index) / (count - 1)).toPrecision(6)));

const VICSEK = {
  pointer: "/prefabs/particle/steering/noise",
  values: spaced(0, 6, 13),
  seeds: 4,
  warmup: 1000,
  ticks: 3000,
};

/** Runs a scene for each value of a setting, in a worker, and draws the curve as it grows. */
export default class Sweeps extends Panel {
  #chart = new Chart();
  /** @type {Worker | undefined} */
  #worker;
  /** @type {SweepRow[]} */
  #rows = [];
  #progress = 0;
  #label = "";
  #slider = "";
  /** @type {(typeof METRICS)[number]} */
  #metric = "polarization";

  close() {
    this.#worker?.terminate();
    this.#chart.destroy();
    super.close();
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.update();
  }

  /**
   * @param {string | Scene} scene
   * @param {string} label
   * @param {object} plan
   */
  #start(scene, label, plan) {
    this.#stop();
    [this.#rows, this.#progress, this.#label, this.error] = [[], 0, label, ""];
    this.#worker = new Worker(new URL("./sweep-worker.js", import.meta.url), { type: "module" });
    /** @param {{ progress?: number, rows?: SweepRow[], error?: string }} news */
    const hear = ({ progress = 1, rows = this.#rows, error = "" }) => {
      [this.#progress, this.#rows, this.error] = [progress, rows, error];
      if (progress === 1) this.#stop();
      else this.update();
    };
    this.#worker.onmessage = ({ data }) => hear(data);
    this.#worker.onerror = () => hear({ error: "The worker could not be started." });
    this.#worker.postMessage({ scene, plan });
    this.update();
  }

  update() {
    super.update();
    if (!this.#label || this.signal.aborted) return;
    const column = (/** @type {number} */ sign) =>
      this.#rows.map((row) => row[this.#metric] + sign * row.spread[this.#metric]);
    this.#chart.show(
      this.#label,
      ["mean", "+ spread", "− spread"],
      [this.#rows.map((row) => row.value), column(0), column(1), column(-1)],
      true,
    );
  }

  #export() {
    const rows = this.#rows.map((row) => [row.value, ...METRICS.flatMap((name) => [row[name], row.spread[name]])]);
    download("sweep.csv", csv([[this.#label, ...METRICS.flatMap((name) => [name, `${name} spread`])], ...rows]));
  }

  /** @param {World | null} world */
  render(world) {
    /** @type {{ label: string, pointer: string, also?: string[], min: number, max: number }[]} */
    const sliders = world?.get("/sliders") ?? [];
    const slider = sliders.find((it) => it.label === this.#slider) ?? sliders[0];
    const sweepOwn = () => {
      const { label, pointer, also = [], min, max } = slider;
      const values = spaced(min, max, 9).map((value) => (pointer.endsWith("/count") ? Math.round(value) : value));
      this.attempt((it) =>
        this.#start(it.scene(), label, { pointer: [pointer, ...also], values, seeds: 3, warmup: 600, ticks: 1500 }),
      );
    };
    const own = () => html`<div class="row">
      ${menu(
        "Vary",
        sliders.map((it) => it.label),
        slider.label,
        (label) => (this.#slider = label),
      )}<button @click=${sweepOwn}>Sweep this scene</button>
    </div>`;
    const progress = html`<div class="row"><progress aria-label="Sweep" .value=${this.#progress}></progress><button @click=${() => this.#stop()}>Cancel</button></div>`;
    return html`<p class="hint">A sweep runs a scene for each value of one setting, over several seeds, and averages the metrics.</p>
      <div class="row"><button class="primary" @click=${() => this.#start("vicsek", "noise", VICSEK)}>Draw the Vicsek curve</button></div>
      ${slider ? own() : nothing} ${this.#worker ? progress : nothing}
      ${this.#label ? menu("Metric", [...METRICS], this.#metric, (name) => this.attempt(() => (this.#metric = /** @type {any} */ (name)))) : nothing}
      ${this.#chart.element} ${this.#rows.length ? html`<button @click=${() => this.#export()}>Sweep as CSV</button>` : nothing}`;
  }
}
