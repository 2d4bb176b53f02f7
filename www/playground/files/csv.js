// Writes tables as CSV that is safe to open in a spreadsheet.

/** Without this mark, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";
/** A spreadsheet would run a cell that starts like this, and a label may come from a stranger's scene. */
const LOOKS_LIKE_FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
/** Semicolons and tabs are quoted too, because some spreadsheets split cells at them. */
const NEEDS_QUOTES = /[",;\t\r\n]/;

/** @param {unknown} value */
function formatCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = LOOKS_LIKE_FORMULA.test(value) ? `'${value}` : value;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * Rows to add to the end of a file.
 * @param {unknown[][]} rows
 */
export function csvLines(rows) {
  return rows.map((row) => `${row.map(formatCell).join(",")}\r\n`).join("");
}

/** @param {unknown[][]} rows */
export function csv(rows) {
  return BYTE_ORDER_MARK + csvLines(rows);
}
