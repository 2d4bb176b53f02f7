// Gives the renderer the wasm module's pixel buffer, into which crowds are stamped as sprites.
import { Stamper } from "../wasm/bindings.js";
import { WasmObject } from "./memory/wasm-object.js";

/** @import { RawWorld } from "../wasm/bindings.js" */

/**
 * All the sprites of one look, as one image.
 * @typedef {object} Atlas
 * @property {number} side The side of one sprite in pixels, or 0 for a look that is not stamped.
 * @property {Uint8Array} rgba
 * @property {boolean} [hasFineHeadings] Whether every sprite of a frame has a heading of its own.
 * @property {number} [leastBeatingSpeed] It is there if the atlas has frames of a wingbeat.
 * @property {Uint8Array} [palette] For a look that is coloured by a value, the RGBA of each of 256 levels.
 */

export class PixelLayer {
  /**
   * It is made by `load`, and made anew after a fault has freed it.
   * @type {WasmObject<Stamper> | undefined}
   */
  #stamper;
  #readWorld;
  #refreshLevels;
  #needsLevels = false;

  /**
   * @param {(call: (raw: RawWorld) => void) => void} readWorld Lends the wasm object of the world to draw.
   * @param {() => void} refreshLevels Brings the agents' levels in that object up to date.
   */
  constructor(readWorld, refreshLevels) {
    this.#refreshLevels = refreshLevels;
    this.#readWorld = readWorld;
  }

  /**
   * Sets the size of the buffer, in device pixels, and replaces the sprites.
   * @param {number} width
   * @param {number} height
   * @param {Atlas[]} atlases One for each look.
   */
  load(width, height, atlases) {
    if (!this.#stamper || this.#stamper.isFreed) {
      this.#stamper = new WasmObject(() => new Stamper());
      this.#stamper.freeAlongWith(this);
    }
    this.#needsLevels = atlases.some((atlas) => atlas.palette);
    const largestSide = Math.max(0, ...atlases.map((atlas) => atlas.side));
    this.#stamper.change((stamper) => {
      stamper.reset(width, height, largestSide);
      for (const { side, rgba, palette = new Uint8Array(), hasFineHeadings = false, leastBeatingSpeed } of atlases) {
        stamper.addAtlas(side, rgba, palette, hasFineHeadings, leastBeatingSpeed);
      }
    });
  }

  /**
   * Stamps the agents, and replaces all of the canvas's pixels with the result. With no sprites
   * loaded, it draws nothing.
   * @param {CanvasRenderingContext2D} context
   * @param {{ scale: number, left: number, top: number, lag: number }} viewport As the renderer defines it.
   * @param {{ beats: number, beatsPerRate: number }} wingbeat How many beats the slowest wings have made,
   *   and how many more each faster rate has.
   */
  draw(context, { scale, left, top, lag }, { beats, beatsPerRate }) {
    const owner = this.#stamper;
    if (!owner || owner.isFreed) return;
    if (this.#needsLevels) this.#refreshLevels();
    owner.change((stamper) => stamper.setWingbeat(beats, beatsPerRate));
    this.#readWorld((world) => owner.change((stamper) => stamper.draw(world, context, scale, left, top, lag)));
  }

  free() {
    this.#stamper?.free();
  }
}
