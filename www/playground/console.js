import { html, nothing } from "lit";
import { messageOf } from "./page.js";
import { fieldOf, Panel } from "./panel.js";

/** @import { World } from "../api/index.js" */

const MOST_LINES = 200;

/**
 * These outlast the panel, so that closing it loses nothing.
 * @type {{ text: string, kind: string }[]}
 */
const lines = [{ text: "Type help, or press Tab to complete a word.", kind: "" }];
/** @type {string[]} */
const history = [];

/** The console, and the list of groups and hives. */
export default class Console extends Panel {
  /** How many lines back the arrow keys have gone. */
  #back = 0;

  /**
   * @param {string[]} texts
   * @param {string} [kind]
   */
  #print(texts, kind = "") {
    if (!texts.length) return;
    lines.push(...texts.map((text) => ({ text, kind })));
    lines.splice(0, lines.length - MOST_LINES);
    this.update();
    this.host.querySelector(".log")?.scrollTo(0, 1e9);
  }

  /** @param {World} world */
  drawn(world) {
    this.#print(world.messages());
  }

  /**
   * @param {World} world
   * @param {string} line
   */
  #run(world, line) {
    if (line !== history.at(-1)) history.push(line);
    this.#print([`> ${line}`], "typed");
    try {
      this.#print(world.command(line).split("\n"));
    } catch (error) {
      this.#print([messageOf(error)], "error");
    }
  }

  /**
   * The line with its last word completed as far as the choices agree.
   * @param {World} world
   * @param {string} line
   */
  #complete(world, line) {
    const [words, { commands, prefabs, groups, trees }] = [line.trimStart().split(/\s+/), world.names()];
    /** @type {Record<string, string[][]>} */
    const slots = { spawnprefab: [prefabs], assign: [groups, trees, ["unison"]], restore: [groups], help: [commands] };
    const typed = words[words.length - 1];
    const choices = words.length === 1 ? commands : (slots[words[0].toLowerCase()]?.[words.length - 2] ?? []);
    const matches = choices.filter((choice) => choice.toLowerCase().startsWith(typed.toLowerCase()));
    if (!matches.length) return line;
    let shared = matches[0];
    while (!matches.every((match) => match.toLowerCase().startsWith(shared.toLowerCase())))
      shared = shared.slice(0, -1);
    if (matches.length > 1) this.#print([matches.join("  ")]);
    return line.slice(0, line.length - typed.length) + shared + (matches.length === 1 ? " " : "");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [field, { world }] = [fieldOf(event), this.stage];
    if (!world) return;
    if (event.key === "Enter" && field.value.trim()) {
      this.#run(world, field.value.trim());
      [field.value, this.#back] = ["", 0];
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      this.#back = Math.max(0, Math.min(history.length, this.#back + (event.key === "ArrowUp" ? 1 : -1)));
      field.value = history[history.length - this.#back] ?? "";
    } else if (event.key === "Tab" && !event.shiftKey && field.value) {
      // On an empty line, Tab moves on as usual.
      field.value = this.#complete(world, field.value);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {World | null} world */
  render(world) {
    const rows = world?.groups().map(({ label, members, hive }) => {
      const mind = hive?.members.length ? ` · ${hive.behavior ?? "no tree"}${hive.unison ? " in unison" : ""}` : "";
      return html`<tr><th scope="row">${label}</th><td>${members.length}</td><td>${hive ? `${hive.members.length}${mind}` : "none"}</td></tr>`;
    });
    return html`<div class="log code" role="log" tabindex="0" aria-label="Console output">${lines.map(({ text, kind }) => html`<div class=${kind}>${text}</div>`)}</div>
      <input class="code wide" aria-label="Command" placeholder="help" autocomplete="off" autocapitalize="off" spellcheck="false" @keydown=${(/** @type {KeyboardEvent} */ event) => this.#key(event)}>
      <h3>Groups and hives</h3>
      ${rows?.length ? html`<table><tr><th scope="col">Label</th><th scope="col">Group</th><th scope="col">Hive</th></tr>${rows}</table>` : nothing}
      <p class="hint">A <b>group</b> is whoever carries a label, and each runs its own copy of a tree. A <b>hive</b> holds its members, drawn linked, and in unison runs one tree for them all.</p>`;
  }
}
