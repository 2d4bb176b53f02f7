// The bar under the picture, which is always open. It has Undo, Redo, Rewind, the switch to three
// dimensions, and the status line.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { messageOf } from "../status-line.js";
import { inputOf } from "../widgets/inputs.js";
import { setDimensions } from "../work/dimensions.js";
import { Panel } from "./panel.js";

/** @import { World } from "../../api/index.js" */
/** @import { Direction } from "../work/history.js" */

/** These are SVG paths on a square of 16. */
const ICONS = {
  undo: "M6 2 1.500 6 6 10V7h4a2.500 2.500 0 0 1 0 5H7v2h3a4.500 4.500 0 0 0 0-9H6z",
  redo: "m10 2 4.500 4L10 10V7H6a2.500 2.500 0 0 0 0 5h3v2H6a4.500 4.500 0 0 1 0-9h4z",
};

export class TimelineBar extends Panel {
  isLive = true;
  /**
   * The tick that a replay is on its way to. The thumb stays there meanwhile.
   * @type {number | undefined}
   */
  #targetTick;

  open() {
    this.watch(this.page.status);
    this.watch(this.workspace);
    super.open();
  }

  /** @param {World} world */
  onFrame(world) {
    this.workspace.run.keyframes.captureIfDue(world);
  }

  /** @param {number} tick */
  async #seek(tick) {
    this.#targetTick = tick;
    await this.workspace.rewind(tick);
    // A later seek may have taken over meanwhile.
    if (this.#targetTick === tick) this.#targetTick = undefined;
    this.update();
  }

  /** @param {World | null} world */
  render(world) {
    const tick = world?.tick ?? 0;
    const seconds = world?.time ?? 0;
    const firstTick = this.workspace.source?.start.firstTick ?? 0;
    /** @param {Event} event */
    const onInput = (event) => this.#seek(inputOf(event).valueAsNumber);
    // The status line comes and goes, so it is above the controls, which then stay under the pointer.
    return html`${this.#statusRow()}
      <div class="row">
        <span class="pair">${this.#travelButton("undo", "Undo")}${this.#travelButton("redo", "Redo")}</span>
        <label for="rewind">Rewind</label>
        <input id="rewind" type="range" min=${firstTick} max=${this.workspace.lastTick}
          .value=${live(String(this.#targetTick ?? tick))} @input=${onInput}>
        <span class="figure">tick ${tick.toLocaleString("en")}<span class="seconds"> · ${seconds.toFixed(1)} s</span></span>
        ${this.#dimensionsButton(world?.dimensions === 3)}
      </div>`;
  }

  /** @param {boolean} isInSpace */
  #dimensionsButton(isInSpace) {
    const toggle = () =>
      setDimensions(this.workspace, isInSpace ? 2 : 3).catch((error) =>
        this.page.status.show({ problem: messageOf(error) }),
      );
    const title = `Start the agents again in ${isInSpace ? "two" : "three"} dimensions`;
    return html`<button class="dimensions" aria-pressed=${isInSpace} title=${title} @click=${toggle}>3D</button>`;
  }

  /**
   * @param {Direction} direction
   * @param {string} name
   */
  #travelButton(direction, name) {
    const step = this.workspace.history.next(direction);
    const title = step ? `${name} ${step.label}` : `Nothing to ${direction}`;
    const icon = html`<svg viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[direction]}></path></svg>`;
    // A button that became `disabled` would lose the focus.
    return html`<button class="icon" aria-label=${name} title=${title} aria-disabled=${!step}
      @click=${() => this.workspace.travel(direction)}>${icon}</button>`;
  }

  #statusRow() {
    const { status } = this.page;
    const { text, problem, progress } = status;
    const isReplaying = progress !== undefined;
    const dismiss = () => (isReplaying ? this.workspace.cancel() : status.clear());
    const content = html`<div class="words" tabindex="0">
        ${problem ? html`<p class="error">${problem}</p>` : nothing}${text ? html`<p>${text}</p>` : nothing}
      </div>
      ${isReplaying ? html`<progress aria-label="Replay" .value=${progress}></progress>` : nothing}
      <button @click=${dismiss}>${isReplaying ? "Cancel" : "Dismiss"}</button>`;
    return html`<div class="row status" role="status">${text || problem ? content : nothing}</div>`;
  }
}
