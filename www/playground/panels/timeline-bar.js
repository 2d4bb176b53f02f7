// The bar under the picture, which is always open. It rewinds the run, and shows the status line.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { Keyframes } from "../keyframes.js";
import { inputOf } from "../widgets/inputs.js";
import { Panel } from "./panel.js";

/** @import { Recording, World } from "../../api/index.js" */

/**
 * A rewind that the world has not yet moved on from. Until it does, the user can scrub forward again.
 * @typedef {object} Rewind
 * @property {Recording} recording The whole run, as it was before rewinding.
 * @property {number} tick That of the world on show when it was reached.
 * @property {number} revision That of the world on show when it was reached.
 */

export class TimelineBar extends Panel {
  isLive = true;
  #keyframes = new Keyframes();
  /** The earliest tick that the run can go back to. It is not 0 in a run that started from a snapshot. */
  #firstTick = 0;
  /** @type {Rewind | undefined} */
  #rewind;
  /**
   * The tick that a replay is on its way to. The thumb stays there meanwhile.
   * @type {number | undefined}
   */
  #targetTick;

  open() {
    this.page.addEventListener("status", () => this.update(), { signal: this.signal });
    this.listen("load", () => this.#onLoad(/** @type {World} */ (this.figure.world)));
    super.open();
  }

  /** @param {World} world */
  #onLoad(world) {
    if (this.page.isRewound && this.#rewind) {
      this.#rewind.tick = world.tick;
      this.#rewind.revision = world.revision;
      return;
    }
    this.#keyframes = new Keyframes();
    this.#rewind = undefined;
    // A recording can be costly to make, and a world at tick 0 has no need of one.
    this.#firstTick = world.tick;
    this.attempt(() => {
      if (world.tick > 0) this.#firstTick = world.recording().firstTick;
    });
  }

  /** @param {World} world */
  onFrame(world) {
    this.#endRewindIfMovedOn(world);
    if (!this.#rewind) this.#keyframes.captureIfDue(world);
  }

  /**
   * Once a rewound world is stepped or edited, the run goes a new way, and its old future is dropped.
   * @param {World} world
   */
  #endRewindIfMovedOn(world) {
    const rewind = this.#rewind;
    if (!rewind || (world.tick === rewind.tick && world.revision === rewind.revision)) return;
    this.#keyframes.discardAfter(rewind.tick);
    this.#rewind = undefined;
  }

  /** @param {number} toTick */
  async #seek(toTick) {
    const { world } = this.figure;
    if (!world) return;
    this.figure.pause();
    this.#endRewindIfMovedOn(world);
    this.#rewind ??= { recording: world.recording(), tick: world.tick, revision: world.revision };
    this.#targetTick = toTick;
    await this.page.replay(this.#rewind.recording, { toTick, from: this.#keyframes.before(toTick) });
    // A later seek may have taken over meanwhile.
    if (this.#targetTick === toTick) this.#targetTick = undefined;
    this.update();
  }

  /** @param {World | null} world */
  render(world) {
    const tick = world?.tick ?? 0;
    const seconds = world?.time ?? 0;
    const lastTick = this.#rewind?.recording.tick ?? tick;
    /** @param {Event} event */
    const onInput = (event) => this.attempt(() => this.#seek(inputOf(event).valueAsNumber));
    return html`<div class="row">
        <label for="rewind">Rewind</label>
        <input id="rewind" type="range" min=${this.#firstTick} max=${lastTick}
          .value=${live(String(this.#targetTick ?? tick))} @input=${onInput}>
        <span class="figure">tick ${tick.toLocaleString("en")} · ${seconds.toFixed(1)} s</span>
      </div>
      ${this.#statusRow()}`;
  }

  #statusRow() {
    const { text, isError, progress } = this.page.status;
    const isReplaying = progress !== undefined;
    const buttonLabel = isReplaying ? "Cancel" : "Dismiss";
    return html`<div class="row status" role="status">
      ${text ? html`<span class=${isError ? "error" : ""}>${text}</span>` : nothing}
      ${isReplaying ? html`<progress aria-label="Replay" .value=${progress}></progress>` : nothing}
      ${text ? html`<button @click=${() => this.page.cancel()}>${buttonLabel}</button>` : nothing}
    </div>`;
  }
}
