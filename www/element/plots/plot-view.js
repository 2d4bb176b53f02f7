// One plot of a figure's world: its title, its chart, and what a screen reader says of it.
import { html, nothing, render } from "lit";
import { asError } from "../../api/error.js";
import { looksWithEmptyGroups } from "../group-look.js";
import { windowOf } from "../owner-window.js";
import { colorOfGroup } from "./group-color.js";
import { colorsOfNames } from "./name-colors.js";
import { formatValue } from "./number-text.js";
import { findQuantities, findXQuantity } from "./quantities.js";
import { samplerOf } from "./sampler.js";

/** @import { World } from "../../api/world.js" */
/** @import { Figure, Plot } from "../types.js" */
/** @import { Chart, ChartData } from "./chart.js" */
/** @import { Curve, Order, Sampler } from "./sampler.js" */

/** A plot of the whole run starts with an axis of this many real seconds, so that its line grows from the left. */
const FIRST_AXIS_SECONDS = 10;
/** A plot that is off screen is drawn this seldom. That is enough for a screenshot of the whole page. */
const OFF_SCREEN_DELAY_MS = 500;

/**
 * What a screen reader says of a plot.
 * @param {Plot} plot
 * @param {ChartData} data
 */
function describe({ label }, { kind, xLabel, x, lines }) {
  const lastX = formatValue(x.at(-1));
  const axis = kind === "phase" ? `against ${xLabel}, which is now ${lastX}` : `over time, up to ${lastX} seconds`;
  const sentences = lines.map((line) => {
    const values = line.y.filter((value) => value !== null);
    if (values.length === 0) return `${line.label} has no value.`;
    const range = `${formatValue(Math.min(...values))} to ${formatValue(Math.max(...values))}`;
    return `${line.label} is ${formatValue(line.y.at(-1))}, and has ranged from ${range}.`;
  });
  return [`${label ? `${label}: a` : "A"} plot ${axis}.`, ...sentences].join(" ");
}

/** It must be closed, and is not used again after that. */
export class PlotView {
  element = document.createElement("div");
  #figure;
  #lifetime = new AbortController();
  /** @type {Chart | undefined} */
  #chart;
  /**
   * What is plotted. It is absent while there is no world, or the plot's names mean nothing in it.
   * @type {{ world: World, sampler: Sampler, order: Order, colors: string[] } | undefined}
   */
  #subject;
  /** @type {Plot | undefined} */
  #plot;
  /** This sums up what `#subject` was made for, besides its world. */
  #subjectKey = "";
  /** This sums up what was drawn last, so that a tick which brings no sample draws nothing. */
  #drawnKey = "";
  #problem = "";
  #loadProblem = "";
  #isOnScreen = false;
  /** @type {(() => void) | undefined} */
  #cancelDraw;

  /** @param {Figure} figure */
  constructor(figure) {
    this.#figure = figure;
    this.element.className = "plot";
    this.element.part.add("plot");
    this.#watchVisibility();
    windowOf(figure).addEventListener("beforeprint", () => this.#draw(), { signal: this.#lifetime.signal });
    this.#loadChart();
  }

  /**
   * Call this whenever the plot, the figure's world, its scene or its theme may have changed.
   * @param {Plot} plot
   */
  update(plot) {
    const { world, _isDark: isDark } = this.#figure;
    const subjectKey = JSON.stringify([plot, world?.revision, isDark]);
    if (subjectKey !== this.#subjectKey || (world ?? undefined) !== this.#subject?.world) {
      this.#subjectKey = subjectKey;
      this.#plot = plot;
      this.#drawnKey = "";
      this.#follow(world?.freed ? null : world, plot);
    }
    this.#requestDraw();
  }

  close() {
    this.#lifetime.abort();
    this.#cancelDraw?.();
    this.#subject?.sampler.remove(this.#subject.order);
    this.#figure._setOnlooker(this.element, false);
    this.#chart?.destroy();
  }

  /** uPlot is a chunk of its own, which a page fetches only if it has a plot. */
  async #loadChart() {
    try {
      const { Chart } = await import("./chart.js");
      if (this.#lifetime.signal.aborted) return;
      this.#chart = new Chart();
    } catch {
      this.#loadProblem = "The plot's code could not be loaded. Check the connection, and reload the page.";
    }
    this.#drawnKey = "";
    this.#draw();
  }

  #watchVisibility() {
    const observer = new (windowOf(this.#figure).IntersectionObserver)((entries) => {
      this.#isOnScreen = entries[entries.length - 1].isIntersecting;
      this.#figure._setOnlooker(this.element, this.#isOnScreen);
      this.#draw();
    });
    observer.observe(this.element);
    this.#lifetime.signal.addEventListener("abort", () => observer.disconnect());
  }

