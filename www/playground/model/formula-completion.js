// Finds the names and functions that could finish the word at a formula's caret.

/**
 * @typedef {object} Completions
 * @property {number} from Where the word starts in the formula.
 * @property {number} to Where it ends.
 * @property {string[]} words What could replace it. A function ends in its opening bracket.
 */

/** A name may have dots, as `other.energy` does. What starts with a digit is a number. */
const WORD_BEFORE_CARET = /(?<![\w.])[a-z_][\w.]*$/i;
const WORD_AFTER_CARET = /^\w*/;
/** This many fit between a formula and a phone's keyboard. */
const MAX_UNASKED_WORDS = 8;

/**
 * @param {string} formula
 * @param {number} caret
 * @param {{ names: string[], functions: string[], labels: string[] }} known Labels are offered inside quotes.
 * @param {boolean} isAskedFor Whether to offer every match, even if no word has been begun.
 * @returns {Completions}
 */
export function completeFormula(formula, caret, { names, functions, labels }, isAskedFor) {
  const before = formula.slice(0, caret);
  const after = formula.slice(caret);
  const openQuote = before.replace(/'[^']*'|"[^"]*"/g, "").match(/(?<quote>['"])(?<typed>.*)$/)?.groups;
  const typed = openQuote?.typed ?? before.match(WORD_BEFORE_CARET)?.[0] ?? "";
  const rest = after.match(WORD_AFTER_CARET)?.[0] ?? "";

  /**
   * The character that follows a word, unless the formula has it there already.
   * @param {string} character
   */
  const closing = (character) => (after[rest.length] === character ? "" : character);
  const candidates = openQuote
    ? labels.map((label) => label + closing(openQuote.quote))
    : [...names, ...functions.map((name) => name + closing("("))];

  // Those that start with the typed text come first, and then those with a later part that does.
  const prefix = typed.toLowerCase();
  const starting = candidates.filter((word) => word.toLowerCase().startsWith(prefix));
  const dotted = candidates.filter((word) => word.toLowerCase().includes(`.${prefix}`));
  const matches = [...new Set([...starting, ...dotted])].filter((word) => word !== typed + rest);
  const hasBegun = typed !== "" || openQuote !== undefined;
  const unasked = hasBegun ? matches.slice(0, MAX_UNASKED_WORDS) : [];
  return { from: caret - typed.length, to: caret + rest.length, words: isAskedFor ? matches : unasked };
}
