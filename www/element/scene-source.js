// Makes the world that an element's attributes and children describe.
import { createWorld, FlockworkError } from "../api/index.js";
import { textOf } from "./framework-values.js";

/** @import { OwnFunctions } from "../api/types.js" */

const DEFAULT_SCENE = "three-flocks";
/** This is enough of a download to see whether it starts with a tag. */
const SNIFFED_BYTES = 64;

/**
 * @param {string} src
 * @param {AbortSignal} signal
 */
async function fetchScene(src, signal) {
  const response = await fetch(src, { signal }).catch((cause) => {
    const isLocalFile = location.protocol === "file:";
    const hint = isLocalFile ? " A page opened from a file cannot fetch; put the scene inside the tag." : "";
    throw new FlockworkError("load-failed", `The scene ${src} could not be fetched.${hint}`, { cause });
  });
  if (!response.ok) {
    throw new FlockworkError("load-failed", `The scene ${src} could not be fetched: HTTP ${response.status}.`);
  }
  const bytes = await response.arrayBuffer();
  // Many hosts answer a wrong address with their front page.
  const start = new TextDecoder().decode(bytes.slice(0, SNIFFED_BYTES));
  if (start.trimStart().startsWith("<")) {
    throw new FlockworkError("load-failed", `${src} is a web page, not a scene. Is the address right?`);
  }
  return bytes;
}

/**
 * The text of the scene that is written inside the tag, if there is one.
 * @param {HTMLElement} element
 */
function inlineScene(element) {
  return element.querySelector(':scope > script[type="application/json"]')?.textContent;
}

/**
 * Calls `onChange` whenever the text of the scene inside the tag changes.
 * @param {HTMLElement} element
 * @param {() => void} onChange
 * @param {AbortSignal} signal
 */
export function watchInlineScene(element, onChange, signal) {
  let lastText = inlineScene(element);
  const observer = new MutationObserver(() => {
    const text = inlineScene(element);
    if (text !== lastText) onChange();
    lastText = text;
  });
  observer.observe(element, { childList: true, subtree: true, characterData: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Takes the scene from `src`, or else from `scene`, or else from inside the tag.
 * @param {HTMLElement} element
 * @param {object} options
 * @param {boolean} options.prefersName Whether `scene` wins over `src`, because it was set later.
 * @param {number} [options.fallbackSeed] This stands in for a missing `seed` attribute.
 * @param {OwnFunctions} options.functions
 * @param {AbortSignal} options.signal
 */
export async function createWorldFor(element, { prefersName, fallbackSeed, functions, signal }) {
  const name = textOf(element.getAttribute("scene"));
  const src = textOf(element.getAttribute("src"));
  const seedText = textOf(element.getAttribute("seed"));
  if (seedText && !/^\d+$/.test(seedText)) {
    const message = `The seed must be a whole number, not "${seedText}".`;
    throw new FlockworkError("invalid-value", message, { pointer: "/seed" });
  }
  const options = { ...functions, seed: seedText ? Number(seedText) : fallbackSeed, signal };

  if (name && (prefersName || !src)) return createWorld(name, options);
  if (src) return createWorld(await fetchScene(src, signal), options);
  const { ownerDocument } = element;
  if (ownerDocument.readyState === "loading") {
    // The parser may not have reached the element's children yet.
    await new Promise((resolve) => ownerDocument.addEventListener("DOMContentLoaded", resolve, { once: true }));
  }
  return createWorld(inlineScene(element) ?? DEFAULT_SCENE, options);
}
