// The Help panel: what the pointer and the keys do.
import { html } from "lit";
import { KEYS } from "../../element/keys.js";
import { Panel } from "./panel.js";

const POINTER_ACTS = [
  { keys: "Click", effect: "Select an agent, and see why it moves. A click also hits a deer, unless Inspect is open." },
  { keys: "Drag", effect: "Pan" },
  { keys: "Scroll or pinch", effect: "Zoom" },
  { keys: "Point", effect: "Be the player, whom some trees and rules can sense" },
];

const PAGE_KEYS = [
  { keys: "Ctrl+Z", effect: "Undo" },
  { keys: "Ctrl+Shift+Z", effect: "Redo" },
  { keys: "Escape", effect: "Close the panel" },
  { keys: "Ctrl+Enter", effect: "Apply the text in Code" },
];

const TOOL_KEYS = [
  { keys: "Enter", effect: "Use the tool at the cross" },
  { keys: "Shift+arrows", effect: "Move the chosen obstacle" },
  { keys: "Delete", effect: "Delete the chosen obstacle" },
];

/**
 * @param {string} title
 * @param {{ keys: string, effect: string }[]} rows
 */
function section(title, rows) {
  return html`<h3>${title}</h3>
    <dl class="keys">${rows.map(({ keys, effect }) => html`<dt>${keys}</dt><dd>${effect}</dd>`)}</dl>`;
}

export default class HelpPanel extends Panel {
  render() {
    return html`${section("On the stage", POINTER_ACTS)}
      ${section("While the stage has the focus", KEYS)}
      ${section("And with Tools open", TOOL_KEYS)}
      ${section("Anywhere", PAGE_KEYS)}`;
  }
}
