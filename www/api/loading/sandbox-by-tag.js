// How the one-file script gets the sandbox: by a script tag, which also works from file://.
import { FlockworkError } from "../error.js";

const own = typeof document === "undefined" ? null : /** @type {HTMLScriptElement | null} */ (document.currentScript);

/** @type {Promise<void> | undefined} */
let added;

function addTag() {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("flockwork-sandbox.js", own?.src || document.baseURI).href;
    if (own?.nonce) script.nonce = own.nonce;
    script.onload = script.onerror = () => {
      script.remove();
      if ("flockworkSandbox" in globalThis) return resolve(undefined);
      added = undefined;
      reject(
        new FlockworkError(
          "load-failed",
          `Brains from source text need ${script.src}, which could not be loaded. Put flockwork-sandbox.js beside flockwork.js.`,
        ),
      );
    };
    document.head.append(script);
  });
}

/** @returns {Promise<import("../../sandbox/sandbox.js").Sandbox>} */
export async function loadSandbox() {
  added ??= addTag();
  await added;
  return Reflect.get(globalThis, "flockworkSandbox").createSandbox(FlockworkError);
}
