// The element's legend and controls. Lit writes every string from a scene as text.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { drawIcon } from "../render/renderer.js";
import { applyStage, stageOf } from "./sheet.js";

/** @import { World } from "../api/world.js" */
/** @import { FlockWork } from "./flock-work.js" */
/** @import { Sheet } from "./sheet.js" */

/**
 * Makes a change on the reader's behalf, and shows its refusal or the note that it returns.
 * @typedef {(change: (world: World) => string | undefined | void) => void} Attempt
 */

const ICONS = {
  Play: "M5 3l9 5-9 5z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z",
  Step: "M3 3l7 5-7 5zM11 3h2v10h-2z",
  Reset: "M8 3V1L4.500 3.800 8 6.600V4.700A3.800 3.800 0 1 1 4.200 8.500H2.500A5.500 5.500 0 1 0 8 3z",
  "Fit to view":
    "M2 2h4.500v1.500h-3v3H2zM14 2v4.500h-1.500v-3h-3V2zM2 14V9.500h1.500v3h3V14zM14 14H9.500v-1.500h3v-3H14z",
};

/**
 * @param {keyof typeof ICONS} name
 * @param {() => unknown} action
 */
const iconButton = (name, action) =>
  html`<button part="button" class="icon" aria-label=${name} title=${name} @click=${action}><svg viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]}></path></svg></button>`;

/** @param {FlockWork} element */
export const playButton = (element) =>
  element.paused ? iconButton("Play", () => element.play()) : iconButton("Pause", () => element.pause());

/**
 * @param {Sheet} sheet
 * @param {boolean} isDark
 */
export function legend({ legend: entries }, isDark) {
  /** @param {Sheet["legend"][number]} entry */
  const line = ({ label, count, look, note }) => {
    const paint = (/** @type {Element | undefined} */ canvas) =>
      canvas && look && drawIcon(/** @type {HTMLCanvasElement} */ (canvas), look, isDark);
    return html`<li><canvas width="44" height="44" aria-hidden="true" ${ref(paint)}></canvas><span>${label}</span> <b>${count.toLocaleString("en")}</b> ${note ? html`<i>${note}</i>` : nothing}</li>`;
  };
  return entries.length
    ? html`<ul part="legend" class="legend" aria-label="Legend">${entries.map(line)}</ul>`
    : nothing;
}

/**
 * @param {Sheet["sliders"][number]} slider
 * @param {Attempt} attempt
 */
function slider({ label, pointer, also = [], min, max, step, value }, attempt) {
  // Changing these respawns the scene, which is too heavy to do all through a drag.
  const respawns = /^\/(spawn|dt|bounds)/.test(pointer);
  const size = step ?? (pointer.endsWith("/count") ? 1 : 10 ** Math.round(Math.log10((max - min) / 100)));
  /** @param {Event} event */
  const set = ({ type, target }) => {
    if ((type === "change") !== respawns) return;
    const chosen = /** @type {HTMLInputElement} */ (target).valueAsNumber;
    attempt((world) => world.set(Object.fromEntries([pointer, ...also].map((it) => [it, chosen]))));
  };
  return html`<label part="slider" class="slider"><span>${label}</span><input type="range" min=${min} max=${max} step=${size} .value=${respawns ? String(value) : live(String(value))} @input=${set} @change=${set}><span class="value" aria-hidden="true">${value.toLocaleString("en", { maximumFractionDigits: 3 })}</span></label>`;
}

/**
 * @param {FlockWork} element
 * @param {Sheet} sheet
 * @param {Attempt} attempt
 */
function stages(element, sheet, attempt) {
  const current = stageOf(sheet);
  /** @param {number} index */
  const go = async (index) => {
    // Stages build on each other, so the way back is from the start.
    if (index < current) await element.reset();
    for (const stage of sheet.stages.slice(index < current ? 1 : current + 1, index + 1))
      attempt((world) => applyStage(world, stage));
  };
  return sheet.stages.map(
    ({ label }, index) =>
      html`<button part="button" aria-pressed=${index === current} @click=${() => go(index)}>${index + 1}${label ? ` ${label}` : ""}</button>`,
  );
}

/**
 * @param {FlockWork} element
 * @param {Sheet} sheet
 * @param {Attempt} attempt
 */
export function controls(element, sheet, attempt) {
  const presets = sheet.presets.map(
    (preset, index) =>
      html`<button part="button" aria-pressed=${Boolean(preset.caption) && preset.caption === sheet.caption} @click=${() => attempt((world) => applyStage(world, preset))}>${preset.label ?? index + 1}</button>`,
  );
  const buttons = sheet.buttons.map(({ label, command, caption }) => {
    /** @param {World} world */
    const run = (world) => {
      const reply = world.command(command);
      return caption && !reply.startsWith("0 ") ? caption : reply;
    };
    return html`<button part="button" title=${caption ?? command} @click=${() => attempt(run)}>${label}</button>`;
  });
  /** @param {unknown[]} items */
  const group = (items) => (items.length ? html`<div class="group">${items}</div>` : nothing);
  const transport = [
    playButton(element),
    iconButton("Step", () => element.step()),
    iconButton("Reset", () => element.reset()),
    iconButton("Fit to view", () => element.camera.fit()),
  ];
  return html`<div part="controls" class="controls">
    ${[transport, stages(element, sheet, attempt), sheet.sliders.map((it) => slider(it, attempt)), presets, buttons].map(group)}
  </div>`;
}
