// Draws a crowd by having wasm stamp sprites, which are made here from the ordinary figures.
import { REACH } from "./figures.js";

/** @import { Dress, Shot } from "./renderer.js" */

/** The layout of an atlas; see `atlas.rs`. */
const HEADINGS = 32;
const OFFSETS = 4;
/** Sprites are made anew when the zoom has changed by this factor. */
const STEP = 1.06;

/**
 * @param {Dress} dress
 * @param {number} pixels Its radius.
 * @param {CanvasRenderingContext2D} context
 */
function atlas({ figure, coat, look }, pixels, context) {
  const side = Math.ceil(2 * pixels * (look.body === "walker" ? REACH : 1.5)) + 1;
  [context.canvas.width, context.canvas.height] = [side * HEADINGS, side * OFFSETS];
  for (let column = 0; column < HEADINGS; column++) {
    const along = (column > HEADINGS / 2 ? HEADINGS - column : column) / (HEADINGS / 4);
    const angle = Math.atan2((column > HEADINGS / 2 ? -1 : 1) * (1 - Math.abs(1 - along)), 1 - along);
    const [cos, sin] = [Math.cos(angle) * pixels, Math.sin(angle) * pixels];
    for (let row = 0; row < OFFSETS; row++) {
      context.setTransform(
        cos,
        -sin,
        -sin,
        -cos,
        (column + 0.5) * side + (row % 2) / 2,
        (row + 0.5) * side + (row >> 1) / 2,
      );
      figure(context, coat, -1, 0, pixels);
    }
  }
  return { side, rgba: new Uint8Array(context.getImageData(0, 0, side * HEADINGS, side * OFFSETS).data.buffer) };
}

export class Crowd {
  /** @type {import("../api/pixel-layer.js").PixelLayer} */
  #layer;
  #sketch = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d", { willReadFrequently: true })
  );
  #key = "";

  /** @param {import("../api/world.js").World} world */
  constructor(world) {
    this.#layer = world._pixelLayer();
  }

  /**
   * Replaces all of the canvas's pixels with the agents whose dress is marked `isStamped`.
   * @param {CanvasRenderingContext2D} context
   * @param {Dress[]} dresses
   * @param {Shot} shot
   */
  draw(context, dresses, shot) {
    const { width, height } = context.canvas;
    const sizes = dresses.map((dress) =>
      dress.isStamped ? STEP ** Math.round(Math.log(dress.pixels) / Math.log(STEP)) : 0,
    );
    const key = `${width} ${height} ${sizes} ${dresses.map(({ coat, look }) => coat.fill + look.body + look.silhouette)}`;
    if (key !== this.#key) {
      this.#key = key;
      const atlases = dresses.map((dress, index) =>
        sizes[index] ? atlas(dress, sizes[index], this.#sketch) : { side: 0, rgba: new Uint8Array() },
      );
      this.#layer.load(width, height, atlases);
    }
    this.#layer.draw(context, shot);
  }

  free() {
    this.#layer.free();
  }
}
