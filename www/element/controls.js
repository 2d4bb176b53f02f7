// The controls under the picture: play and its kin, and the scene's stages, sliders, presets and buttons.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { applyPreset } from "./presets.js";
import { RESPAWNING_SETTING } from "./settings.js";

/** @import { World } from "../api/world.js" */
/** @import { CommandButton, SceneSummary, Slider } from "./scene-summary.js" */
/** @import { Figure, TryEdit } from "./types.js" */

/** These are SVG paths on a square of 16, by the name that each button has for a screen reader. */
const ICONS = {
  Play: "M5 3l9 5-9 5z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z",
  Step: "M3 3l7 5-7 5zM11 3h2v10h-2z",
  Reset: "M8 3V1L4.500 3.800 8 6.600V4.700A3.800 3.800 0 1 1 4.200 8.500H2.500A5.500 5.500 0 1 0 8 3z",
  "Fit to view":
    "M2 2h4.500v1.500h-3v3H2zM14 2v4.500h-1.500v-3h-3V2zM2 14V9.500h1.500v3h3V14zM14 14H9.500v-1.500h3v-3H14z",
};

/** A slider with no step of its own gets about this many, which is one for each pixel of its track. */
const DEFAULT_STEP_COUNT = 100;
/** A value shows three decimals, or more if it is so small that they would hide it. */
const VALUE_FORMAT = /** @type {Intl.NumberFormatOptions} */ ({
  maximumFractionDigits: 3,
  maximumSignificantDigits: 2,
  roundingPriority: "morePrecision",
});
/** Browsers format no more than this many. */
const MAX_DECIMALS = 20;
const SPACE_OF_A_DIGIT = "\u2007";

/**
 * @param {keyof typeof ICONS} name
 * @param {() => unknown} onClick
 */
function iconButton(name, onClick) {
  const icon = html`<svg viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]}></path></svg>`;
  return html`<button part="button" class="icon" aria-label=${name} title=${name} @click=${onClick}>${icon}</button>`;
}

/** @param {Figure} figure */
export function playButton(figure) {
  return figure.paused ? iconButton("Play", () => figure.play()) : iconButton("Pause", () => figure.pause());
}

/** @param {Figure} figure */
function transportButtons(figure) {
  return [
    playButton(figure),
    iconButton("Step", () => figure.step()),
    iconButton("Reset", () => figure.reset()),
    iconButton("Fit to view", () => figure.camera.fit()),
  ];
}

/**
 * The step of a slider. One that is made up here is a power of ten, so that the values are round.
 * @param {Slider} slider
 */
function stepOf({ step, pointer, min, max }) {
  if (step != null) return step;
  if (pointer.endsWith("/count")) return 1;
  return 10 ** Math.round(Math.log10((max - min) / DEFAULT_STEP_COUNT));
}

/**
 * A value that is as long at every step of its slider. A sentence then needs no gap after it to keep still.
 * @param {Slider} slider
 */
function steadyValueText(slider) {
  const { min, max, value } = slider;
  const decimalsOf = (/** @type {number} */ number) => number.toLocaleString("en", VALUE_FORMAT).split(".")[1] ?? "";
  const decimals = Math.max(...[stepOf(slider), min, value].map((number) => decimalsOf(number).length));
  const digits = { minimumFractionDigits: Math.min(decimals, MAX_DECIMALS) };
  const [text, ...ends] = [value, min, max].map((number) => number.toLocaleString("en", digits));
  return text.padStart(Math.max(...ends.map((end) => end.length)), SPACE_OF_A_DIGIT);
}

/**
 * @param {Slider} slider
 * @param {TryEdit} tryEdit
 * @param {{ isLabelHidden?: boolean, isDisabled?: boolean, isInProse?: boolean }} [options] A screen reader says
 *   a hidden label too.
 */
export function sliderControl(slider, tryEdit, { isLabelHidden = false, isDisabled = false, isInProse = false } = {}) {
  const { label, pointer, also = [], min, max, value } = slider;
  // A respawn is too heavy to do all through a drag, so such a slider waits until it is let go.
  const waitsForRelease = RESPAWNING_SETTING.test(pointer);

  /** @param {Event} event */
  const onMove = (event) => {
    if (event.type !== (waitsForRelease ? "change" : "input")) return;
    const chosen = /** @type {HTMLInputElement} */ (event.target).valueAsNumber;
    const settings = Object.fromEntries([pointer, ...also].map((setting) => [setting, chosen]));
    tryEdit((world) => world.set(settings));
  };

  // `live` puts the thumb back if a value is refused. It would also undo a drag that is not yet applied.
  const input = html`<input type="range" min=${min} max=${max} step=${stepOf(slider)}
    aria-label=${isLabelHidden ? label : nothing} ?disabled=${isDisabled}
    .value=${waitsForRelease ? String(value) : live(String(value))} @input=${onMove} @change=${onMove}>`;
  const valueText = isInProse ? steadyValueText(slider) : value.toLocaleString("en", VALUE_FORMAT);
  const readout = html`<span class="value" aria-hidden="true">${isDisabled ? "" : valueText}</span>`;
  const name = isLabelHidden ? nothing : html`<span>${label}</span>`;
  return html`<label part="slider" class="slider">${name}${input}${readout}</label>`;
}

/**
 * @param {string | number} label
 * @param {boolean} isPressed
 * @param {() => unknown} onClick
 */
function choiceButton(label, isPressed, onClick) {
  return html`<button part="button" aria-pressed=${isPressed} @click=${onClick}>${label}</button>`;
}

/**
 * @param {SceneSummary} summary
 * @param {(index: number) => unknown} goToStage
 */
function stageButtons(summary, goToStage) {
  return summary.stages.map(({ label }, index) => {
    const text = label ? `${index + 1} ${label}` : index + 1;
    return choiceButton(text, index === summary.stageIndex, () => goToStage(index));
  });
}

/**
 * @param {SceneSummary} summary
 * @param {TryEdit} tryEdit
 */
function presetButtons(summary, tryEdit) {
  return summary.presets.map((preset, index) => {
    return choiceButton(preset.label ?? index + 1, preset.isActive, () =>
      tryEdit((world) => applyPreset(world, preset)),
    );
  });
}

/**
 * @param {CommandButton} button
 * @param {TryEdit} tryEdit
 */
function commandButton({ label, command, caption }, tryEdit) {
  /** @param {World} world */
  const run = (world) => {
    const { text, agents } = world.runCommand(command);
    // The button's caption would be untrue of a command that has reached no agent.
    return caption && agents !== 0 ? caption : text;
  };
  return html`<button part="button" title=${caption ?? command} @click=${() => tryEdit(run)}>${label}</button>`;
}

/** @param {unknown[]} items */
function controlGroup(items) {
  return items.length > 0 ? html`<div class="group">${items}</div>` : nothing;
}

/**
 * @param {Figure} figure
 * @param {SceneSummary} summary
 * @param {{ tryEdit: TryEdit, goToStage: (index: number) => unknown }} handlers
 */
export function controls(figure, summary, { tryEdit, goToStage }) {
  const groups = [
    transportButtons(figure),
    stageButtons(summary, goToStage),
    summary.sliders.map((slider) => sliderControl(slider, tryEdit)),
    presetButtons(summary, tryEdit),
    summary.buttons.map((button) => commandButton(button, tryEdit)),
  ];
  // Where the rates show, the seed is beside them.
  const seed = summary.showRate ? nothing : html`<p part="seed" class="seed">seed ${figure.world?.seed}</p>`;
  return html`<div part="controls" class="controls">
    ${groups.map(controlGroup)}${seed}
  </div>`;
}
