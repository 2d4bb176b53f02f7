// Form fields made from the scene's JSON Schema, so that a new setting needs no new code here.
import { html } from "lit";
import { live } from "lit/directives/live.js";
import sceneSchema from "../../../scenes/scene.schema.json";
import { inputOf, labelOf } from "./inputs.js";

/** @import { FlockworkError, World } from "../../api/index.js" */

/** @typedef {Record<string, any>} Schema A part of the JSON Schema. */

/**
 * Runs an edit of the world, and shows what it throws.
 * @typedef {(edit: (world: World) => void) => unknown} Attempt
 */

/** @typedef {(pointer: string, value: unknown, words: { label: string, ifEmpty?: string }) => unknown} FormulaInputMaker */

/**
 * @typedef {object} Field
 * @property {Schema} schema
 * @property {string} label
 * @property {any} value
 * @property {string[]} groups The labels that a setting may name.
 * @property {number} dimensions Those of the world.
 * @property {(readValue: () => unknown) => void} set
 */

/** @type {Record<string, Schema>} */
export const definitions = sceneSchema.definitions;

/** A plane world refuses these settings, so it is not offered them. */
const SPACE_ONLY_KEYS = ["bottom", "top", "layers"];

/**
 * One variant of a tagged definition, such as the rule whose `type` is "cohesion".
 * @param {string} definitionName
 * @param {string} tagKey
 * @param {string} tag
 * @returns {Schema}
 */
export function variantOf(definitionName, tagKey, tag) {
  const definition = definitions[definitionName];
  /** @type {Schema[]} */
  const variants = definition.oneOf ?? definition.anyOf;
  return /** @type {Schema} */ (variants.find((variant) => variant.properties[tagKey].const === tag));
}

/**
 * The schema that a property refers to or wraps, with the property's own description.
 * @param {Schema} property
 * @returns {Schema}
 */
function resolve(property) {
  const wrapped = property.allOf ?? property.anyOf;
  const inner = property.$ref ? definitions[property.$ref.split("/").at(-1)] : wrapped?.[0];
  return inner ? { ...resolve(inner), description: property.description, default: property.default } : property;
}

/**
 * All the values that a schema allows, or `undefined` if they cannot be listed.
 * @param {Schema} schema
 * @param {string[]} groups
 */
function choicesOf(schema, groups) {
  const choices = [];
  for (const alternative of schema.oneOf ?? []) {
    if (alternative.const != null) choices.push(alternative.const);
    else if (alternative.properties?.group) choices.push(...groups.map((group) => ({ group })));
    else return undefined;
  }
  return choices.length > 0 ? choices : undefined;
}

/**
 * A listener for an input's `change` event.
 * @param {Field} field
 * @param {(input: HTMLInputElement) => unknown} parse
 */
function setOnChange(field, parse) {
  return (/** @type {Event} */ event) => field.set(() => parse(inputOf(event)));
}

/**
 * @param {Field} field
 * @param {unknown[]} choices
 */
