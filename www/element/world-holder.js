// Holds the element's world through its life: it loads it, swaps it, frees it if it is the element's
// own, and reports all that through `ready` and the `load` and `error` events.
import { asError, FlockworkError } from "../api/error.js";
import { startWithParams } from "../api/starting-params.js";
import { PendingWorld } from "./pending-world.js";
import { savePresent, saveStart } from "./saved-run.js";
import { paramsToKeep } from "./stages.js";

/** @import { World } from "../api/world.js" */
/** @import { Restart } from "./types.js" */

/**
 * @typedef {object} Swap
 * @property {boolean} isSameWorld Whether the world is the one that was there, as after a move in the page.
 * @property {boolean} isNewRun Whether it is at the start of a run, and not at another point of the last one.
 * @property {boolean} isResumed Whether it carries on from where the element's last world was saved.
 */

/**
 * One way to get a world, and what to do with it.
 * @typedef {object} Load
 * @property {(signal: AbortSignal) => Promise<World>} make
 * @property {"tag" | "snapshot" | "recording" | "page"} from A world from the page is not the element's to free.
 * @property {Record<string, unknown>} [params] The world starts with these in place of its scene's.
 * @property {string} [warning] The caption shows this once the world is there.
 */

/**
 * @typedef {object} WorldHolderHooks
 * @property {(options: { fallbackSeed?: number, signal: AbortSignal }) => Promise<World>} createWorld Makes
 *   the world that the tag describes.
 * @property {(swap: Swap) => void} onSwap A world, or none, has been put in. This comes before `load`.
 * @property {() => void} onStart A world from `createWorld` has been put in. This comes after `load`.
 * @property {(world: World) => void} onChange The world has been stepped or edited.
 * @property {() => void} onError A load, or the world on show, has failed. This comes before the `error` event.
 * @property {(message: string) => void} onRefusal Something could not be done, but a world is on show.
 */

export class WorldHolder {
  /** @type {World | null} */
  world = null;
  /**
   * Why there is no world, if the last one failed or could not be loaded.
   * @type {FlockworkError | undefined}
   */
  error;
  /**
   * The page's own way to start the run again, which takes the place of the element's.
   * @type {Restart | undefined}
   */
  pageRestart;

  #element;
  #hooks;
  /** Whether the element made the world, and so must free it. One that the page has given is never freed. */
  #isOwned = false;
  /** Whether the run came from the page. That stays so when the element has started it again by itself. */
  #isGivenRun = false;
  /**
   * The start of a given run. It is saved at the first reset, so that every reset leads to the same place.
   * @type {Restart | undefined}
   */
  #givenStart;
  /** Whether the page has forbidden the element to load the tag's scene. */
  #isHeld = false;
  #unsubscribe = () => {};
  #ready = new PendingWorld();
  /**
   * The load that is under way.
   * @type {{ load: Load, controller: AbortController } | undefined}
   */
  #pending;
  /**
   * The load that `error` comes from.
   * @type {Load | undefined}
   */
  #failedLoad;
  /**
   * How an element that is out of the page carries on when it is put back.
   * @type {Load | undefined}
   */
  #resume;

  /**
   * @param {HTMLElement} element
   * @param {WorldHolderHooks} hooks
   */
  constructor(element, hooks) {
    this.#element = element;
    this.#hooks = hooks;
  }

  get ready() {
    return this.#ready.promise;
  }

  /** Whether the run on show came from the page, and not from the tag. */
  get isGivenRun() {
    return this.#isGivenRun;
  }

  /** Whether `ready` is waiting for a world. */
  get isAwaitingWorld() {
    return !this.#ready.isSettled || !this.world;
  }

  get isHeld() {
    return this.#isHeld;
  }

