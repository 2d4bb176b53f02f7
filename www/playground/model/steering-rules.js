// The editor for a prefab's steering rules.
import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { labelOf, menu } from "../widgets/inputs.js";
import { definitions, variantOf } from "../widgets/schema-fields.js";

/** @import { Schema } from "../widgets/schema-fields.js" */
/** @import { Form } from "./form.js" */

/** @typedef {{ type: string, weight: number | string, label?: string } & Record<string, unknown>} Rule */

/** @type {string[]} */
const RULE_TYPES = definitions.Rule.oneOf.map((/** @type {Schema} */ rule) => rule.properties.type.const);

/** This outlasts the panel. */
let newRuleType = "avoidObstacles";

/**
 * @param {Form} form
 * @param {{ pointer: string, length: number }} list
 * @param {number} index
 * @param {Rule} rule
 */
function ruleCard(form, list, index, rule) {
  const pointer = `${list.pointer}/${index}`;
  const definition = variantOf("Rule", "type", rule.type);
  const card = html`<fieldset data-pointer=${pointer}>
    <legend title=${definition.description ?? ""}>${rule.label || labelOf(rule.type)}</legend>
    ${form.listButtons(list, index, rule.label || rule.type)}
    ${form.fields(definition, rule, pointer)}
  </fieldset>`;
  // The key gives another rule new inputs, so that it does not inherit text typed for this one.
  return keyed(rule.type, card);
}

/**
 * @param {Form} form
 * @param {string} prefabPointer
 * @param {{ rules: Rule[] } | undefined} steering A prefab with no mind gets one with its first rule.
 */
export function ruleList(form, prefabPointer, steering) {
  const rules = steering?.rules ?? [];
  const list = { pointer: `${prefabPointer}/steering/rules`, length: rules.length };
  // A new rule starts as strong as the strongest, so that it makes itself felt. A formula has its own strength.
  const strongest = Math.max(1, ...rules.map(({ weight }) => (typeof weight === "number" ? weight : 0)));
  const newRules = [...rules, { type: newRuleType, weight: newRuleType === "formula" ? 1 : strongest }];
  const addRule = () => form.attempt((world) => world.set(list.pointer, newRules));
  /** @param {string} type */
  const chooseType = (type) =>
    form.attempt(() => {
      newRuleType = type;
    });
  return html`${rules.map((rule, index) => ruleCard(form, list, index, rule))}
    <div class="row">
      ${menu("New rule", RULE_TYPES, newRuleType, chooseType, labelOf)}
      <button @click=${addRule}>Add rule</button>
    </div>
    <p class="hint">${variantOf("Rule", "type", newRuleType).description}</p>`;
}
