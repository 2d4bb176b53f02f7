// The Plots panel: the scene's measures and the metrics over time, and what a tick and a frame cost.
import { html, nothing } from "lit";
import { isMetricName, METRIC_NAMES } from "../../api/metric-names.js";
import { looksWithEmptyGroups } from "../../element/group-look.js";
import { Chart } from "../../element/plots/chart.js";
import { colorOfGroup } from "../../element/plots/group-color.js";
import { colorsOfNames } from "../../element/plots/name-colors.js";
import { settingAt } from "../../element/settings.js";
import { MAX_GROUPS } from "../activities/metrics-recorder.js";
import { csv } from "../files/csv.js";
import { download } from "../files/download.js";
import { checkbox, labelOf, menu } from "../widgets/inputs.js";
import { Panel } from "./panel.js";

/** @import { World } from "../../api/index.js" */
/** @import { MetricName } from "../../api/metric-names.js" */
/** @import { Sample } from "../work/run.js" */

/** The plots show this many of the latest samples, which is a minute or more in most scenes. */
const PLOTTED_SAMPLES = 600;

/** In the menu, a measure is this and then its name, since a metric may have the same name. */
const MEASURE_PREFIX = "measure:";
const ALL_MEASURES = "allMeasures";

/** The user's choice in the menu. This outlasts the panel. */
let chosenPlot = "";

/** @param {string} plot */
function wordsFor(plot) {
  return plot.startsWith(MEASURE_PREFIX) ? plot.slice(MEASURE_PREFIX.length) : labelOf(plot);
}

/**
 * A line for each group, and one for all agents. A group that has died out keeps its line.
 * @param {Sample[]} samples
 * @param {MetricName} metric
 */
function metricLines(samples, metric) {
  const groups = [...(samples.at(-1)?.metricsByGroup.keys() ?? [])];
  const everyone = groups.splice(-1);
  const pastGroups = samples.flatMap((sample) => [...sample.metricsByGroup.keys()].slice(0, -1));
  const labels = new Set([...[...new Set([...pastGroups, ...groups])].slice(-MAX_GROUPS), ...everyone]);
  // An empty group has a count, but nothing else that could be measured.
  const valueIfEmpty = metric === "count" ? 0 : null;
  return [...labels].map((label) => ({
    label,
    y: samples.map((sample) => sample.metricsByGroup.get(label)?.[metric] ?? valueIfEmpty),
  }));
}

/**
 * @param {Sample[]} samples
 * @param {string[]} names
 */
function measureLines(samples, names) {
  return names.map((label) => ({ label, y: samples.map((sample) => sample.measures.get(label) ?? null) }));
}

export default class PlotsPanel extends Panel {
  #metricChart = new Chart();
  #costChart = new Chart();

  open() {
    const { metricsRecorder } = this.page;
    metricsRecorder.start();
    this.watch(metricsRecorder);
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

  /** The names of the scene's measures. */
  get #measures() {
    return [...(this.page.metricsRecorder.samples.at(-1)?.measures.keys() ?? [])];
  }

