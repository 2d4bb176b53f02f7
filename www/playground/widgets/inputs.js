// The labelled inputs that panels are made of.
import { html } from "lit";
import { live } from "lit/directives/live.js";

/**
 * The input that an event has come from.
 * @param {Event} event
 */
export function inputOf(event) {
  return /** @type {HTMLInputElement} */ (event.target);
}

/**
 * @template {string} Choice
 * @param {string} label
 * @param {readonly Choice[]} choices
 * @param {Choice | undefined} chosen
 * @param {(choice: Choice) => unknown} onChoose
 * @param {(choice: Choice) => string} [wordsFor]
 */
export function menu(label, choices, chosen, onChoose, wordsFor = String) {
  /** @param {Event} event */
  const onChange = (event) => onChoose(/** @type {Choice} */ (inputOf(event).value));
  const options = choices.map(
    (choice) => html`<option .value=${choice} .selected=${live(choice === chosen)}>${wordsFor(choice)}</option>`,
  );
  const select = html`<select aria-label=${label} @change=${onChange}>${options}</select>`;
  return html`<label class="field"><span>${label}</span>${select}</label>`;
}

/**
 * @param {string} label
 * @param {boolean} isChecked
 * @param {(isChecked: boolean) => unknown} onToggle
 */
export function checkbox(label, isChecked, onToggle) {
  /** @param {Event} event */
  const onChange = (event) => onToggle(inputOf(event).checked);
  const input = html`<input type="checkbox" .checked=${live(isChecked)} @change=${onChange}>`;
  return html`<label class="check">${input} ${label}</label>`;
}

/**
 * Turns "neighborRadius" into "Neighbor radius".
 * @param {string} key
 */
export function labelOf(key) {
  const words = key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}
