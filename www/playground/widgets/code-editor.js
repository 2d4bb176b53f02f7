// A CodeMirror editor that marks errors and warnings on their lines.
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";

/**
 * An error or a warning. Its line and its column count from 1.
 * @typedef {{ message: string, line?: number, column?: number, severity: "error" | "warning" }} Problem
 */

const highlightStyle = HighlightStyle.define([
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.keyword], color: "var(--accent)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
]);

export class CodeEditor {
  #view;

  /**
   * @param {string} text
   * @param {{ label: string, onChange(text: string): void, onApply(): void }} options
   */
  constructor(text, { label, onChange, onApply }) {
    const applyCommand = () => {
      onApply();
      // This tells CodeMirror that the key has been dealt with.
      return true;
    };
    const extensions = [
      // This comes first, to win over the basic setup's own use of the key.
      keymap.of([{ key: "Mod-Enter", run: applyCommand }]),
      basicSetup,
      // Scenes and trees are lenient JSON, which reads well as JavaScript too.
      javascript(),
      syntaxHighlighting(highlightStyle),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onChange(this.text);
      }),
    ];
    this.#view = new EditorView({ doc: text, extensions });
  }

  get element() {
    return this.#view.dom;
  }

  /** @returns {string} */
  get text() {
    return this.#view.state.doc.toString();
  }

  /**
   * Replaces all marks, and scrolls to the first. A problem that has no line is not marked.
   * @param {Problem[]} problems
   */
  showProblems(problems) {
    const { state } = this.#view;
    const diagnostics = [];
    for (const { message, line, column = 1, severity } of problems) {
      if (line === undefined) continue;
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
