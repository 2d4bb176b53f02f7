// The console's log. It alone takes the world's messages, so every panel can read them all.

/** @import { World } from "../../api/index.js" */
/** @import { FlockWork } from "../../element/index.js" */

/** @typedef {ReturnType<World["log"]>[number]} LogEntry */
/** @typedef {{ text: string, level: LogEntry["level"] | "typed" }} LogLine */

/** The whole log is rendered with each new line, so it is kept short. */
const MAX_LINES = 500;

/** It fires `change`. */
export class Log extends EventTarget {
  /** @type {LogLine[]} */
  lines = [{ text: "Type help, or press Tab to complete a word.", level: "log" }];
  /**
   * The commands that have been typed, oldest first.
   * @type {string[]}
   */
  commands = [];
  /** The command that is being typed. */
  typedLine = "";
  /**
   * The latest error or warning of each brain of the world on show, by the brain's name.
   * @type {Map<string, LogEntry>}
   */
  brainProblems = new Map();

  /** @param {FlockWork} figure */
  constructor(figure) {
    super();
    const takeMessages = () => this.add(figure.world?.log() ?? []);
    figure.addEventListener("draw", takeMessages);
    figure.addEventListener("load", () => {
      this.brainProblems.clear();
      takeMessages();
    });
  }

  /** @param {(LogEntry | LogLine)[]} entries */
  add(entries) {
    if (entries.length === 0) return;
    for (const entry of entries) {
      if ("brain" in entry && entry.brain && entry.level !== "log") this.brainProblems.set(entry.brain, entry);
    }
    this.lines = [...this.lines, ...entries].slice(-MAX_LINES);
    this.dispatchEvent(new Event("change"));
  }
}
