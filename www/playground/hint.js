// The line above the stage, which says that an agent can be clicked. It stays, so that the picture never jumps.
import { html, render } from "lit";
import { agentNoun } from "../element/agent-noun.js";

/** @import { Page } from "./page.js" */

/**
 * @param {Page} page
 * @param {HTMLElement} host
 */
export function showHint({ figure, workspace }, host) {
  /** @type {number | undefined} */
  let shownDimensions;

  function update() {
    const looks = figure.world?.looks() ?? [];
    shownDimensions = figure.world?.dimensions;
    // A figure with a highlight has a hint of its own.
    host.hidden = looks.length === 0 || Boolean(figure.world?.get("/highlight"));
    // A click on a walker hits it, unless the inspector is open.
    const action = looks[0]?.body === "walker" ? "Open Inspect, and click" : "Click";
    const hint = `${action} ${agentNoun(looks)} to see why it moves.${shownDimensions === 3 ? " Drag to orbit." : ""}`;
    render(html`${hint} <span class="keys-only">Help lists the keys.</span>`, host);
  }

  figure.addEventListener("load", update);
  workspace.addEventListener("change", () => {
    if (figure.world?.dimensions !== shownDimensions) update();
  });
}
