// Form fields made from the scene's JSON Schema, so that a new setting needs no new code here.
import { html } from "lit";
import { live } from "lit/directives/live.js";
import schema from "../../scenes/scene.schema.json";
import { fieldOf } from "./panel.js";

/** @type {Record<string, any>} */
export const definitions = schema.definitions;

/**
 * A property's schema, with its reference followed.
 * @param {any} property
 * @returns {any}
 */
function resolve(property) {
  const inner = property.$ref ? definitions[property.$ref.split("/").at(-1)] : (property.allOf ?? property.anyOf)?.[0];
  return inner ? { ...resolve(inner), description: property.description } : property;
}

/**
 * The variant of a tagged definition, such as a rule of some type.
 * @param {string} definition
 * @param {string} key
 * @param {string} tag
 */
export const variant = (definition, key, tag) =>
  (definitions[definition].oneOf ?? definitions[definition].anyOf).find(
    (/** @type {any} */ it) => it.properties[key].const === tag,
  );

/** @param {string} key */
const spaced = (key) =>
  key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (letter) => letter.toUpperCase());

/**
 * @param {any} property
 * @param {any} value
 * @param {(read: () => unknown) => void} set
 * @param {string[]} groups
 * @param {string} name
 */
function input(property, value, set, groups, name) {
  /** @param {(field: HTMLInputElement) => unknown} read */
  const change = (read) => (/** @type {Event} */ event) => set(() => read(fieldOf(event)));
  const types = [property.type].flat();
  if (types.includes("boolean"))
    return html`<input type="checkbox" .checked=${live(value)} @change=${change((field) => field.checked)}>`;
  if (types.includes("number") || types.includes("integer")) {
    const read = change((field) => (field.value === "" ? null : field.valueAsNumber));
    return html`<input type="number" step="any" placeholder="unset" .value=${String(value ?? "")} @change=${read}>`;
  }
  if (types.includes("string")) return html`<input .value=${value ?? ""} @change=${change((field) => field.value)}>`;
  const alternatives = (property.oneOf ?? []).flatMap(
    (/** @type {any} */ it) => it.const ?? (it.properties?.group ? groups.map((group) => ({ group })) : [undefined]),
  );
  if (alternatives.length && !alternatives.includes(undefined)) {
    const choices = [...new Set([...alternatives, value].map((it) => JSON.stringify(it)))];
    const option = (/** @type {string} */ json) =>
      html`<option .value=${json} .selected=${json === JSON.stringify(value)}>${json.replace(/["{}]/g, "").replace(":", " ")}</option>`;
    return html`<select aria-label=${name} @change=${change((field) => JSON.parse(field.value))}>${choices.map(option)}</select>`;
  }
  return html`<input class="code" .value=${JSON.stringify(value)} @change=${change((field) => JSON.parse(field.value))}>`;
}

/**
 * A field for each property of an object, but for its tag and its lists of rules.
 * @param {any} definition
 * @param {Record<string, unknown>} values
 * @param {(key: string, read: () => unknown) => void} set `read` throws if the text makes no sense.
 * @param {string[]} [groups]
 */
export function fields(definition, values, set, groups = []) {
  const properties = Object.entries(definition.properties).filter(
    ([key, property]) => key !== "rules" && !("const" in property),
  );
  return properties.map(([key, property]) => {
    const resolved = resolve(property);
    return html`<label class="field" title=${resolved.description ?? ""}><span>${spaced(key)}</span>${input(resolved, values[key], (read) => set(key, read), groups, spaced(key))}</label>`;
  });
}
