// `<formula-input>`: a text box for one formula of the scene. It completes names, and if the world refuses
// the formula, it keeps the text and marks the character at fault.
import { html, nothing, render } from "lit";
import { live } from "lit/directives/live.js";
import { settingAt } from "../../element/settings.js";
import { completeFormula } from "../model/formula-completion.js";
import { groupLabels } from "../model/names.js";

/** @import { FlockworkError, World } from "../../api/index.js" */
/** @import { Completions } from "../model/formula-completion.js" */

/**
 * @typedef {object} FormulaSetting
 * @property {World} world
 * @property {string} pointer
 * @property {unknown} value What the world has there.
 * @property {string} label
 * @property {string} [ifEmpty] What it means to have no formula. Without this, one is required.
 */

/**
 * Why a text was refused.
 * @typedef {object} Refusal
 * @property {string} reason
 * @property {number} [column] The character at fault, from 1.
 * @property {{ pointer: string, text: string }} [elsewhere] The formula that the fault is in, if it is another.
 */

/** A formula with more characters than this would take over two lines beside its name. */
const MAX_SHORT_LENGTH = 36;

/** Each box needs ids of its own, to tell a screen reader of its list and its error. */
let boxCount = 0;

/**
 * A formula may also be a number, `true`, or a vector as a list.
 * @param {unknown} value
 */
function textOf(value) {
  if (Array.isArray(value)) return `[${value.join(", ")}]`;
  return String(value ?? "");
}

/**
 * A formula with a mark from one character to the end of its word.
 * @param {string} text
 * @param {number | undefined} column
 */
function marked(text, column) {
  if (!column) return text;
  const before = [...text].slice(0, column - 1).join("");
  const after = text.slice(before.length);
  // A fault past the end, such as a missing bracket, is marked on a space.
  const word = after.match(/^([\w.]+|.)/su)?.[0] ?? "\u00a0";
  return html`${before}<mark>${word}</mark>${after.slice(word.length)}`;
}

class FormulaInput extends HTMLElement {
  #id = `formula-${++boxCount}`;
  #setting = /** @type {FormulaSetting} */ ({});
  /**
   * The user's text, until the world has taken it.
   * @type {string | undefined}
   */
  #draft;
  /** @type {Refusal | undefined} */
  #refusal;
  /** @type {Completions | undefined} */
  #completions;
  /** Which completion the arrow keys have reached, or -1. */
  #activeIndex = -1;

  /** @param {FormulaSetting} setting */
  set setting(setting) {
    // The user's text lasts through other edits, but not past a change of this very formula, as by Undo.
    const old = this.#setting;
    if (setting.pointer !== old.pointer || textOf(setting.value) !== textOf(old.value)) this.#dropDraft();
    this.#setting = setting;
    this.classList.toggle("long", textOf(setting.value).length > MAX_SHORT_LENGTH);
    this.#render();
  }

