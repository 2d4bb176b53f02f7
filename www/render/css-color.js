// Reads any CSS colour as numbers. The browser does the parsing, by painting one pixel.

/** @typedef {{ red: number, green: number, blue: number, alpha: number }} Rgba Each is from 0 to 255. */

/** How bright each primary looks to the eye, as in the luma of ITU-R BT.601. */
const LUMA_WEIGHTS = { red: 0.3, green: 0.59, blue: 0.11 };

/** @type {CanvasRenderingContext2D | undefined} */
let probe;

/** A context on a canvas of its own, which is kept off the GPU because its pixels will be read. */
export function createReadableContext() {
  const canvas = document.createElement("canvas");
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
}

/**
 * @param {string} color Text that is not a colour gives grey.
 * @returns {Rgba}
 */
export function parseColor(color) {
  probe ??= createReadableContext();
  probe.clearRect(0, 0, 1, 1);
  // A context ignores a style that it cannot parse, and keeps the one before.
  probe.fillStyle = "gray";
  probe.fillStyle = color;
  probe.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
  return { red, green, blue, alpha };
}

/**
 * How bright a colour looks, from 0 for black to 1 for white.
 * @param {Rgba} color
 */
export function brightness({ red, green, blue }) {
  return (LUMA_WEIGHTS.red * red + LUMA_WEIGHTS.green * green + LUMA_WEIGHTS.blue * blue) / 255;
}
