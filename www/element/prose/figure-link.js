// Ties a tag in the prose to the figure that its `for` names, which may come, go and be replaced at any time.
import { FlockworkError } from "../../api/error.js";
import { textOf } from "../framework-values.js";
import { adoptCss } from "../style-sheets.js";
import figureCss from "../styles.css?inline";
import proseCss from "./prose.css?inline";

/** @import { Figure } from "../types.js" */

/** A tag takes these from its figure, unless the page gives it its own. */
const THEME_PROPERTIES = ["background", "text", "accent", "font", "radius"].map((name) => `--flockwork-${name}`);

export class FigureLink {
  /** The tag renders into this, which is all of its shadow tree. */
  box = document.createElement("span");
  #host;
  #onChange;
  #root;
  /**
   * The element with the id, which need not be a figure.
   * @type {Element | null}
   */
  #target = null;
  #observer = new MutationObserver(() => this.#find() !== this.#target && this.#onChange());

  /**
   * @param {HTMLElement} host It must be in a page.
   * @param {() => void} onChange It is called when there is another figure, or the figure has changed.
   */
  constructor(host, onChange) {
    this.#host = host;
    this.#onChange = onChange;
    this.#root = /** @type {Document | ShadowRoot} */ (host.getRootNode());
    this.#observer.observe(this.#root, { childList: true, subtree: true, attributeFilter: ["id"] });
    host.ownerDocument.addEventListener("DOMContentLoaded", onChange);
    host.shadowRoot?.append(this.box);
    adoptCss(this.box, figureCss + proseCss);
  }

  close() {
    this.#observer.disconnect();
    this.#host.ownerDocument.removeEventListener("DOMContentLoaded", this.#onChange);
    this.#target?.removeEventListener("_update", this.#onChange);
  }

  /**
   * Looks the figure up, and from then on listens to it. It throws if `for` names none.
   * @returns {Figure | undefined} Nothing, if the figure may still be to come.
   */
  figure() {
    this.#target?.removeEventListener("_update", this.#onChange);
    this.#target = this.#find();
    this.#target?.addEventListener("_update", this.#onChange);
    if (this.#target?.localName === "flock-work") {
      // One that has just been inserted may not have been upgraded yet. It fires `_update` when it has.
      return "_isDark" in this.#target ? /** @type {Figure} */ (this.#target) : undefined;
    }
    const id = this.text("for");
    if (!id) throw this.mistake('needs for="…", with the id of a <flock-work>');
    if (this.#host.ownerDocument.readyState === "loading") return undefined;
    throw this.mistake(`finds no <flock-work> with the id "${id}"`);
  }

  #find() {
    return this.#root.getElementById(this.text("for") ?? "");
  }

  /**
   * Gives the box the figure's colours and font.
   * @param {Figure | undefined} figure
   * @param {boolean} isDark
   */
  copyTheme(figure, isDark) {
    const ownStyle = getComputedStyle(this.#host);
    const figureStyle = getComputedStyle(figure ?? this.#host);
    for (const name of THEME_PROPERTIES) {
      this.box.style.setProperty(name, ownStyle.getPropertyValue(name) || figureStyle.getPropertyValue(name));
    }
    this.box.classList.add("themed");
    this.box.classList.toggle("dark", isDark);
  }

  /** @param {string} name That of an attribute. */
  text(name) {
    return textOf(this.#host.getAttribute(name));
  }

  /**
   * The number in an attribute, or `null` if it is absent.
   * @param {string} name
   * @param {{ isPositive?: boolean }} [options]
   */
  number(name, { isPositive = false } = {}) {
    const text = this.text(name);
    if (text === null) return null;
    const value = Number(text);
    if (Number.isFinite(value) && (value > 0 || !isPositive)) return value;
    throw this.mistake(`needs a number${isPositive ? " above 0" : ""} for ${name}, not "${text}"`);
  }

  /** @param {string} predicate The words that follow the tag's name. */
  mistake(predicate) {
    return new FlockworkError("invalid-value", `<${this.#host.localName}> ${predicate}.`);
  }
}