  set isHeld(isHeld) {
    if (isHeld === this.#isHeld) return;
    this.#isHeld = isHeld;
    if (isHeld && this.#pending?.load.from === "tag") this.#keepWorld();
    if (!isHeld && !this.world && !this.#pending) this.reload();
  }

  /**
   * Shows a world that the page has made. With `null`, it goes back to the one that the tag describes.
   * @param {World | null} world
   */
  assign(world) {
    // The page's restart may put its world on show before it resolves.
    const isNewRun = this.#pending?.load.from === "page";
    this.#beginLoad();
    this.#givenStart = undefined;
    this.#isGivenRun = world !== null;
    this.guard(() => {
      // A world that does not record will have forgotten its start by the first reset.
      if (world && !world.freed && world._keeping?.record === false) this.#givenStart = saveStart(world);
      this.#swap(world, { isNewRun });
    });
    if (!world) this.reload();
  }

  /**
   * Runs the element's own work on the world. If that fails, as for lack of memory, no caller is there
   * to catch the error, so the element shows it in the world's place.
   * @template T
   * @param {() => T} work
   * @returns {T | undefined}
   */
  guard(work) {
    try {
      return work();
    } catch (thrown) {
      const error = asError(thrown);
      // A world that frees itself has already told its listeners why.
      if (error !== this.error) this.#fail(error);
      return undefined;
    }
  }

  /** Loads the world that the tag describes. */
  reload() {
    this.#load(this.#tagLoad());
  }

  /** Begins the load that is under way again, or the one that failed for want of a name. */
  retry() {
    const lacksName = this.error?.code === "unknown-name";
    const load = this.#pending?.load ?? (lacksName ? this.#failedLoad : undefined);
    if (load?.from === "tag") this.#load(load);
  }

  /**
   * Starts the run again with the same seed, and with the params as they now are.
   * @param {{ withoutStages?: boolean }} [options] Whether the stages that the run began with are left out.
   * @returns {Promise<World | undefined>} The new world, unless the restart has failed or been overtaken.
   */
  restart({ withoutStages = false } = {}) {
    const { pageRestart } = this;
    if (pageRestart) return this.#load({ from: "page", make: (signal) => pageRestart({ signal, withoutStages }) });
    // A reset that follows a change of the tag must not bring the given run back, nor the old scene's params.
    const pending = this.#pending?.load;
    const isTagLoading = pending?.from === "tag";
    const params = isTagLoading ? pending.params : this.world?.freed === false ? paramsToKeep(this.world) : undefined;
    const isGiven = this.#isGivenRun && !isTagLoading;
    return this.#load({ ...(isGiven ? this.#recordingLoad(withoutStages) : this.#tagLoad(this.world?.seed)), params });
  }

  /** Carries on with the world or the saved run, if there is one, now that the element is in a page. */
  attach() {
    if (this.world) this.guard(() => this.#swap(this.world, { isOwned: this.#isOwned }));
    else if (this.#resume) this.#load(this.#resume);
    else if (!this.#pending) this.#load(this.#isGivenRun ? this.#recordingLoad() : this.#tagLoad());
  }

  /** Lets go of the world, now that the element has left the page. Its own world is saved and freed. */
  detach() {
    const interrupted = this.#pending?.load;
    this.#unsubscribe();
    if (this.world && !this.#isOwned) {
      this.#keepWorld();
      return;
    }
    this.#cancelLoad();
    if (!this.world && !interrupted) return;
    // If another world was being loaded, the old run is not the one to come back to.
    const resume = interrupted ?? this.#snapshotLoad(/** @type {World} */ (this.world));
    this.#swap(null);
    this.#resume = resume;
  }

  /** Call this when the tag comes to describe another world. */
  forgetRun() {
    this.#resume = undefined;
    if (!this.world) this.#leaveGivenRun();
  }

  #leaveGivenRun() {
    this.#isGivenRun = false;
    this.#givenStart = undefined;
  }

  /**
   * @param {number} [fallbackSeed]
   * @returns {Load}
   */
  #tagLoad(fallbackSeed) {
    return { from: "tag", make: (signal) => this.#hooks.createWorld({ fallbackSeed, signal }) };
  }

  /**
   * A run that the page has given has only its recording to go by.
   * @returns {Load}
   */
  #recordingLoad(withoutStages = false) {
    /** @param {AbortSignal} signal */
    const make = async (signal) => {
      if (this.world) this.#givenStart ??= saveStart(this.world);
      if (this.#givenStart) return this.#givenStart({ signal, withoutStages });
      throw new FlockworkError("wrong-state", "The world that the page gave has failed, and cannot be started again.");
    };
    return { from: "recording", make };
  }

  /**
   * A world that is too large for a snapshot can only start again, and the reader is told so.
   * @param {World} world
   * @returns {Load}
   */
  #snapshotLoad(world) {
    const fromStart = this.#isGivenRun ? this.#recordingLoad() : this.#tagLoad(world.seed);
    try {
      return { from: "snapshot", make: savePresent(world) };
    } catch (thrown) {
      return { ...fromStart, warning: `The run could not be saved, and has started again. ${asError(thrown).message}` };
    }
  }

  /** Cancels any load under way, and has `ready` wait for the next world. */
  #beginLoad() {
    if (this.#ready.isSettled) this.#ready = new PendingWorld();
    this.#resume = undefined;
    this.#cancelLoad();
  }

  #cancelLoad() {
    this.#pending?.controller.abort();
    this.#pending = undefined;
  }

  /** Gives up any load under way, and has `ready` resolve with the world that is still on show. */
  #keepWorld() {
    this.#cancelLoad();
    if (this.world) this.#ready.resolve(this.world);
  }

  /**
   * @param {Load} load
   * @returns {Promise<World | undefined>} The new world, if it has come to be on show.
   */
  async #load(load) {
    if (load.from === "tag" && this.#isHeld) return undefined;
    if (load.from === "tag") this.#leaveGivenRun();
    this.#beginLoad();
    const controller = new AbortController();
    const { signal } = controller;
    this.#pending = { load, controller };
    // Several attributes often change together. After this wait, only the last of their loads goes on.
    await Promise.resolve();
    if (signal.aborted) return undefined;
    if (!this.#element.isConnected && !(this.world && this.#isGivenRun)) {
      this.detach();
      return undefined;
    }

    try {
      let world = await load.make(signal);
      if (load.params) world = await startWithParams(world, load.params, signal);
      if (!signal.aborted) this.#finishLoad(load, world);
      else if (load.from !== "page") world.free();
      return world === this.world ? world : undefined;
    } catch (thrown) {
      if (!signal.aborted) this.#failLoad(load, thrown);
      return undefined;
    }
  }

  /**
   * @param {Load} load
   * @param {World} world
   */
  #finishLoad({ from, warning }, world) {
    this.#pending = undefined;
    if (from === "page") this.#isGivenRun = true;
    this.#swap(world, {
      isOwned: from !== "page",
      isNewRun: from === "tag" || from === "page",
      isResumed: from === "snapshot",
    });
    if (from === "tag") this.#hooks.onStart();
    if (warning) this.#hooks.onRefusal(warning);
    if (!this.#element.isConnected) this.detach();
  }

