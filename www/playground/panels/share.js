// The Share panel: links, the snippet for embedding, and files to save, open and export.
import { html, nothing } from "lit";
import { toLink } from "../../api/index.js";
import { CLIP_SECONDS } from "../activities/clip.js";
import { copyToClipboard } from "../files/clipboard.js";
import { download } from "../files/download.js";
import { openFiles } from "../files/open-files.js";
import { formatScene } from "../files/scene-text.js";
import { findClipFormat, ScreenCapture } from "../files/screen-capture.js";
import {
  MAX_ROWS,
  TICKS_PER_SAMPLE,
  TRAJECTORY_TICKS,
  trajectoryFile,
  trajectoryTicks,
} from "../files/trajectories.js";
import { checkbox, inputOf } from "../widgets/inputs.js";
import { changesItsPopulation, sceneForNewRun } from "../work/population.js";
import { ownFunctionNames } from "../work/source.js";
import { Panel } from "./panel.js";

/** @import { FlockworkError, World } from "../../api/index.js" */

/** Chat and mail programs cut much longer addresses. */
const MAX_LINK_LENGTH = 32_000;

class TooLongForLink extends Error {
  message = "This run is too long for a link. Send it as a file.";
}

/** @param {World} world */
async function makeLink(world) {
  const names = ownFunctionNames(world).join(", ");
  if (names) throw new Error(`Nobody could open a link to this run, since it needs this page's functions: ${names}.`);
  const fragment = await toLink(world.recording()).catch((/** @type {FlockworkError} */ error) => {
    throw error.code === "limit" ? new TooLongForLink() : error;
  });
  if (fragment.length > MAX_LINK_LENGTH) throw new TooLongForLink();
  return location.origin + location.pathname + fragment;
}

/**
 * The HTML that shows a scene in another page.
 * @param {string} sceneText
 */
