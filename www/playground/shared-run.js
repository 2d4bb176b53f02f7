// Opens a link, which may be a stranger's and may hold anything.
//
// A replay yields between its steps, but a single spawn or tick can take many seconds. So the run is
// played in a worker, and the page only restores its last state.
import { fromLink, replay } from "../api/index.js";

/** @import { World } from "../api/index.js" */
/** @import { LinkMessage, PlayedRun } from "./link-worker.js" */

/**
 * @typedef {object} SharedRun
 * @property {World} world
 * @property {ReturnType<World["log"]>} messages What the run logged, which the world itself no longer has.
 * @property {boolean} isTooHeavy Whether playing it on would freeze the page.
 */

/** @typedef {{ signal?: AbortSignal, onProgress: (fraction: number) => void }} OpenOptions */

/** A page whose every frame takes longer than this can hardly be paused again. */
const LONGEST_PLAYABLE_TICK_MS = 1000;

export const MISMATCH_WARNING = "This replay ended elsewhere than its recording, so it may not be what was shared.";
export const TOO_HEAVY_WARNING = "This run is paused, because it is too heavy to play here.";

/**
 * @param {string} link
 * @param {OpenOptions} options
 * @returns {Promise<SharedRun>}
 */
export async function openSharedRun(link, options) {
  const played = await playInWorker(link, options);
  if (!played) return { world: await replay(await fromLink(link), options), messages: [], isTooHeavy: false };

  const { recording, end, messages } = played.run;
  const world = await replay(recording, { from: end, signal: options.signal });
  // The worker has logged these lines too.
  world.messages();
  return { world, messages, isTooHeavy: !played.isPlayable };
}

/** A browser may refuse a worker at once, as under `file://`. */
function startWorker() {
  try {
    return new Worker(new URL("./link-worker.js", import.meta.url), { type: "module" });
  } catch {
    return undefined;
  }
}

/**
 * @param {string} link
 * @param {OpenOptions} options
 * @returns {Promise<{ run: PlayedRun, isPlayable: boolean } | undefined>} Nothing, if no worker starts.
 */
async function playInWorker(link, { signal, onProgress }) {
  signal?.throwIfAborted();
  const worker = startWorker();
  if (!worker) return undefined;

  const finished = new AbortController();
  try {
    return await new Promise((resolve, reject) => {
      /** @type {PlayedRun | undefined} */
      let run;
      /** @param {boolean} isPlayable */
      const finish = (isPlayable) => resolve(run && { run, isPlayable });

      signal?.addEventListener("abort", () => reject(signal.reason), { signal: finished.signal });
      worker.onerror = () => finish(false);
      worker.onmessage = (/** @type {MessageEvent<LinkMessage>} */ { data }) => {
        if (data.progress !== undefined) {
          onProgress(data.progress);
        } else if (data.run) {
          run = data.run;
          setTimeout(() => finish(false), LONGEST_PLAYABLE_TICK_MS);
        } else if (run) {
          finish(Boolean(data.hasTicked));
        } else {
          reject(new Error(data.error));
        }
      };
      worker.postMessage(link);
      // The first step may be the long one, and the user must be able to cancel it.
      onProgress(0);
    });
  } finally {
    finished.abort();
    worker.onmessage = null;
    worker.terminate();
  }
}
