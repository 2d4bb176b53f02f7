// Watches how the element sits in its page: its size, whether it can be seen, and the page's theme.
import { windowOf } from "./owner-window.js";
import { isOnDarkPage, PREFERS_DARK } from "./page-theme.js";

/** One is made each time that the element enters a page, and is disconnected when it leaves. */
export class LayoutObserver {
  /** The size of the canvas, in CSS pixels. */
  width = 0;
  height = 0;
  isPageDark = false;
  isOnScreen = false;
  #lifetime = new AbortController();
  #host;
  #window;
  #onChange;

  /**
   * @param {HTMLElement} host
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onChange
   */
  constructor(host, canvas, onChange) {
    this.#host = host;
    this.#window = windowOf(host);
    this.#onChange = onChange;
    this.#watchSize(canvas);
    this.#watchVisibility(canvas);
    this.#watchTheme();
    this.#watchPixelRatio();
    this.isPageDark = isOnDarkPage(host);
  }

  get hasSize() {
    return this.width > 0 && this.height > 0;
  }

  get isTabHidden() {
    return this.#window.document.hidden;
  }

  /** This aborts when the element leaves the page. */
  get signal() {
    return this.#lifetime.signal;
  }

  disconnect() {
    this.#lifetime.abort();
  }

  /** @param {HTMLCanvasElement} canvas */
  #watchSize(canvas) {
    const observer = new this.#window.ResizeObserver((entries) => {
      const { contentRect } = entries[entries.length - 1];
      this.width = contentRect.width;
      this.height = contentRect.height;
      this.#onChange();
    });
    observer.observe(canvas);
    this.signal.addEventListener("abort", () => observer.disconnect());
  }

  /** @param {HTMLCanvasElement} canvas */
  #watchVisibility(canvas) {
    const observer = new this.#window.IntersectionObserver((entries) => {
      this.isOnScreen = entries[entries.length - 1].isIntersecting;
      // This catches a change of theme that none of the watchers below has seen.
      this.#checkTheme();
      this.#onChange();
    });
    observer.observe(canvas);
    this.signal.addEventListener("abort", () => observer.disconnect());
    this.#window.document.addEventListener("visibilitychange", this.#onChange, { signal: this.signal });
  }

  #watchTheme() {
    const { signal } = this;
    const { document } = this.#window;
    // Sites switch themes by setting a class or another attribute on one of these two elements.
    const observer = new MutationObserver(() => this.#checkTheme());
    for (const root of [document.documentElement, document.body]) {
      if (root) observer.observe(root, { attributes: true });
    }
    signal.addEventListener("abort", () => observer.disconnect());

    // If the colours fade, they have not changed yet when the attribute does.
    /** @param {TransitionEvent} event */
    const onTransitionEnd = (event) => {
      if (event.propertyName.endsWith("color")) this.#checkTheme();
    };
    document.addEventListener("transitionend", onTransitionEnd, { signal });
    this.#window.matchMedia(PREFERS_DARK).addEventListener("change", () => this.#checkTheme(), { signal });
  }

  #checkTheme() {
    const wasPageDark = this.isPageDark;
    this.isPageDark = isOnDarkPage(this.#host);
    if (this.isPageDark !== wasPageDark) this.#onChange();
  }

  /** A media query can only tell that the ratio has left one value, so each change needs a new query. */
  #watchPixelRatio() {
    const onRatioChange = () => {
      this.#watchPixelRatio();
      this.#onChange();
    };
    const query = this.#window.matchMedia(`(resolution: ${this.#window.devicePixelRatio}dppx)`);
    query.addEventListener("change", onRatioChange, { signal: this.signal, once: true });
  }
}
