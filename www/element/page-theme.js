// Tells whether the page round an element is dark. Docs sites each switch themes in their own way, but
// all of them end up changing colours, so it is the colours that are read.
import { brightness, parseColor } from "../render/css-color.js";
import { windowOf } from "./owner-window.js";

export const PREFERS_DARK = "(prefers-color-scheme: dark)";

// Both limits lie a little beyond mid-grey, so that a page in middle tones counts as light.
const MIN_LIGHT_TEXT_BRIGHTNESS = 0.55;
const MAX_DARK_BACKGROUND_BRIGHTNESS = 0.4;
/** A background that is at most half opaque is only a tint, and the one behind it decides. */
const MAX_TINT_ALPHA = 128;

/**
 * The parent of an element, or the host if it is at the top of a shadow tree.
 * @param {Element} element
 * @returns {Element | undefined}
 */
function parentOf(element) {
  return element.parentElement ?? /** @type {ShadowRoot} */ (element.getRootNode()).host;
}

/** @param {Element} element */
export function isOnDarkPage(element) {
  const textColor = parseColor(getComputedStyle(element).color);
  if (brightness(textColor) > MIN_LIGHT_TEXT_BRIGHTNESS) return true;

  for (let ancestor = parentOf(element); ancestor; ancestor = parentOf(ancestor)) {
    const background = parseColor(getComputedStyle(ancestor).backgroundColor);
    if (background.alpha > MAX_TINT_ALPHA) return brightness(background) < MAX_DARK_BACKGROUND_BRIGHTNESS;
  }
  return windowOf(element).matchMedia(PREFERS_DARK).matches;
}
