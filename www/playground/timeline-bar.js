// Rewinds the run, and shows the status line.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { Keyframes } from "./keyframes.js";
import { fieldOf, Panel } from "./panel.js";

/** @import { Recording, World } from "../api/index.js" */
/** @import { Page } from "./page.js" */

export class TimelineBar extends Panel {
  isLive = true;
  #keyframes = new Keyframes();
  #first = 0;
  /**
   * The run as it was before rewinding. It stays, to scrub forward in, until the world moves on.
   * @type {{ recording: Recording, tick: number, revision: number } | undefined}
   */
  #past;
  /** @type {number | undefined} */
  #sought;

  /**
   * @param {Page} page
   * @param {HTMLElement} host
   */
  constructor(page, host) {
    super(page, host);
    page.addEventListener("status", () => this.update());
    this.on("load", () => {
      const world = /** @type {World} */ (this.stage.world);
      if (page.isRewound && this.#past) Object.assign(this.#past, { tick: world.tick, revision: world.revision });
      else
        [this.#keyframes, this.#past, this.#first] = [
          new Keyframes(),
          undefined,
          world.tick && world.recording().firstTick,
        ];
    });
    this.open();
  }

  /** @param {World} world */
  #catchUp(world) {
    const past = this.#past;
    if (!past || (world.tick === past.tick && world.revision === past.revision)) return;
    this.#keyframes.cut(past.tick);
    this.#past = undefined;
  }

  /** @param {World} world */
  drawn(world) {
    this.#catchUp(world);
    if (!this.#past) this.#keyframes.note(world);
  }

  /**
   * @param {World} world
   * @param {number} toTick
   */
  async #seek(world, toTick) {
    this.stage.pause();
    this.#catchUp(world);
    this.#past ??= { recording: world.recording(), tick: world.tick, revision: world.revision };
    this.#sought = toTick;
    await this.page.replay(this.#past.recording, { toTick, from: this.#keyframes.before(toTick) });
    if (this.#sought === toTick) this.#sought = undefined;
    this.update();
  }

  /** @param {World | null} world */
  render(world) {
    const { text, isError, progress } = this.page.status;
    const tick = world?.tick ?? 0;
    /** @param {Event} event */
    const seek = (event) => this.stage.world && this.#seek(this.stage.world, fieldOf(event).valueAsNumber);
    return html`<div class="row">
        <label for="rewind">Rewind</label>
        <input id="rewind" type="range" min=${this.#first} max=${this.#past?.recording.tick ?? tick} .value=${live(String(this.#sought ?? tick))} @input=${seek}>
        <span class="figure">tick ${tick.toLocaleString("en")} · ${(world?.time ?? 0).toFixed(1)} s</span>
      </div>
      <div class="row status" role="status">
        ${text ? html`<span class=${isError ? "error" : ""}>${text}</span>` : nothing}
        ${progress === undefined ? nothing : html`<progress aria-label="Replay" .value=${progress}></progress>`}
        ${text ? html`<button @click=${() => this.page.cancel()}>${progress === undefined ? "Dismiss" : "Cancel"}</button>` : nothing}
      </div>`;
  }
}
