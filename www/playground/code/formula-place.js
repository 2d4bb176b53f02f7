// Finds a character of a formula in the text of a scene.
import { javascriptLanguage } from "@codemirror/lang-javascript";

/** @typedef {ReturnType<typeof parser.parse>["topNode"]} SyntaxNode */

/** A scene is lenient JSON, which reads as one expression of JavaScript. */
const parser = javascriptLanguage.parser.configure({ top: "SingleExpression" });

const PUNCTUATION = ["[", "]", ",", ":", "LineComment", "BlockComment"];
/** One character of a string as it is written: an escaped surrogate pair, another escape, or itself. */
const WRITTEN_CHARACTER = /\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\.|./gsu;

/** @param {SyntaxNode} node */
function partsOf(node) {
  const parts = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!PUNCTUATION.includes(child.name)) parts.push(child);
  }
  return parts;
}

/**
 * The value at a key of an object, or at an index of a list.
 * @param {string} text
 * @param {SyntaxNode} node
 * @param {string} key
 * @returns {SyntaxNode | undefined}
 */
function memberOf(text, node, key) {
  if (node.name === "ArrayExpression") return partsOf(node)[Number(key)];
  const members = node.getChildren("Property").map(partsOf);
  const isNamed = (/** @type {SyntaxNode[]} */ [name]) =>
    text.slice(name.from, name.to).replace(/^["']|["']$/g, "") === key;
  return members.findLast(isNamed)?.[1];
}

/**
 * @param {string} text
 * @param {string} pointer The formula's.
 * @param {number} formulaColumn From 1.
 * @returns {{ from: number, to: number } | undefined} The word that starts at that character. Nothing, if the
 *   text has no formula at the pointer, as when a prefab inherits it.
 */
export function findInFormula(text, pointer, formulaColumn) {
  /** @type {SyntaxNode | undefined} */
  let node = partsOf(parser.parse(text).topNode)[0];
  for (const step of pointer.split("/").slice(1)) {
    node &&= memberOf(text, node, step.replaceAll("~1", "/").replaceAll("~0", "~"));
  }
  if (node?.name !== "String") return undefined;

  const start = node.from + 1;
  const closingQuote = node.to - 1;
  const characters = [...text.slice(start, closingQuote).matchAll(WRITTEN_CHARACTER)];
  const character = characters[formulaColumn - 1];
  if (!character) return { from: closingQuote, to: node.to };
  const from = start + character.index;
  const word = text.slice(from, closingQuote).match(/^[\w.]+/) ?? character;
  return { from, to: from + word[0].length };
}
