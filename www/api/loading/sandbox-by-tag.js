// How the one-file script gets the sandbox: by a script tag, which also works from file://.
import { FlockworkError } from "../error.js";

/** The global that flockwork-sandbox.js defines. */
const SANDBOX_GLOBAL = "flockworkSandbox";

/** The tag that loaded this script. A page tells it only while the script first runs. */
const ownTag =
  typeof document === "undefined" ? null : /** @type {HTMLScriptElement | null} */ (document.currentScript);

/** @type {Promise<void> | undefined} */
let loaded;

/** Runs flockwork-sandbox.js from the folder of this script. */
async function runSandboxScript() {
  const tag = document.createElement("script");
  tag.src = new URL("flockwork-sandbox.js", ownTag?.src || document.baseURI).href;
  if (ownTag?.nonce) tag.nonce = ownTag.nonce;
  await new Promise((resolve) => {
    tag.onload = resolve;
    tag.onerror = resolve;
    document.head.append(tag);
  });
  tag.remove();
  // A server may answer with some other page, so only the global shows that the script has run.
  if (SANDBOX_GLOBAL in globalThis) return;
  throw new FlockworkError(
    "load-failed",
    `Brains from source text need ${tag.src}, which could not be loaded. Put flockwork-sandbox.js beside flockwork.js.`,
  );
}

/** @returns {Promise<import("../../sandbox/sandbox.js").Sandbox>} */
export async function loadSandbox() {
  // A failure is not remembered, so the next call tries again.
  loaded ??= runSandboxScript().catch((error) => {
    loaded = undefined;
    throw error;
  });
  await loaded;
  return Reflect.get(globalThis, SANDBOX_GLOBAL).createSandbox(FlockworkError);
}
