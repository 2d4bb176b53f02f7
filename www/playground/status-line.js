// The line under the timeline, in which the page says what it is doing or what it has done.

/**
 * The text to show for whatever was thrown.
 * @param {unknown} error
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * A count with its noun, such as "1 agent" or "1,200 agents".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** It fires `change`. */
export class StatusLine extends EventTarget {
  /** It is empty when there is nothing to say. */
  text = "";
  /** What has gone wrong. It is shown before the text. */
  problem = "";
  /**
   * How much of a replay is done, while one is under way.
   * @type {number | undefined}
   */
  progress;

  /** @param {{ text?: string, problem?: string, progress?: number }} status */
  show({ text = "", problem = "", progress }) {
    this.text = text;
    this.problem = problem;
    this.progress = progress;
    this.dispatchEvent(new Event("change"));
  }

  clear() {
    this.show({});
  }
}