  get #box() {
    return /** @type {HTMLTextAreaElement} */ (this.querySelector("textarea"));
  }

  #dropDraft() {
    this.#draft = undefined;
    this.#refusal = undefined;
    this.#completions = undefined;
  }

  #onInput() {
    this.#draft = this.#box.value;
    this.#refusal = undefined;
    this.#complete(false);
  }

  /** @param {boolean} isAskedFor */
  #complete(isAskedFor) {
    const { world, pointer } = this.#setting;
    const { value, selectionStart } = this.#box;
    const known = { ...world._formulaWords(pointer), labels: groupLabels(world) };
    const completions = completeFormula(value, selectionStart, known, isAskedFor);
    this.#completions = completions.words.length > 0 ? completions : undefined;
    this.#activeIndex = -1;
    this.#render();
    this.querySelector("[role=listbox]")?.scrollIntoView({ block: "nearest" });
  }

  #closeList() {
    this.#completions = undefined;
    this.#render();
  }

  /** @param {number} index */
  #accept(index) {
    const { from, to, words } = /** @type {Completions} */ (this.#completions);
    this.#box.setRangeText(words[index], from, to, "end");
    this.#draft = this.#box.value;
    this.#refusal = undefined;
    this.#closeList();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing) return;
    const { key } = event;
    const wordCount = this.#completions?.words.length ?? 0;
    const isWordChosen = wordCount > 0 && this.#activeIndex >= 0;

    if (isWordChosen && (key === "Enter" || key === "Tab")) {
      this.#accept(this.#activeIndex);
    } else if (key === "Enter") {
      this.#apply();
      const { column, elsewhere } = this.#refusal ?? {};
      if (column && !elsewhere) this.#box.setSelectionRange(column - 1, column - 1);
      this.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
    } else if (wordCount > 0 && (key === "ArrowDown" || key === "ArrowUp")) {
      const next = key === "ArrowDown" ? this.#activeIndex + 1 : Math.max(this.#activeIndex, 0) - 1;
      this.#activeIndex = (next + wordCount) % wordCount;
      this.#render();
      this.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
    } else if (key === " " && event.ctrlKey) {
      this.#complete(true);
    } else if (key === "Escape" && wordCount > 0) {
      this.#closeList();
    } else if (key === "Escape" && this.#draft !== undefined) {
      this.#dropDraft();
      this.#render();
    } else {
      // The list is for the word at the caret, which these keys leave.
      if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) this.#closeList();
      return;
    }
    event.preventDefault();
  }

  async #onBlur() {
    // A box also loses the focus as it is taken out of the page, and when the user goes to another window.
    await Promise.resolve();
    if (!this.isConnected || document.activeElement === this.#box) return;
    if (this.#refusal) this.#closeList();
    else this.#apply();
  }

  /** Gives the user's text to the world, and fires `applied` if it is taken. */
  #apply() {
    const { world, pointer, value, ifEmpty } = this.#setting;
    const text = this.#draft;
    this.#dropDraft();
    if (text !== undefined && text !== textOf(value)) {
      try {
        world.set(pointer, ifEmpty && text.trim() === "" ? null : text);
        this.dispatchEvent(new Event("applied"));
      } catch (error) {
        this.#draft = text;
        this.#refusal = this.#refusalOf(/** @type {FlockworkError} */ (error));
      }
    }
    this.#render();
  }

  /**
   * A change may break another formula, as that of a define can wherever it is used.
   * @param {FlockworkError} error
   * @returns {Refusal}
   */
  #refusalOf({ reason, message, pointer, formulaColumn: column }) {
    const { world, pointer: ownPointer } = this.#setting;
    if (!pointer || pointer === ownPointer) return { reason: reason ?? message, column };
    if (!column) return { reason: message };
    return { reason, column, elsewhere: { pointer, text: textOf(settingAt(world, pointer)) } };
  }

  #render() {
    const { value, label, ifEmpty } = this.#setting;
    const text = this.#draft ?? textOf(value);
    const refusal = this.#refusal;
    const hasList = this.#completions !== undefined;
    const activeId = hasList && this.#activeIndex >= 0 ? `${this.#id}-${this.#activeIndex}` : nothing;
    // A text area can neither grow with its text nor mark a part of it. An unseen copy behind it does both.
    const copy = html`<div aria-hidden="true">${marked(text, refusal?.elsewhere ? undefined : refusal?.column)} </div>`;
    const template = html`<div class="formula code">${copy}<textarea rows="1" aria-label=${label}
        placeholder=${ifEmpty ?? nothing} autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"
        enterkeyhint="done" aria-autocomplete="list" aria-controls=${hasList ? `${this.#id}-list` : nothing}
        aria-activedescendant=${activeId} aria-invalid=${refusal !== undefined}
        aria-describedby=${refusal ? `${this.#id}-error` : nothing} .value=${live(text)}
        @input=${() => this.#onInput()} @keydown=${(/** @type {KeyboardEvent} */ event) => this.#onKey(event)}
        @click=${() => this.#closeList()} @blur=${() => this.#onBlur()}></textarea>${this.#list()}</div>
      ${refusal ? this.#errorLine(refusal) : nothing}`;
    render(template, this);
  }

  #list() {
    if (!this.#completions) return nothing;
    const options = this.#completions.words.map(
      (word, index) => html`<li role="option" id="${this.#id}-${index}" aria-selected=${index === this.#activeIndex}
        @click=${() => this.#accept(index)}>${word}</li>`,
    );
    // A press on the list must leave the focus in the box, and a phone's keyboard open.
    return html`<ul role="listbox" id="${this.#id}-list" aria-label="Completions"
      @mousedown=${(/** @type {Event} */ event) => event.preventDefault()}>${options}</ul>`;
  }

  /** @param {Refusal} refusal */
  #errorLine({ reason, column, elsewhere }) {
    const place = column ? `At character ${column}${elsewhere ? ` of ${elsewhere.pointer}` : ""}: ` : "";
    const otherFormula = elsewhere ? html` <code class="code">${marked(elsewhere.text, column)}</code>` : nothing;
    return html`<p class="error" role="alert" id="${this.#id}-error">Not applied. ${place}${reason}${otherFormula}</p>`;
  }
}

customElements.define("formula-input", FormulaInput);

/**
 * @param {FormulaSetting} setting
 * @param {() => unknown} onApplied
 */
export function formulaInput(setting, onApplied) {
  return html`<formula-input .setting=${setting} @applied=${onApplied}></formula-input>`;
}
