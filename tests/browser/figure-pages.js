// Small pages round the one-file script, for the tests of the element.
import { serve, visit } from "./harness.js";

/** What the server has besides the site, by name. */
export const files = {};
export const site = await serve(undefined, files);
export const SCRIPT = '<script src="flockwork.js"></script>';

/** A tag with a scene inside it. */
export function inline(scene, attributes = "") {
  const text = JSON.stringify(scene).replaceAll("<", "\\u003c");
  return `<flock-work ${attributes}><script type="application/json">${text}</script></flock-work>`;
}

/** Opens a page with the given body, in which the global `figure` is the first element. */
export function open(t, body, { headers, script = SCRIPT, ...options } = {}) {
  const name = `${Object.keys(files).length}.html`;
  files[name] = {
    body: `<!doctype html>${script}<body>${body.replace(/<flock-work(?! id=)/, '$& id="figure"')}`,
    headers,
  };
  return visit(t, site + name, options);
}

export const captionOf = (page) => page.locator("[part=caption]").textContent();
