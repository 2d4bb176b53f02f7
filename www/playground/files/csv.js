// The page's CSV files are written the way that spreadsheets save theirs.
import { csvLines } from "../../tables/csv.js";

/** Without this mark, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/**
 * Rows to add to the end of a file.
 * @param {unknown[][]} rows
 */
export function moreCsv(rows) {
  return csvLines(rows, "\r\n");
}

/** @param {unknown[][]} rows */
export function csv(rows) {
  return BYTE_ORDER_MARK + moreCsv(rows);
}
