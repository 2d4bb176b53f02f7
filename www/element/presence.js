// Watches how the element sits in its page: its size, whether it is seen, and the page's theme.
import { brightness, channels } from "../render/palette.js";

/**
 * Whether the page round an element is dark. Docs sites each switch themes in their own way, but
 * all of them end up changing colours.
 * @param {Element} element
 */
function isOnDarkPage(element) {
  if (brightness(channels(getComputedStyle(element).color)) > 0.55) return true;
  /** @param {Element} child */
  const parent = (child) => child.parentElement ?? /** @type {ShadowRoot} */ (child.getRootNode()).host;
  for (let above = parent(element); above; above = parent(above)) {
    const background = channels(getComputedStyle(above).backgroundColor);
    if (background[3] > 128) return brightness(background) < 0.4;
  }
  return matchMedia("(prefers-color-scheme: dark)").matches;
}

export class Presence {
  width = 0;
  height = 0;
  isPageDark = false;
  #isOnScreen = false;
  #ended = new AbortController();

  /**
   * @param {HTMLElement} host
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onChange
   */
  constructor(host, canvas, onChange) {
    const { signal } = this.#ended;
    const checkTheme = () => {
      const before = this.isPageDark;
      this.isPageDark = isOnDarkPage(host);
      if (before !== this.isPageDark) onChange();
    };
    const size = new ResizeObserver((entries) => {
      ({ width: this.width, height: this.height } = entries[entries.length - 1].contentRect);
      onChange();
    });
    const sight = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries[entries.length - 1].isIntersecting;
      checkTheme();
      onChange();
    });
    const theme = new MutationObserver(checkTheme);
    size.observe(canvas);
    sight.observe(canvas);
    for (const root of [document.documentElement, document.body]) if (root) theme.observe(root, { attributes: true });
    signal.addEventListener("abort", () => {
      for (const observer of [size, sight, theme]) observer.disconnect();
    });
    document.addEventListener("visibilitychange", onChange, { signal });
    document.addEventListener("transitionend", (event) => event.propertyName.endsWith("color") && checkTheme(), {
      signal,
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", checkTheme, { signal });
    const watchDensity = () => {
      const changed = () => [watchDensity(), onChange()];
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { signal, once: true });
    };
    watchDensity();
    this.isPageDark = isOnDarkPage(host);
  }

  get isSeen() {
    return this.#isOnScreen && !document.hidden && this.width > 0 && this.height > 0;
  }

  /** Aborts when the element leaves the page. */
  get signal() {
    return this.#ended.signal;
  }

  end() {
    this.#ended.abort();
  }
}
