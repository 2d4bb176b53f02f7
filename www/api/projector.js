// Gives the renderer the wasm module's projection of a world in three dimensions.
import { RawProjector } from "../wasm/bindings.js";
import { memory } from "./loading/core.js";
import { WasmObject } from "./memory/wasm-object.js";

/** @import { RawWorld } from "../wasm/bindings.js" */

/**
 * What the projector needs to know of a look.
 * @typedef {object} ProjectedLook
 * @property {number} radius A look with a radius of 0 is not drawn.
 * @property {number} form How its silhouette turns toward the eye.
 * @property {number} mask The index of its silhouette's mask.
 * @property {Uint8Array} rgba Its one colour, or that of each level if it is coloured by a value.
 */

export class Projector {
  #owner = new WasmObject(() => new RawProjector());
  #readWorld;

  /** @param {(call: (raw: RawWorld) => void) => void} readWorld Lends the wasm object of the world to draw. */
  constructor(readWorld) {
    this.#readWorld = readWorld;
    this.#owner.freeAlongWith(this);
  }

  /** Whether it is of no more use, after `free` or a fault. */
  get isFreed() {
    return this.#owner.isFreed;
  }

  /**
   * Adds the next mask.
   * @param {Uint8Array} alphas
   * @param {number} reach How many radii it reaches to each side.
   */
  addMask(alphas, reach) {
    this.#owner.change((raw) => raw.addMask(alphas, reach));
  }

  /** @param {ProjectedLook[]} looks */
  setLooks(looks) {
    this.#owner.change((raw) => {
      for (const [index, { radius, form, mask, rgba }] of looks.entries()) raw.setLook(index, radius, form, mask, rgba);
    });
  }

  /**
   * Projects the agents, and stamps the small ones if more than `maxPainted` are in view. It may move wasm memory.
   * @param {number[]} lens As `lens.rs` reads it.
   * @param {{ isSphere: boolean, numbers: number[] }[]} solids From far to near, as `addSolid` reads them.
   * @param {number} lag
   * @param {number} maxPainted
   */
  draw(lens, solids, lag, maxPainted) {
    this.#readWorld((world) =>
      this.#owner.change((raw) => {
        raw.clearSolids();
        for (const { isSphere, numbers } of solids) raw.addSolid(isSphere, Float32Array.from(numbers));
        raw.draw(world, Float32Array.from(lens), lag, maxPainted);
      }),
    );
  }

  /** Where in wasm memory the last `draw` has left what it saw. It is valid until that memory next moves. */
  frame() {
    const places = this.#owner.change((raw) => raw.frame());
    return { buffer: memory.buffer, places };
  }

  /**
   * Whether a solid stood between the eye and a point in the last `draw`. It never moves wasm memory.
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  isHidden(x, y, z) {
    return this.#owner.change((raw) => raw.isHidden(x, y, z));
  }

  free() {
    this.#owner.free();
  }
}
