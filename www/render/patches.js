// Draws the layers of `patches.show`. Each is an image with a pixel for each cell, which is scaled up.
// The context is in world units, with y up.
import { sceneryColorOf } from "./colors.js";
import { parseColor } from "./css-color.js";
import { LEVEL_COUNT } from "./scales.js";

/** @import { Patches } from "../api/types.js" */
/** @import { World } from "../api/world.js" */
/** @import { Bounds } from "./ground.js" */

/**
 * A layer with no more levels than this shows states, such as alive and dead, and its cells keep their
 * edges. One with more shows an amount, such as scent, and is blended from cell to cell.
 */
const MAX_STATES = 4;

class PatchLayer {
  #context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  #index;
  #grid;
  #image;
  /** The opacity of the layer's colour, up to 1. */
  #opacity;
  /** Once a layer has shown an amount it stays smooth, so that it does not flicker as the amount dies away. */
  #isSmooth = false;
  /** The tick and the revision that the image shows. */
  #cacheKey = "";

  /**
   * @param {number} index Its place in `patches.show`.
   * @param {Omit<Patches, "vars">} grid
   * @param {string} color
   * @param {boolean} isDark
   */
  constructor(index, { columns, rows, min, size }, color, isDark) {
    this.#index = index;
    this.#grid = { columns, rows, min, size };
    this.#context.canvas.width = columns;
    this.#context.canvas.height = rows;
    this.#image = this.#context.createImageData(columns, rows);

    // Only the alpha of a pixel ever changes.
    const { red, green, blue, alpha } = parseColor(sceneryColorOf(color, isDark));
    const { data } = this.#image;
    for (let at = 0; at < data.length; at += 4) {
      data[at] = red;
      data[at + 1] = green;
      data[at + 2] = blue;
    }
    this.#opacity = alpha / 255;
  }

  /**
   * Brings the image up to date. It may move wasm memory.
   * @param {World} world
   */
  update(world) {
    const cacheKey = `${world.tick} ${world.revision}`;
    if (cacheKey === this.#cacheKey) return;
    this.#cacheKey = cacheKey;

    const levels = world._patchLevels(this.#index);
    const { data } = this.#image;
    for (let cell = 0; cell < levels.length; cell++) data[4 * cell + 3] = levels[cell];
    this.#context.putImageData(this.#image, 0, 0);
    this.#isSmooth ||= countLevels(levels) > MAX_STATES;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Bounds} bounds
   * @param {number} scale The device pixels in a world unit.
   */
  draw(context, bounds, scale) {
    const { columns, rows, min, size } = this.#grid;
    // The last column and the last row may reach past the bounds, and are cut off there.
    const width = Math.min(columns * size, bounds.max[0] - min[0]);
    const height = Math.min(rows * size, bounds.max[1] - min[1]);
    // Cells that are smaller than a pixel would shimmer unless they were blended.
    context.imageSmoothingEnabled = this.#isSmooth || size * scale < 1;
    context.globalAlpha = this.#opacity;
    // The image's first row is the lowest, which is where a context with y up puts it.
    context.drawImage(this.#context.canvas, 0, 0, width / size, height / size, min[0], min[1], width, height);
    context.globalAlpha = 1;
    context.imageSmoothingEnabled = true;
  }
}

/**
 * How many different levels there are.
 * @param {Uint8Array} levels
 */
function countLevels(levels) {
  const isSeen = new Uint8Array(LEVEL_COUNT);
  for (let cell = 0; cell < levels.length; cell++) isSeen[levels[cell]] = 1;
  return isSeen.reduce((sum, one) => sum + one, 0);
}

/** The layers of one world, which are kept for as long as their settings stay the same. */
export class PatchLayers {
  /**
   * The lowest comes first.
   * @type {PatchLayer[]}
   */
  layers = [];
  #cacheKey = "";

  /**
   * @param {World} world
   * @param {Bounds} bounds
   * @param {boolean} isDark
   */
  configure(world, bounds, isDark) {
    /** @type {{ size?: number, show?: { color: string }[] }} */
    const { size, show = [] } = world.get("/patches") ?? {};
    const cacheKey = JSON.stringify([size, show, bounds, isDark]);
    if (cacheKey === this.#cacheKey) return;
    this.#cacheKey = cacheKey;
    const grid = show.length > 0 ? world.patches() : null;
    this.layers = grid ? show.map(({ color }, index) => new PatchLayer(index, grid, color, isDark)) : [];
  }
}
