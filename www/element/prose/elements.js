// `<flock-slider>` and `<flock-plot>`, which stand in the prose round a figure. These classes only follow
// the tags' lives. The code that does their work is fetched on demand.
import { asError } from "../../api/error.js";
import { loadFigureCode } from "../on-demand.js";

/** @typedef {{ update(): void, close(): void }} Tag */

class ProseElement extends HTMLElement {
  #tagClass;
  /** @type {Tag | undefined} */
  #tag;
  #root = this.attachShadow({ mode: "open" });

  /** @param {"SliderTag" | "PlotTag"} tagClass */
  constructor(tagClass) {
    super();
    this.#tagClass = tagClass;
  }

  async connectedCallback() {
    try {
      const code = await loadFigureCode();
      if (!this.isConnected || this.#tag) return;
      this.#root.replaceChildren();
      this.#tag = new code[this.#tagClass](this);
      this.#tag.update();
    } catch (thrown) {
      this.#root.textContent = `Flockwork: ${asError(thrown).message}`;
    }
  }

  disconnectedCallback() {
    this.#tag?.close();
    this.#tag = undefined;
  }

  attributeChangedCallback() {
    this.#tag?.update();
  }
}

/** `<flock-slider>`: a slider for one setting of a figure. */
export class FlockSlider extends ProseElement {
  static observedAttributes = ["for", "pointer", "label", "min", "max", "step"];

  constructor() {
    super("SliderTag");
  }
}

/** `<flock-plot>`: a plot of a figure's measures or metrics. */
export class FlockPlot extends ProseElement {
  static observedAttributes = ["for", "y", "x", "label", "min", "max", "window"];

  constructor() {
    super("PlotTag");
  }
}