function choiceInput(field, choices) {
  const chosenJson = JSON.stringify(field.value);
  // The present value is offered too, since it may name a group that no longer exists.
  const allJson = new Set([...choices.map((choice) => JSON.stringify(choice)), chosenJson]);
  const options = [...allJson].map((json) => {
    // This shows {"group":"red"} as: group red.
    const text = json.replace(/["{}]/g, "").replace(":", " ");
    return html`<option .value=${json} .selected=${live(json === chosenJson)}>${text}</option>`;
  });
  const onChange = setOnChange(field, (input) => JSON.parse(input.value));
  return html`<select aria-label=${field.label} @change=${onChange}>${options}</select>`;
}

/**
 * @param {HTMLInputElement} input
 * @returns {number | null} `null` for an empty field, which unsets the setting.
 */
function parseNumber(input) {
  // A browser gives an empty value for text that is no number, too.
  if (input.validity.badInput) throw new Error("That is not a number.");
  return input.value === "" ? null : input.valueAsNumber;
}

/**
 * Reads a point, a list of points or the like. The outer brackets may be left out, and so may quotes
 * round a single word.
 * @param {string} text
 * @param {number} dimensions
 */
function parseData(text, dimensions) {
  if (text.trim() === "") return null;
  const isWord = /^\s*[a-z]\w*\s*$/i.test(text);
  for (const json of [text, isWord ? `"${text.trim()}"` : `[${text}]`]) {
    try {
      return JSON.parse(json);
    } catch {
      // The next way of reading it may fit.
    }
  }
  const [origin, point] = dimensions === 3 ? ["0, 0, 0", "3, 4, 5"] : ["0, 0", "3, 4"];
  throw new Error(
    `“${text}” cannot be read. Write a point as ${point} and a list of points as [${origin}], [${point}].`,
  );
}

/**
 * The input that suits a field's type. What has no input of its own is typed as JSON. Each is `live`,
 * so that it goes back to the world's value when the user's is refused.
 * @param {Field} field
 */
function inputFor(field) {
  const { schema, value } = field;
  const types = [schema.type].flat();
  if (types.includes("boolean")) {
    const onChange = setOnChange(field, (input) => input.checked);
    return html`<input type="checkbox" .checked=${live(value)} @change=${onChange}>`;
  }
  if (types.includes("number") || types.includes("integer")) {
    const onChange = setOnChange(field, parseNumber);
    const text = live(String(value ?? ""));
    return html`<input type="number" step="any" placeholder="unset" .value=${text} @change=${onChange}>`;
  }
  if (types.includes("string")) {
    const onChange = setOnChange(field, (input) => input.value || (schema.default === null ? null : ""));
    return html`<input placeholder="unset" .value=${live(value ?? "")} @change=${onChange}>`;
  }
  const choices = choicesOf(schema, field.groups);
  if (choices) return choiceInput(field, choices);

  const onChange = setOnChange(field, (input) => parseData(input.value, field.dimensions));
  const text = live(value == null ? "" : JSON.stringify(value));
  return html`<input class="code" placeholder="unset" .value=${text} @change=${onChange}>`;
}

/**
 * A formula is the one thing that may be written as a number or as text.
 * @param {Schema} schema
 */
function mayBeFormula({ type }) {
  return Array.isArray(type) && type.includes("number") && type.includes("string");
}

/**
 * A labelled field for each property of an object of the scene, except for its tag and its list of rules.
 * @param {Schema} definition
 * @param {Record<string, unknown>} values
 * @param {object} options
 * @param {string} options.pointer Where the object is in the scene.
 * @param {Attempt} options.attempt
 * @param {number} options.dimensions Those of the world.
 * @param {string[]} [options.groups] The labels that a setting may name.
 * @param {FormulaInputMaker} [options.formula] It is for the settings that may be formulas.
 */
export function schemaFields(definition, values, { pointer, attempt, dimensions, groups = [], formula }) {
  const properties = Object.entries(definition.properties).filter(
    ([key]) => dimensions === 3 || !SPACE_ONLY_KEYS.includes(key),
  );
  const editable = properties.filter(([key, property]) => key !== "rules" && !("const" in property));
  return editable.map(([key, property]) => {
    const schema = resolve(property);
    const label = labelOf(key);
    if (formula && mayBeFormula(schema)) {
      const input = formula(`${pointer}/${key}`, values[key], { label, ifEmpty: "unset" });
      return html`<div class="field" title=${schema.description ?? ""}><span>${label}</span>${input}</div>`;
    }
    /** @type {Field["set"]} */
    const set = (readValue) =>
      attempt((world) => {
        try {
          world.set(`${pointer}/${key}`, readValue());
        } catch (error) {
          // The field's label tells the user more than the pointer that ends the world's message.
          const { reason, message } = /** @type {Partial<FlockworkError>} */ (error);
          throw new Error(`${label} is unchanged. ${reason ?? message}`, { cause: error });
        }
      });
    const input = inputFor({ schema, label, value: values[key], groups, dimensions, set });
    return html`<label class="field" title=${schema.description ?? ""}><span>${label}</span>${input}</label>`;
  });
}
