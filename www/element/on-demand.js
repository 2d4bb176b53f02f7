// Fetches the renderer and the parts of a figure. A bundler gives a dynamic import a chunk of its own, so a
// page that has no figure never loads them. The one-file script has them inside.
import { importOnDemand } from "../api/loading/on-demand.js";

/** @typedef {typeof import("./figure-parts.js") & typeof import("../render/renderer.js")} FigureCode */

/**
 * It is absent until it has been fetched.
 * @type {FigureCode | undefined}
 */
export let figureCode;

/** Once it has been fetched, this resolves before the next frame, so a change of world skips none. */
export async function loadFigureCode() {
  if (figureCode) return figureCode;
  const loading = Promise.all([import("../render/renderer.js"), import("./figure-parts.js")]);
  const [renderer, parts] = await importOnDemand("Flockwork's renderer", loading);
  figureCode = { ...renderer, ...parts };
  return figureCode;
}
