// Completes the last word of a console line, as a shell does.

/** @import { World } from "../api/index.js" */

/** @typedef {ReturnType<World["names"]>} Names */

/**
 * The words that could stand in the place of a line's last one.
 * @param {string[]} words
 * @param {Names} names
 */
function candidatesFor(words, { commands, prefabs, groups, trees }) {
  if (words.length === 1) return commands;
  /**
   * The choices for each argument of a command, by its name in lower case.
   * @type {Record<string, string[][]>}
   */
  const argumentChoices = {
    spawnprefab: [prefabs],
    assign: [groups, trees, ["unison"]],
    restore: [groups],
    help: [commands],
  };
  const argumentIndex = words.length - 2;
  return argumentChoices[words[0].toLowerCase()]?.[argumentIndex] ?? [];
}

/**
 * @param {string} word
 * @param {string} prefix
 */
function startsWithAnyCase(word, prefix) {
  return word.toLowerCase().startsWith(prefix.toLowerCase());
}

/** @param {string[]} words */
function commonPrefix(words) {
  let prefix = words[0];
  while (!words.every((word) => startsWithAnyCase(word, prefix))) prefix = prefix.slice(0, -1);
  return prefix;
}

/**
 * @param {string} line
 * @param {Names} names
 * @returns {{ line: string, matches: string[] }} The line with its last word completed as far as the
 *   matches agree, and those matches.
 */
export function completeLine(line, names) {
  const words = line.trimStart().split(/\s+/);
  const typed = words[words.length - 1];
  const matches = candidatesFor(words, names).filter((candidate) => startsWithAnyCase(candidate, typed));
  if (matches.length === 0) return { line, matches };

  const beforeWord = line.slice(0, line.length - typed.length);
  const completed = matches.length === 1 ? `${matches[0]} ` : commonPrefix(matches);
  return { line: beforeWord + completed, matches };
}
