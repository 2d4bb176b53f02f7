// The wasm module's pixel buffer, as `render/crowd.js` drives it.
import { Stamper } from "../wasm/bindings.js";

/** @import { RawWorld } from "../wasm/bindings.js" */

export class PixelLayer {
  #stamper = new Stamper();
  #use;

  /** @param {(call: (raw: RawWorld) => void) => void} use */
  constructor(use) {
    this.#use = use;
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {{ side: number, rgba: Uint8Array }[]} atlases One for each look.
   */
  load(width, height, atlases) {
    this.#stamper.reset(width, height, Math.max(0, ...atlases.map((atlas) => atlas.side)));
    for (const { side, rgba } of atlases) this.#stamper.addAtlas(side, rgba);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {{ scale: number, left: number, top: number, lag: number }} frame
   */
  draw(context, { scale, left, top, lag }) {
    this.#use((raw) => this.#stamper.draw(raw, context, scale, left, top, lag));
  }

  free() {
    this.#stamper.free();
  }
}
