// Fetches the renderer and the parts of a figure. A bundler gives a dynamic import a chunk of its own, so a
// page that has no figure never loads them. The one-file script has them inside.
import { FlockworkError } from "../api/error.js";

/** @typedef {typeof import("./figure-parts.js") & typeof import("../render/renderer.js")} FigureCode */

/**
 * It is absent until it has been fetched.
 * @type {FigureCode | undefined}
 */
export let figureCode;

/** Once it has been fetched, this resolves before the next frame, so a change of world skips none. */
export async function loadFigureCode() {
  if (figureCode) return figureCode;
  try {
    const [renderer, parts] = await Promise.all([import("../render/renderer.js"), import("./figure-parts.js")]);
    figureCode = { ...renderer, ...parts };
    return figureCode;
  } catch (cause) {
    const message = "Flockwork's renderer could not be loaded. Check the connection, and try again or reload the page.";
    throw new FlockworkError("load-failed", message, { cause });
  }
}
