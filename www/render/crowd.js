// Draws more agents than paths could keep up with, by having the wasm module stamp them as sprites.
import { paintAtlas } from "./atlas.js";
import { createReadableContext } from "./readback.js";
import { GAITS } from "./silhouettes.js";
import { colorsAtSize, hasWings, isSpeck } from "./style.js";

/** @import { PixelLayer } from "../api/pixel-layer.js" */
/** @import { World } from "../api/world.js" */
/** @import { Style } from "./style.js" */
/** @import { Viewport } from "./viewport.js" */

/** A sprite's radius is rounded to a power of this, so that a zoom need not repaint it in every frame. */
const RADIUS_STEP = 1.06;
/** An atlas with wings takes four times as long to paint. With more looks than this, or in a zoom, birds glide. */
export const MAX_WINGED_LOOKS = 8;

/**
 * The radius of a style's sprites in device pixels, or 0 if it is not stamped.
 * @param {Style} style
 */
function spriteRadius({ isStamped, deviceRadius }) {
  if (!isStamped) return 0;
  return RADIUS_STEP ** Math.round(Math.log(deviceRadius) / Math.log(RADIUS_STEP));
}

/**
 * All that a style's sprites depend on, but for their radius.
 * @param {Style} style
 */
function appearanceOf(style) {
  const { fill, outline } = colorsAtSize(style);
  return [style.palette?.key, fill, outline, style.look.body, style.look.silhouette, isSpeck(style)].join(" ");
}

export class CrowdRenderer {
  /** @type {PixelLayer} */
  #layer;
  #scratch = createReadableContext();
  /** This sums up all that the loaded atlases were made from. */
  #cacheKey = "";

  /** @param {World} world */
  constructor(world) {
    this.#layer = world._pixelLayer();
  }

  /**
   * Replaces all of the canvas's pixels with the agents whose style is marked `isStamped`.
   * @param {CanvasRenderingContext2D} context
   * @param {Style[]} styles
   * @param {Viewport} viewport
   * @param {{ time: number, isZooming: boolean }} moment The world's time is in seconds.
   */
  draw(context, styles, viewport, { time, isZooming }) {
    const { width, height } = context.canvas;
    const radii = styles.map(spriteRadius);
    const appearances = styles.map(appearanceOf);
    const wingedCount = styles.filter(hasWings).length;
    const mayBeatWings = wingedCount > 0 && wingedCount <= MAX_WINGED_LOOKS && !isZooming;
    const cacheKey = `${width} ${height} ${radii} ${appearances} ${mayBeatWings}`;
    if (cacheKey !== this.#cacheKey) {
      this.#cacheKey = cacheKey;
      const atlases = styles.map((style, index) =>
        radii[index]
          ? paintAtlas(this.#scratch, style, radii[index], mayBeatWings)
          : { side: 0, rgba: new Uint8Array() },
      );
      this.#layer.load(width, height, atlases);
    }
    const seconds = Math.max(time - viewport.lag, 0);
    const { slowRate, rateStep } = GAITS.flying;
    this.#layer.draw(context, viewport, { beats: seconds * slowRate, beatsPerRate: seconds * rateStep });
  }

  free() {
    this.#layer.free();
  }
}
