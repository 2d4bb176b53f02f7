// The Rules panel: it adds, removes, reorders and tunes the steering rules of each flock, live.
import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { menu } from "../widgets/inputs.js";
import { definitions, schemaFields, variantOf } from "../widgets/schema-fields.js";
import { Panel } from "./panel.js";

/** @import { World } from "../../api/index.js" */
/** @import { Schema, SetProperty } from "../widgets/schema-fields.js" */

/** @typedef {{ type: string, weight: number } & Record<string, unknown>} Rule */

/**
 * The prefab that is being edited.
 * @typedef {object} Flock
 * @property {string} pointer The JSON Pointer of the prefab in the scene.
 * @property {{ rules: Rule[] } & Record<string, unknown>} steering
 * @property {{ type: string } & Record<string, unknown>} body
 * @property {string[]} groups The labels that a rule's filter may name.
 */

/** @type {string[]} */
const RULE_TYPES = definitions.Rule.oneOf.map((/** @type {Schema} */ rule) => rule.properties.type.const);

/** @param {string} name */
function prefabPointer(name) {
  // A JSON Pointer escapes these two characters.
  return `/prefabs/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export default class RulesPanel extends Panel {
  #prefabName = "";
  #newRuleType = "avoidObstacles";

  /** @param {World | null} world */
  render(world) {
    const prefabs = world?.get("/prefabs") ?? {};
    const flockNames = Object.keys(prefabs).filter((name) => prefabs[name].steering);
    if (!world || flockNames.length === 0) {
      return html`<p>No agent of this scene steers by rules. Trees and brains are under Code.</p>`;
    }
    if (!flockNames.includes(this.#prefabName)) {
      // A flock that has agents in the world is a better start than one that has none.
      const livingFlock = world.looks().find((look) => flockNames.includes(look.prefab));
      this.#prefabName = livingFlock?.prefab ?? flockNames[0];
    }

    const { steering, body } = prefabs[this.#prefabName];
    /** @type {Flock} */
    const flock = { pointer: prefabPointer(this.#prefabName), steering, body, groups: world.names().groups };
    /** @param {string} name */
    const chooseFlock = (name) =>
      this.attempt(() => {
        this.#prefabName = name;
      });
    return html`${menu("Flock", flockNames, this.#prefabName, chooseFlock)}
      ${flock.steering.rules.map((_, index) => this.#ruleCard(flock, index))}
      ${this.#newRuleRow(flock)}
      ${this.#flockSettings(flock)}`;
  }

  /**
   * What sets the properties of the object at a pointer.
   * @param {string} pointer
   * @returns {SetProperty}
   */
  #setterFor(pointer) {
    return (key, readValue) => this.attempt((world) => world.set(`${pointer}/${key}`, readValue()));
  }

  /**
   * @param {Flock} flock
   * @param {Rule[]} rules
   */
  #setRules(flock, rules) {
    this.attempt((world) => world.set(`${flock.pointer}/steering/rules`, rules));
  }

  /**
   * @param {Flock} flock
   * @param {number} index
   */
  #ruleCard(flock, index) {
    const { rules } = flock.steering;
    const rule = rules[index];
    const otherRules = rules.toSpliced(index, 1);
    const definition = variantOf("Rule", "type", rule.type);
    const setProperty = this.#setterFor(`${flock.pointer}/steering/rules/${index}`);
    /** @param {number} newIndex */
    const moveTo = (newIndex) => this.#setRules(flock, otherRules.toSpliced(newIndex, 0, rule));

    const card = html`<fieldset>
      <legend title=${definition.description ?? ""}>${rule.type}</legend>
      <div class="corner">
        <button aria-label="Move ${rule.type} up" ?disabled=${index === 0} @click=${() => moveTo(index - 1)}>↑</button>
        <button aria-label="Move ${rule.type} down" ?disabled=${index === rules.length - 1}
          @click=${() => moveTo(index + 1)}>↓</button>
        <button aria-label="Remove ${rule.type}" @click=${() => this.#setRules(flock, otherRules)}>×</button>
      </div>
      ${schemaFields(definition, rule, setProperty, flock.groups)}
    </fieldset>`;
    // The key gives another rule new inputs, so that it does not inherit text typed for this one.
    return keyed(`${flock.pointer}/${rule.type}`, card);
  }

  /** @param {Flock} flock */
  #newRuleRow(flock) {
    const { rules } = flock.steering;
    // A new rule starts as strong as the strongest, so that it makes itself felt.
    const weight = Math.max(1, ...rules.map((rule) => rule.weight));
    const addRule = () => this.#setRules(flock, [...rules, { type: this.#newRuleType, weight }]);
    /** @param {string} type */
    const chooseType = (type) =>
      this.attempt(() => {
        this.#newRuleType = type;
      });
    return html`<div class="row">
        ${menu("New rule", RULE_TYPES, this.#newRuleType, chooseType)}
        <button @click=${addRule}>Add rule</button>
      </div>
      <p class="hint">${variantOf("Rule", "type", this.#newRuleType).description}</p>`;
  }

  /** @param {Flock} flock */
  #flockSettings({ pointer, steering, body }) {
    const bodyDefinition = variantOf("BodySettings", "type", body.type);
    const perceptionFields = schemaFields(definitions.Steering, steering, this.#setterFor(`${pointer}/steering`));
    const bodyFields = schemaFields(bodyDefinition, body, this.#setterFor(`${pointer}/body`));
    const fieldsets = html`<fieldset><legend>Perception</legend>${perceptionFields}</fieldset>
      <fieldset><legend>Body</legend>${bodyFields}</fieldset>`;
    return keyed(pointer, fieldsets);
  }
}
