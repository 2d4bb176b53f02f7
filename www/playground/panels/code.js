// The Code panel: editors for the scene, for behaviour trees and for brains.
import { html, nothing } from "lit";
import { createWorld } from "../../api/index.js";
import { storedDraft, storedName, storedTab } from "../drafts.js";
import { formatScene } from "../files/scene-text.js";
import { messageOf } from "../page.js";
import { CodeEditor } from "../widgets/code-editor.js";
import { inputOf, menu } from "../widgets/inputs.js";
import { Panel } from "./panel.js";

/** @import { Scene, World } from "../../api/index.js" */
/** @import { Problem } from "../widgets/code-editor.js" */

const TABS = ["Scene", "Tree", "Brain"];
/** This is the choice, among the groups, that loads a tree or a brain and gives it to no agent. */
const NOBODY = "nobody new";

// The editors start on these, so that there is something that works to try at once.
const DEFAULT_TREE_NAME = "critter";
const DEFAULT_NAME = "mine";
const DEFAULT_BRAIN_GROUP = "bugs";
const NEW_TREE = "{ sequence: [\n  { lookup: { tree: doRandomMove } },\n  { sleep: { time: 1 } },\n] }\n";
const NEW_BRAIN = `(me, agents, things, tools) => {
  const prey = agents[0];
  if (!prey) return { accel: 0.5, turn: 1 };
  const bearing = Math.atan2(prey.y - me.y, prey.x - me.x);
  return { accel: 1, turn: 4 * tools.angleDiff(bearing, me.heading) };
}
`;

/** These keys of a scene say how a run starts, so a change to one of them needs a new run. */
const RESTARTING_KEYS = ["spawn", "dt", "bounds", "seed", "commands", "brains", "assets"];
/** This is how the world's log says that the user's code has thrown. */
const FAILURE_MESSAGE = /^The (brain|action) .* failed/;

/**
 * The top-level keys whose values differ between two scenes.
 * @param {Scene} a
 * @param {Scene} b
 */
function changedKeys(a, b) {
  const allKeys = Object.keys({ ...a, ...b });
  return allKeys.filter((key) => JSON.stringify(a[key]) !== JSON.stringify(b[key]));
}

/**
 * A tree's warning is only text, and the first number in it is its line.
 * @param {string} message
 * @returns {Problem}
 */
function warningAsProblem(message) {
  return { message, line: Number(message.match(/\d+/)), severity: "warning" };
}

export default class CodePanel extends Panel {
  #tab = storedTab.read() ?? "Scene";
  /** The group that a tree or a brain is given to. */
  #group = "";
  /** What the last Apply did. */
  #report = "";
  /** @type {CodeEditor | undefined} */
  #editor;
  /** The key of the draft that the editor was made for. Clearing it has the next rendering make a new editor. */
  #editorKey = "";

  open() {
    this.listen("load", () => {
      this.#editorKey = "";
    });
    super.open();
  }

  close() {
    this.#editor?.destroy();
    super.close();
  }

