// Writes a scene as JSON that people can read. `JSON.stringify` would give every number a line of its own.

/** @import { Scene } from "../../api/index.js" */

const INDENT = "  ";
/** A list or an object that is shorter than this stays on one line, which leaves room for its key. */
const MAX_INLINE_LENGTH = 72;

/**
 * The text of a scene, without those of its top-level lists and objects that are empty.
 * @param {Scene} scene
 */
export function formatScene(scene) {
  const members = Object.entries(scene).filter(([, value]) => !["[]", "{}"].includes(JSON.stringify(value)));
  return `{${onSeparateLines(formatMembers(members, INDENT), "")}}`;
}

/**
 * @param {[string, unknown][]} members
 * @param {string} indent That of the members' own lines.
 */
function formatMembers(members, indent) {
  return members.map(([key, value]) => `${JSON.stringify(key)}: ${formatValue(value, indent)}`);
}

/**
 * @param {unknown} value
 * @param {string} indent That of the line on which the value starts.
 * @returns {string}
 */
function formatValue(value, indent) {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) {
    const items = value.map((item) => formatValue(item, indent + INDENT));
    const inline = `[${items.join(", ")}]`;
    return fitsOnOneLine(inline) ? inline : `[${onSeparateLines(items, indent)}]`;
  }
  const members = formatMembers(Object.entries(value), indent + INDENT);
  const inline = members.length > 0 ? `{ ${members.join(", ")} }` : "{}";
  return fitsOnOneLine(inline) ? inline : `{${onSeparateLines(members, indent)}}`;
}

/** @param {string} text */
function fitsOnOneLine(text) {
  return text.length < MAX_INLINE_LENGTH && !text.includes("\n");
}

/**
 * What goes between two brackets when each part has a line of its own.
 * @param {string[]} parts
 * @param {string} indent That of the closing bracket.
 */
function onSeparateLines(parts, indent) {
  const lineStart = `\n${indent}${INDENT}`;
  return `${lineStart}${parts.join(`,${lineStart}`)}\n${indent}`;
}
