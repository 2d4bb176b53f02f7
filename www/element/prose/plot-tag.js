// The work of `<flock-plot>`: it reads a plot from the attributes, and shows it as a figure shows its own.
import { html, nothing, render } from "lit";
import { asError } from "../../api/error.js";
import { isOnDarkPage } from "../page-theme.js";
import { PlotView } from "../plots/plot-view.js";
import { FigureLink } from "./figure-link.js";

/** @import { Figure, Plot } from "../types.js" */

/** A plot of a scene may have no more names either. */
const MAX_NAMES = 32;

export class PlotTag {
  #host;
  #link;
  /** @type {{ figure: Figure, view: PlotView } | undefined} */
  #shown;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#host = host;
    this.#link = new FigureLink(host, () => this.update());
    this.#link.box.className = "plot-box";
    this.#link.box.part.add("frame");
  }

  update() {
    const link = this.#link;
    let figure;
    let content;
    try {
      figure = link.figure();
      const plot = this.#readPlot();
      if (figure !== this.#shown?.figure) this.#show(figure);
      this.#shown?.view.update(plot);
      content = this.#shown?.view.element ?? nothing;
    } catch (thrown) {
      this.#show(undefined);
      content = html`<p part="error" class="problem" role="alert">Flockwork: ${asError(thrown).message}</p>`;
    }
    link.copyTheme(figure, figure?._isDark ?? isOnDarkPage(this.#host));
    render(content, link.box);
  }

  close() {
    this.#link.close();
    this.#show(undefined);
  }

  /** @param {Figure | undefined} figure */
  #show(figure) {
    this.#shown?.view.close();
    this.#shown = figure && { figure, view: new PlotView(figure) };
  }

  /** @returns {Plot} */
  #readPlot() {
    const link = this.#link;
    const y = link.text("y")?.split(/\s+/) ?? [];
    if (y.length === 0) throw link.mistake('needs y="…", with the names of measures or metrics');
    if (y.length > MAX_NAMES) throw link.mistake(`takes at most ${MAX_NAMES} names`);
    const min = link.number("min");
    const max = link.number("max");
    if (min !== null && max !== null && min >= max) throw link.mistake("needs a min that is below its max");
    const window = link.number("window", { isPositive: true });
    return { label: link.text("label"), y, x: link.text("x"), min, max, window };
  }
}
