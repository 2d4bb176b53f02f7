// The base class of the panels. It renders a panel again whenever what the panel shows may have changed.
import { html, nothing, render } from "lit";
import { messageOf } from "../status-line.js";

/** @import { FlockworkError, World } from "../../api/index.js" */
/** @import { DrawDetail } from "../../element/index.js" */
/** @import { Page } from "../page.js" */

/** Numbers that change more often than this cannot be read. */
const REFRESH_MS = 150;

/** A part of the page that shows the world. A subclass overrides `render`, and perhaps `onFrame`. */
export class Panel {
  /** Whether it changes from tick to tick, and not only with edits. */
  isLive = false;
  /** This is shown under the panel's content. */
  error = "";
  #lifetime = new AbortController();
  #lastRenderTime = 0;
  #renderedEditCount = -1;

  /**
   * @param {Page} page
   * @param {HTMLElement} host The element to render into.
   */
  constructor(page, host) {
    this.page = page;
    this.figure = page.figure;
    this.workspace = page.workspace;
    this.host = host;
  }

  /** This aborts when the panel closes. */
  get signal() {
    return this.#lifetime.signal;
  }

  /**
   * Listens to the element for as long as the panel is open.
   * @param {string} type
   * @param {(event: any) => void} listener
   * @param {AddEventListenerOptions} [options]
   */
  listen(type, listener, options) {
    this.figure.addEventListener(type, listener, { ...options, signal: this.signal });
  }

  /**
   * Renders the panel whenever a part of the page fires `change`, for as long as the panel is open.
   * @param {EventTarget} part
   */
  watch(part) {
    part.addEventListener("change", () => this.update(), { signal: this.signal });
  }

  open() {
    this.listen("load", () => {
      // The error was about another world.
      this.error = "";
      this.update();
    });
    this.listen("error", () => this.update());
    this.listen("draw", (event) => this.#onDraw(event.detail));
    this.update();
    // The panel may draw over the picture, which does not happen by itself while the world is paused.
    this.figure.redraw();
  }

  close() {
    this.#lifetime.abort();
    this.figure.redraw();
  }

  /** @param {DrawDetail} frame */
  #onDraw(frame) {
    const { world, paused } = this.figure;
    if (!world) return;
    let hasChanged = this.isLive || this.workspace.editCount !== this.#renderedEditCount;
    try {
      this.onFrame(world, frame);
    } catch (error) {
      // A world may run although there is no memory left to measure it or to copy it.
      if (/** @type {FlockworkError} */ (error).code !== "limit") throw error;
      this.error = messageOf(error);
      hasChanged = true;
    }
    // While the world is paused, no later frame will come to make up for one that is skipped.
    const isDue = paused || performance.now() - this.#lastRenderTime > REFRESH_MS;
    if (isDue && hasChanged) this.update();
  }

  /** Renders the panel now, unless it has been closed. */
  update() {
    if (this.signal.aborted) return;
    const { world } = this.figure;
    this.#lastRenderTime = performance.now();
    this.#renderedEditCount = this.workspace.editCount;
    const content = this.render(world);
    const error = this.error ? html`<p class="error" role="alert">${this.error}</p>` : nothing;
    const hadFocus = this.host.contains(document.activeElement);
    render(html`${content}${error}`, this.host);
    // The control that had the focus may be gone, and the focus would then fall back to the top of the page.
    if (hadFocus && !this.host.contains(document.activeElement)) this.host.focus({ preventScroll: true });
  }

  /**
   * Runs something that the user has asked for, if there is a world, and then renders the panel.
   * The last error is cleared, and whatever `action` throws is shown in its place.
   * @param {(world: World) => unknown} action It is called at once, and may be asynchronous.
   */
  async attempt(action) {
    this.error = "";
    try {
      if (this.figure.world) await action(this.figure.world);
    } catch (error) {
      this.error = messageOf(error);
    }
    this.update();
  }

  /**
   * The panel's content, as anything that Lit can render.
   * @param {World | null} _world
   * @returns {unknown}
   */
  render(_world) {
    return nothing;
  }

  /**
   * This is called after each frame, to draw over it or to take a sample.
   * @param {World} _world
   * @param {DrawDetail} _frame
   */
  onFrame(_world, _frame) {}
}
