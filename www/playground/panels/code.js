// The Code panel: editors for the scene, for behaviour trees and for brains.
import { html, nothing } from "lit";
import { applyBrain, applyTree, listRecipients } from "../code/apply-mind.js";
import { applyScene } from "../code/apply-scene.js";
import { DEFAULT_NAMES, documentNames, EXAMPLES, TABS, textInWorld } from "../code/documents.js";
import { Draft, storedName, storedTab } from "../code/drafts.js";
import { findInFormula } from "../code/formula-place.js";
import { messageOf } from "../status-line.js";
import { CodeEditor } from "../widgets/code-editor.js";
import { inputOf, menu } from "../widgets/inputs.js";
import { Panel } from "./panel.js";

/** @import { FlockworkError, World } from "../../api/index.js" */
/** @import { Tab } from "../code/drafts.js" */

/** This is the choice that loads a tree or a brain and gives it to no further agent. */
const NOBODY = "nobody new";
const DEFAULT_BRAIN_GROUP = "bugs";

export default class CodePanel extends Panel {
  /** @type {Tab} */
  #tab = TABS.find((tab) => tab === storedTab.read()) ?? "Scene";
  /** The title of those who are given a tree or a brain. */
  #recipients = "";
  /** What the last Apply did. */
  #report = "";
  #editor = new CodeEditor({ onChange: (text) => this.#onType(text), onApply: () => this.#apply() });
  /** The key of the draft that the editor has open. */
  #editorKey = "";
  /**
   * The world's text for the editor's document. A scene's takes a while to write, so it is kept.
   * @type {{ world: World, editCount: number, key: string, text: string | null } | undefined}
   */
  #cached;
  /**
   * The error or warning of the running brain that is marked in the editor.
   * @type {unknown}
   */
  #markedProblem;

  open() {
    this.listen("load", () => this.#clearResults());
    this.page.log.addEventListener("change", () => this.#onLogChange(), { signal: this.signal });
    super.open();
  }

  close() {
    this.#editor.destroy();
    super.close();
  }

  /** The name of the scene, the tree or the brain that is being edited. */
  get #name() {
    if (this.#tab === "Scene") return this.workspace.source?.origin.name ?? "";
    return storedName(this.#tab).read() ?? DEFAULT_NAMES[this.#tab];
  }

  get #draft() {
    return new Draft(this.#tab, this.#name);
  }

  get #worldText() {
    const { world } = this.workspace;
    if (!world) return this.#cached?.text ?? null;
    const { editCount } = this.workspace;
    const { key } = this.#draft;
    if (this.#cached?.world !== world || this.#cached.editCount !== editCount || this.#cached.key !== key) {
      this.#cached = { world, editCount, key, text: textInWorld(world, this.#tab, this.#name) };
    }
    return this.#cached.text;
  }

  /** A brain may load well and still fail when it runs. */
  get #brainProblem() {
    return this.#tab === "Brain" ? this.page.log.brainProblems.get(this.#name) : undefined;
  }

  #onLogChange() {
    if (this.#brainProblem !== this.#markedProblem) this.update();
  }

  #clearResults() {
    this.#report = "";
    this.#editor.showProblems([]);
  }

  /** @param {World | null} world */
  render(world) {
    if (!world) return nothing;
    this.#updateEditor();
    const problem = this.#brainProblem;
    return html`<div class="row">${TABS.map((tab) => this.#tabButton(tab))}</div>
      ${this.#tab === "Scene" ? nothing : this.#nameAndRecipients(world, this.#tab)}
      ${this.#editor.element}
      <div>
        ${this.#draftNotice()}
        <div class="row">
          <button class="primary" title="Ctrl+Enter" @click=${() => this.#apply()}>Apply</button>
          ${this.#draftButtons()}
        </div>
        <p class="report" role="status">${this.#report}</p>
        ${problem ? html`<p class="error" role="alert">${problem.text}</p>` : nothing}
      </div>`;
  }

  /** Has the editor show the user's text if there is one, and otherwise the world's. */
  #updateEditor() {
    const draft = this.#draft;
    const worldText = this.#worldText;
    const text = draft.shown(worldText)?.text ?? worldText ?? EXAMPLES[this.#tab];
    if (draft.key === this.#editorKey) {
      this.#editor.text = text;
    } else {
      this.#editorKey = draft.key;
      this.#markedProblem = undefined;
      this.#editor.open(text, `${this.#tab} source`);
    }

    const problem = this.#brainProblem;
    if (problem && problem !== this.#markedProblem) {
      const severity = problem.level === "error" ? "error" : "warning";
      this.#editor.showProblems([{ ...problem, message: problem.text, severity }]);
    }
    this.#markedProblem = problem;
  }

