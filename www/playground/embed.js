// embed.html: one figure that fills an iframe. The query gives its attributes, and the fragment
// may hold a shared run.
import { fromLink, replay } from "../api/index.js";
import { FlockWork } from "../element/index.js";

const figure = new FlockWork();
const status = /** @type {HTMLElement} */ (document.querySelector("p"));

for (const [name, value] of new URLSearchParams(location.search)) {
  if (FlockWork.observedAttributes.includes(name)) figure.setAttribute(name, value);
}
addEventListener("hashchange", () => location.reload());

async function show() {
  if (location.hash.includes("run=")) {
    status.hidden = false;
    const onProgress = (/** @type {number} */ fraction) =>
      void status.replaceChildren(`Replaying: ${Math.round(100 * fraction)}%`);
    figure.world = await replay(await fromLink(location.hash), { onProgress });
    status.hidden = figure.world.matchesRecording !== false;
    status.textContent = "This replay ended elsewhere than its recording.";
  }
  document.body.append(figure);
}

show().catch((error) => status.replaceChildren(`Flockwork: ${error.message}`));
