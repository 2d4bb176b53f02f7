// Fetches the renderer. A bundler gives a dynamic import a chunk of its own, so a page that has no figure
// never loads it. The one-file script has it inside.
import { FlockworkError } from "../api/error.js";

/** @type {typeof import("../render/renderer.js").Renderer | undefined} */
let loaded;

/** Once it has been fetched, this resolves before the next frame, so a change of world skips none. */
export async function loadRenderer() {
  try {
    loaded ??= (await import("../render/renderer.js")).Renderer;
    return loaded;
  } catch (cause) {
    const message = "Flockwork's renderer could not be loaded. Check the connection, and try again or reload the page.";
    throw new FlockworkError("load-failed", message, { cause });
  }
}
