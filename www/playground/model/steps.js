// The editor for a list of steps: those of a prefab, of the patches or of the world.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { pointerStep } from "../../api/clone-json.js";
import { inputOf } from "../widgets/inputs.js";
import { definitions } from "../widgets/schema-fields.js";
import { partsFor, valueAt, withoutPart } from "./step-parts.js";

/** @import { Form } from "./form.js" */
/** @import { Owner, Part, Step } from "./step-parts.js" */

/** The world runs on while a step is written. Were it not switched off, "Die" would at once kill everyone. */
const NEW_STEP = { when: false };
const LABEL_FIELD = { properties: { label: definitions.Step.properties.label } };

/**
 * @param {string} stepPointer
 * @param {Part} part
 */
function pointerOf(stepPointer, { path }) {
  return stepPointer + path.map(pointerStep).join("");
}

/**
 * @param {Form} form
 * @param {Step} step
 * @param {string} stepPointer
 * @param {Part} part
 */
function partRow(form, step, stepPointer, part) {
  const { path, label, choices, firstValue } = part;
  const pointer = pointerOf(stepPointer, part);
  const value = valueAt(step, path);
  let input = html`<div>yes</div>`;
  if (choices) {
    const options = [...new Set([...choices, value])].map(
      (choice) => html`<option .value=${choice} .selected=${live(choice === value)}>${choice}</option>`,
    );
    const choose = (/** @type {Event} */ event) => form.attempt((world) => world.set(pointer, inputOf(event).value));
    input = html`<select aria-label=${label} @change=${choose}>${options}</select>`;
  } else if (firstValue !== true) {
    input = form.formula(pointer, value, { label });
  }
  return form.row({ pointer, name: label, input, remove: (world) => world.set(stepPointer, withoutPart(step, path)) });
}

/**
 * The line that gives a step one more part.
 * @param {Form} form
 * @param {string} stepPointer
 * @param {Part[]} parts Those that it lacks.
 */
function newPartRow(form, stepPointer, parts) {
  if (parts.length === 0) return nothing;
  /** @param {SubmitEvent} event */
  const add = (event) => {
    event.preventDefault();
    const select = /** @type {HTMLSelectElement} */ (/** @type {HTMLFormElement} */ (event.target).elements[0]);
    const part = parts[select.selectedIndex - 1];
    const pointer = pointerOf(stepPointer, part);
    select.selectedIndex = 0;
    form.attempt((world) => world.set(pointer, part.firstValue), pointer);
  };
  return html`<form class="row" @submit=${add}>
    <select aria-label="New effect" required>
      <option value="">Choose an effect…</option>${parts.map(({ label }) => html`<option>${label}</option>`)}
    </select>
    <button>Add effect</button>
  </form>`;
}

/**
 * @param {Form} form
 * @param {{ pointer: string, length: number }} list
 * @param {number} index
 * @param {Step} step
 * @param {Part[]} parts
 */
function stepCard(form, list, index, step, parts) {
  const pointer = `${list.pointer}/${index}`;
  const name = step.label || `Step ${index + 1}`;
  /** @type {(key: string, label: string, ifEmpty: string) => unknown} */
  const gateRow = (key, label, ifEmpty) => {
    const input = form.formula(`${pointer}/${key}`, step[key], { label, ifEmpty });
    return form.row({ pointer: `${pointer}/${key}`, name: label, input });
  };
  // `die: false` is as good as no `die`, but `false` is a formula like any other.
  const lacking = parts.filter(({ path, firstValue }) =>
    firstValue === true ? !valueAt(step, path) : valueAt(step, path) === undefined,
  );
  const rows = repeat(
    parts.filter((part) => !lacking.includes(part)),
    ({ label }) => label,
    (part) => partRow(form, step, pointer, part),
  );
  const isOff = String(step.when) === "false";
  return html`<fieldset data-pointer=${pointer}>
    <legend>${name}</legend>
    ${form.listButtons(list, index, name)}
    ${form.fields(LABEL_FIELD, step, pointer)}
    ${gateRow("when", "When", "always")}
    ${isOff ? html`<p class="hint">This step is off until you change or clear When.</p>` : nothing}
    ${gateRow("rate", "Rate", "on every tick")}
    ${rows}
    ${newPartRow(form, pointer, lacking)}
  </fieldset>`;
}

/**
 * @param {Form} form
 * @param {Owner} owner
 */
export function stepList(form, owner) {
  const { world } = form;
  const pointer = `${owner.pointer}/update`;
  /** @type {Step[]} */
  const steps = world.get(pointer);
  const partsOf = partsFor(world, owner);
  const list = { pointer, length: steps.length };
  const add = () => form.attempt((edited) => edited.set(pointer, [...steps, NEW_STEP]), `${pointer}/${steps.length}`);
  return html`<section aria-label="Steps">
    <h3>Steps</h3>
    <p class="hint">They are taken in turn on each tick. One with a rate happens by chance, about that many times a second.</p>
    ${steps.map((step, index) => stepCard(form, list, index, step, partsOf(step)))}
    <div class="row"><button @click=${add}>Add step</button></div>
  </section>`;
}
