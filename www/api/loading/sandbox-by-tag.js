// How the one-file script gets the sandbox: by a script tag, which also works from file://.
import { FlockworkError } from "../error.js";

/** The global that flockwork-sandbox.js defines. */
const SANDBOX_GLOBAL = "flockworkSandbox";
const SANDBOX_FILE = "flockwork-sandbox.js";

/** The tag that loaded this script. A page tells it only while the script first runs, and never to a module. */
const ownTag =
  typeof document === "undefined" ? null : /** @type {HTMLScriptElement | null} */ (document.currentScript);

/** @type {Promise<void> | undefined} */
let loaded;

/**
 * A page that enforces Trusted Types takes a script's address only from a policy. It may allow just one
 * policy of a name, so this is kept for the next try.
 * @type {{ createScriptURL(input: string): string } | undefined}
 */
let policy;

/**
 * The address as a trusted one, or as it is if the page allows no such policy. It may have a default one.
 * @param {string} url
 */
function trust(url) {
  try {
    policy ??= Reflect.get(globalThis, "trustedTypes")?.createPolicy("flockwork", { createScriptURL: () => url });
    return policy?.createScriptURL(url) ?? url;
  } catch {
    return url;
  }
}

/**
 * @param {HTMLScriptElement} tag
 * @param {string} url
 */
function setSource(tag, url) {
  try {
    tag.src = trust(url);
  } catch (cause) {
    const message = `This page's Content-Security-Policy blocks ${SANDBOX_FILE}. Add flockwork to its trusted-types.`;
    throw new FlockworkError("unsupported", message, { cause });
  }
}

/**
 * Resolves when the script has run, or has failed to.
 * @param {string} url
 * @param {string | undefined} nonce
 */
async function runByTag(url, nonce) {
  const tag = document.createElement("script");
  setSource(tag, url);
  if (nonce) tag.nonce = nonce;
  await new Promise((resolve) => {
    tag.onload = resolve;
    tag.onerror = resolve;
    document.head.append(tag);
  });
  tag.remove();
}

/** As a module, this script cannot learn its own address, but an import is relative to it. */
async function runByImport() {
  // @ts-expect-error The build turns this name into ./flockwork-sandbox.js.
  await import("#sandbox-script").catch(() => {});
}

/** Runs flockwork-sandbox.js from the folder of this script. */
async function runSandboxScript() {
  const url = ownTag ? new URL(SANDBOX_FILE, ownTag.src || document.baseURI).href : SANDBOX_FILE;
  await (ownTag ? runByTag(url, ownTag.nonce) : runByImport());
  // A server may answer with some other page, so only the global shows that the script has run.
  if (SANDBOX_GLOBAL in globalThis) return;
  throw new FlockworkError(
    "load-failed",
    `Brains from source text need ${url}, which could not be loaded. Put ${SANDBOX_FILE} beside flockwork.js.`,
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
