// Paints the sprites of one look into an atlas, in the layout that the wasm crate's `atlas.rs` reads.
import { colorsOf } from "./colors.js";
import { AT_REST } from "./painters/painter.js";
import { colorsAtSize, hasWings, painterOf } from "./style.js";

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
/** The rows of a frame, with all their columns. */
const SPRITES_PER_FRAME = HEADINGS * SUBPIXEL_OFFSETS.length;

/**
 * An atlas with wings has a frame for each of these phases. The second half of a beat mirrors the first,
 * so they are the middles of its first four eighths.
 */
const WING_PHASES = [1 / 16, 3 / 16, 5 / 16, 7 / 16];
/** The wings of a bird with a smaller radius, in device pixels, would only flicker. */
const MIN_BEATING_RADIUS = 2;
/** From this radius on, a step between headings shows more on a bird than a step between whole pixels. */
const MIN_FINE_RADIUS = 6;

/**
 * One of `count` headings, in radians. The wasm module picks one without any trigonometry, from where the
 * direction crosses the diamond |x| + |y| = 1. So they are evenly spaced along that diamond, and not round
 * a circle.
 * @param {number} index
 * @param {number} count
 */
function headingOf(index, count) {
  const pointsDown = index > count / 2;
  const stepsFromRight = pointsDown ? count - index : index;
  const x = 1 - stepsFromRight / (count / 4);
  const y = 1 - Math.abs(x);
  return Math.atan2(pointsDown ? -y : y, x);
}

/**
 * @param {CanvasRenderingContext2D} context A scratch context, whose canvas is resized and painted over.
 * @param {Style} style
 * @param {number} radius The radius of a sprite's body, in device pixels.
 * @param {boolean} mayBeatWings
 * @returns {Atlas}
 */
export function paintAtlas(context, style, radius, mayBeatWings) {
  const { look, silhouette, palette } = style;
  const paint = painterOf(style);
  // With a palette, the stamper takes only the sprite's shape, so any opaque colour will do.
  const colors = palette ? colorsOf("white", true) : colorsAtSize(style);
  const beatsWings = mayBeatWings && hasWings(style) && radius >= MIN_BEATING_RADIUS;
  const phases = beatsWings ? WING_PHASES : [AT_REST];
  const hasFineHeadings = hasWings(style) && radius >= MIN_FINE_RADIUS;
  const headingCount = hasFineHeadings ? SPRITES_PER_FRAME : HEADINGS;
  // One more pixel leaves room for the offsets.
  const side = Math.ceil(2 * radius * silhouette.reach) + 1;
  const width = side * HEADINGS;
  const height = side * SUBPIXEL_OFFSETS.length * phases.length;
  context.canvas.width = width;
  context.canvas.height = height;

  for (let sprite = 0; sprite < SPRITES_PER_FRAME * phases.length; sprite++) {
    const heading = headingOf(sprite % headingCount, headingCount);
    const cos = Math.cos(heading) * radius;
    const sin = Math.sin(heading) * radius;
    const row = Math.floor(sprite / HEADINGS);
    const offset = SUBPIXEL_OFFSETS[hasFineHeadings ? 0 : row % SUBPIXEL_OFFSETS.length];
    const centerX = ((sprite % HEADINGS) + 0.5) * side + offset.x;
    const centerY = (row + 0.5) * side + offset.y;
    context.setTransform(cos, -sin, -sin, -cos, centerX, centerY);
    paint(context, colors, phases[Math.floor(sprite / SPRITES_PER_FRAME)], 0, radius);
  }
  const { data } = context.getImageData(0, 0, width, height);
  return {
    side,
    rgba: new Uint8Array(data.buffer, data.byteOffset, data.length),
    palette: palette?.rgba,
    hasFineHeadings,
    leastBeatingSpeed: beatsWings ? silhouette.gait.minSpeed * look.radius : undefined,
  };
}
