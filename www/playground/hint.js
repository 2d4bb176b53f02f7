// The hint over the stage, which says that an agent can be clicked. It goes once one has been.
import { html, render } from "lit";

/** @import { FlockWork } from "../element/index.js" */

const HINTS_BY_BODY = {
  bird: "Click a bird to see why it moves.",
  bug: "Click a bug to see why it moves.",
  walker: "Open Inspect, and click a walker to see why it moves.",
};

/**
 * @param {FlockWork} figure
 * @param {HTMLElement} host
 */
export function showHintUntilUsed(figure, host) {
  const used = new AbortController();
  const { signal } = used;

  function onLoad() {
    const body = figure.world?.looks()[0]?.body;
    host.hidden = !body;
    if (body) render(html`${HINTS_BY_BODY[body]} <span class="keys-only">Help lists the keys.</span>`, host);
  }

  function onSelect() {
    if (figure.selected === null) return;
    host.hidden = true;
    used.abort();
  }

  figure.addEventListener("load", onLoad, { signal });
  figure.addEventListener("select", onSelect, { signal });
}