  /**
   * @param {Load} load
   * @param {unknown} thrown
   */
  #failLoad(load, thrown) {
    this.#pending = undefined;
    // What the page's restart throws is a refusal, whatever its class, and not a fault of the library.
    const isForeign = load.from === "page" && thrown instanceof Error && thrown.name !== "FlockworkError";
    const error = isForeign ? new FlockworkError("load-failed", thrown.message, { cause: thrown }) : asError(thrown);
    const isRestart = load.from === "page" || load.from === "recording";
    if (!isRestart || !this.world) {
      this.#fail(error, load);
      return;
    }
    // The world on show may be the only copy of the user's work, so it stays.
    this.#keepWorld();
    this.#hooks.onRefusal(error.message);
    if (load.from !== "page") this.#element.dispatchEvent(new CustomEvent("error", { detail: error }));
  }

  /**
   * @param {FlockworkError} error
   * @param {Load} [load] It is absent if the world on show has failed.
   */
  #fail(error, load) {
    this.#swap(null);
    this.error = error;
    this.#failedLoad = load;
    this.#hooks.onError();
    // If the next world is on its way, `ready` waits for that one.
    if (!this.#pending) {
      if (this.#ready.isSettled) this.#ready = new PendingWorld();
      this.#ready.reject(error);
    }
    this.#element.dispatchEvent(new CustomEvent("error", { detail: error }));
  }

  /**
   * Puts a world, or none, in the place of the present one.
   * @param {World | null} world
   * @param {{ isOwned?: boolean, isNewRun?: boolean, isResumed?: boolean }} [options]
   */
  #swap(world, { isOwned = false, isNewRun = false, isResumed = false } = {}) {
    const isSameWorld = world === this.world;
    this.#unsubscribe();
    if (this.#isOwned && !isSameWorld) this.world?.free();
    if (world?.freed) {
      // The world has failed, or the page has freed it, while the element was away and not listening.
      this.#onWorldEvent(world);
      if (!world._failure) this.reload();
      return;
    }

    this.world = world;
    this.#isOwned = isOwned;
    this.error = undefined;
    if (world && this.#element.isConnected) this.#unsubscribe = world.subscribe(() => this.#onWorldEvent(world));
    this.#hooks.onSwap({ isSameWorld, isNewRun, isResumed });

    // After a move, `ready` may be waiting for another world than this one.
    if (!world || this.#pending || this.#ready.isSettled) return;
    this.#ready.resolve(world);
    if (!isSameWorld) this.#element.dispatchEvent(new Event("load"));
  }

  /** @param {World} world */
  #onWorldEvent(world) {
    if (world._failure) {
      this.#fail(world._failure);
    } else if (world.freed) {
      // A page that frees the world that it gave has taken it back.
      if (!this.#isOwned) this.#leaveGivenRun();
      this.#swap(null);
    } else {
      this.#hooks.onChange(world);
    }
  }
}
