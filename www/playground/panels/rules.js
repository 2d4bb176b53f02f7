// The Rules panel: it edits a model while it runs. That is each prefab's rules, steps, vars and senses,
// and what belongs to the world and to the patches.
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import "../model/model.css";
import { Form } from "../model/form.js";
import { ruleList } from "../model/steering-rules.js";
import { stepList } from "../model/steps.js";
import { formulaTable, senseTable } from "../model/tables.js";
import { pointerTo } from "../pointers.js";
import { menu } from "../widgets/inputs.js";
import { definitions, variantOf } from "../widgets/schema-fields.js";
import { Panel } from "./panel.js";

/** @import { World } from "../../api/index.js" */

const TABS = /** @type {const} */ (["Agents", "World", "Patches"]);

const PARAMS = { pointer: "/params", title: "Params", noun: "param", hint: "Named numbers. Reset keeps their values." };
const DEFINES = {
  pointer: "/define",
  title: "Defines",
  noun: "define",
  hint: "Named formulas. The names in one are checked where it is used.",
};
const MEASURES = { pointer: "/measures", title: "Measures", noun: "measure", hint: "What Plots and Sweep can show." };

/** An open world has no bounds for patches to cover, so new ones get this square round the origin. */
const OPEN_WORLD_PATCHES = { min: [-20, -20], max: [20, 20] };
const { size, min, max } = definitions.Patches.properties;
const GRID_FIELDS = { properties: { size, min, max } };

// These two outlast the panel.
/** @type {(typeof TABS)[number]} */
let shownTab = "Agents";
let prefabName = "";

/**
 * @param {Form} form
 * @param {string} ownerPointer
 * @param {string} hint
 */
function varTable(form, ownerPointer, hint) {
  return formulaTable(form, { pointer: `${ownerPointer}/vars`, title: "Vars", noun: "var", hint });
}

/** @param {Form} form */
function agentsTab(form) {
  const prefabs = form.world.get("/prefabs");
  const names = Object.keys(prefabs);
  if (names.length === 0) return html`<p>This scene has no prefab yet. Paint some agents under Tools.</p>`;
  if (!names.includes(prefabName)) {
    // One that has agents in the world is a better start than one that has none, and best if it steers.
    const living = form.world.looks().flatMap(({ prefab }) => (names.includes(prefab) ? prefab : []));
    prefabName = living.find((name) => prefabs[name].steering) ?? living[0] ?? names[0];
  }
  /** @param {string} name */
  const choosePrefab = (name) =>
    form.attempt(() => {
      prefabName = name;
    });
  return html`${menu("Flock", names, prefabName, choosePrefab)}
    ${keyed(prefabName, prefabEditor(form, pointerTo("prefabs", prefabName), prefabs[prefabName]))}`;
}

/**
 * @param {Form} form
 * @param {string} pointer
 * @param {Record<string, any>} prefab
 */
function prefabEditor(form, pointer, { steering, behavior, brain, body }) {
  const rules =
    behavior || brain
      ? html`<p class="hint">It does not steer by rules. Trees and brains are under Code.</p>`
      : ruleList(form, pointer, steering);
  const perception = steering
    ? html`<fieldset><legend>Perception</legend>${form.fields(definitions.Steering, steering, `${pointer}/steering`)}</fieldset>`
    : nothing;
  const bodyFields = form.fields(variantOf("BodySettings", "type", body.type), body, `${pointer}/body`);
  return html`${rules}
    ${stepList(form, { kind: "agent", pointer })}
    ${varTable(form, pointer, "Each agent's own numbers, with the values that it is born with.")}
    ${senseTable(form, pointer)}
    ${perception}
    <fieldset><legend>Body</legend>${bodyFields}</fieldset>`;
}

/** @param {Form} form */
function worldTab(form) {
  return html`${formulaTable(form, PARAMS)}
    ${formulaTable(form, DEFINES)}
    ${varTable(form, "", "The world's own numbers, read as world.name, with their starting values.")}
    ${stepList(form, { kind: "world", pointer: "" })}
    ${formulaTable(form, MEASURES)}`;
}

/** @param {Form} form */
function patchesTab(form) {
  const pointer = "/patches";
  const patches = form.world.get(pointer);
  if (!patches) {
    const grid = form.world.get("/bounds/type") === "open" ? OPEN_WORLD_PATCHES : {};
    return html`<p class="hint">Patches are square cells on the ground, with vars and steps of their own.</p>
      <button @click=${() => form.attempt((world) => world.set(pointer, grid), pointer)}>Add patches</button>`;
  }
  const remove = () => form.attempt((world) => world.set(pointer, null));
  return html`${varTable(form, pointer, "Each cell's numbers, read as patch.name, with their starting values.")}
    ${stepList(form, { kind: "patch", pointer })}
    <fieldset data-pointer=${pointer}>
      <legend>Grid</legend>
      <div class="corner"><button aria-label="Remove patches" @click=${remove}>×</button></div>
      ${form.fields(GRID_FIELDS, patches, pointer)}
    </fieldset>`;
}

export default class RulesPanel extends Panel {
  /** @param {World | null} world */
  render(world) {
    if (!world) return nothing;
    const renderTab = { Agents: agentsTab, World: worldTab, Patches: patchesTab }[shownTab];
    const respawn = () => this.attempt((shown) => shown.set("/spawn", shown.get("/spawn")));
    // The key keeps a text that was typed for one scene out of the next.
    return html`<div class="row">
        ${TABS.map((tab) => this.#tabButton(tab))}
        <button class="last" title="Start with the scene's agents again, and keep these rules" @click=${respawn}>Respawn</button>
      </div>
      ${keyed(this.workspace.source?.origin, renderTab(new Form(this, world)))}`;
  }

  /** @param {(typeof TABS)[number]} tab */
  #tabButton(tab) {
    const choose = () =>
      this.attempt(() => {
        shownTab = tab;
      });
    return html`<button aria-pressed=${tab === shownTab} @click=${choose}>${tab}</button>`;
  }
}