  /**
   * What the menu offers, and which of that is on show. A scene's own measures come first.
   * @param {string[]} measures
   */
  #plots(measures) {
    const together = measures.length > 1 ? [ALL_MEASURES] : [];
    const plots = [...together, ...measures.map((name) => MEASURE_PREFIX + name), ...METRIC_NAMES];
    return { plots, shown: plots.includes(chosenPlot) ? chosenPlot : plots[0] };
  }

  /** @param {Sample[]} samples */
  #shownLines(samples) {
    const measures = this.#measures;
    const { shown } = this.#plots(measures);
    const lines = isMetricName(shown)
      ? metricLines(samples, shown)
      : measureLines(samples, shown === ALL_MEASURES ? measures : [wordsFor(shown)]);

    // A line has the colour of the group of its name. That of all agents has the text's.
    const { world } = this.workspace;
    const labels = lines.map(({ label }) => label);
    const looks = world ? looksWithEmptyGroups(world, labels) : [];
    const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const colored = lines.map((line) => ({ ...line, color: colorOfGroup(looks, line.label, isDark) }));
    if (isMetricName(shown))
      return colored.map((line) => ({ ...line, color: line.color ?? getComputedStyle(this.host).color }));
    // Measures get the colours of their names, as in the figure, unless their groups' can be told apart.
    const ownColors = world ? colorsOfNames(world, labels) : [];
    const areDistinct = new Set(colored.map(({ color }) => color)).size === lines.length;
    return colored.map((line, index) => ({ ...line, color: (areDistinct && line.color) || ownColors[index] }));
  }

  #drawCharts() {
    const samples = this.page.metricsRecorder.samples.slice(-PLOTTED_SAMPLES);
    const x = samples.map((sample) => sample.time);
    // A frame that runs many ticks takes several samples, and only the first has the cost of the frame before.
    const costs = samples.filter((sample) => sample.drawMs !== undefined);
    const costLines = [
      { label: "tick", y: costs.map((sample) => sample.stepMs ?? null) },
      { label: "drawing", y: costs.map((sample) => sample.drawMs ?? null) },
    ];
    // One sample spans no time, so it is shown at the end of the run so far.
    /** @type {[number, number] | undefined} */
    const xRange = x.length === 1 && x[0] > 0 ? [0, x[0]] : undefined;
    const axis = { kind: /** @type {const} */ ("table"), xLabel: "seconds", xRange };
    this.#metricChart.show({ ...axis, x, lines: this.#shownLines(samples) });
    this.#costChart.show({ ...axis, x: costs.map((sample) => sample.time), lines: costLines });
  }

  #downloadCsv() {
    const { samples } = this.page.metricsRecorder;
    const measureNames = [...new Set(samples.flatMap((sample) => [...sample.measures.keys()]))];
    /** @type {unknown[][]} */
    const rows = [["tick", "time", "group", ...METRIC_NAMES, ...measureNames]];
    for (const { tick, time, metricsByGroup, measures } of samples) {
      // Measures are of the whole world, so each group's row has the same.
      const values = measureNames.map((name) => measures.get(name));
      for (const [group, metrics] of metricsByGroup) {
        rows.push([tick, time, group, ...METRIC_NAMES.map((name) => metrics[name]), ...values]);
      }
    }
    download("metrics.csv", csv(rows));
  }

  /** @param {World | null} world */
  render(world) {
    const { metricsRecorder } = this.page;
    const { plots, shown } = this.#plots(this.#measures);
    const isWaiting = this.figure.paused && metricsRecorder.samples.length === 1;
    /** @param {string} plot */
    const choosePlot = (plot) => {
      chosenPlot = plot;
      this.update();
    };
    return html`${menu("Metric", plots, shown, choosePlot, wordsFor)}
      <section aria-label="Metric over time">${this.#metricChart.element}</section>
      ${isWaiting ? html`<p class="hint">Measuring starts here. Play or step, and the lines grow.</p>` : nothing}
      <h3>Cost in milliseconds</h3>${this.#costChart.element}
      <div class="row"><button @click=${() => this.#downloadCsv()}>Metrics as CSV</button>${this.#trailsCheckbox(world)}</div>
      <p class="hint">${this.#describeSamples(world)}</p>
      ${metricsRecorder.problem ? html`<p class="error">${metricsRecorder.problem}</p>` : nothing}`;
  }

  /** @param {World | null} world */
  #trailsCheckbox(world) {
    const overlays = this.figure._overlays;
    const hasSceneTrails = world !== null && settingAt(world, "/trails") > 0;
    return checkbox("Trails", overlays.hasTrails ?? hasSceneTrails, (isChecked) => {
      // A choice that agrees with this scene leaves the next one to decide for itself.
      overlays.hasTrails = isChecked === hasSceneTrails ? undefined : isChecked;
      this.figure.redraw();
    });
  }

  /** @param {World | null} world */
  #describeSamples(world) {
    const { samples } = this.page.metricsRecorder;
    if (!world || samples.length === 0) return "";
    const [first, last] = [0, -1].map((index) => samples.at(index)?.tick.toLocaleString("en"));
    const hasTooManyGroups = world.names().groups.length > MAX_GROUPS;
    const limit = hasTooManyGroups ? ` Only the first ${MAX_GROUPS} groups are measured.` : "";
    const extent = this.workspace.run.minStride > 1 ? "samples, thinned out," : "every sample,";
    return `The file has ${extent} from tick ${first} to tick ${last}.${limit}`;
  }
}
