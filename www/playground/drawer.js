// The drawer that holds one panel at a time, and the header whose buttons open it.
import { html, nothing, render } from "lit";

/** @import { Page } from "./page.js" */
/** @import { Panel } from "./panels/panel.js" */

/**
 * The panels, by the label of their button. Each is fetched when it is first opened, and exists only
 * while it is open.
 * @type {Record<string, () => Promise<{ default: new (page: Page, host: HTMLElement) => Panel }>>}
 */
const PANELS = {
  Scenes: () => import("./panels/scenes.js"),
  Inspect: () => import("./panels/inspect.js"),
  Rules: () => import("./panels/rules.js"),
  Tools: () => import("./panels/tools.js"),
  Console: () => import("./panels/console.js"),
  Code: () => import("./panels/code.js"),
  Plots: () => import("./panels/plots.js"),
  Sweep: () => import("./panels/sweep.js"),
  Share: () => import("./panels/share.js"),
};

export class Drawer {
  #page;
  #header;
  #container;
  /**
   * The name of the panel that is open, or is being fetched.
   * @type {string | undefined}
   */
  #openName;
  /** @type {Panel | undefined} */
  #panel;

  /**
   * @param {Page} page
   * @param {HTMLElement} header
   * @param {HTMLElement} container
   */
  constructor(page, header, container) {
    this.#page = page;
    this.#header = header;
    this.#container = container;
    page.figure.addEventListener("load", () => this.#renderHeader());
    container.addEventListener("keydown", (event) => this.#closeOnEscape(event));
    this.#renderHeader();
  }

  get isOpen() {
    return this.#openName !== undefined;
  }

  /** @param {string} name */
  async open(name) {
    this.#clearFor(name);
    const { default: PanelClass } = await PANELS[name]();
    // While the module was on its way, the user may have chosen another panel, or this one again.
    if (this.#openName !== name || this.#panel) return;

    const title = document.createElement("h2");
    title.textContent = name;
    const host = document.createElement("div");
    this.#container.ariaLabel = name;
    this.#container.append(title, host);
    this.#panel = new PanelClass(this.#page, host);
    this.#panel.open();
  }

  close() {
    this.#clearFor(undefined);
  }

  /**
   * Closes any panel, and leaves the drawer empty for the next one, or hidden if there is none.
   * @param {string | undefined} name
   */
  #clearFor(name) {
    this.#openName = name;
    this.#panel?.close();
    this.#panel = undefined;
    this.#renderHeader();
    this.#container.hidden = !name;
    this.#container.replaceChildren();
  }

  /** @param {KeyboardEvent} event */
  #closeOnEscape(event) {
    // An editor may have used the key already, to close a list of completions.
    if (event.key !== "Escape" || event.defaultPrevented) return;
    const openButton = /** @type {HTMLElement | null} */ (this.#header.querySelector('[aria-expanded="true"]'));
    openButton?.focus();
    this.close();
  }

  /** @param {string} name */
  #panelButton(name) {
    const isOpen = name === this.#openName;
    const toggle = () => (isOpen ? this.close() : this.open(name));
    return html`<button aria-expanded=${isOpen} @click=${toggle}>${name}</button>`;
  }

  #renderHeader() {
    const title = this.#page.figure.world?.get("/title");
    document.title = title ? `${title} · Flockwork` : "Flockwork";
    const buttons = Object.keys(PANELS).map((name) => this.#panelButton(name));
    const template = html`<h1>Flockwork${title ? html` <span>${title}</span>` : nothing}</h1>
      <nav aria-label="Panels">${buttons}<a href="docs/index.html">Docs</a></nav>`;
    render(template, this.#header);
  }
}