  /** @param {string} text */
  #onType(text) {
    this.#draft.type(text, this.#worldText);
    this.#report = "";
    // The editor may not be changed from inside its own update.
    queueMicrotask(() => this.update());
  }

  #draftNotice() {
    const draft = this.#draft;
    const worldText = this.#worldText;
    const unapplied = draft.unapplied(worldText);
    if (!unapplied) return nothing;
    const notices = ["This is your draft. The world does not have it yet."];
    const hasWorldMoved = worldText !== null && unapplied.base !== worldText;
    if (hasWorldMoved && this.#tab === "Scene" && unapplied.base) {
      notices.push("The scene has changed since you began. Apply adds your changes to it.");
    } else if (hasWorldMoved) {
      notices.push("The world has another text than you began with. Apply replaces that.");
    }
    if (draft.isUnstored) notices.push("This browser will not store it, so copy it before you leave.");
    return html`<p class="draft">${notices.join(" ")}</p>`;
  }

  #draftButtons() {
    const draft = this.#draft;
    const worldText = this.#worldText;
    const discard = () => this.#changeDocument(() => draft.setAside());
    const bringBack = () => this.#changeDocument(() => draft.bringBack(this.#worldText));
    return html`${draft.unapplied(worldText) ? html`<button @click=${discard}>Discard my text</button>` : nothing}
      ${draft.hidden(worldText) ? html`<button @click=${bringBack}>Bring back my text</button>` : nothing}`;
  }

  /** @param {Tab} tab */
  #tabButton(tab) {
    const choose = () => {
      this.#tab = tab;
      this.#recipients = "";
      this.#changeDocument(() => storedTab.write(tab));
    };
    return html`<button aria-pressed=${tab === this.#tab} @click=${choose}>${tab}</button>`;
  }

  /**
   * @param {World} world
   * @param {"Tree" | "Brain"} tab
   */
  #nameAndRecipients(world, tab) {
    const titles = [NOBODY, ...listRecipients(world).map(({ title }) => title)];
    if (!titles.includes(this.#recipients)) {
      this.#recipients = tab === "Brain" && titles.includes(DEFAULT_BRAIN_GROUP) ? DEFAULT_BRAIN_GROUP : NOBODY;
    }
    const names = documentNames(world, tab);
    /** @param {string} name */
    const openDocument = (name) => this.#changeDocument(() => storedName(tab).write(name));
    /** @param {Event} event */
    const onName = (event) => {
      const typed = inputOf(event).value.trim() || this.#name;
      // The names of trees ignore letter case.
      const known = names.find((name) => name.toLowerCase() === typed.toLowerCase());
      inputOf(event).value = known ?? typed;
      if (!known) this.#carryTextTo(typed);
      openDocument(known ?? typed);
    };
    /** @param {string} title */
    const chooseRecipients = (title) => {
      this.#recipients = title;
    };
    const listed = names.includes(this.#name) ? names : [this.#name, ...names];
    return html`${menu("Open", listed, this.#name, openDocument)}
      <label class="field"><span>Name</span><input .value=${this.#name} @change=${onName}></label>
      ${menu("Give it to", titles, this.#recipients, chooseRecipients)}`;
  }

  /**
   * Gives the editor's text a new name. What the world has under the old name stays there.
   * @param {string} name
   */
  #carryTextTo(name) {
    const draft = this.#draft;
    const unapplied = draft.unapplied(this.#worldText);
    if (unapplied && !unapplied.isApplied) draft.remove();
    new Draft(this.#tab, name).type(this.#editor.text, null);
  }

  /**
   * Runs a change of what is being edited, after which the last report no longer applies.
   * @param {() => void} change
   */
  #changeDocument(change) {
    this.#clearResults();
    this.attempt(change);
  }

  /** Gives the editor's text to the world. An error is marked in the text, and shown under the panel. */
  #apply() {
    const editor = this.#editor;
    this.#clearResults();
    return this.attempt(async (world) => {
      try {
        await this.workspace.asOneStep(() => this.#applyText(world, editor));
      } catch (error) {
        const { line, column, pointer, formulaColumn } = /** @type {Partial<FlockworkError>} */ (error);
        // The column of a fault in a formula counts from the start of that formula, and not of its line.
        const place = formulaColumn ? { range: findInFormula(editor.text, pointer ?? "", formulaColumn) } : { column };
        editor.showProblems([{ message: messageOf(error), line, ...place, severity: "error" }]);
        throw error;
      }
    });
  }

  /**
   * @param {World} world
   * @param {CodeEditor} editor
   */
  async #applyText(world, editor) {
    // The user may choose another document, or type on, while the world takes this one.
    const { text } = editor;
    const tab = this.#tab;
    const name = this.#name;
    const draft = this.#draft;
    const unapplied = draft.unapplied(this.#worldText);

    let isWhole = true;
    if (tab === "Scene") {
      ({ report: this.#report, isWhole } = await applyScene(this.workspace, text, unapplied?.base));
    } else {
      const recipients = listRecipients(world).find(({ title }) => title === this.#recipients);
      const { report, warnings } = await (tab === "Tree" ? applyTree : applyBrain)(world, { name, text, recipients });
      if (tab === "Brain") this.page.log.brainProblems.delete(name);
      this.#report = report;
      editor.showProblems(warnings);
    }

    const newWorld = this.workspace.world;
    if (editor.text !== text || !newWorld) return;
    if (isWhole) draft.markApplied(text, textInWorld(newWorld, tab, name));
    else draft.setAside();
  }
}
