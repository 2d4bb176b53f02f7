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
  Help: () => import("./panels/help.js"),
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
   * The revision of the world when its title was read.
   * @type {number | undefined}
   */
  #titleRevision;

  /**
   * @param {Page} page
   * @param {HTMLElement} header
   * @param {HTMLElement} container
   */
  constructor(page, header, container) {
    this.#page = page;
    this.#header = header;
    this.#container = container;
    page.figure.addEventListener("error", () => this.#renderHeader());
    page.figure.addEventListener("load", () => this.#renderHeader());
    // An edit may change the title, and every edit is followed by a frame.
    page.figure.addEventListener("draw", () => {
      if (page.figure.world?.revision !== this.#titleRevision) this.#renderHeader();
    });
    addEventListener("keydown", (event) => this.#closeOnEscape(event));
    this.#renderHeader();
  }

  get isOpen() {
    return this.#openName !== undefined;
  }

  /**
   * @param {string} name
   * @param {{ takesFocus?: boolean }} [options] With the focus, Tab goes on into the panel.
   */
  async open(name, { takesFocus = false } = {}) {
    this.#clearFor(name);
    const module = await PANELS[name]().catch(() => undefined);
    // While the module was on its way, the user may have chosen another panel, or this one again.
    if (this.#openName !== name || this.#panel) return;
    if (!module) {
      this.close();
      this.#page.status.show({ problem: `${name} could not be fetched. Check the connection, and reload the page.` });
      return;
    }

    const host = document.createElement("div");
    host.className = "panel";
    // A panel with no controls must still be scrolled by keyboard.
    host.tabIndex = 0;
    this.#container.ariaLabel = name;
    const closeButton = html`<button class="icon" aria-label="Close ${name}" @click=${() => this.#dismiss()}>×</button>`;
    render(html`<div class="heading"><h2>${name}</h2>${closeButton}</div>${host}`, this.#container);
    this.#panel = new module.default(this.#page, host);
    this.#panel.open();
    if (takesFocus) host.focus({ preventScroll: true });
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
    render(nothing, this.#container);
  }

  /** @param {KeyboardEvent} event */
  #closeOnEscape(event) {
    // An editor may have used the key already, to close a list of completions.
    if (event.key === "Escape" && !event.defaultPrevented && this.isOpen) this.#dismiss();
  }

  /** Closes the panel, and leaves the focus on its button. */
  #dismiss() {
    const openButton = /** @type {HTMLElement | null} */ (this.#header.querySelector('[aria-expanded="true"]'));
    openButton?.focus();
    this.close();
  }

  /** @param {string} name */
  #panelButton(name) {
    const isOpen = name === this.#openName;
    const toggle = () => (isOpen ? this.close() : this.open(name, { takesFocus: true }));
    return html`<button aria-expanded=${isOpen} @click=${toggle}>${name}</button>`;
  }

  #renderHeader() {
    const { world } = this.#page.figure;
    const title = world?.get("/title");
    this.#titleRevision = world?.revision;
    document.title = title ? `${title} · Flockwork` : "Flockwork";
    const buttons = Object.keys(PANELS).map((name) => this.#panelButton(name));
    const template = html`<h1>Flockwork${title ? html` <span>${title}</span>` : nothing}</h1>
      <nav aria-label="Panels">${buttons}<a href="docs/index.html" target="_blank">Docs</a></nav>`;
    render(template, this.#header);
  }
}