function embedSnippet(sceneText) {
  // With "<" escaped, no text in the scene can close its script tag.
  const json = sceneText.replaceAll("<", "\\u003c");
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

/** @param {World} world */
function saveRun(world) {
  download("flockwork-run.json", JSON.stringify(world.recording()));
}

/** @param {World} world */
function saveSnapshot(world) {
  download("flockwork.flock", world.snapshot());
}

/** Whether trajectories go on over the edges of a wrapped world. This outlasts the panel. */
let unwraps = false;

/** @param {number} ticks How far the trajectories go. */
function earlyEndReport(ticks) {
  return `The trajectories stop after ${ticks} of ${TRAJECTORY_TICKS} ticks, since a spreadsheet opens only about
    ${MAX_ROWS.toLocaleString("en")} rows. The command "npx flockwork run" writes any length.`;
}

/** Whether a snippet or a saved scene has each agent where it now is. This outlasts the panel. */
let keepsPlaces = false;

/** @param {World} world */
function sceneText(world) {
  return formatScene(keepsPlaces ? world.scene({ agents: "placed" }) : sceneForNewRun(world));
}

/**
 * A link or a snippet that has been asked for.
 * @typedef {object} Offer
 * @property {World} world
 * @property {number} editCount That of the workspace when it was asked for.
 * @property {number} tick That of the world when it was asked for.
 * @property {string} label
 * @property {string} [text] It is absent for a run that is too long for a link.
 * @property {string} report
 */

export default class SharePanel extends Panel {
  /** @type {Offer | undefined} */
  #offer;
  /**
   * What there is to say of the last export of trajectories, and the world that it was of.
   * @type {{ world: World, text: string } | undefined}
   */
  #exportReport;

  open() {
    this.watch(this.page.clip);
    super.open();
  }

  /** @param {World | null} world */
  render(world) {
    // An offer is withdrawn when the world is edited. While it only runs on, the offer says which tick it is of.
    if (this.#offer?.world !== world || this.#offer?.editCount !== this.workspace.editCount) this.#offer = undefined;
    const offerLink = (/** @type {World} */ shown) => this.#makeOffer(shown, "Link", makeLink(shown));
    const offerSnippet = (/** @type {World} */ shown) =>
      this.#makeOffer(shown, "Snippet", Promise.resolve(embedSnippet(sceneText(shown))));
    /** @param {boolean} isChecked */
    const setKeepsPlaces = (isChecked) => {
      keepsPlaces = isChecked;
      this.#offer = undefined;
      this.update();
    };
    const names = world && ownFunctionNames(world).join(", ");
    const startsOver = world && !keepsPlaces && changesItsPopulation(world);
    const contents = startsOver
      ? "settings and obstacles that you see, and the agents that the model began with"
      : "settings, obstacles and agents that you see";

    return html`<p class="hint">A link replays this very run, with every change that you made at its tick. The snippet
        and a saved scene start a new run, with the ${contents}.</p>
      <div class="row">${this.#button("Copy link", offerLink, "primary")}${this.#button("Embed this", offerSnippet)}</div>
      ${checkbox("Start each agent where it is now", keepsPlaces, setKeepsPlaces)}
      ${names ? html`<p class="draft">No link or file holds this page's own functions: ${names}.</p>` : nothing}
      <p class="report" role="status">${this.#offer?.report}</p>
      ${this.#offerBox()}
      <h3>Save</h3>
      <div class="row">
        ${this.#button("Run", saveRun)}
        ${this.#button("Snapshot", saveSnapshot)}
        ${this.#button("Scene", (shown) => download("scene.json", sceneText(shown)))}
      </div>
      <h3>Open</h3>
      <input type="file" multiple aria-label="Open files"
        @change=${(/** @type {Event} */ event) => this.#onPick(event)}>
      <p class="hint">Or drop a run, a snapshot, a scene, a CSV table of agents, or <code>.behavior</code>, <code>.group</code> and
        <code>.prefab</code> files, or a folder of those, on the page.</p>
      ${world ? this.#exports(world) : nothing}`;
  }

  /** @param {World} world */
  #exports(world) {
    const { clip } = this.page;
    const isWrapped = world.get("/bounds/type") === "wrap";
    /** @param {boolean} isChecked */
    const setUnwraps = (isChecked) => {
      unwraps = isChecked;
      this.update();
    };
    const exportReport = this.#exportReport?.world === world ? this.#exportReport.text : "";
    return html`<h3>Export</h3>
      <div class="row">
        ${this.#button("PNG", () => this.#savePicture())}
        ${this.#button(`${findClipFormat()?.name ?? "Video"} clip`, () => clip.record())}
        ${this.#button("Trajectories as CSV", (shown) => this.#saveTrajectories(shown))}
      </div>
      ${isWrapped ? checkbox("Unwrap trajectories at the edges", unwraps, setUnwraps) : nothing}
      <p class="report" role="status">${clip.isRecording ? `Recording ${CLIP_SECONDS} seconds…` : exportReport}</p>
      <p class="hint">Trajectories cover the next ${trajectoryTicks(world)} ticks, with a sample at every
        ${TICKS_PER_SAMPLE}th. CSV of metrics is under Plots.</p>`;
  }

  /**
   * @param {string} label
   * @param {(world: World) => unknown} action
   * @param {string} [className]
   */
  #button(label, action, className = "") {
    return html`<button class=${className} @click=${() => this.attempt(action)}>${label}</button>`;
  }

  #offerBox() {
    if (!this.#offer) return nothing;
    const { label, text, tick } = this.#offer;
    if (text === undefined) return this.#button("Save it as a file", saveRun, "primary");
    /** @param {Event} event */
    const selectAll = (event) => inputOf(event).select();
    return html`<textarea class="code wide" rows="5" readonly aria-label=${label} .value=${text}
      @focus=${selectAll}></textarea>
      <p class="hint">It was made at tick ${tick.toLocaleString("en")}.</p>`;
  }

  /**
   * Shows a text, and copies it if the browser allows.
   * @param {World} world
   * @param {string} label
   * @param {Promise<string>} comingText
   */
  async #makeOffer(world, label, comingText) {
    const copying = copyToClipboard(comingText);
    const { editCount } = this.workspace;
    /** @type {Offer} */
    const offer = { world, editCount, label, tick: world.tick, report: "Copy it from the box." };
    this.#offer = undefined;
    try {
      offer.text = await comingText;
    } catch (error) {
      if (!(error instanceof TooLongForLink)) throw error;
      offer.report = error.message;
    }
    this.#offer = offer;
    // A browser may ask the user before it copies, and the box is there meanwhile.
    this.update();
    if (await copying) offer.report = `${label} copied.`;
  }

  /** @param {Event} event */
  #onPick(event) {
    const input = inputOf(event);
    const files = [...(input.files ?? [])].map((file) => ({ path: file.name, file }));
    if (files.length > 0) openFiles(this.page, files);
    // Unless the input is cleared, picking the same file again fires no event.
    input.value = "";
  }

  /** @param {World} world */
  async #saveTrajectories(world) {
    this.#exportReport = { world, text: "Writing the trajectories…" };
    this.update();
    try {
      const { file, ticks } = await trajectoryFile(world, { unwrap: unwraps });
      download("trajectories.csv", file);
      this.#exportReport = ticks < TRAJECTORY_TICKS ? { world, text: earlyEndReport(ticks) } : undefined;
    } catch (error) {
      this.#exportReport = undefined;
      throw error;
    }
  }

  async #savePicture() {
    const png = await new ScreenCapture(this.figure).toPng();
    if (png) download("flockwork.png", png);
  }
}
