// Turns data into files for the user.

/**
 * @param {string} name
 * @param {Blob | string | Uint8Array} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(
    contents instanceof Blob ? contents : new Blob([/** @type {BlobPart} */ (contents)]),
  );
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * CSV that a spreadsheet opens as UTF-8, and in which no text is taken for a formula.
 * @param {unknown[][]} rows
 */
export function csv(rows) {
  /** @param {unknown} value */
  const cell = (value) => {
    if (typeof value !== "string") return String(value ?? "");
    const text = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value;
    return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

/**
 * A scene as JSON that people can read: what fits stays on one line, and empty lists are left out.
 * @param {any} value
 * @param {string} [indent]
 * @returns {string}
 */
export function sceneText(value, indent = "") {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const [inner, isList] = [`${indent}  `, Array.isArray(value)];
  const members = Object.entries(value).filter(
    ([, member]) => indent || !["[]", "{}"].includes(JSON.stringify(member)),
  );
  const parts = members.map(([key, member]) => (isList ? "" : `${JSON.stringify(key)}: `) + sceneText(member, inner));
  const [open, close, pad] = isList ? ["[", "]", ""] : ["{", "}", parts.length ? " " : ""];
  const line = open + pad + parts.join(", ") + pad + close;
  return indent && line.length < 72 && !line.includes("\n")
    ? line
    : `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}
