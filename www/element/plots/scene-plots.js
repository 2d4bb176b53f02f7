// The plots that a figure's scene asks for.
import { html, nothing } from "lit";
import { windowOf } from "../owner-window.js";
import { placePlots } from "./placement.js";
import { PlotView } from "./plot-view.js";

/** @import { Figure, Plot } from "../types.js" */

export class ScenePlots {
  #figure;
  /** @type {PlotView[]} */
  #views = [];
  /** Placing the plots may resize the figure, which an observer must not do before the next frame. */
  #resizeObserver = new ResizeObserver(() => windowOf(this.#figure).requestAnimationFrame(() => this.#place()));

  /** @param {Figure} figure */
  constructor(figure) {
    this.#figure = figure;
  }

  /**
   * Makes, updates and closes views to match the plots, and returns their template.
   * @param {Plot[]} plots
   */
  update(plots) {
    if (plots.length !== this.#views.length) {
      // An observer that starts anew reports the size, even if that is the same.
      this.#resizeObserver.disconnect();
      if (plots.length > 0) this.#resizeObserver.observe(this.#figure);
    }
    for (const view of this.#views.splice(plots.length)) view.close();
    if (plots.length === 0) return nothing;
    for (const [index, plot] of plots.entries()) {
      this.#views[index] ??= new PlotView(this.#figure);
      this.#views[index].update(plot);
    }
    // Several plots may have to scroll, which the keyboard can do only if they take the focus.
    const tabIndex = plots.length > 1 ? 0 : nothing;
    return html`<div part="plots" class="plots" role="group" aria-label="Plots" tabindex=${tabIndex}>
      ${this.#views.map((view) => view.element)}
    </div>`;
  }

  #place() {
    placePlots(/** @type {ShadowRoot} */ (this.#figure.shadowRoot));
  }
}
