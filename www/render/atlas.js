// Paints the sprites of one look into an atlas, in the layout that the wasm crate's `atlas.rs` reads.
import { colorsOf } from "./colors.js";
import { AT_REST } from "./painters/painter.js";
import { colorsAtSize, painterOf } from "./style.js";

/** @import { Atlas } from "../api/pixel-layer.js" */
/** @import { Style } from "./style.js" */

/** An atlas has a column for each heading. */
const HEADINGS = 32;
/** It has a row for each of these offsets, in pixels, so that a slow agent glides and does not hop. */
const SUBPIXEL_OFFSETS = [
  { x: 0, y: 0 },
  { x: 0.5, y: 0 },
  { x: 0, y: 0.5 },
  { x: 0.5, y: 0.5 },
];

/**
 * The heading, in radians, of a column's sprites. The wasm module picks a column without any
 * trigonometry, from where the direction crosses the diamond |x| + |y| = 1. So the columns are evenly
 * spaced along that diamond, and not round a circle.
 * @param {number} column
 */
function headingOf(column) {
  const pointsDown = column > HEADINGS / 2;
  const columnsFromRight = pointsDown ? HEADINGS - column : column;
  const x = 1 - columnsFromRight / (HEADINGS / 4);
  const y = 1 - Math.abs(x);
  return Math.atan2(pointsDown ? -y : y, x);
}

/**
 * @param {CanvasRenderingContext2D} context A scratch context, whose canvas is resized and painted over.
 * @param {Style} style
 * @param {number} radius The radius of a sprite's body, in device pixels.
 * @returns {Atlas}
 */
export function paintAtlas(context, style, radius) {
  const { silhouette, palette } = style;
  const paint = painterOf(style);
  // With a palette, the stamper takes only the sprite's shape, so any opaque colour will do.
  const colors = palette ? colorsOf("white", true) : colorsAtSize(style);
  // One more pixel leaves room for the offsets.
  const side = Math.ceil(2 * radius * silhouette.reach) + 1;
  const width = side * HEADINGS;
  const height = side * SUBPIXEL_OFFSETS.length;
  context.canvas.width = width;
  context.canvas.height = height;

  for (let column = 0; column < HEADINGS; column++) {
    const heading = headingOf(column);
    const cos = Math.cos(heading) * radius;
    const sin = Math.sin(heading) * radius;
    for (const [row, offset] of SUBPIXEL_OFFSETS.entries()) {
      const centerX = (column + 0.5) * side + offset.x;
      const centerY = (row + 0.5) * side + offset.y;
      context.setTransform(cos, -sin, -sin, -cos, centerX, centerY);
      paint(context, colors, AT_REST, 0, radius);
    }
  }
  const { data } = context.getImageData(0, 0, width, height);
  return { side, rgba: new Uint8Array(data.buffer, data.byteOffset, data.length), palette: palette?.rgba };
}
