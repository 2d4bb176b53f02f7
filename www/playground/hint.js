// The hint over the stage, which says that an agent can be clicked. It goes once one has been.
import { html, render } from "lit";
import { agentNoun } from "../element/agent-noun.js";

/** @import { FlockWork } from "../element/index.js" */

/**
 * @param {FlockWork} figure
 * @param {HTMLElement} host
 */
export function showHintUntilUsed(figure, host) {
  const used = new AbortController();
  const { signal } = used;

  function onLoad() {
    const looks = figure.world?.looks() ?? [];
    host.hidden = looks.length === 0;
    // A click on a walker hits it, unless the inspector is open or the scene has a highlight.
    const isHit = looks[0]?.body === "walker" && !figure.world?.get("/highlight");
    const action = isHit ? "Open Inspect, and click" : "Click";
    const hint = `${action} ${agentNoun(looks)} to see why it moves.`;
    render(html`${hint} <span class="keys-only">Help lists the keys.</span>`, host);
  }

  function onSelect() {
    if (figure.selected === null) return;
    host.hidden = true;
    used.abort();
  }

  figure.addEventListener("load", onLoad, { signal });
  figure.addEventListener("select", onSelect, { signal });
}
