// How modules get the sandbox. The one-file script uses `sandbox-by-tag.js` in its place.
import { FlockworkError } from "../error.js";

/** @returns {Promise<import("../../sandbox/sandbox.js").Sandbox>} */
export async function loadSandbox() {
  const { createSandbox } = await import("../../sandbox/sandbox.js").catch((cause) => {
    throw new FlockworkError("load-failed", `The sandbox for brains could not be loaded: ${cause}`, { cause });
  });
  return createSandbox(FlockworkError);
}
