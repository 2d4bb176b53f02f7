// Makes the world that an element's attributes and children describe.
import { createWorld, FlockworkError } from "../api/index.js";

/** @param {string} src */
async function download(src) {
  const response = await fetch(src).catch((cause) => {
    const hint =
      location.protocol === "file:" ? " A page opened from a file cannot fetch; put the scene inside the tag." : "";
    throw new FlockworkError("load-failed", `The scene ${src} could not be fetched.${hint}`, { cause });
  });
  if (!response.ok)
    throw new FlockworkError("load-failed", `The scene ${src} could not be fetched: HTTP ${response.status}.`);
  const bytes = await response.arrayBuffer();
  // Many hosts answer a wrong address with their front page.
  if (/^\s*</.test(new TextDecoder().decode(bytes.slice(0, 64)))) {
    throw new FlockworkError("load-failed", `${src} is a web page, not a scene. Is the address right?`);
  }
  return bytes;
}

/** @param {HTMLElement} element */
export const inlineScene = (element) => element.querySelector(':scope > script[type="application/json"]')?.textContent;

/**
 * @param {HTMLElement} element
 * @param {{ prefersName: boolean, seed?: number }} how `seed` stands in for a missing attribute.
 */
export async function load(element, { prefersName, seed }) {
  const [name, src, given] = ["scene", "src", "seed"].map((attribute) => element.getAttribute(attribute)?.trim());
  if (given && !/^\d+$/.test(given)) {
    throw new FlockworkError("invalid-value", `The seed must be a whole number, not "${given}".`, { pointer: "/seed" });
  }
  if (!name && !src && document.readyState === "loading") {
    // The parser has not reached the element's children yet.
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
  }
  const scene = src && !(name && prefersName) ? await download(src) : name || (inlineScene(element) ?? "three-flocks");
  return createWorld(scene, { seed: given ? Number(given) : seed });
}
