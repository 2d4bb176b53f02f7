// Renders the element's shadow tree. Lit writes every string that comes from a scene as text, never as markup.
import { html, nothing, render } from "lit";
import { keyHelp } from "./keys.js";
import { figureCode } from "./on-demand.js";
import { adoptCss } from "./style-sheets.js";
import css from "./styles.css?inline";

/** @import { SceneSummary } from "./scene-summary.js" */
/** @import { Figure, TryEdit } from "./types.js" */

/** @typedef {{ text: string, isRefusal: boolean }} Note The reply to the reader's last edit, shown as the caption. */

/**
 * All that the tree shows, besides the element's public properties.
 * @typedef {object} TemplateState
 * @property {HTMLCanvasElement} canvas
 * @property {HTMLElement} rates The element that shows the ticks and frames in a second.
 * @property {SceneSummary | undefined} summary It is absent while there is no world.
 * @property {unknown} plots The template of the scene's plots.
 * @property {Note | undefined} note
 * @property {Error | undefined} error
 * @property {boolean} isDark
 * @property {TryEdit} tryEdit
 * @property {string | undefined} markedGroup The group whose members have rings.
 * @property {(group: string | undefined) => void} markGroup
 * @property {(index: number) => unknown} goToStage
 */

/**
 * Gives an element the styles of the document that it is in. A move to another document takes them away.
 * @param {HTMLElement} element
 */
export function adoptStyles({ shadowRoot }) {
  if (shadowRoot) adoptCss(shadowRoot, css);
}

/** The canvas is made once and not by the template, because the frame loop and the listeners hold on to it. */
export function createCanvas() {
  const canvas = document.createElement("canvas");
  canvas.tabIndex = 0;
  canvas.role = "img";
  canvas.part.add("canvas");
  canvas.className = "picture";
  return canvas;
}

/**
 * What a screen reader says of the canvas.
 * @param {Figure} figure
 * @param {SceneSummary | undefined} summary
 */
function describePicture(figure, summary) {
  if (!summary) return "A Flockwork simulation that has not started.";
  const title = summary.title ?? "Flockwork";
  const motion = figure.paused ? "paused" : "running";
  const groups = summary.legend.map(({ label, count }) => `${count} ${label}`).join(", ");
  const breakdown = groups ? ` (${groups})` : "";
  const { orbits } = figure.camera;
  const space = orbits ? " in three dimensions" : "";
  return `${title}: a ${motion} simulation of ${summary.agentCount} agents${breakdown}${space}. ${keyHelp(orbits)}`;
}

/** @param {TemplateState} state */
function captionOf({ note, summary }) {
  if (note) return note.text;
  if (!summary) return "";
  const { caption, presets, stages, stageIndex } = summary;
  const namesakes = presets.filter((preset) => caption && preset.caption === caption);
  if (namesakes.length === 0) return stages[stageIndex]?.caption || caption || "";

  // A preset's caption is true only while the world has its values. Some line must take its place, or the
  // slider below would jump while it is dragged.
  const active = [...namesakes, ...presets].find((preset) => preset.isActive && preset.caption);
  const [left] = namesakes;
  return active?.caption ?? `Changed from the preset “${left.label ?? presets.indexOf(left) + 1}”.`;
}

/**
 * @param {Figure} figure
 * @param {TemplateState} state
 */
export function renderFigure(figure, state) {
  const { canvas, summary, plots, note, error, isDark } = state;
  const caption = captionOf(state);
  // Without its controls, a figure that is paused still needs a way to be started.
  const needsPlayButton = summary && !figure.controls && figure.paused;
  canvas.ariaLabel = describePicture(figure, summary);

  const template = html`<div part="frame" class="frame themed ${isDark ? "dark" : ""}">
    <div class="view">
      <div class="world-and-plots ${summary?.plots.length ? "has-plots" : ""}">
        <div class="world">
          <div part="stage" class="stage">
            ${canvas}
            ${needsPlayButton ? figureCode?.playButton(figure) : nothing}
            ${error ? html`<p part="error" class="error" role="alert">Flockwork: ${error.message}</p>` : nothing}
          </div>
          ${summary ? figureCode?.legendBar(figure, summary, state) : nothing}
        </div>
        ${plots}
      </div>
    </div>
    <div part="panel" class="panel">
      <p part="caption" class="caption ${note?.isRefusal ? "refused" : ""}" aria-live="polite"
        ?hidden=${!caption}>${caption}</p>
      ${summary && figure.controls ? figureCode?.controls(figure, summary, state) : nothing}
    </div>
  </div>`;
  render(template, /** @type {ShadowRoot} */ (figure.shadowRoot));
}
