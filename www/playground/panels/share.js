// The Share panel: links, the snippet for embedding, and files to save, open and export.
import { html, nothing } from "lit";
import { toLink } from "../../api/index.js";
import { csv } from "../files/csv.js";
import { download } from "../files/download.js";
import { openFiles } from "../files/open-files.js";
import { formatScene } from "../files/scene-text.js";
import { canRecordClips, ScreenCapture } from "../files/screen-capture.js";
import { TRAJECTORY_TICKS, trajectoryRows } from "../files/trajectories.js";
import { inputOf } from "../widgets/inputs.js";
import { Panel } from "./panel.js";

/** @import { FlockworkError, World } from "../../api/index.js" */

/** Chat and mail programs cut much longer addresses. */
const MAX_LINK_LENGTH = 32_000;
/** This is long enough to show a flock turn, and makes a file that is small enough to send. */
const CLIP_SECONDS = 6;

/**
 * The fragment of a link to a world's run, or `undefined` if the run is too long for one.
 * @param {World} world
 */
async function linkFragment(world) {
  const recording = world.recording();
  try {
    const fragment = await toLink(recording);
    return fragment.length <= MAX_LINK_LENGTH ? fragment : undefined;
  } catch (error) {
    if (/** @type {FlockworkError} */ (error).code === "limit") return undefined;
    throw error;
  }
}

/**
 * The HTML that shows a world's scene in another page.
 * @param {World} world
 */
function embedSnippet(world) {
  // With "<" escaped, no text in the scene can close its script tag.
  const json = formatScene(world.scene()).replaceAll("<", "\\u003c");
  const scriptUrl = new URL("flockwork.js", location.href).href;
  const lines = [
    `<script src="${scriptUrl}"></script>`,
    "<flock-work controls>",
    '<script type="application/json">',
    json,
    "</script>",
    "</flock-work>",
  ];
  return lines.join("\n");
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} Whether the browser has allowed it.
 */
async function copyToClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // The user has refused, or the page is not secure and so has no clipboard at all.
    return false;
  }
}

/** @param {World} world */
function saveRun(world) {
  download("flockwork-run.json", JSON.stringify(world.recording()));
}

/** @param {World} world */
function saveSnapshot(world) {
  download("flockwork.flock", world.snapshot());
}

/** @param {World} world */
function saveScene(world) {
  download("scene.json", formatScene(world.scene()));
}

/** @param {World} world */
async function saveTrajectories(world) {
  download("trajectories.csv", csv(await trajectoryRows(world)));
}

export default class SharePanel extends Panel {
  /**
   * The link or the snippet that is shown in a box.
   * @type {{ label: string, text: string } | undefined}
   */
  #offered;
  #report = "";
  #isRunTooLong = false;
  /**
   * This is present while a clip is being recorded.
   * @type {ScreenCapture | undefined}
   */
  #clipCapture;

  onFrame() {
    this.#clipCapture?.refresh();
  }

  render() {
    const linkButton = this.#button("Copy link", (world) => this.#offerLink(world), "primary");
    const embedButton = this.#button("Embed this", (world) => this.#offer("Snippet", embedSnippet(world)));
    return html`<p class="hint">A link replays this very run, with every change that you made at its tick.
        The snippet starts the scene as it now stands.</p>
      <div class="row">${linkButton}${embedButton}</div>
      <p class="report" role="status">${this.#report}</p>
      ${this.#isRunTooLong ? this.#button("Save it as a file", saveRun, "primary") : nothing}
      ${this.#offeredBox()}
      <h3>Save</h3>
      <div class="row">
        ${this.#button("Run", saveRun)}
        ${this.#button("Snapshot", saveSnapshot)}
        ${this.#button("Scene", saveScene)}
      </div>
      <h3>Open</h3>
      <input type="file" multiple aria-label="Open files"
        @change=${(/** @type {Event} */ event) => this.#onPick(event)}>
      <p class="hint">Or drop a run, a snapshot, a scene, or <code>.behavior</code>, <code>.group</code> and
        <code>.prefab</code> files on the page.</p>
      <h3>Export</h3>
      <div class="row">
        ${this.#button("PNG", () => this.#savePicture())}
        ${this.#button("WebM clip", () => this.#saveClip())}
        ${this.#button("Trajectories as CSV", saveTrajectories)}
      </div>
      <p class="hint">Trajectories cover the next ${TRAJECTORY_TICKS} ticks. CSV of metrics is under Plots.</p>`;
  }

  /**
   * @param {string} label
   * @param {(world: World) => unknown} action
   * @param {string} [className]
   */
  #button(label, action, className = "") {
    return html`<button class=${className} @click=${() => this.attempt(action)}>${label}</button>`;
  }

  #offeredBox() {
    if (!this.#offered) return nothing;
    const { label, text } = this.#offered;
    /** @param {Event} event */
    const selectAll = (event) => inputOf(event).select();
    return html`<textarea class="code wide" rows="5" readonly aria-label=${label} .value=${text}
      @focus=${selectAll}></textarea>`;
  }

  /**
   * Shows a text, and copies it if the browser allows.
   * @param {string} label
   * @param {string} text
   */
  async #offer(label, text) {
    this.#offered = { label, text };
    const isCopied = await copyToClipboard(text);
    this.#report = isCopied ? `${label} copied.` : "Copy it from the box.";
  }

  /** @param {World} world */
  async #offerLink(world) {
    const fragment = await linkFragment(world);
    this.#isRunTooLong = !fragment;
    if (fragment) {
      await this.#offer("Link", location.origin + location.pathname + fragment);
    } else {
      this.#offered = undefined;
      this.#report = "This run is too long for a link. Send it as a file.";
    }
  }

  /** @param {Event} event */
  #onPick(event) {
    const input = inputOf(event);
    openFiles(this.page, [...(input.files ?? [])]);
    // Unless the input is cleared, picking the same file again fires no event.
    input.value = "";
  }

  async #savePicture() {
    const png = await new ScreenCapture(this.figure).toPng();
    if (png) download("flockwork.png", png);
  }

  async #saveClip() {
    if (this.#clipCapture) return;
    if (!canRecordClips()) throw new Error("This browser cannot record WebM.");
    const capture = new ScreenCapture(this.figure);
    const clip = capture.recordClip(CLIP_SECONDS, this.signal);
    this.#clipCapture = capture;
    this.#report = `Recording ${CLIP_SECONDS} seconds…`;
    this.figure.play();
    this.update();

    download("flockwork.webm", await clip);
    this.#clipCapture = undefined;
    this.#report = "";
  }
}
