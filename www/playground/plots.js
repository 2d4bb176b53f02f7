import { html } from "lit";
import { Chart } from "./chart.js";
import { csv, download } from "./files.js";
import { menu, Panel, toggle } from "./panel.js";
import { Trails } from "./trails.js";

/** @import { Metrics, World } from "../api/index.js" */
/** @import { DrawDetail } from "../element/index.js" */

export const METRICS = /** @type {const} */ ([
  "polarization",
  "rotation",
  "meanSpeed",
  "nearestDistance",
  "clusters",
  "count",
]);
const MOST_SAMPLES = 600;
const MOST_GROUPS = 8;

const trails = new Trails();
/**
 * Samples are taken only while the panel is open, and kept while it is not.
 * @type {WeakMap<World, { tick: number, time: number, stepMs: number, drawMs: number, groups: Map<string, Metrics>, isResumed: boolean }[]>}
 */
const histories = new WeakMap();
/** @type {(typeof METRICS)[number]} */
let metric = "polarization";

/** Metrics over time, and what a tick and a frame cost. */
export default class Plots extends Panel {
  #charts = [new Chart(), new Chart()];
  #cost = { stepMs: 0, ticks: 0, drawMs: 0, frames: 0 };
  #nextSample = 0;

  close() {
    for (const chart of this.#charts) chart.destroy();
    super.close();
  }

  /**
   * @param {World} world
   * @param {DrawDetail} frame
   */
  drawn(world, { stepMs, ticks, drawMs }) {
    const [cost, history, started] = [this.#cost, histories.get(world) ?? [], performance.now()];
    this.#cost = {
      stepMs: cost.stepMs + stepMs,
      ticks: cost.ticks + ticks,
      drawMs: cost.drawMs + drawMs,
      frames: cost.frames + 1,
    };
    if (world.tick === history.at(-1)?.tick || (started < this.#nextSample && !this.stage.paused)) return;
    const labels = world.names().groups.slice(0, MOST_GROUPS);
    const groups = new Map(
      labels.length ? labels.map((label) => [label, world.metrics(label)]) : [["all", world.metrics()]],
    );
    history.push({
      tick: world.tick,
      time: world.time,
      stepMs: cost.stepMs / (cost.ticks || 1),
      drawMs: cost.drawMs / (cost.frames || 1),
      isResumed: this.#nextSample === 0,
      groups,
    });
    histories.set(world, history.slice(-MOST_SAMPLES));
    this.#cost = { stepMs: 0, ticks: 0, drawMs: 0, frames: 0 };
    // Measuring a huge world should not take over the page.
    this.#nextSample = started + Math.max(100, 10 * (performance.now() - started));
    this.#plot();
  }

  get #history() {
    return (this.stage.world && histories.get(this.stage.world)) ?? [];
  }

  #plot() {
    const labels = [...(this.#history.at(-1)?.groups.keys() ?? [])];
    // A hole before a resumed sample keeps a line from spanning the time that was not measured.
    const samples = this.#history.flatMap((sample) => (sample.isResumed ? [undefined, sample] : [sample]));
    const times = samples.map((sample, index) => sample?.time ?? Number(samples[index + 1]?.time) - 1e-6);
    const metrics = labels.map((label) => samples.map((sample) => sample?.groups.get(label)?.[metric] ?? null));
    const costs = /** @type {const} */ (["stepMs", "drawMs"]).map((key) =>
      samples.map((sample) => sample?.[key] ?? null),
    );
    this.#charts[0].show("seconds", labels, [times, ...metrics]);
    this.#charts[1].show("seconds", ["tick", "drawing"], [times, ...costs]);
  }

  update() {
    super.update();
    if (!this.signal.aborted) this.#plot();
  }

  #export() {
    const rows = this.#history.flatMap(({ tick, time, groups }) =>
      [...groups].map(([label, metrics]) => [tick, time, label, ...METRICS.map((name) => metrics[name])]),
    );
    download("metrics.csv", csv([["tick", "time", "group", ...METRICS], ...rows]));
  }

  render() {
    return html`${menu("Metric", [...METRICS], metric, (name) => this.attempt(() => (metric = /** @type {any} */ (name))))}
      <section aria-label="Metric over time">${this.#charts[0].element}</section>
      <h3>Cost in milliseconds</h3>${this.#charts[1].element}
      <div class="row"><button @click=${() => this.#export()}>Metrics as CSV</button>${toggle("Trails", trails.isOn, (isOn) => trails.turn(this.stage, isOn))}</div>`;
  }
}
