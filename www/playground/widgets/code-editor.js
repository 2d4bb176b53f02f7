// A CodeMirror editor that marks errors and warnings on their lines.
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, Transaction } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";

/**
 * An error or a warning. Its line and its column count from 1. A `range` of the text takes their place.
 * @typedef {{ message: string, line?: number, column?: number, range?: { from: number, to: number }, severity: "error" | "warning" }} Problem
 */

const highlightStyle = HighlightStyle.define([
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.keyword], color: "var(--accent)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
]);

export class CodeEditor {
  #view = new EditorView();
  #extensions;
  /** A text that the page puts in is not reported as typed. */
  #isBeingSet = false;

  /**
   * @param {{ onChange(text: string): void, onApply(): void }} options
   */
  constructor({ onChange, onApply }) {
    const applyCommand = () => {
      onApply();
      // This tells CodeMirror that the key has been dealt with.
      return true;
    };
    this.#extensions = [
      // This comes first, to win over the basic setup's own use of the key.
      keymap.of([{ key: "Mod-Enter", run: applyCommand }]),
      basicSetup,
      // Scenes and trees are lenient JSON, which reads well as JavaScript too.
      javascript(),
      syntaxHighlighting(highlightStyle),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.updateListener.of((update) => {
        if (update.docChanged && !this.#isBeingSet) onChange(this.text);
      }),
    ];
  }

  /**
   * Starts on another document, with a history of its own. The element stays, and so does a click that is
   * on its way to it.
   * @param {string} text
   * @param {string} label
   */
  open(text, label) {
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    this.#view.setState(EditorState.create({ doc: text, extensions: [this.#extensions, attributes] }));
  }

  get element() {
    return this.#view.dom;
  }

  /** @returns {string} */
  get text() {
    return this.#view.state.doc.toString();
  }

  /** Only the part that differs is replaced, so the cursor and the scroll position stay where they are. */
  set text(newText) {
    const oldText = this.text;
    // The editor has one kind of line break.
    const text = this.#view.state.toText(newText).toString();
    if (text === oldText) return;
    const shorterLength = Math.min(text.length, oldText.length);
    let from = 0;
    while (from < shorterLength && text[from] === oldText[from]) from++;
    let tailLength = 0;
    while (from + tailLength < shorterLength && text.at(-1 - tailLength) === oldText.at(-1 - tailLength)) tailLength++;

    this.#isBeingSet = true;
    const insert = text.slice(from, text.length - tailLength);
    // Ctrl+Z in the editor undoes only the user's own typing.
    const annotations = Transaction.addToHistory.of(false);
    this.#view.dispatch({ changes: { from, to: oldText.length - tailLength, insert }, annotations });
    this.#isBeingSet = false;
  }

  /**
   * Replaces all marks, and scrolls to the first. A problem that has no place is not marked.
   * @param {Problem[]} problems
   */
  showProblems(problems) {
    const { state } = this.#view;
    const diagnostics = [];
    for (const { message, line, column = 1, range, severity } of problems) {
      if (range) diagnostics.push({ ...range, severity, message });
      if (range || !line) continue;
      const { from: lineStart, to: lineEnd } = state.doc.line(Math.min(line, state.doc.lines));
      // A mark runs to the end of its line, and covers at least one character if there is any.
      const from = Math.max(lineStart, Math.min(lineStart + column - 1, lineEnd - 1));
      diagnostics.push({ from, to: lineEnd, severity, message });
    }
    const scroll = diagnostics.length > 0 ? { effects: EditorView.scrollIntoView(diagnostics[0].from) } : {};
    this.#view.dispatch(setDiagnostics(state, diagnostics), scroll);
  }

  destroy() {
    this.#view.destroy();
  }
}
