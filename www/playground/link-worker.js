// Replays a link in a worker, which the page can end at any moment, even in the middle of a tick.
import { fromLink, replay } from "../api/index.js";
import { summarizeScene } from "../element/scene-summary.js";

/** @import { Keyframe, World } from "../api/index.js" */

/**
 * A run that has been played to its end.
 * @typedef {object} PlayedRun
 * @property {string} recording
 * @property {Keyframe} end
 * @property {ReturnType<World["log"]>} messages What the world logged on the way.
 */

/**
 * The worker posts its progress, and then an error or the run. After the run it tries one more tick,
 * and says when that has succeeded.
 * @typedef {{ progress?: number, error?: string, run?: PlayedRun, hasTicked?: boolean }} LinkMessage
 */

/** A scene that is made to be read takes a few milliseconds, so this is ample even on a slow phone. */
const LONGEST_SUMMARY_MS = 5000;

/**
 * @param {LinkMessage} message
 * @param {Transferable[]} [transfer]
 */
function report(message, transfer) {
  postMessage(message, { transfer });
}

/**
 * Refuses a scene that the element could not even read without freezing the page, as when it has
 * thousands of sliders.
 * @param {World} world
 */
function checkShowable(world) {
  const start = performance.now();
  summarizeScene(world);
  if (performance.now() - start > LONGEST_SUMMARY_MS) throw new Error("This run's scene is too large to show here.");
}

/** @param {string} link */
async function play(link) {
  const recording = await fromLink(link);
  const world = await replay(recording, { onProgress: (progress) => report({ progress }) });
  checkShowable(world);
  // The world counts only the edits that it took, and the page must also pass those that it refused.
  const end = { ...world.keyframe(), edits: recording.edits.length };
  report({ run: { recording: JSON.stringify(recording), end, messages: world.log() } }, [end.snapshot.buffer]);
  world.step();
  report({ hasTicked: true });
}

addEventListener("message", ({ data: link }) => {
  play(link).catch((error) => report({ error: error.message }));
});
