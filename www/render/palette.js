// Turns skins into colours that can be seen on the theme's ground.

/** Deer are named for plain colours, whose CSS values are too harsh or too dark. */
const COATS = new Map([
  ["steel", "#8fa3b8"],
  ["green", "#45b862"],
  ["cyan", "#2fd3e8"],
  ["magenta", "#ee55cf"],
  ["yellow", "#f7d542"],
  ["black", "#1b1d24"],
]);

/** @type {CanvasRenderingContext2D | undefined} */
let probe;

/**
 * Any CSS colour as red, green, blue and alpha, each from 0 to 255.
 * @param {string} colour
 */
export function channels(colour) {
  probe ??= /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d", { willReadFrequently: true })
  );
  probe.clearRect(0, 0, 1, 1);
  probe.fillStyle = "gray";
  probe.fillStyle = colour;
  probe.fillRect(0, 0, 1, 1);
  return [...probe.getImageData(0, 0, 1, 1).data];
}

/** @param {number[]} rgb */
export const brightness = ([red, green, blue]) => (0.3 * red + 0.59 * green + 0.11 * blue) / 255;

/** @typedef {{ fill: string, line: string, glint: string, isLost: boolean }} Coat `isLost` if the fill alone would vanish. */

/**
 * @param {string} skin
 * @param {boolean} isDark
 * @returns {Coat}
 */
export function coat(skin, isDark) {
  const [red, green, blue, alpha] = channels(COATS.get(skin.toLowerCase()) ?? skin);
  const light = brightness([red, green, blue]);
  /** @param {number} factor */
  const shade = (factor) => `rgb(${red * factor} ${green * factor} ${blue * factor} / ${alpha / 255})`;
  const isWhite = Math.min(red, green, blue) > 210;
  const dimming =
    isDark || COATS.has(skin.toLowerCase())
      ? 1
      : isWhite
        ? 0.28
        : Math.min(1, Math.max(0.68, 1.62 - 1.6 * light) + (red > 200 ? 0.22 : 0));
  const isLost = isDark && light < 0.2;
  const fill = shade(dimming);
  return {
    fill,
    glint: isDark
      ? `rgb(${[red, green, blue].map((it) => 0.7 * it + 76).join(" ")} / ${alpha / 255})`
      : shade(0.8 * dimming),
    line: isLost ? "#a9b2c3" : shade(dimming * (isDark ? 0.55 : 0.6)),
    isLost,
  };
}
