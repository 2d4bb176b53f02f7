// The colours of a look that has `colorBy`, made ready for painting and for stamping.
import { colorsOfLevel } from "./colors.js";
import { LEVEL_COUNT, levelColors } from "./scales.js";

/** @import { Colors } from "./colors.js" */
/** @import { Scale } from "./scales.js" */

/**
 * @typedef {object} Palette
 * @property {string} key Two palettes with the same key are alike.
 * @property {Colors[]} levels The colours to paint an agent with, by its level.
 * @property {Uint8Array} rgba The same fills, as four bytes each, for the stamper.
 * @property {Colors} typical Those that stand for the whole scale, as in a legend.
 */

/** Every edit makes the styles anew, so palettes are kept. An editor may try many scales, so not all are. */
const MAX_KEPT_PALETTES = 64;

/** @type {Map<string, Palette>} */
const palettes = new Map();

/**
 * @param {Scale} scale
 * @param {boolean} isDark
 * @returns {Palette}
 */
export function paletteOf(scale, isDark) {
  const key = JSON.stringify([scale, isDark]);
  const kept = palettes.get(key);
  if (kept) return kept;

  const colors = levelColors(scale, isDark);
  const alphas = colors.map(({ alpha }) => alpha);
  const maxAlpha = Math.max(...alphas);
  // A scale that runs from faint to opaque is taken for a light.
  const canGlow = Math.min(...alphas) < maxAlpha;
  const levels = colors.map((color) => colorsOfLevel(color, isDark, canGlow));
  // The middle of a list may be a muddy mixture, so its last opaque colour stands for it.
  const typicalLevel = Array.isArray(scale) ? alphas.lastIndexOf(maxAlpha) : LEVEL_COUNT / 2;
  const rgba = Uint8Array.from(colors.flatMap(({ red, green, blue, alpha }) => [red, green, blue, alpha]));

  if (palettes.size >= MAX_KEPT_PALETTES) palettes.clear();
  const palette = { key, levels, rgba, typical: levels[typicalLevel] };
  palettes.set(key, palette);
  return palette;
}