  /** The name of the scene, the tree or the brain that is being edited. */
  get #name() {
    if (this.#tab === "Scene") return this.figure.scene ?? "";
    return storedName(this.#tab).read() ?? (this.#tab === "Tree" ? DEFAULT_TREE_NAME : DEFAULT_NAME);
  }

  /** @param {World} world */
  onFrame(world) {
    // A brain may load well and still throw when it runs.
    const failure = world.messages().findLast((line) => FAILURE_MESSAGE.test(line));
    if (!failure) return;
    this.error = failure;
    this.update();
  }

  /** @param {World | null} world */
  render(world) {
    if (!world) return nothing;
    const draft = storedDraft(this.#tab, this.#name);
    if (draft.key !== this.#editorKey) this.#replaceEditor(world, draft);

    const { groups, trees } = world.names();
    if (![NOBODY, ...groups].includes(this.#group)) {
      const suitsBugs = this.#tab === "Brain" && groups.includes(DEFAULT_BRAIN_GROUP);
      this.#group = suitsBugs ? DEFAULT_BRAIN_GROUP : NOBODY;
    }
    const discardDraft = () => {
      this.#editorKey = "";
      this.#changeDocument(() => draft.remove());
    };
    return html`<div class="row">${TABS.map((tab) => this.#tabButton(tab))}</div>
      ${this.#tab === "Scene" ? nothing : this.#nameAndGroupFields(groups, trees)}
      ${this.#editor?.element}
      <div class="row">
        <button class="primary" title="Ctrl+Enter" @click=${() => this.#apply()}>Apply</button>
        <button @click=${discardDraft}>Discard my text</button>
      </div>
      <p class="report" role="status">${this.#report}</p>`;
  }

  /** @param {string} tab */
  #tabButton(tab) {
    const choose = () => {
      this.#tab = tab;
      this.#group = "";
      this.#changeDocument(() => storedTab.write(tab));
    };
    return html`<button aria-pressed=${tab === this.#tab} @click=${choose}>${tab}</button>`;
  }

  /**
   * @param {string[]} groups
   * @param {string[]} trees
   */
  #nameAndGroupFields(groups, trees) {
    const suggestions = this.#tab === "Tree" ? trees : [];
    /** @param {Event} event */
    const rename = (event) => {
      const name = inputOf(event).value.trim() || DEFAULT_NAME;
      this.#changeDocument(() => storedName(this.#tab).write(name));
    };
    /** @param {string} group */
    const chooseGroup = (group) => {
      this.#group = group;
    };
    const nameInput = html`<input list="names" .value=${this.#name} @change=${rename}>`;
    return html`<label class="field"><span>Name</span>${nameInput}</label>
      <datalist id="names">${suggestions.map((name) => html`<option value=${name}></option>`)}</datalist>
      ${menu("Give it to", [NOBODY, ...groups], this.#group, chooseGroup)}`;
  }

  /**
   * Runs a change of what is being edited, after which the last report no longer applies.
   * @param {() => void} change
   */
  #changeDocument(change) {
    this.#report = "";
    this.attempt(change);
  }

  /**
   * @param {World} world
   * @param {ReturnType<typeof storedDraft>} draft
   */
  #replaceEditor(world, draft) {
    this.#editorKey = draft.key;
    this.#editor?.destroy();
    this.#editor = new CodeEditor(draft.read() ?? this.#textInWorld(world), {
      label: `${this.#tab} source`,
      onChange: (text) => draft.write(text),
      onApply: () => this.#apply(),
    });
  }

  /**
   * The text that the world has for what is being edited, or an example if it has none.
   * @param {World} world
   */
  #textInWorld(world) {
    if (this.#tab === "Scene") return formatScene(world.scene());
    if (this.#tab === "Brain") return world.get("/brains")[this.#name] ?? NEW_BRAIN;
    return world.names().trees.includes(this.#name) ? world.treeText(this.#name) : NEW_TREE;
  }

  /** Gives the editor's text to the world. An error is marked in the text, and shown under the panel. */
  #apply() {
    const editor = /** @type {CodeEditor} */ (this.#editor);
    this.#report = "";
    return this.attempt(async (world) => {
      try {
        editor.showProblems([]);
        if (this.#tab === "Scene") await this.#applyScene(world, editor.text);
        else await this.#applyMind(world, editor);
      } catch (error) {
        const { line, column } = /** @type {{ line?: number, column?: number }} */ (error);
        editor.showProblems([{ message: messageOf(error), line, column, severity: "error" }]);
        throw error;
      }
    });
  }

  /**
   * Changes the running world where it can, and otherwise starts the new scene.
   * @param {World} world
   * @param {string} text
   */
  async #applyScene(world, text) {
    // Making a world checks the text, and fills in the defaults, so that the two scenes can be compared.
    const newWorld = await createWorld(text);
    const newScene = newWorld.scene();
    const keys = changedKeys(newScene, world.scene());
    if (keys.some((key) => RESTARTING_KEYS.includes(key))) {
      this.page.show(newWorld);
      this.#report = "Restarted with the new scene.";
      return;
    }
    newWorld.free();
    world.set(Object.fromEntries(keys.map((key) => [`/${key}`, newScene[key] ?? null])));
    this.#report = "Applied without a restart.";
  }

  /**
   * Loads a tree or a brain, and gives it to the chosen group.
   * @param {World} world
   * @param {CodeEditor} editor
   */
  async #applyMind(world, editor) {
    const name = this.#name;
    const group = this.#group;
    const isTree = this.#tab === "Tree";
    /** @type {string[]} */
    let warnings = [];
    if (isTree) warnings = world.loadAsset(`${name}.behavior`, editor.text).warnings;
    else await world.loadBrain(name, editor.text);
    editor.showProblems(warnings.map(warningAsProblem));

    let summary = `Loaded ${name}.`;
    if (group !== NOBODY) {
      const count = world.assign(group, isTree ? name : { brain: name });
      summary = `Loaded ${name} and gave it to ${count} agents.`;
    }
    this.#report = [summary, ...warnings].join("\n");
  }
}
