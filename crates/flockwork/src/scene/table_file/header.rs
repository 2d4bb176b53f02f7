//! Finds a table's delimiter and its header, which is the row that names `x` and `y`.

use super::grid::{Grid, Row, WHITESPACE};
use super::numbers::WrittenNumber;
use super::titles::means;

/// The delimiters that are tried, in this order.
const DELIMITERS: [u8; 5] = [b',', b';', b'\t', b'|', WHITESPACE];
/// The header is looked for in this many rows that are not blank. Trackers put dozens above it.
const SEARCHED_ROWS: usize = 200;

#[derive(Clone, Copy)]
pub struct Layout {
    pub delimiter: u8,
    /// The number of the header's row.
    pub header_number: u32,
    /// The indexes of the cells that made it the header.
    pub x_index: usize,
    pub y_index: usize,
}

/// The delimiter that a first line such as `sep=;` states, and the text after that line. A
/// spreadsheet does not show the line, so rows are counted without it.
pub fn split_stated_delimiter(text: &str) -> (Option<u8>, &str) {
    let (first_line, rest) = text.split_once('\n').unwrap_or((text, ""));
    match first_line.trim_start_matches('"').as_bytes().split_at_checked("sep=".len()) {
        Some((start, [delimiter, ..])) if start.eq_ignore_ascii_case(b"sep=") => {
            (Some(*delimiter).filter(|byte| byte.is_ascii() && *byte != b'"'), rest)
        }
        _ => (None, text),
    }
}

/// The titles in a header. NumPy and some trackers write it as a comment, after a `#`.
pub fn titles_of(header: Row<'_>, delimiter: u8) -> Vec<&str> {
    let mut titles: Vec<&str> = header.cells().collect();
    if let Some(uncommented) = titles[0].strip_prefix('#') {
        titles[0] = uncommented.trim_start();
        if delimiter == WHITESPACE && uncommented.is_empty() {
            titles.remove(0);
        }
    }
    titles
}

/// A title above the table may name x and y too. So a row that has numbers below those two names
/// goes before any that has none.
pub fn find_layout(text: &str, stated_delimiter: Option<u8>) -> Option<Layout> {
    let mut without_numbers = None;
    for delimiter in stated_delimiter.into_iter().chain(DELIMITERS) {
        let mut candidate: Option<Layout> = None;
        for row in Grid::read(text, delimiter, SEARCHED_ROWS).rows() {
            if let Some(layout) = as_header(row, delimiter) {
                candidate = Some(layout);
            } else if candidate.is_some_and(|layout| has_numbers(row, layout)) {
                return candidate;
            }
        }
        without_numbers = without_numbers.or(candidate);
    }
    without_numbers
}

/// The layout that a table has if this row is its header.
pub fn as_header(row: Row, delimiter: u8) -> Option<Layout> {
    let titles = titles_of(row, delimiter);
    let index_of = |name| titles.iter().position(|title| means(title, name));
    let x_index = index_of("x")?;
    let y_index = index_of("y")?;
    Some(Layout { delimiter, header_number: row.number, x_index, y_index })
}

/// Whether a row has numbers under both x and y.
pub fn has_numbers(row: Row, layout: Layout) -> bool {
    let is_number = |index| WrittenNumber::read(row.cell(index)).is_some();
    is_number(layout.x_index) && is_number(layout.y_index)
}
