// All that is meant for a person goes to standard error, so that standard output holds only data.
import { SingleBar } from "cli-progress";

/** @import { LogRecord } from "../api/index.js" */

/** A scene may come from a stranger, and a terminal would obey these characters in its texts. */
const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]/gu;

/** @type {SingleBar | undefined} */
let bar;
/** How much of its work the bar shows as done. */
let barValue = 0;

/** @param {string} text */
export function tell(text) {
  // The bar is taken away, and drawn again below the text.
  bar?.stop();
  process.stderr.write(`${text.replace(CONTROL_CHARACTERS, "\ufffd")}\n`);
  bar?.start(bar.getTotal(), barValue);
}

/**
 * Passes on one entry of a world's log.
 * @param {string} source Where it is from, such as a file's name.
 * @param {LogRecord} record
 */
export function tellLogRecord(source, { level, tick, text }) {
  tell(`${source}: ${level}${tick > 0 ? ` at tick ${tick}` : ""}: ${text}`);
}

/**
 * Shows a progress bar while some work goes on, if standard error is a terminal.
 * @template R
 * @param {{ unit: string, total: number, done?: number, isHidden?: boolean }} progress Hide it where rows
 *   go to the terminal too, since it would run into them.
 * @param {(report: (done: number) => void) => Promise<R>} work
 */
export async function withProgressBar({ unit, total, done = 0, isHidden = false }, work) {
  if (isHidden || !process.stderr.isTTY) return work(() => {});
  bar = new SingleBar({
    format: `{bar} {value}/{total} ${unit}, {eta_formatted} left`,
    stream: process.stderr,
    clearOnComplete: true,
    forceRedraw: true,
    // The library then cuts the line to fit, and leaves the terminal's modes as they are, even if it is killed.
    linewrap: true,
  });
  barValue = done;
  bar.start(total, done);
  try {
    return await work((count) => {
      barValue = count;
      bar?.update(count);
    });
  } finally {
    bar.stop();
    bar = undefined;
  }
}
