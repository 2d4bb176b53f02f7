import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { menu, Panel } from "./panel.js";
import { definitions, fields, variant } from "./schema-fields.js";

/** @import { World } from "../api/index.js" */

/** @type {string[]} */
const TYPES = definitions.Rule.oneOf.map((/** @type {any} */ rule) => rule.properties.type.const);

/** Adds, removes, reorders and tunes the rules of each flock, live. */
export default class Composer extends Panel {
  #prefab = "";
  #adding = "avoidObstacles";

  /** @param {World | null} world */
  render(world) {
    const { prefabs = {} } = world?.scene() ?? {};
    const names = Object.keys(prefabs).filter((name) => prefabs[name].steering);
    if (!world || !names.length)
      return html`<p>No agent of this scene steers by rules. Trees and brains are under Code.</p>`;
    if (!names.includes(this.#prefab))
      this.#prefab = world.looks().find((look) => names.includes(look.prefab))?.prefab ?? names[0];
    const { steering, body } = prefabs[this.#prefab];
    const [base, { groups }] = [`/prefabs/${this.#prefab.replaceAll("~", "~0").replaceAll("/", "~1")}`, world.names()];
    /** @type {(path: string) => (key: string, read: () => unknown) => void} */
    const setter = (path) => (key, read) => this.attempt((it) => it.set(`${base}/${path}/${key}`, read()));
    /** @param {unknown[]} rules */
    const setRules = (rules) => setter("steering")("rules", () => rules);

    /** @type {(rule: any, index: number, rules: any[]) => unknown} */
    const card = (rule, index, rules) => {
      const [definition, rest] = [variant("Rule", "type", rule.type), rules.toSpliced(index, 1)];
      const move = (/** @type {number} */ to) => () => setRules(rest.toSpliced(to, 0, rule));
      return keyed(
        `${base}/${rule.type}`,
        html`<fieldset>
          <legend title=${definition.description ?? ""}>${rule.type}</legend>
          <div class="corner">
            <button aria-label="Move ${rule.type} up" ?disabled=${index === 0} @click=${move(index - 1)}>↑</button>
            <button aria-label="Move ${rule.type} down" ?disabled=${index === rules.length - 1} @click=${move(index + 1)}>↓</button>
            <button aria-label="Remove ${rule.type}" @click=${() => setRules(rest)}>×</button>
          </div>
          ${fields(definition, rule, setter(`steering/rules/${index}`), groups)}
        </fieldset>`,
      );
    };
    // A new rule as strong as the strongest makes itself felt.
    const weight = Math.max(1, ...steering.rules.map((/** @type {any} */ rule) => rule.weight));
    return html`${menu("Flock", names, this.#prefab, (name) => this.attempt(() => (this.#prefab = name)))}
      ${steering.rules.map(card)}
      <div class="row">
        ${menu("New rule", TYPES, this.#adding, (type) => this.attempt(() => (this.#adding = type)))}
        <button @click=${() => setRules([...steering.rules, { type: this.#adding, weight }])}>Add rule</button>
      </div>
      <p class="hint">${variant("Rule", "type", this.#adding).description}</p>
      ${keyed(
        base,
        html`<fieldset><legend>Perception</legend>${fields(definitions.Steering, steering, setter("steering"))}</fieldset>
          <fieldset><legend>Body</legend>${fields(variant("BodySettings", "type", body.type), body, setter("body"))}</fieldset>`,
      )}`;
  }
}
