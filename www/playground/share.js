import { html, nothing } from "lit";
import { restoreWorld, toLink } from "../api/index.js";
import { csv, download, sceneText } from "./files.js";
import { fieldOf, Panel } from "./panel.js";

/** @import { World } from "../api/index.js" */

/** Chat and mail programs cut much longer addresses. */
const LONGEST_LINK = 32_000;
const CLIP_SECONDS = 6;
const MOST_ROWS = 200_000;

/** Links, files, the embed snippet, and exports. */
export default class Share extends Panel {
  #shown = { label: "", text: "" };
  #report = "";
  #isTooLong = false;
  /** @type {(() => void) | undefined} */
  #onFrame;

  /**
   * Shows a text, and copies it if the browser allows.
   * @param {string} label
   * @param {string} text
   */
  async #offer(label, text) {
    this.#shown = { label, text };
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    this.#report = isCopied ? `${label} copied.` : "Copy it from the box.";
  }

  /** @param {World} world */
  async #link(world) {
    const fragment = await toLink(world.recording()).catch((error) =>
      error.code === "limit" ? undefined : Promise.reject(error),
    );
    this.#isTooLong = !fragment || fragment.length > LONGEST_LINK;
    if (!this.#isTooLong) return this.#offer("Link", location.origin + location.pathname + fragment);
    [this.#shown, this.#report] = [{ label: "", text: "" }, "This run is too long for a link. Send it as a file."];
  }

  /** @param {World} world */
  #embed(world) {
    const json = sceneText(world.scene()).replaceAll("<", "\\u003c");
    const script = new URL("flockwork.js", location.href).href;
    return this.#offer(
      "Snippet",
      `<script src="${script}"></script>\n<flock-work controls>\n<script type="application/json">\n${json}\n</script>\n</flock-work>`,
    );
  }

  /** A canvas with the picture on its background, and the way to bring it up to date. */
  #camera() {
    const source = /** @type {HTMLCanvasElement} */ (this.stage.shadowRoot?.querySelector("[part=canvas]"));
    const canvas = Object.assign(document.createElement("canvas"), { width: source.width, height: source.height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.fillStyle = getComputedStyle(document.body).backgroundColor;
    const shoot = () => {
      context.fillRect(0, 0, canvas.width, canvas.height);
      context.drawImage(source, 0, 0, canvas.width, canvas.height);
    };
    shoot();
    return { canvas, shoot };
  }

  drawn() {
    this.#onFrame?.();
  }

  async #clip() {
    if (!globalThis.MediaRecorder?.isTypeSupported("video/webm")) throw new Error("This browser cannot record WebM.");
    const { canvas, shoot } = this.#camera();
    const recorder = new MediaRecorder(canvas.captureStream(30), { mimeType: "video/webm", videoBitsPerSecond: 6e6 });
    const recorded = new Promise((resolve) => recorder.addEventListener("dataavailable", ({ data }) => resolve(data)));
    [this.#onFrame, this.#report] = [shoot, `Recording ${CLIP_SECONDS} seconds…`];
    this.stage.play();
    this.update();
    recorder.start();
    const stop = () => recorder.state === "recording" && recorder.stop();
    this.signal.addEventListener("abort", stop);
    setTimeout(stop, 1000 * CLIP_SECONDS);
    download("flockwork.webm", await recorded);
    [this.#onFrame, this.#report] = [undefined, ""];
  }

  /**
   * Runs a copy of the world ahead, and samples every tenth tick.
   * @param {World} world
   */
  async #trajectories(world) {
    const copy = await restoreWorld(world.snapshot());
    /** @type {unknown[][]} */
    const rows = [["tick", "time", "id", "prefab", "group", "x", "y", "heading", "speed"]];
    const [looks, view] = [copy.looks(), copy.view()];
    const lookOf = new Map(Array.from(view.id, (id, i) => [id, looks[view.look[i]]]));
    for (let sample = 0; sample <= 60 && rows.length < MOST_ROWS; sample++, copy.step(10)) {
      const [{ id, x, y, heading, speed }, { tick, time }] = [copy.agents(), copy];
      for (const [i, it] of id.entries())
        rows.push([
          tick,
          time,
          it,
          lookOf.get(it)?.prefab,
          lookOf.get(it)?.groups[0],
          x[i],
          y[i],
          heading[i],
          speed[i],
        ]);
    }
    copy.free();
    download("trajectories.csv", csv(rows));
  }

  render() {
    /** @type {(label: string, action: (world: World) => unknown, style?: string) => unknown} */
    const button = (label, action, style = "") =>
      html`<button class=${style} @click=${() => this.attempt(action)}>${label}</button>`;
    const saveRun = (/** @type {World} */ world) => download("flockwork-run.json", JSON.stringify(world.recording()));
    /** @param {Event} event */
    const open = (event) => {
      this.page.openFiles([...(fieldOf(event).files ?? [])]);
      fieldOf(event).value = "";
    };
    const { label, text } = this.#shown;
    return html`<p class="hint">A link replays this very run, with every change that you made at its tick. The snippet starts the scene as it now stands.</p>
      <div class="row">${button("Copy link", (world) => this.#link(world), "primary")}${button("Embed this", (world) => this.#embed(world))}</div>
      <p class="report" role="status">${this.#report}</p>
      ${this.#isTooLong ? button("Save it as a file", saveRun, "primary") : nothing}
      ${text ? html`<textarea class="code wide" rows="5" readonly aria-label=${label} .value=${text} @focus=${(/** @type {Event} */ event) => fieldOf(event).select()}></textarea>` : nothing}
      <h3>Save</h3>
      <div class="row">
        ${button("Run", saveRun)}${button("Snapshot", (world) => download("flockwork.flock", world.snapshot()))}
        ${button("Scene", (world) => download("scene.json", sceneText(world.scene())))}
      </div>
      <h3>Open</h3>
      <input type="file" multiple aria-label="Open files" @change=${open}>
      <p class="hint">Or drop a run, a snapshot, a scene, or <code>.behavior</code>, <code>.group</code> and <code>.prefab</code> files on the page.</p>
      <h3>Export</h3>
      <div class="row">
        ${button("PNG", () => this.#camera().canvas.toBlob((blob) => blob && download("flockwork.png", blob)))}
        ${button("WebM clip", () => this.#onFrame ?? this.#clip())}${button("Trajectories as CSV", (world) => this.#trajectories(world))}
      </div>
      <p class="hint">Trajectories cover the next 600 ticks. CSV of metrics is under Plots.</p>`;
  }
}
