// Holds the element's world through its life: it loads it, swaps it, frees it if it is the element's
// own, and reports all that through `ready` and the `load` and `error` events.
import { asError } from "../api/error.js";
import { replay, restoreWorld } from "../api/index.js";

/** @import { FlockworkError } from "../api/error.js" */
/** @import { World } from "../api/world.js" */

/**
 * @typedef {object} Swap
 * @property {boolean} isSameWorld Whether the world is the one that was there, as after a move in the page.
 * @property {boolean} isNewRun Whether the element has just started it from a scene.
 */

/** @typedef {(signal: AbortSignal) => Promise<World>} Resume */

/**
 * @typedef {object} WorldHolderHooks
 * @property {(options: { fallbackSeed?: number, signal: AbortSignal }) => Promise<World>} createWorld Makes
 *   the world that the tag describes.
 * @property {(swap: Swap) => void} onSwap A world, or none, has been put in. This comes before `load`.
 * @property {() => void} onStart A world from `createWorld` has been put in. This comes after `load`.
 * @property {(world: World) => void} onChange The world has been stepped or edited.
 * @property {() => void} onError A load, or the world on show, has failed. This comes before the `error` event.
 */

/** A promise that is settled from outside, and that knows whether it has been. */
class PendingWorld {
  isSettled = false;
  /** @type {(world: World) => void} */
  #resolve = () => {};
  /** @type {(error: FlockworkError) => void} */
  #reject = () => {};
  /** @type {Promise<World>} */
  promise = new Promise((resolve, reject) => {
    this.#resolve = resolve;
    this.#reject = reject;
  });

  constructor() {
    // The element shows the error and fires an event, so nobody has to await the promise.
    this.promise.catch(() => {});
  }

  /** @param {World} world */
  resolve(world) {
    this.isSettled = true;
    this.#resolve(world);
  }

  /** @param {FlockworkError} error */
  reject(error) {
    this.isSettled = true;
    this.#reject(error);
  }
}

export class WorldHolder {
  /** @type {World | null} */
  world = null;
  /**
   * Why there is no world, if the last one failed or could not be loaded.
   * @type {FlockworkError | undefined}
   */
  error;

  #element;
  #hooks;
  /** Whether the element made the world, and so must free it. One that the page has given is never freed. */
  #isOwned = false;
  #unsubscribe = () => {};
  #ready = new PendingWorld();
  /**
   * This is present while a load is under way, and cancels it.
   * @type {AbortController | undefined}
   */
  #pendingLoad;
  /**
   * The run of an element that is out of the page. Unlike a world, a snapshot needs no freeing, so an
   * element that never comes back leaks nothing.
   * @type {Uint8Array | undefined}
   */
  #savedRun;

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

  /**
   * Shows a world that the page has made. With `null`, it goes back to the one that the tag describes.
   * @param {World | null} world
   */
  assign(world) {
    this.#beginLoad();
    this.guard(() => this.#swap(world));
    if (!world) this.#load();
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
    this.#load();
  }

  /** Starts the run again with the same seed. A world that the page has given has only its recording to go by. */
  restart() {
    const fallbackSeed = this.world?.seed;
    const recording = this.#isOwned ? undefined : this.#save((world) => world.recording());
    /** @type {Resume | undefined} */
    const resume = recording && ((signal) => replay(recording, { toTick: recording.firstTick, signal }));
    this.#load({ resume, fallbackSeed });
  }

  /** Carries on with the world or the saved run, if there is one, now that the element is in a page. */
  attach() {
    const savedRun = this.#savedRun;
    if (this.world) this.guard(() => this.#swap(this.world, { isOwned: this.#isOwned }));
    else this.#load({ resume: savedRun && ((signal) => restoreWorld(savedRun, { signal })) });
  }

  /** Lets go of the world, now that the element has left the page. Its own world is saved and freed. */
  detach() {
    this.#cancelLoad();
    this.#unsubscribe();
    if (!this.#isOwned) return;
    // If another scene was being loaded, the old run is not the one to come back to.
    const savedRun = this.#ready.isSettled ? this.#save((world) => world.snapshot()) : undefined;
    this.#swap(null);
    this.#savedRun = savedRun;
  }

  /** Call this when the tag comes to describe another world. */
  forgetSavedRun() {
    this.#savedRun = undefined;
  }

  /**
   * Writes the run down. A world that is too large for that gives nothing, and starts from the tag again.
   * @template T
   * @param {(world: World) => T} write
   */
  #save(write) {
    try {
      return this.world ? write(this.world) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Cancels any load under way, and has `ready` wait for the next world. */
  #beginLoad() {
    if (this.#ready.isSettled) this.#ready = new PendingWorld();
    this.#savedRun = undefined;
    this.#cancelLoad();
  }

  #cancelLoad() {
    this.#pendingLoad?.abort();
    this.#pendingLoad = undefined;
  }

  /**
   * @param {object} [options]
   * @param {Resume} [options.resume] A way to the world that is tried before the tag.
   * @param {number} [options.fallbackSeed]
   */
  async #load({ resume, fallbackSeed } = {}) {
    this.#beginLoad();
    this.#pendingLoad = new AbortController();
    const { signal } = this.#pendingLoad;
    // Several attributes often change together. After this wait, only the last of their loads goes on.
    await Promise.resolve();
    if (signal.aborted || !this.#element.isConnected) return;

    try {
      // A run that cannot be resumed, as when it needs the page's own functions, falls back on the tag.
      const resumed = await resume?.(signal).catch(() => undefined);
      const world = resumed ?? (await this.#hooks.createWorld({ fallbackSeed, signal }));
      if (signal.aborted) {
        world.free();
        return;
      }
      this.#pendingLoad = undefined;
      this.#swap(world, { isOwned: true, isNewRun: !resumed });
      if (!resumed) this.#hooks.onStart();
    } catch (thrown) {
      if (signal.aborted) return;
      this.#pendingLoad = undefined;
      this.#fail(asError(thrown));
    }
  }

  /** @param {FlockworkError} error */
  #fail(error) {
    this.#swap(null);
    this.error = error;
    this.#hooks.onError();
    // If the next world is on its way, `ready` waits for that one.
    if (!this.#pendingLoad) {
      if (this.#ready.isSettled) this.#ready = new PendingWorld();
      this.#ready.reject(error);
    }
    this.#element.dispatchEvent(new CustomEvent("error", { detail: error }));
  }

  /**
   * Puts a world, or none, in the place of the present one.
   * @param {World | null} world
   * @param {{ isOwned?: boolean, isNewRun?: boolean }} [options]
   */
  #swap(world, { isOwned = false, isNewRun = false } = {}) {
    const isSameWorld = world === this.world;
    this.#unsubscribe();
    if (this.#isOwned && !isSameWorld) this.world?.free();
    if (world?.freed) {
      // The page has freed its world while the element was away and not listening.
      this.#load();
      return;
    }

    this.world = world;
    this.#isOwned = isOwned;
    this.error = undefined;
    if (world && this.#element.isConnected) this.#unsubscribe = world.subscribe(() => this.#onWorldEvent(world));
    this.#hooks.onSwap({ isSameWorld, isNewRun });

    // After a move, `ready` may be waiting for another world than this one.
    if (!world || isSameWorld || this.#ready.isSettled) return;
    this.#ready.resolve(world);
    this.#element.dispatchEvent(new Event("load"));
  }

  /** @param {World} world */
  #onWorldEvent(world) {
    if (world._failure) this.#fail(world._failure);
    else if (world.freed) this.#swap(null);
    else this.#hooks.onChange(world);
  }
}
