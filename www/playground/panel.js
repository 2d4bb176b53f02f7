import { html, nothing, render } from "lit";
import { messageOf } from "./page.js";

/** @import { World } from "../api/index.js" */
/** @import { DrawDetail } from "../element/index.js" */
/** @import { Page } from "./page.js" */

/** Figures that change faster than this cannot be read. */
const REFRESH_MS = 150;

/** @param {Event} event */
export const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * A labelled menu.
 * @param {string} label
 * @param {string[]} choices
 * @param {string | undefined} chosen
 * @param {(choice: string) => unknown} choose
 */
export const menu = (label, choices, chosen, choose) =>
  html`<label class="field"><span>${label}</span><select aria-label=${label} @change=${(/** @type {Event} */ event) => choose(fieldOf(event).value)}>${choices.map(
    (choice) => html`<option .value=${choice} .selected=${choice === chosen}>${choice}</option>`,
  )}</select></label>`;

/**
 * @param {string} label
 * @param {boolean} isOn
 * @param {(isOn: boolean) => unknown} turn
 */
export const toggle = (label, isOn, turn) =>
  html`<label class="check"><input type="checkbox" .checked=${isOn} @change=${(/** @type {Event} */ event) => turn(fieldOf(event).checked)}> ${label}</label>`;

/** A part of the page that shows the world. Closing it removes all of its listeners. */
export class Panel {
  /** Whether it changes from tick to tick, and not only with edits. */
  isLive = false;
  error = "";
  #closed = new AbortController();
  #shown = { time: 0, revision: -1 };

  /**
   * @param {Page} page
   * @param {HTMLElement} host
   */
  constructor(page, host) {
    this.page = page;
    this.stage = page.stage;
    this.host = host;
  }

  get signal() {
    return this.#closed.signal;
  }

  /**
   * Listens to the element for as long as the panel is open.
   * @param {string} type
   * @param {(event: any) => void} listener
   * @param {AddEventListenerOptions} [options]
   */
  on(type, listener, options) {
    this.stage.addEventListener(type, listener, { ...options, signal: this.signal });
  }

  open() {
    this.on("load", () => this.update());
    this.on("draw", (/** @type {CustomEvent<DrawDetail>} */ { detail }) => {
      const { world, paused } = this.stage;
      if (!world) return;
      this.drawn(world, detail);
      const isDue = paused || performance.now() - this.#shown.time > REFRESH_MS;
      if (isDue && (this.isLive || world.revision !== this.#shown.revision)) this.update();
    });
    this.update();
    this.redraw();
  }

  close() {
    this.#closed.abort();
    this.redraw();
  }

  /** Asks the element for a frame, also while it is paused. */
  redraw() {
    this.stage.redraw();
  }

  update() {
    const { world } = this.stage;
    if (this.signal.aborted) return;
    this.#shown = { time: performance.now(), revision: world?.revision ?? -1 };
    render(
      html`${this.render(world)}${this.error ? html`<p class="error" role="alert">${this.error}</p>` : nothing}`,
      this.host,
    );
  }

  /**
   * Makes a change, and shows why if it is refused.
   * @param {(world: World) => unknown} change
   */
  async attempt(change) {
    try {
      this.error = "";
      if (this.stage.world) await change(this.stage.world);
    } catch (error) {
      this.error = messageOf(error);
    }
    this.update();
  }

  /**
   * @param {World | null} _world
   * @returns {unknown}
   */
  render(_world) {
    return nothing;
  }

  /**
   * Called after each frame, to draw over it or to sample it.
   * @param {World} _world
   * @param {DrawDetail} _frame
   */
  drawn(_world, _frame) {}
}
