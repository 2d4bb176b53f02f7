// The script of embed.html, which is one figure that fills an iframe. The query gives the figure's
// attributes, and the fragment may hold a shared run.
import { FlockWork } from "../element/index.js";
import { hasSharedRun } from "./address.js";
import { openSharedRun, TOO_HEAVY_WARNING } from "./shared-run.js";

const figure = new FlockWork();
const status = /** @type {HTMLElement} */ (document.querySelector("p"));

/** @param {number} fraction */
function showProgress(fraction) {
  status.textContent = `Replaying: ${Math.round(100 * fraction)}%`;
}

async function replaySharedRun() {
  status.hidden = false;
  const { world, isTooHeavy } = await openSharedRun(location.hash, { onProgress: showProgress });
  figure.world = world;
  const warnings = [];
  if (world.matchesRecording === false) warnings.push("This replay ended elsewhere than its recording.");
  if (isTooHeavy) {
    figure.pause();
    warnings.push(TOO_HEAVY_WARNING);
  }
  status.textContent = warnings.join(" ");
  status.hidden = warnings.length === 0;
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
