// Keeps what the user has typed in the Code panel, and decides whether an editor shows that or follows
// the world. Users' browsers hold these keys already, so they must not change.
import { hasUnstoredText, StoredText, storedNames } from "./storage.js";

/** @typedef {"Scene" | "Tree" | "Brain"} Tab */

/**
 * What is known about a text. One that an earlier release has stored has no notes.
 * @typedef {object} Notes
 * @property {string | null} [base] The world's text when the typing began, or just after it was applied.
 * @property {boolean} [isApplied]
 */

/** @typedef {Notes & { text: string }} UserText */

const DRAFT_PREFIX = "flockwork/draft/";
/** This many texts that were set aside are kept for each name. */
const MAX_SET_ASIDE = 10;

/** The tab that was open last. */
export const storedTab = new StoredText("flockwork/tab");

/**
 * The name of the tree or the brain that a tab was last editing.
 * @param {Tab} tab
 */
export function storedName(tab) {
  return new StoredText(`flockwork/name/${tab}`);
}

/**
 * The names of the user's own trees or brains, whether the world on show has them or not.
 * @param {Tab} tab
 */
export function draftNames(tab) {
  return storedNames(`${DRAFT_PREFIX}${tab}/`);
}

export function hasUnstoredDraft() {
  return hasUnstoredText(DRAFT_PREFIX);
}

/**
 * The user's text for one scene, tree or brain. Its methods take the text that the world has for that
 * name, which is `null` if it has none.
 */
export class Draft {
  #text;
  #notes;
  #setAside;

  /**
   * @param {Tab} tab
   * @param {string} name
   */
  constructor(tab, name) {
    this.#text = new StoredText(`${DRAFT_PREFIX}${tab}/${name}`);
    this.#notes = new StoredText(`flockwork/notes/${tab}/${name}`);
    this.#setAside = new StoredText(`flockwork/aside/${tab}/${name}`);
  }

  get key() {
    return this.#text.key;
  }

  /** Whether it would be lost with the page. */
  get isUnstored() {
    return this.#text.isUnstored;
  }

  /**
   * The text that an editor shows in place of the world's. Once it has been applied, it gives way to
   * any later change in the world.
   * @param {string | null} worldText
   */
  shown(worldText) {
    const own = this.#read();
    const isOutdated = own?.isApplied && worldText !== null && worldText !== own.base;
    return isOutdated ? undefined : own;
  }

  /**
   * The shown text, if the world does not have it.
   * @param {string | null} worldText
   */
  unapplied(worldText) {
    const own = this.shown(worldText);
    const isInWorld = own?.text === worldText || (own?.isApplied && worldText !== null);
    return isInWorld ? undefined : own;
  }

  /**
   * A text of the user's that is not shown, and can be brought back.
   * @param {string | null} worldText
   * @returns {UserText | undefined}
   */
  hidden(worldText) {
    const own = this.#read();
    const shown = this.shown(worldText);
    const hidden = own && !shown ? [...this.#readSetAside(), own] : this.#readSetAside();
    return hidden.findLast(({ text }) => text !== worldText && text !== shown?.text);
  }

  /**
   * @param {string} text
   * @param {string | null} worldText
   */
  type(text, worldText) {
    if (!this.shown(worldText)) this.setAside();
    const unapplied = this.unapplied(worldText);
    const base = unapplied && !unapplied.isApplied ? unapplied.base : worldText;
    this.#write(text === worldText ? undefined : { text, base });
  }

  /**
   * @param {string} text
   * @param {string | null} worldText The world's text, now that it has taken the user's.
   */
  markApplied(text, worldText) {
    if (this.#read()?.text !== text) this.setAside();
    this.#write({ text, base: worldText, isApplied: true });
  }

  /** Lets the editor follow the world again. The user's text can still be brought back. */
  setAside() {
    const own = this.#read();
    if (own) this.#writeSetAside([...this.#readSetAside().filter(({ text }) => text !== own.text), own]);
    this.#write(undefined);
  }

  /**
   * Shows the latest hidden text again. One that was shown goes behind the others, so they come in turn.
   * @param {string | null} worldText
   */
  bringBack(worldText) {
    const hidden = this.hidden(worldText);
    if (!hidden) return;
    const own = this.#read();
    const texts = own ? [own, ...this.#readSetAside()] : this.#readSetAside();
    this.#writeSetAside(texts.filter(({ text }) => text !== hidden.text));
    // An applied text has no changes of its own to add to the world, so it stands for the whole.
    this.#write({ text: hidden.text, base: hidden.isApplied ? undefined : hidden.base });
  }

  /** Forgets a text that has moved to another name. */
  remove() {
    this.#write(undefined);
  }

  /** @returns {UserText[]} The latest comes last. */
  #readSetAside() {
    return JSON.parse(this.#setAside.read() ?? "[]");
  }

  /** @param {UserText[]} texts */
  #writeSetAside(texts) {
    this.#setAside.write(JSON.stringify(texts.slice(-MAX_SET_ASIDE)));
  }

  /** @returns {UserText | undefined} */
  #read() {
    const text = this.#text.read();
    return text === null ? undefined : { ...JSON.parse(this.#notes.read() ?? "{}"), text };
  }

  /** @param {UserText | undefined} own */
  #write(own) {
    this.#text.write(own?.text ?? null);
    this.#notes.write(own ? JSON.stringify({ base: own.base, isApplied: own.isApplied }) : null);
  }
}
