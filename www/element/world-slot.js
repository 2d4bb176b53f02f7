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

/**
 * @typedef {object} WorldSlotHooks
 * @property {(fallbackSeed?: number) => Promise<World>} createWorld Makes the world that the tag describes.
 * @property {(swap: Swap) => void} onSwap A world, or none, has been put in. This comes before `load`.
 * @property {() => void} onStart A world from `createWorld` has been put in. This comes after `load`.
 * @property {(world: World) => void} onChange The world has been stepped or edited.
 * @property {() => void} onError A load has failed. This comes before the `error` event.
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

export class WorldSlot {
  /** @type {World | null} */
  world = null;
  /**
   * Why there is no world, if the last load failed.
   * @type {FlockworkError | undefined}
   */
  error;

  #element;
  #hooks;
  /** Whether the element made the world, and so must free it. One that the page has given is never freed. */
  #isOwned = false;
  #unsubscribe = () => {};
  #ready = new PendingWorld();
  /** Each load takes the next number, and gives up if another has been taken since. */
  #latestLoad = 0;
  /**
   * The run of an element that is out of the page. Unlike a world, a snapshot needs no freeing, so an
   * element that never comes back leaks nothing.
   * @type {Uint8Array | undefined}
   */
  #savedRun;

  /**
   * @param {HTMLElement} element
   * @param {WorldSlotHooks} hooks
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
    this.#swap(world);
    if (!world) this.#load();
  }

  /** Loads the world that the tag describes. */
  reload() {
    this.#load();
  }

  /** Starts the run again with the same seed. A world that the page has given has only its recording to go by. */
  restart() {
    const fallbackSeed = this.world?.seed;
    const recording = this.#isOwned ? undefined : this.world?.recording();
    const resume = recording && (() => replay(recording, { toTick: recording.firstTick }));
    this.#load({ resume, fallbackSeed });
  }

  /** Carries on with the world or the saved run, if there is one, now that the element is in a page. */
  attach() {
    const savedRun = this.#savedRun;
    if (this.world) this.#swap(this.world, { isOwned: this.#isOwned });
    else this.#load({ resume: savedRun && (() => restoreWorld(savedRun)) });
  }

  /** Lets go of the world, now that the element has left the page. Its own world is saved and freed. */
  detach() {
    this.#latestLoad++;
    this.#unsubscribe();
    if (!this.#isOwned) return;
    // If another scene was being loaded, the old run is not the one to come back to.
    const savedRun = this.#ready.isSettled ? this.world?.snapshot() : undefined;
    this.#swap(null);
    this.#savedRun = savedRun;
  }

  /** Call this when the tag comes to describe another world. */
  forgetSavedRun() {
    this.#savedRun = undefined;
  }

  /** Gives up on any load under way, has `ready` wait for the next world, and returns the new load's number. */
  #beginLoad() {
    if (this.#ready.isSettled) this.#ready = new PendingWorld();
    this.#savedRun = undefined;
    this.#latestLoad++;
    return this.#latestLoad;
  }

  /**
   * @param {object} [options]
   * @param {() => Promise<World>} [options.resume] A way to the world that is tried before the tag.
   * @param {number} [options.fallbackSeed]
   */
  async #load({ resume, fallbackSeed } = {}) {
    const thisLoad = this.#beginLoad();
    const isOvertaken = () => thisLoad !== this.#latestLoad;
    // Several attributes often change together. After this wait, only the last of their loads goes on.
    await Promise.resolve();
    if (isOvertaken() || !this.#element.isConnected) return;

    try {
      // A run that cannot be resumed, as when it needs the page's own functions, falls back on the tag.
      const resumed = await resume?.().catch(() => undefined);
      const world = resumed ?? (await this.#hooks.createWorld(fallbackSeed));
      if (isOvertaken()) {
        world.free();
        return;
      }
      this.#swap(world, { isOwned: true, isNewRun: !resumed });
      if (!resumed) this.#hooks.onStart();
    } catch (thrown) {
      if (!isOvertaken()) this.#fail(asError(thrown));
    }
  }

  /** @param {FlockworkError} error */
  #fail(error) {
    this.#swap(null);
    this.error = error;
    this.#hooks.onError();
    this.#ready.reject(error);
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
    if (world.freed) this.#swap(null);
    else this.#hooks.onChange(world);
  }
}
