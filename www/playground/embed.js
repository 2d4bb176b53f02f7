// The script of embed.html, which is one figure that fills an iframe. The query gives the figure's
// attributes, and the fragment may hold a shared run.
import { fromLink, replay } from "../api/index.js";
import { FlockWork } from "../element/index.js";
import { hasSharedRun } from "./address.js";

const figure = new FlockWork();
const status = /** @type {HTMLElement} */ (document.querySelector("p"));

/** @param {number} fraction */
function showProgress(fraction) {
  status.textContent = `Replaying: ${Math.round(100 * fraction)}%`;
}

async function replaySharedRun() {
  status.hidden = false;
  const world = await replay(await fromLink(location.hash), { onProgress: showProgress });
  figure.world = world;
  status.textContent = "This replay ended elsewhere than its recording.";
  status.hidden = world.matchesRecording !== false;
}

async function start() {
  // The figure is added last, so that it never starts a scene of its own before the run is ready.
  if (hasSharedRun(location.hash)) await replaySharedRun();
  document.body.append(figure);
}

for (const [name, value] of new URLSearchParams(location.search)) {
  if (FlockWork.observedAttributes.includes(name)) figure.setAttribute(name, value);
}
addEventListener("hashchange", () => location.reload());
start().catch((error) => {
  status.textContent = `Flockwork: ${error.message}`;
});
