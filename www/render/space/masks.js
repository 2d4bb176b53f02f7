// Paints a silhouette as the mask that the wasm crate's `mask.rs` makes stamps from.
import { colorsOf } from "../colors.js";
import { AT_REST } from "../painters/painter.js";
import { createReadableContext } from "../readback.js";

/** @import { Silhouette } from "../silhouettes.js" */

/** A mask is this many pixels square. */
const MASK_SIDE = 32;

/**
 * The opacity of each pixel, row by row, of a figure that faces along the rows and just fits.
 * @param {Silhouette} silhouette
 */
export function paintMask(silhouette) {
  const context = createReadableContext();
  context.canvas.width = MASK_SIDE;
  context.canvas.height = MASK_SIDE;
  const middle = MASK_SIDE / 2;
  const radius = middle / silhouette.reach;
  context.setTransform(radius, 0, 0, radius, middle, middle);
  silhouette.createPainter()(context, colorsOf("white", true), AT_REST, 0, radius);
  const { data } = context.getImageData(0, 0, MASK_SIDE, MASK_SIDE);
  return Uint8Array.from({ length: MASK_SIDE * MASK_SIDE }, (_, pixel) => data[4 * pixel + 3]);
}
