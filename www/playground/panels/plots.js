// The Plots panel: the metrics over time, and what a tick and a frame cost.
import { html, nothing } from "lit";
import { colorOfGroup } from "../../element/group-look.js";
import { MAX_GROUPS } from "../activities/sampler.js";
import { csv } from "../files/csv.js";
import { download } from "../files/download.js";
import { Chart } from "../widgets/chart.js";
import { checkbox } from "../widgets/inputs.js";
import { METRIC_NAMES, metricMenu } from "../widgets/metric-menu.js";
import { Panel } from "./panel.js";

/** @import { World } from "../../api/index.js" */
/** @import { MetricName } from "../widgets/metric-menu.js" */
/** @import { Sample } from "../work/run.js" */

/** The plots show this many of the latest samples, which is about a minute. */
const PLOTTED_SAMPLES = 600;

/**
 * This outlasts the panel.
 * @type {MetricName}
 */
let shownMetric = "polarization";

export default class PlotsPanel extends Panel {
  #metricChart = new Chart();
  #costChart = new Chart();

  open() {
    const { sampler } = this.page;
    sampler.start();
    this.watch(sampler);
    super.open();
  }

  close() {
    this.#metricChart.destroy();
    this.#costChart.destroy();
    super.close();
  }

  update() {
    super.update();
    if (!this.signal.aborted) this.#drawCharts();
  }

  #drawCharts() {
    const samples = this.workspace.run.samples.slice(-PLOTTED_SAMPLES);
    const x = samples.map((sample) => sample.time);
    /** @param {(sample: Sample) => number | undefined} read */
    const column = (read) => samples.map((sample) => read(sample) ?? null);

    const looks = this.workspace.world?.looks() ?? [];
    const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const groups = [...(samples.at(-1)?.metricsByGroup.keys() ?? [])];
    const metricLines = groups.map((group) => ({
      label: group,
      y: column((sample) => sample.metricsByGroup.get(group)?.[shownMetric]),
      color: colorOfGroup(looks, group, isDark) ?? getComputedStyle(this.host).color,
    }));
    const costLines = [
      { label: "tick", y: column((sample) => sample.stepMs) },
      { label: "drawing", y: column((sample) => sample.drawMs) },
    ];
    this.#metricChart.show({ xLabel: "seconds", x, lines: metricLines });
    this.#costChart.show({ xLabel: "seconds", x, lines: costLines });
  }

  #downloadCsv() {
    /** @type {unknown[][]} */
    const rows = [["tick", "time", "group", ...METRIC_NAMES]];
    for (const { tick, time, metricsByGroup } of this.workspace.run.samples) {
      for (const [group, metrics] of metricsByGroup) {
        rows.push([tick, time, group, ...METRIC_NAMES.map((name) => metrics[name])]);
      }
    }
    download("metrics.csv", csv(rows));
  }

  /** @param {World | null} world */
  render(world) {
    const { trails, sampler } = this.page;
    /** @param {MetricName} name */
    const chooseMetric = (name) => {
      shownMetric = name;
      this.update();
    };
    const trailsCheckbox = checkbox("Trails", trails.isOn, (isChecked) => trails.setOn(this.figure, isChecked));
    return html`${metricMenu(shownMetric, chooseMetric)}
      <section aria-label="Metric over time">${this.#metricChart.element}</section>
      <h3>Cost in milliseconds</h3>${this.#costChart.element}
      <div class="row"><button @click=${() => this.#downloadCsv()}>Metrics as CSV</button>${trailsCheckbox}</div>
      <p class="hint">${this.#describeSamples(world)}</p>
      ${sampler.problem ? html`<p class="error">${sampler.problem}</p>` : nothing}`;
  }

  /** @param {World | null} world */
  #describeSamples(world) {
    const { samples, isThinned } = this.workspace.run;
    if (!world || samples.length === 0) return "";
    const [first, last] = [0, -1].map((index) => samples.at(index)?.tick.toLocaleString("en"));
    const hasTooManyGroups = world.names().groups.length > MAX_GROUPS;
    const limit = hasTooManyGroups ? ` Only the first ${MAX_GROUPS} groups are measured.` : "";
    const extent = isThinned ? "samples, the older ones thinned out," : "every sample,";
    return `The file has ${extent} from tick ${first} to tick ${last}.${limit}`;
  }
}
