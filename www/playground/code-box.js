// A CodeMirror editor that marks errors on their line.
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";

/** @typedef {{ message: string, line?: number, column?: number, severity: "error" | "warning" }} Mark */

const colours = HighlightStyle.define([
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.keyword], color: "var(--accent)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
]);

export class CodeBox {
  #view;

  /**
   * @param {string} text
   * @param {{ label: string, onChange(text: string): void, onApply(): void }} how
   */
  constructor(text, { label, onChange, onApply }) {
    const apply = () => {
      onApply();
      return true;
    };
    const extensions = [
      keymap.of([{ key: "Mod-Enter", run: apply }]),
      basicSetup,
      javascript(),
      syntaxHighlighting(colours),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(this.text)),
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

  /** @param {Mark[]} marks */
  mark(marks) {
    const { state } = this.#view;
    const diagnostics = marks.flatMap(({ message, line, column = 1, severity }) => {
      const { from, to } = state.doc.line(Math.min(line ?? 1, state.doc.lines));
      return line ? [{ from: Math.max(from, Math.min(from + column - 1, to - 1)), to, severity, message }] : [];
    });
    this.#view.dispatch(
      setDiagnostics(state, diagnostics),
      diagnostics.length ? { effects: EditorView.scrollIntoView(diagnostics[0].from) } : {},
    );
  }

  destroy() {
    this.#view.destroy();
  }
}
