// The colours that stand for values, from the least to the greatest, in each theme.
import { LEVEL_COUNT, levelColors, scaleStops } from "../../render/scales.js";

/** Its lightness rises evenly, so its order can be read with any colour vision. */
const SCALE = "viridis";

const LEVELS_ON_LIGHT = levelColors(SCALE, false);
const LEVELS_ON_DARK = levelColors(SCALE, true);

/**
 * @param {number} share From 0 for the least value to 1 for the greatest.
 * @returns {{ onLight: string, onDark: string }} CSS colours.
 */
export function valueColor(share) {
  const level = Math.round(share * (LEVEL_COUNT - 1));
  const [onLight, onDark] = [LEVELS_ON_LIGHT[level], LEVELS_ON_DARK[level]].map(
    ({ red, green, blue }) => `rgb(${red} ${green} ${blue})`,
  );
  return { onLight, onDark };
}

/** The whole scale, as CSS gradients from left to right. */
export const VALUE_GRADIENT = {
  onLight: `linear-gradient(to right, ${scaleStops(SCALE, false)})`,
  onDark: `linear-gradient(to right, ${scaleStops(SCALE, true)})`,
};
