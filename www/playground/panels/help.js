// The Help panel: what the pointer and the keys do.
import { html } from "lit";
import { KEYS, ORBIT_KEYS } from "../../element/keys.js";
import { Panel } from "./panel.js";

/** @import { World } from "../../api/index.js" */

const POINTER_ACTS = [
  { keys: "Click", effect: "Select an agent, and see why it moves. A click also hits a deer, unless Inspect is open." },
  { keys: "Drag", effect: "Pan" },
  { keys: "Scroll or pinch", effect: "Zoom" },
  { keys: "Point", effect: "Be the player, whom some trees and rules can sense" },
];

/** In three dimensions, these take the place of the drag that pans. */
const ORBIT_DRAGS = [
  { keys: "Drag", effect: "Orbit" },
  { keys: "Shift+drag, or two fingers", effect: "Pan" },
];
const SPACE_POINTER_ACTS = POINTER_ACTS.flatMap((act) => (act.keys === "Drag" ? ORBIT_DRAGS : act));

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

const SPACE_TOOL_KEYS = [
  { keys: "Alt+drag", effect: "Orbit, whatever the tool" },
  { keys: "Arrows", effect: "Pan, or with the Orbit tool, orbit" },
  ...TOOL_KEYS,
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
  /** @param {World | null} world */
  render(world) {
    const isInSpace = world?.dimensions === 3;
    return html`${section("On the stage", isInSpace ? SPACE_POINTER_ACTS : POINTER_ACTS)}
      ${section("While the stage has the focus", isInSpace ? ORBIT_KEYS : KEYS)}
      ${section("And with Tools open", isInSpace ? SPACE_TOOL_KEYS : TOOL_KEYS)}
      ${section("Anywhere", PAGE_KEYS)}`;
  }
}
