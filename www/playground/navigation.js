// Keeps the page's address and the workspace in step. Each entry of the browser's history names an
// origin, so Back, Forward and a reload return to the work as it was left.
import { readAddress } from "./address.js";
import { hasUnstoredDraft } from "./code/drafts.js";
import { MISMATCH_WARNING, openSharedRun, TOO_HEAVY_WARNING } from "./shared-run.js";
import { messageOf } from "./status-line.js";
import { newOrigin, sourceOf } from "./work/source.js";
import { findWork, storeWork } from "./work/stored-work.js";

/** @import { FlockWork } from "../element/index.js" */
/** @import { Log } from "./activities/log.js" */
/** @import { StatusLine } from "./status-line.js" */
/** @import { Workspace } from "./work/workspace.js" */

const UNSTORED_WARNING =
  "The browser could not keep your changes to this, so it has started anew. Undo leads back to them.";
const FALLBACK_SCENE = "three-flocks";
/** A link ends with its checksum, so this many of its last characters tell it from other links. */
const LINK_NAME_LENGTH = 12;

export class Navigation {
  #figure;
  #workspace;
  #status;
  #log;
  /**
   * The id of the origin that is on show, or on its way.
   * @type {number | undefined}
   */
  #followedId;
  /**
   * The ids of the origins whose work could not be stored when it was left.
   * @type {Set<number>}
   */
  #unstoredIds = new Set();

  /** @param {{ figure: FlockWork, workspace: Workspace, status: StatusLine, log: Log }} parts */
  constructor({ figure, workspace, status, log }) {
    this.#figure = figure;
    this.#workspace = workspace;
    this.#status = status;
    this.#log = log;

    workspace.addEventListener("leave", () => this.#store());
    figure.addEventListener("load", () => this.#addEntryIfNew());
    addEventListener("popstate", () => this.follow());
    // A phone may end a hidden page without any further event.
    document.addEventListener("visibilitychange", () => document.hidden && this.#store());
    addEventListener("beforeunload", (event) => {
      // The browser then asks whether the user really wants to leave.
      if (!this.#store() || hasUnstoredDraft()) event.preventDefault();
    });
  }

  /**
   * Opens a built-in scene, as a new entry of the browser's history.
   * @param {string} name
   */
  openScene(name) {
    history.pushState(null, "", `#scene=${name}`);
    return this.follow();
  }

  /** Opens what the present entry of the browser's history stands for. */
  async follow() {
    const storedId = history.state?.originId;
    if (storedId !== undefined && storedId === this.#followedId) return;
    const { id } = newOrigin({ id: storedId, address: "", name: "" });
    this.#followedId = id;
    history.replaceState({ originId: id }, "");

    let problem = "";
    try {
      if (await this.#open(id)) {
        if (this.#unstoredIds.has(id)) this.#status.show({ problem: UNSTORED_WARNING });
        return;
      }
    } catch (error) {
      problem = messageOf(error);
    }
    // It has failed or was cancelled. If something else has taken its place, the address will follow that.
    if (this.#followedId !== id || this.#workspace.isLoading) return;
    // An entry with stored work is the only way back to that work, so it must stay as it is.
    if (findWork(id)) history.pushState(null, "");
    this.#stayWithPresentWork(problem);
  }

  /**
   * @param {number} id
   * @returns {Promise<boolean>} False if it was cancelled.
   */
  async #open(id) {
    const stored = findWork(id);
    if (stored) {
      const options = { label: "opening earlier work", findSource: () => stored.source };
      const world = await this.#workspace.open(stored.makeWorld, options);
      if (world && stored.isPaused) this.#figure.pause();
      return Boolean(world);
    }

    const wanted = readAddress(location);
    if ("link" in wanted) return this.#openLink(id, wanted.link);
    if ("file" in wanted) throw new Error(`An address cannot hold the file ${wanted.file}. Drop it on the page again.`);
    const address = location.hash || `#scene=${wanted.scene}`;
    this.#workspace.openScene(newOrigin({ id, address, name: wanted.scene }), wanted.seed);
    return true;
  }

  /**
   * @param {number} id
   * @param {string} link
   */
  async #openLink(id, link) {
    const origin = newOrigin({ id, address: link, name: `link/${link.slice(-LINK_NAME_LENGTH)}` });
    /** @type {import("./shared-run.js").SharedRun | undefined} */
    let run;
    const world = await this.#workspace.open(
      async (progress) => {
        run = await openSharedRun(link, progress);
        return run.world;
      },
      { label: "opening the link", findSource: (opened) => sourceOf(origin, opened.recording()) },
    );
    if (!world || !run) return false;

    // No frame has run since the world was put on show.
    if (run.isTooHeavy) this.#figure.pause();
    this.#log.add(run.messages);
    const warnings = [world.matchesRecording === false && MISMATCH_WARNING, run.isTooHeavy && TOO_HEAVY_WARNING];
    this.#status.show({ problem: warnings.filter(Boolean).join(" ") });
    return true;
  }

  /**
   * Has the address name the work on show again. A page that has none yet gets a scene to look at.
   * @param {string} problem
   */
  #stayWithPresentWork(problem) {
    const origin = this.#workspace.world && this.#workspace.source?.origin;
    if (origin) {
      this.#followedId = origin.id;
      history.replaceState({ originId: origin.id }, "", origin.address);
    } else {
      this.openScene(FALLBACK_SCENE);
    }
    if (problem) this.#status.show({ problem });
  }

  /** A dropped file or an undo may have brought another origin than the address names. */
  #addEntryIfNew() {
    const origin = this.#workspace.source?.origin;
    if (!origin || origin.id === this.#followedId) return;
    this.#followedId = origin.id;
    history.pushState({ originId: origin.id }, "", origin.address);
  }

  /** @returns {boolean} False if leaving the page now would lose work. */
  #store() {
    const { world, source } = this.#workspace;
    if (!world || !source?.origin.needsStoring) return true;
    const isStored = storeWork(world, source, this.#figure.paused);
    if (isStored) this.#unstoredIds.delete(source.origin.id);
    else this.#unstoredIds.add(source.origin.id);
    return isStored;
  }
}
