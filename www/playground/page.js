// What the panels share: the element, the worlds that the page itself makes, and the status line.
import { replay } from "../api/index.js";
import { openSharedRun, TOO_HEAVY_WARNING } from "./shared-run.js";

/** @import { Keyframe, Recording, World } from "../api/index.js" */
/** @import { FlockWork } from "../element/index.js" */

/**
 * @typedef {object} Status
 * @property {string} text It is empty when there is nothing to say.
 * @property {boolean} [isError]
 * @property {number} [progress] How much of a replay is done, while one is under way.
 */

const MISMATCH_WARNING = "This replay ended elsewhere than its recording, so it may not be what was shared.";

/**
 * The text to show for whatever was thrown.
 * @param {unknown} error
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** It fires `status` when the status line changes. */
export class Page extends EventTarget {
  /** @type {Status} */
  status = { text: "" };
  /** Whether the world on show is another point of the run that was on show before. */
  isRewound = false;
  /**
   * The world on show, if the page made it. The element frees only the worlds that it has made itself.
   * @type {World | undefined}
   */
  #ownWorld;
  /**
   * This cancels the making of the next world.
   * @type {AbortController | undefined}
   */
  #pendingLoad;
  /**
   * What a link's run logged in the worker that played it, until the console takes it.
   * @type {WeakMap<World, string[]>}
   */
  #earlierMessages = new WeakMap();

  /** @param {FlockWork} figure */
  constructor(figure) {
    super();
    this.figure = figure;
    figure.addEventListener("load", () => this.#freeReplacedWorld());
  }

  /** The element has loaded a world. If that is one of its own, as after Reset, the page's is done with. */
  #freeReplacedWorld() {
    if (this.figure.world === this.#ownWorld) return;
    this.#ownWorld?.free();
    this.#ownWorld = undefined;
    this.isRewound = false;
  }

  /**
   * @param {string} text
   * @param {Omit<Status, "text">} [details]
   */
  setStatus(text, details) {
    this.status = { text, ...details };
    this.dispatchEvent(new Event("status"));
  }

  /** Stops any replay, and clears the status line. */
  cancel() {
    this.#pendingLoad?.abort();
    this.setStatus("");
  }

  /**
   * Shows a world. The page owns it from then on.
   * @param {World} world
   * @param {{ isRewound?: boolean }} [options]
   */
  show(world, { isRewound = false } = {}) {
    const oldWorld = this.#ownWorld;
    this.#ownWorld = world;
    this.isRewound = isRewound;
    if (!isRewound) this.figure.selected = null;
    this.figure.world = world;
    oldWorld?.free();
    this.setStatus(world.matchesRecording === false ? MISMATCH_WARNING : "", { isError: true });
  }

  /**
   * Has the element load a built-in scene.
   * @param {string} name
   * @param {string | null} seed
   */
  openScene(name, seed) {
    this.cancel();
    this.figure.scene = name;
    this.figure.seed = seed;
    // The attributes may not have changed, and the element would then keep the page's world.
    if (this.#ownWorld) this.figure.world = null;
  }

  /**
   * Makes a world and shows it. Until then the running one stays. It also stays if the making fails,
   * and the status line then says why.
   * @param {(signal: AbortSignal) => Promise<World>} makeWorld
   * @param {{ isRewound?: boolean }} [options]
   */
  async replaceWorld(makeWorld, options) {
    this.#pendingLoad?.abort();
    this.#pendingLoad = new AbortController();
    const { signal } = this.#pendingLoad;
    try {
      const world = await makeWorld(signal);
      if (signal.aborted) world.free();
      else this.show(world, options);
    } catch (error) {
      if (!signal.aborted) this.setStatus(messageOf(error), { isError: true });
    }
  }

  /**
   * Replays a recording, with its progress in the status line, and shows where it ends.
   * @param {Recording | Uint8Array} recording
   * @param {{ toTick: number, from?: Keyframe }} [rewind] Where to stop, if this is the run on show.
   */
  replay(recording, rewind) {
    /** @param {AbortSignal} signal */
    const makeWorld = (signal) => replay(recording, { ...rewind, signal, onProgress: this.#showProgress });
    return this.replaceWorld(makeWorld, { isRewound: Boolean(rewind) });
  }

  /** @param {string} link */
  async openLink(link) {
    /** @type {World | undefined} */
    let heavyWorld;
    await this.replaceWorld(async (signal) => {
      const { world, messages, isTooHeavy } = await openSharedRun(link, { signal, onProgress: this.#showProgress });
      this.#earlierMessages.set(world, messages);
      if (isTooHeavy) heavyWorld = world;
      return world;
    });
    // No frame has run since the world was put on show.
    if (this.figure.world !== heavyWorld) return;
    this.figure.pause();
    this.setStatus(`${this.status.text} ${TOO_HEAVY_WARNING}`.trim(), { isError: true });
  }

  /**
   * Returns and clears a world's log lines.
   * @param {World} world
   */
  takeMessages(world) {
    const earlier = this.#earlierMessages.get(world) ?? [];
    this.#earlierMessages.delete(world);
    return [...earlier, ...world.messages()];
  }

  /** @param {number} progress */
  #showProgress = (progress) => {
    if (progress < 1) this.setStatus("Replaying…", { progress });
  };
}