  /**
   * @param {World | null} world
   * @param {Plot} plot
   */
  #follow(world, plot) {
    const old = this.#subject;
    this.#subject = undefined;
    this.#problem = "";
    try {
      if (world) this.#subject = this.#subjectOf(world, plot);
      this.#subject?.sampler.add(this.#subject.order);
    } catch (thrown) {
      this.#problem = asError(thrown).message;
    }
    // This comes last, since a sampler that is left with no order stops, and would have to start again.
    old?.sampler.remove(old.order);
  }

  /**
   * @param {World} world
   * @param {Plot} plot
   */
  #subjectOf(world, { x, y, window }) {
    const lines = findQuantities(world, y);
    // The quantity of the x axis comes last.
    const quantities = x ? [...lines, findXQuantity(world, x)] : lines;
    const looks = looksWithEmptyGroups(
      world,
      lines.flatMap(({ group }) => group ?? []),
    );
    const names = lines.map(({ name }) => name);
    const ownColors = colorsOfNames(world, names);
    const colors = lines.map(({ group }, index) => {
      return (group && colorOfGroup(looks, group, this.#figure._isDark)) || ownColors[index];
    });
    const order = { quantities, window, onSample: () => this.#requestDraw() };
    return { world, sampler: samplerOf(world), order, colors };
  }

  #requestDraw() {
    if (this.#cancelDraw || this.#lifetime.signal.aborted) return;
    const view = windowOf(this.element);
    if (this.#isOnScreen) {
      const id = view.requestAnimationFrame(() => this.#draw());
      this.#cancelDraw = () => view.cancelAnimationFrame(id);
    } else {
      const id = view.setTimeout(() => this.#draw(), this.#drawnKey ? OFF_SCREEN_DELAY_MS : 0);
      this.#cancelDraw = () => view.clearTimeout(id);
    }
  }

  #draw() {
    this.#cancelDraw?.();
    this.#cancelDraw = undefined;
    const plot = this.#plot;
    const subject = this.#subject;
    if (!plot || this.#lifetime.signal.aborted) return;
    if (!subject || subject.world.freed) {
      this.#render(plot, undefined, this.#problem);
      return;
    }
    try {
      // A reader who steps through a paused figure sees each tick, and not only those that are sampled.
      const curve = subject.sampler.curveOf(subject.order, { withPresent: this.#figure.paused });
      const { isCatchingUp } = subject.sampler;
      const drawnKey = JSON.stringify([
        curve.ticks.length,
        curve.ticks.at(-1),
        curve.values.map((it) => it.at(-1)),
        isCatchingUp,
      ]);
      if (drawnKey === this.#drawnKey) return;
      this.#drawnKey = drawnKey;
      this.element.ariaBusy = String(isCatchingUp || !(this.#chart || this.#loadProblem));
      // This lets tests see what is drawn. It is not promised.
      Object.assign(this.element, { _curve: curve });
      this.#render(plot, this.#chartData(plot, subject, curve), "");
    } catch (thrown) {
      this.#drawnKey = "";
      this.#render(plot, undefined, asError(thrown).message);
    }
  }

  /**
   * @param {Plot} plot
   * @param {{ world: World, order: Order, colors: string[] }} subject
   * @param {Curve} curve
   * @returns {ChartData}
   */
  #chartData({ x, min, max, window }, { world, order, colors }, { seconds, values }) {
    const lines = colors.map((color, index) => ({ label: order.quantities[index].name, y: values[index], color }));
    if (x)
      return { kind: "phase", xLabel: order.quantities[lines.length].name, x: values[lines.length], lines, min, max };

    const now = seconds.at(-1) ?? 0;
    const first = window ? Math.max(0, now - window) : (seconds[0] ?? 0);
    const span = window ?? Math.max(now - first, FIRST_AXIS_SECONDS * (world.get("/timeScale") || 1));
    return { kind: "time", xLabel: "seconds", x: seconds, lines, min, max, xRange: [first, first + span] };
  }

  /**
   * @param {Plot} plot
   * @param {ChartData | undefined} data
   * @param {string} problem
   */
  #render(plot, data, problem) {
    const message = problem || this.#loadProblem;
    const title = plot.label ? html`<p class="plot-title">${plot.label}</p>` : nothing;
    const picture = data
      ? html`<div class="plot-picture" role="img" aria-label=${describe(plot, data)}>${this.#chart?.element}</div>`
      : nothing;
    const alert = html`<p part="error" class="problem" role="alert">Flockwork: ${message}</p>`;
    render(html`${title}${message ? alert : picture}`, this.element);
    if (data) this.#chart?.show(data);
  }
}
