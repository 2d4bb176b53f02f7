// The Console panel: a command line, its log, and the list of groups and hives.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { runCommand } from "../commands.js";
import { completeLine } from "../completion.js";
import { messageOf } from "../status-line.js";
import { inputOf } from "../widgets/inputs.js";
import { changesItsPopulation } from "../work/population.js";
import { Panel } from "./panel.js";

/** @import { Group, World } from "../../api/index.js" */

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
  /** The new line, while the arrow keys are at an earlier one. */
  #unfinishedLine = "";

  open() {
    const { log } = this.page;
    this.watch(log);
    super.open();
    log.addEventListener("change", () => this.#scrollToEnd(), { signal: this.signal });
    this.#scrollToEnd();
  }

  #scrollToEnd() {
    const logElement = this.host.querySelector(".log");
    logElement?.scrollTo(0, logElement.scrollHeight);
  }

  /** @param {World | null} world */
  render(world) {
    const { log } = this.page;
    // The table counts each group's members.
    this.isLive = world !== null && changesItsPopulation(world);
    const lines = log.lines.map(({ text, level }) => html`<div class="level-${level}">${text}</div>`);
    /** @param {Event} event */
    const onInput = (event) => {
      log.typedLine = inputOf(event).value;
    };
    return html`<div class="log code" role="log" tabindex="0" aria-label="Console output">${lines}</div>
      <input class="code wide" aria-label="Command" placeholder="help" autocomplete="off" autocapitalize="off"
        spellcheck="false" enterkeyhint="go" .value=${live(log.typedLine)} @input=${onInput}
        @keydown=${(/** @type {KeyboardEvent} */ event) => this.#onKey(event)}>
      <h3>Groups and hives</h3>
      ${groupTable(world?.groups() ?? [])}
      <p class="hint">A <b>group</b> is whoever carries a label, and each runs its own copy of a tree.
        A <b>hive</b> holds its members, drawn linked, and in unison runs one tree for them all.</p>`;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { log } = this.page;
    const { world } = this.figure;
    const typed = inputOf(event).value;
    if (!world || event.isComposing) return;

    if (event.key === "Enter" && typed.trim()) {
      log.typedLine = "";
      this.#historyOffset = 0;
      this.#run(typed.trim());
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      if (this.#historyOffset === 0) this.#unfinishedLine = typed;
      log.typedLine = this.#stepThroughHistory(event.key === "ArrowUp" ? 1 : -1);
    } else if (event.key === "Tab" && !event.shiftKey && typed) {
      const { line, matches } = completeLine(typed, world.names());
      // With nothing to complete, Tab moves the focus on as usual.
      if (matches.length === 0) return;
      log.typedLine = line;
      if (matches.length > 1) log.add([{ text: matches.join("  "), level: "log" }]);
    } else {
      return;
    }
    event.preventDefault();
    this.update();
  }

  /**
   * @param {number} stepsBack
   * @returns {string} The command that is reached, or the new line after the last.
   */
  #stepThroughHistory(stepsBack) {
    const { commands } = this.page.log;
    this.#historyOffset = Math.max(0, Math.min(commands.length, this.#historyOffset + stepsBack));
    return commands[commands.length - this.#historyOffset] ?? this.#unfinishedLine;
  }

  /** @param {string} line */
  async #run(line) {
    const { log } = this.page;
    if (line !== log.commands.at(-1)) log.commands.push(line);
    log.add([{ text: `> ${line}`, level: "typed" }]);
    try {
      const reply = await runCommand(this.workspace, line);
      log.add(reply.split("\n").map((text) => ({ text, level: "log" })));
    } catch (error) {
      log.add([{ text: messageOf(error), level: "error" }]);
    }
  }
}
