// The Rules panel: it adds, removes, reorders and tunes the steering rules of each flock, live.
import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { pointerTo } from "../pointers.js";
import { reorderRules } from "../rule-lists.js";
import { labelOf, menu } from "../widgets/inputs.js";
import { definitions, schemaFields, variantOf } from "../widgets/schema-fields.js";
import { Panel } from "./panel.js";

/** @import { World } from "../../api/index.js" */
/** @import { Schema } from "../widgets/schema-fields.js" */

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

/** This outlasts the panel. */
let prefabName = "";

export default class RulesPanel extends Panel {
  #newRuleType = "avoidObstacles";

  /** @param {World | null} world */
  render(world) {
    const prefabs = world?.get("/prefabs") ?? {};
    const flockNames = Object.keys(prefabs).filter((name) => prefabs[name].steering);
    if (!world || flockNames.length === 0) {
      return html`<p>No agent of this scene steers by rules. Trees and brains are under Code.</p>`;
    }
    if (!flockNames.includes(prefabName)) {
      // A flock that has agents in the world is a better start than one that has none.
      const livingFlock = world.looks().find((look) => flockNames.includes(look.prefab));
      prefabName = livingFlock?.prefab ?? flockNames[0];
    }

    const { steering, body } = prefabs[prefabName];
    /** @type {Flock} */
    const flock = { pointer: pointerTo("prefabs", prefabName), steering, body, groups: world.names().groups };
    /** @param {string} name */
    const chooseFlock = (name) =>
      this.attempt(() => {
        prefabName = name;
      });
    return html`${menu("Flock", flockNames, prefabName, chooseFlock)}
      ${flock.steering.rules.map((_, index) => this.#ruleCard(flock, index))}
      ${this.#newRuleRow(flock)}
      ${this.#flockSettings(flock)}`;
  }

  /**
   * @param {Schema} definition
   * @param {Record<string, unknown>} values
   * @param {string} pointer
   * @param {string[]} [groups]
   */
  #fields(definition, values, pointer, groups) {
    return schemaFields(definition, values, { pointer, groups, attempt: (edit) => this.attempt(edit) });
  }

  /**
   * @param {number[]} order The old index of each rule that stays.
   * @param {number} cardIndex The card that has the focus afterwards.
   * @param {string} act Which of its buttons has it.
   */
  async #reorder(order, cardIndex, act) {
    await this.attempt((world) => reorderRules(world, prefabName, order));
    /** @type {NodeListOf<HTMLElement>} */
    const buttons = this.host.querySelectorAll(`[data-act=${act}]`);
    buttons[Math.min(cardIndex, buttons.length - 1)]?.focus();
  }

  /**
   * @param {Flock} flock
   * @param {number} index
   */
  #ruleCard(flock, index) {
    const { rules } = flock.steering;
    const rule = rules[index];
    const others = [...rules.keys()].toSpliced(index, 1);
    const definition = variantOf("Rule", "type", rule.type);

    /**
     * @param {"up" | "down"} way
     * @param {number} newIndex
     */
    const moveButton = (way, newIndex) => {
      const isPossible = newIndex in rules;
      const move = () => isPossible && this.#reorder(others.toSpliced(newIndex, 0, index), newIndex, way);
      // A button that became `disabled` would lose the focus.
      return html`<button data-act=${way} aria-label="Move ${rule.type} ${way}" aria-disabled=${!isPossible}
        @click=${move}>${way === "up" ? "↑" : "↓"}</button>`;
    };
    const remove = () => this.#reorder(others, index, "remove");
    const card = html`<fieldset>
      <legend title=${definition.description ?? ""}>${labelOf(rule.type)}</legend>
      <div class="corner">
        ${moveButton("up", index - 1)}
        ${moveButton("down", index + 1)}
        <button data-act="remove" aria-label="Remove ${rule.type}" @click=${remove}>×</button>
      </div>
      ${this.#fields(definition, rule, `${flock.pointer}/steering/rules/${index}`, flock.groups)}
    </fieldset>`;
    // The key gives another rule new inputs, so that it does not inherit text typed for this one.
    return keyed(`${flock.pointer}/${rule.type}`, card);
  }

  /** @param {Flock} flock */
  #newRuleRow(flock) {
    const { rules } = flock.steering;
    // A new rule starts as strong as the strongest, so that it makes itself felt.
    const weight = Math.max(1, ...rules.map((rule) => rule.weight));
    const newRules = [...rules, { type: this.#newRuleType, weight }];
    const addRule = () => this.attempt((world) => world.set(`${flock.pointer}/steering/rules`, newRules));
    /** @param {string} type */
    const chooseType = (type) =>
      this.attempt(() => {
        this.#newRuleType = type;
      });
    return html`<div class="row">
        ${menu("New rule", RULE_TYPES, this.#newRuleType, chooseType, labelOf)}
        <button @click=${addRule}>Add rule</button>
      </div>
      <p class="hint">${variantOf("Rule", "type", this.#newRuleType).description}</p>`;
  }

  /** @param {Flock} flock */
  #flockSettings({ pointer, steering, body }) {
    const bodyDefinition = variantOf("BodySettings", "type", body.type);
    const perceptionFields = this.#fields(definitions.Steering, steering, `${pointer}/steering`);
    const bodyFields = this.#fields(bodyDefinition, body, `${pointer}/body`);
    const fieldsets = html`<fieldset><legend>Perception</legend>${perceptionFields}</fieldset>
      <fieldset><legend>Body</legend>${bodyFields}</fieldset>`;
    return keyed(pointer, fieldsets);
  }
}
