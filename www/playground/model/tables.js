// Editors for the parts of a model that are tables by name: params, defines, vars, measures and senses.
import { html } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { pointerStep } from "../../api/clone-json.js";
import { definitions } from "../widgets/schema-fields.js";

/** @import { Form } from "./form.js" */

/**
 * @typedef {object} Table
 * @property {string} pointer
 * @property {string} title
 * @property {string} noun What one entry is called.
 * @property {string} hint
 */

/** A new sense reaches a few body lengths of a bird. */
const NEW_SENSE = { radius: 1 };

/**
 * The line that adds an entry by name.
 * @param {Form} form
 * @param {Table} table
 * @param {unknown} firstValue
 */
function newEntryRow(form, { pointer, noun }, firstValue) {
  /** @param {SubmitEvent} event */
  const add = (event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (/** @type {HTMLFormElement} */ (event.target).elements[0]);
    const name = input.value.trim();
    const entryPointer = pointer + pointerStep(name);
    form.attempt((world) => {
      if (name === "") throw new Error(`Give the new ${noun} a name.`);
      if (Object.hasOwn(world.get(pointer), name)) throw new Error(`There is a ${noun} called “${name}” already.`);
      world.set(entryPointer, firstValue);
      input.value = "";
    }, entryPointer);
  };
  return html`<form class="row" @submit=${add}>
    <input class="code" aria-label="Name of a new ${noun}" placeholder="name" autocomplete="off" autocapitalize="off"
      spellcheck="false">
    <button>Add ${noun}</button>
  </form>`;
}

/**
 * @param {Form} form
 * @param {Table} table
 * @param {unknown} firstValue
 * @param {(name: string, value: any, pointer: string) => unknown} renderEntry
 */
function tableSection(form, table, firstValue, renderEntry) {
  const entries = repeat(
    Object.entries(form.world.get(table.pointer)),
    ([name]) => name,
    ([name, value]) => renderEntry(name, value, table.pointer + pointerStep(name)),
  );
  return html`<section aria-label=${table.title}>
    <h3>${table.title}</h3><p class="hint">${table.hint}</p>${entries}${newEntryRow(form, table, firstValue)}
  </section>`;
}

/**
 * A table whose entries are numbers or formulas.
 * @param {Form} form
 * @param {Table} table
 */
export function formulaTable(form, table) {
  return tableSection(form, table, 0, (name, value, pointer) => {
    const input = form.formula(pointer, value, { label: name });
    return form.row({ pointer, name, input, remove: (world) => world.set(pointer, null) });
  });
}

/**
 * @param {Form} form
 * @param {string} prefabPointer
 */
export function senseTable(form, prefabPointer) {
  const hint = "Neighbourhoods that a formula can go over, as count(name) does.";
  const table = { pointer: `${prefabPointer}/senses`, title: "Senses", noun: "sense", hint };
  return tableSection(form, table, NEW_SENSE, (name, sense, pointer) => {
    const remove = () => form.attempt((world) => world.set(pointer, null));
    return html`<fieldset data-pointer=${pointer}>
      <legend>${name}</legend>
      <div class="corner"><button aria-label="Remove ${name}" @click=${remove}>×</button></div>
      ${form.fields(definitions.Sense, { filter: "all", ...sense }, pointer)}
    </fieldset>`;
  });
}
