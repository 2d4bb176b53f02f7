// Finds where the key of a setting stands in a scene's text. The text is known to be well formed.
import { pointerStep } from "../api/clone-json.js";

/** A comment, the opening of a quoted text, a bare word or number, or a mark. */
const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|["']|[^\s"'{}[\],:/]+|\S/g;

/**
 * A quoted text may be a table of many megabytes, on which a regular expression would run out of stack.
 * @param {string} text
 * @returns {Generator<{ token: string, start: number }>}
 */
function* tokensOf(text) {
  const pattern = new RegExp(TOKEN);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [opening] = match;
    if (opening.startsWith("/")) continue;
    if (opening === '"' || opening === "'") {
      let end = pattern.lastIndex;
      while (end < text.length && text[end] !== opening) end += text[end] === "\\" ? 2 : 1;
      pattern.lastIndex = end + 1;
    }
    yield { token: text.slice(match.index, pattern.lastIndex), start: match.index };
  }
}

/** @param {string} token */
function keyOf(token) {
  try {
    return String(JSON.parse(token));
  } catch {
    return token.replace(/^["']|["']$/g, "");
  }
}

/**
 * The place of the key or the list item that a pointer names, or else of the nearest one that would hold it.
 * @param {string} text
 * @param {string} pointer
 * @returns {{ line?: number, column?: number }} It is empty if the text has none of them.
 */
export function placeOfKey(text, pointer) {
  /** The objects and lists that are open. A list has the number of its items so far. */
  const open = /** @type {{ pointer: string, itemCount?: number }[]} */ ([]);
  let current = "";
  let isMemberDue = false;
  let best = { pointer: "", start: 0 };
  for (const { token, start } of tokensOf(text)) {
    const parent = open.at(-1);
    if (token === "}" || token === "]") {
      open.pop();
    } else if (isMemberDue && parent) {
      current = parent.pointer + pointerStep(parent.itemCount === undefined ? keyOf(token) : `${parent.itemCount++}`);
      const isOnTheWay = `${pointer}/`.startsWith(`${current}/`);
      if (isOnTheWay && current.length >= best.pointer.length) best = { pointer: current, start };
    }
    if (token === "{") open.push({ pointer: current });
    if (token === "[") open.push({ pointer: current, itemCount: 0 });
    isMemberDue = token === "{" || token === "[" || token === ",";
  }
  if (best.pointer === "") return {};
  const lines = text.slice(0, best.start).split("\n");
  return { line: lines.length, column: [...lines[lines.length - 1]].length + 1 };
}
