// Gives the renderer the wasm module's pixel buffer, into which crowds are stamped as sprites.
import { Stamper } from "../wasm/bindings.js";
import { callWasm } from "./error.js";

/** @import { RawWorld } from "../wasm/bindings.js" */

/**
 * All the sprites of one look, as one image.
 * @typedef {object} Atlas
 * @property {number} side The side of one sprite in pixels, or 0 for a look that is not stamped.
 * @property {Uint8Array} rgba
 */

export class PixelLayer {
  #stamper = new Stamper();
  #withRawWorld;

  /** @param {(call: (raw: RawWorld) => void) => void} withRawWorld Lends the wasm object of the world to draw. */
  constructor(withRawWorld) {
    this.#withRawWorld = withRawWorld;
  }

  /**
   * Sets the size of the buffer, in device pixels, and replaces the sprites.
   * @param {number} width
   * @param {number} height
   * @param {Atlas[]} atlases One for each look.
   */
  load(width, height, atlases) {
    const largestSide = Math.max(0, ...atlases.map((atlas) => atlas.side));
    callWasm(() => {
      this.#stamper.reset(width, height, largestSide);
      for (const { side, rgba } of atlases) this.#stamper.addAtlas(side, rgba);
    });
  }

  /**
   * Stamps the agents, and replaces all of the canvas's pixels with the result.
   * @param {CanvasRenderingContext2D} context
   * @param {{ scale: number, left: number, top: number, lag: number }} viewport As the renderer defines it.
   */
  draw(context, { scale, left, top, lag }) {
    this.#withRawWorld((raw) => this.#stamper.draw(raw, context, scale, left, top, lag));
  }

  free() {
    this.#stamper.free();
  }
}
