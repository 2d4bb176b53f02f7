// The Console panel: a command line, its log, and the list of groups and hives.
import { html, nothing } from "lit";
import { completeLine } from "../completion.js";
import { messageOf } from "../page.js";
import { inputOf } from "../widgets/inputs.js";
import { Panel } from "./panel.js";

/** @import { Group, World } from "../../api/index.js" */

/** @typedef {"" | "typed" | "error"} LineStyle The CSS class of a line of the log. */

/** The whole log is rendered with each new line, so it is kept short. */
const MAX_LOG_LINES = 200;

// These two outlast the panel, so that closing it loses nothing.
/** @type {{ text: string, style: LineStyle }[]} */
const log = [{ text: "Type help, or press Tab to complete a word.", style: "" }];
/** @type {string[]} */
const commandHistory = [];

/** @param {Group["hive"]} hive */
function describeHive(hive) {
  if (!hive) return "none";
  if (hive.members.length === 0) return "0";
  const tree = hive.behavior ?? "no tree";
  return `${hive.members.length} · ${tree}${hive.unison ? " in unison" : ""}`;
}

/** @param {Group[]} groups */
function groupTable(groups) {
  if (groups.length === 0) return nothing;
  const header = html`<tr><th scope="col">Label</th><th scope="col">Group</th><th scope="col">Hive</th></tr>`;
  const rows = groups.map(
    ({ label, members, hive }) =>
      html`<tr><th scope="row">${label}</th><td>${members.length}</td><td>${describeHive(hive)}</td></tr>`,
  );
  return html`<table><tbody>${header}${rows}</tbody></table>`;
}

export default class ConsolePanel extends Panel {
  /** How many commands back the arrow keys have gone. At 0, the line is a new one. */
  #historyOffset = 0;

  /** @param {World} world */
  onFrame(world) {
    this.#print(this.page.takeMessages(world));
  }

  /** @param {World | null} world */
  render(world) {
    const lines = log.map(({ text, style }) => html`<div class=${style}>${text}</div>`);
    return html`<div class="log code" role="log" tabindex="0" aria-label="Console output">${lines}</div>
      <input class="code wide" aria-label="Command" placeholder="help" autocomplete="off" autocapitalize="off"
        spellcheck="false" @keydown=${(/** @type {KeyboardEvent} */ event) => this.#onKey(event)}>
      <h3>Groups and hives</h3>
      ${groupTable(world?.groups() ?? [])}
      <p class="hint">A <b>group</b> is whoever carries a label, and each runs its own copy of a tree.
        A <b>hive</b> holds its members, drawn linked, and in unison runs one tree for them all.</p>`;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const input = inputOf(event);
    const { world } = this.figure;
    if (!world) return;

    if (event.key === "Enter" && input.value.trim()) {
      this.#run(world, input.value.trim());
      input.value = "";
      this.#historyOffset = 0;
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      input.value = this.#stepThroughHistory(event.key === "ArrowUp" ? 1 : -1);
    } else if (event.key === "Tab" && !event.shiftKey && input.value) {
      // On an empty line, Tab moves the focus on as usual.
      const { line, matches } = completeLine(input.value, world.names());
      if (matches.length > 1) this.#print([matches.join("  ")]);
      input.value = line;
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {number} stepsBack
   * @returns {string} The command that is reached, or an empty line after the last.
   */
  #stepThroughHistory(stepsBack) {
    this.#historyOffset = Math.max(0, Math.min(commandHistory.length, this.#historyOffset + stepsBack));
    return commandHistory[commandHistory.length - this.#historyOffset] ?? "";
  }

  /**
   * @param {World} world
   * @param {string} line
   */
  #run(world, line) {
    if (line !== commandHistory.at(-1)) commandHistory.push(line);
    this.#print([`> ${line}`], "typed");
    try {
      this.#print(world.command(line).split("\n"));
    } catch (error) {
      this.#print([messageOf(error)], "error");
    }
  }

  /**
   * Adds lines to the log, and scrolls to its end.
   * @param {string[]} texts
   * @param {LineStyle} [style]
   */
  #print(texts, style = "") {
    if (texts.length === 0) return;
    log.push(...texts.map((text) => ({ text, style })));
    if (log.length > MAX_LOG_LINES) log.splice(0, log.length - MAX_LOG_LINES);
    this.update();
    const logElement = this.host.querySelector(".log");
    logElement?.scrollTo(0, logElement.scrollHeight);
  }
}
