// Writes rows as CSV that is safe to open in a spreadsheet.
// The library's build for browsers needs nothing of Node's, so it serves the page and the command line alike.
import { stringify } from "csv-stringify/browser/esm/sync";

/**
 * A spreadsheet would run a cell that starts like this, and a label may come from a stranger's scene.
 * The library's own `escape_formulas` looks at the first character only, and so misses a formula after a space.
 */
const LOOKS_LIKE_FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
/** Some spreadsheets split cells at these too, so they are quoted like a comma. */
const OTHER_SEPARATORS = /[;\t\r\n]/;

/** @param {string} text */
const asPlainText = (text) => (LOOKS_LIKE_FORMULA.test(text) ? `'${text}` : text);

/**
 * The lines of some rows, each with its line end.
 * @param {unknown[][]} rows
 * @param {string} [lineEnd]
 * @returns {string}
 */
export function csvLines(rows, lineEnd = "\n") {
  return stringify(rows, {
    record_delimiter: lineEnd,
    quoted_match: OTHER_SEPARATORS,
    cast: { string: asPlainText, boolean: String },
  });
}

/**
 * The headings of columns that a scene has named. One that clashes with a fixed column gets a prefix.
 * @param {string[]} names
 * @param {readonly string[]} fixedColumns
 * @param {"vars" | "measures"} prefix
 */
export function headingsBeside(names, fixedColumns, prefix) {
  const taken = new Set(fixedColumns);
  return names.map((name) => {
    let heading = name;
    // A measure may itself be called `measures.seed`.
    while (taken.has(heading)) heading = `${prefix}.${heading}`;
    taken.add(heading);
    return heading;
  });
}
