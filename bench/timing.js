// Times contenders against each other. They take turns within one run, so that a busy machine slows
// them alike.

/** @typedef {() => unknown} Contender Does one turn's work. */

/**
 * Shows a table. The keys of the rows are its headings.
 * @typedef {(title: string, rows: Record<string, unknown>[]) => void | Promise<void>} Report
 */

/** These first rounds are not counted, because the JavaScript engine is still compiling the contenders. */
const WARMUP_ROUNDS = 2;
/** Timings do not repeat to more digits than this. */
const SIGNIFICANT_DIGITS = 3;

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)];
}

/**
 * Rounds a figure for a table.
 * @param {number} value
 */
export function rounded(value, digits = SIGNIFICANT_DIGITS) {
  return Number(value.toPrecision(digits));
}

/**
 * Whether a target is met, as a table shows it.
 * @param {boolean} isMet
 */
export function verdict(isMet) {
  return isMet ? "yes" : "NO";
}

/**
 * One contender that does the work of several, one after another.
 * @param {Contender[]} contenders
 * @returns {Contender}
 */
export function inSequence(contenders) {
  return () => {
    for (const contender of contenders) contender();
  };
}

/**
 * The milliseconds that one turn takes.
 * @param {Contender} contender
 */
export function timeOf(contender) {
  const start = performance.now();
  contender();
  return performance.now() - start;
}

/**
 * The median milliseconds that each contender takes for a turn.
 * @param {Contender[]} contenders
 * @param {number} rounds
 */
export function race(contenders, rounds) {
  const times = contenders.map(() => /** @type {number[]} */ ([]));
  for (let round = -WARMUP_ROUNDS; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const milliseconds = timeOf(contender);
      if (round >= 0) times[index].push(milliseconds);
    }
  }
  return times.map(median);
}
