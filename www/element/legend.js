// The legend over the picture: an icon, a label and a count for each group that the scene lists.
import { html, nothing } from "lit";
import { ref } from "lit/directives/ref.js";
import { drawIcon } from "../render/icon.js";

/** @import { LegendEntry } from "./scene-summary.js" */

/**
 * @param {LegendEntry} entry
 * @param {boolean} isDark
 */
function legendItem({ label, count, look, note }, isDark) {
  /**
   * Lit calls a new callback with its element, so the icon is painted again in each rendering.
   * @param {Element | undefined} canvas
   */
  const paintIcon = (canvas) => {
    if (canvas && look) drawIcon(/** @type {HTMLCanvasElement} */ (canvas), look, isDark);
  };
  // The canvas has twice the size that the style sheet gives it, to be sharp on a dense screen.
  const icon = html`<canvas width="44" height="44" aria-hidden="true" ${ref(paintIcon)}></canvas>`;
  const remark = note ? html`<i>${note}</i>` : nothing;
  return html`<li>${icon}<span>${label}</span> <b>${count.toLocaleString("en")}</b> ${remark}</li>`;
}

/**
 * @param {LegendEntry[]} entries
 * @param {boolean} isDark
 */
export function legend(entries, isDark) {
  if (entries.length === 0) return nothing;
  const items = entries.map((entry) => legendItem(entry, isDark));
  return html`<ul part="legend" class="legend" aria-label="Legend">${items}</ul>`;
}
