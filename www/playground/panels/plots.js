// The Plots panel: the metrics over time, and what a tick and a frame cost.
import { html } from "lit";
import { csv } from "../files/csv.js";
import { download } from "../files/download.js";
import { Trails } from "../overlays/trails.js";
import { Chart } from "../widgets/chart.js";
import { checkbox } from "../widgets/inputs.js";
import { METRIC_NAMES, metricMenu } from "../widgets/metric-menu.js";
import { Panel } from "./panel.js";

/** @import { Metrics, World } from "../../api/index.js" */
/** @import { DrawDetail } from "../../element/index.js" */
/** @import { MetricName } from "../widgets/metric-menu.js" */

/**
 * @typedef {object} Sample
 * @property {number} tick
 * @property {number} time
 * @property {number} stepMs The mean cost of a tick, in the frames between this sample and the one before.
 * @property {number} drawMs The mean cost of drawing one of those frames.
 * @property {Map<string, Metrics>} metricsByGroup
 * @property {boolean} isAfterGap Whether it is the first since the panel was opened.
 */

/** Together, these make a plot about a minute long. */
const MAX_SAMPLES = 600;
const MIN_SAMPLE_INTERVAL_MS = 100;
/** The wait after a sample is at least this many times its cost, so a huge world does not take over the page. */
const WAIT_PER_COST = 10;
/** There are this many colours for lines. */
const MAX_GROUPS = 8;
/** uPlot needs its x values to rise, so a gap is put this many seconds before the sample that ends it. */
const GAP_OFFSET = 1e-6;

// These three outlast the panel. Samples are taken only while it is open, and are kept while it is not.
const trails = new Trails();
/** @type {WeakMap<World, Sample[]>} */
const samplesByWorld = new WeakMap();
/** @type {MetricName} */
let shownMetric = "polarization";

function zeroCost() {
  return { stepMs: 0, ticks: 0, drawMs: 0, frames: 0 };
}

/**
 * The metrics of each group, or of all agents if there are no groups.
 * @param {World} world
 */
function measureGroups(world) {
  const labels = world.names().groups.slice(0, MAX_GROUPS);
  if (labels.length === 0) return new Map([["all", world.metrics()]]);
  return new Map(labels.map((label) => [label, world.metrics(label)]));
}

export default class PlotsPanel extends Panel {
  #metricChart = new Chart();
  #costChart = new Chart();
  #costSinceSample = zeroCost();
  /**
   * When the next sample is due, by `performance.now()`. It is absent until the first has been taken.
   * @type {number | undefined}
   */
  #nextSampleTime;

  close() {
    this.#metricChart.destroy();
    this.#costChart.destroy();
    super.close();
  }

  /** The samples of the world on show. */
  get #samples() {
    const { world } = this.figure;
    return (world && samplesByWorld.get(world)) ?? [];
  }

  /**
   * @param {World} world
   * @param {DrawDetail} frame
   */
  onFrame(world, frame) {
    const isNewTick = world.tick !== this.#samples.at(-1)?.tick;
    const isDue = this.figure.paused || performance.now() >= (this.#nextSampleTime ?? 0);
    if (isNewTick && isDue) {
      this.#takeSample(world);
      this.#drawCharts();
      return;
    }
    const cost = this.#costSinceSample;
    cost.stepMs += frame.stepMs;
    cost.ticks += frame.ticks;
    cost.drawMs += frame.drawMs;
    cost.frames++;
  }

  /** @param {World} world */
  #takeSample(world) {
    const startTime = performance.now();
    const cost = this.#costSinceSample;
    const sample = {
      tick: world.tick,
      time: world.time,
      stepMs: cost.stepMs / Math.max(1, cost.ticks),
      drawMs: cost.drawMs / Math.max(1, cost.frames),
      metricsByGroup: measureGroups(world),
      isAfterGap: this.#nextSampleTime === undefined,
    };
    samplesByWorld.set(world, [...this.#samples, sample].slice(-MAX_SAMPLES));
    this.#costSinceSample = zeroCost();
    const sampleMs = performance.now() - startTime;
    this.#nextSampleTime = startTime + Math.max(MIN_SAMPLE_INTERVAL_MS, WAIT_PER_COST * sampleMs);
  }

  update() {
    super.update();
    if (!this.signal.aborted) this.#drawCharts();
  }

  #drawCharts() {
    // A point with no sample keeps a line from spanning the time that was not measured.
    /** @type {{ time: number, sample?: Sample }[]} */
    const points = [];
    for (const sample of this.#samples) {
      if (sample.isAfterGap) points.push({ time: sample.time - GAP_OFFSET });
      points.push({ time: sample.time, sample });
    }
    const x = points.map((point) => point.time);
    /**
     * @param {string} label
     * @param {(sample: Sample) => number | undefined} read
     */
    const line = (label, read) => ({ label, y: points.map(({ sample }) => (sample && read(sample)) ?? null) });

    const groups = [...(this.#samples.at(-1)?.metricsByGroup.keys() ?? [])];
    const metricLines = groups.map((group) => line(group, (sample) => sample.metricsByGroup.get(group)?.[shownMetric]));
    const costLines = [line("tick", (sample) => sample.stepMs), line("drawing", (sample) => sample.drawMs)];
    this.#metricChart.show({ xLabel: "seconds", x, lines: metricLines });
    this.#costChart.show({ xLabel: "seconds", x, lines: costLines });
  }

  #downloadCsv() {
    /** @type {unknown[][]} */
    const rows = [["tick", "time", "group", ...METRIC_NAMES]];
    for (const { tick, time, metricsByGroup } of this.#samples) {
      for (const [group, metrics] of metricsByGroup) {
        rows.push([tick, time, group, ...METRIC_NAMES.map((name) => metrics[name])]);
      }
    }
    download("metrics.csv", csv(rows));
  }

  render() {
    /** @param {MetricName} name */
    const chooseMetric = (name) =>
      this.attempt(() => {
        shownMetric = name;
      });
    const trailsCheckbox = checkbox("Trails", trails.isOn, (isChecked) => trails.setOn(this.figure, isChecked));
    return html`${metricMenu(shownMetric, chooseMetric)}
      <section aria-label="Metric over time">${this.#metricChart.element}</section>
      <h3>Cost in milliseconds</h3>${this.#costChart.element}
      <div class="row"><button @click=${() => this.#downloadCsv()}>Metrics as CSV</button>${trailsCheckbox}</div>`;
  }
}
