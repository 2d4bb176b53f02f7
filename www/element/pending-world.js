// The promise behind the element's `ready`.

/** @import { FlockworkError } from "../api/error.js" */
/** @import { World } from "../api/world.js" */

/** A promise that is settled from outside, and that knows whether it has been. */
export class PendingWorld {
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
