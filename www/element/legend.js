// The bar under the picture. It has the legend, which is an icon, a label and a count for each group that the
// scene lists and a ramp for each scale of colours, and then a hint and the rates.
import { html, nothing } from "lit";
import { ref } from "lit/directives/ref.js";
import { sceneryColorOf } from "../render/colors.js";
import { parseColor } from "../render/css-color.js";
import { drawIcon } from "../render/icon.js";
import { scaleStops } from "../render/scales.js";
import { silhouetteOf } from "../render/silhouettes.js";
import { agentNoun } from "./agent-noun.js";
import { formatValue } from "./plots/number-text.js";

/** @import { LegendEntry, SceneSummary } from "./scene-summary.js" */
/** @import { Figure } from "./types.js" */

/** @typedef {{ label: string, stops: string[], min: number, max: number }} Ramp `stops` are CSS colours. */

/**
 * @typedef {object} LegendState
 * @property {boolean} isDark
 * @property {HTMLElement} rates
 * @property {string | undefined} markedGroup The group whose members have rings.
 * @property {(group: string | undefined) => void} markGroup
 */

/** The ends of a scale of angles read better as these than as 3.14 and 6.28. */
const TEXTS_OF_ANGLES = new Map([
  [-Math.PI, "−π"],
  [Math.PI, "π"],
  [2 * Math.PI, "2π"],
]);
/** An end is taken for one of those angles if it agrees to about four digits. */
const ANGLE_TOLERANCE = 1e-3;

/** Two agents of one silhouette are clearly of different sizes if one is this much wider. */
const CLEARLY_WIDER = 1.3;

/**
 * Whether some two groups have the same shape and size, so that at best their colours tell them apart.
 * @param {LegendEntry[]} entries
 */
function hasLookAlikes(entries) {
  const looks = entries.flatMap(({ look }) => look ?? []);
  return looks.some((one, index) =>
    looks.slice(index + 1).some((other) => {
      const ratio = Math.max(one.radius, other.radius) / Math.min(one.radius, other.radius);
      return silhouetteOf(one) === silhouetteOf(other) && ratio < CLEARLY_WIDER;
    }),
  );
}

/**
 * A group's label as a button, which puts rings round its members or takes them away.
 * @param {LegendEntry} entry
 * @param {LegendState} state
 */
function markingButton({ group, label }, { markedGroup, markGroup }) {
  const isMarked = group === markedGroup;
  return html`<button aria-pressed=${isMarked} title="Put a ring round each of these"
    @click=${() => markGroup(isMarked ? undefined : group)}>${label}</button>`;
}

/**
 * @param {LegendEntry} entry
 * @param {LegendState} state
 * @param {boolean} canMark
 */
function groupItem(entry, state, canMark) {
  const { label, count, look, note } = entry;
  const { isDark } = state;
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
  const name = canMark ? markingButton(entry, state) : html`<span>${label}</span>`;
  return html`<li>${icon}${name} <b>${count.toLocaleString("en")}</b> ${remark}</li>`;
}

/**
 * The scales that colour agents, and then the layers of patches that have a label. Each is there once.
 * @param {SceneSummary} summary
 * @param {boolean} isDark
 * @returns {Ramp[]}
 */
function rampsOf({ colorScales, patchLayers }, isDark) {
  const scales = colorScales.map(({ label, value, scale, min, max }) => {
    return { label: label ?? value, stops: scaleStops(scale, isDark), min, max };
  });
  const layers = patchLayers.flatMap(({ label, color, min, max }) => {
    if (!label) return [];
    // A scene's text goes into no style as it stands.
    const { red, green, blue, alpha } = parseColor(sceneryColorOf(color, isDark));
    return { label, stops: ["transparent", `rgb(${red} ${green} ${blue} / ${alpha / 255})`], min, max };
  });
  return [...new Map([...scales, ...layers].map((ramp) => [JSON.stringify(ramp), ramp])).values()];
}

/** @param {number} end */
function textOfEnd(end) {
  const angle = [...TEXTS_OF_ANGLES].find(([value]) => Math.abs(value - end) < ANGLE_TOLERANCE);
  return angle?.[1] ?? formatValue(end);
}

/** @param {Ramp} ramp */
function rampItem({ label, stops, min, max }) {
  // Lit writes a first style as an attribute, which a strict Content-Security-Policy refuses.
  const paint = (/** @type {Element | undefined} */ ramp) => {
    /** @type {HTMLElement | undefined} */ (ramp)?.style.setProperty(
      "background-image",
      `linear-gradient(to right, ${stops})`,
    );
  };
  const ramp = html`<span class="ramp" role="img" aria-label="to" ${ref(paint)}></span>`;
  return html`<li part="scale" class="scale"><span>${label}</span> <i>${textOfEnd(min)}</i>${ramp}<i>${textOfEnd(max)}</i></li>`;
}

/**
 * The rates have the seed beside them. Without them, the controls show it.
 * @param {Figure} figure
 * @param {HTMLElement} rates
 */
function rateLine(figure, rates) {
  const seed = figure.controls ? html`<span>seed ${figure.world?.seed}</span>` : nothing;
  return html`<p part="seed" class="seed">${rates}${seed}</p>`;
}

/** @param {SceneSummary} summary */
function hint({ hasHighlight, looks }) {
  if (!hasHighlight) return nothing;
  return html`<p part="hint" class="hint">Click ${agentNoun(looks)} to see why it moves</p>`;
}

/**
 * @param {Figure} figure
 * @param {SceneSummary} summary
 * @param {LegendState} state
 */
export function legendBar(figure, summary, state) {
  const { isDark, rates, markedGroup } = state;
  const canMark = markedGroup !== undefined || hasLookAlikes(summary.legend);
  const groups = summary.legend.map((entry) => groupItem(entry, state, canMark));
  const items = [...groups, ...rampsOf(summary, isDark).map(rampItem)];
  const legend = items.length > 0 ? html`<ul part="legend" class="legend" aria-label="Legend">${items}</ul>` : nothing;
  const parts = [legend, hint(summary), summary.showRate ? rateLine(figure, rates) : nothing];
  return parts.every((part) => part === nothing) ? nothing : html`<div part="bar" class="bar">${parts}</div>`;
}
