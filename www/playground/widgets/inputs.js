// The labelled inputs that panels are made of.
import { html } from "lit";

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
 */
export function menu(label, choices, chosen, onChoose) {
  /** @param {Event} event */
  const onChange = (event) => onChoose(/** @type {Choice} */ (inputOf(event).value));
  const options = choices.map(
    (choice) => html`<option .value=${choice} .selected=${choice === chosen}>${choice}</option>`,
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
  return html`<label class="check"><input type="checkbox" .checked=${isChecked} @change=${onChange}> ${label}</label>`;
}
