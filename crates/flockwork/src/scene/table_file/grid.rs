//! Splits a table's text into rows and cells.

use csv_core::{ReadFieldResult, ReaderBuilder};
use std::ops::Range;

/// As a delimiter, this stands for any run of spaces and tabs.
pub const WHITESPACE: u8 = b' ';

/// The rows of a text that are not blank.
pub struct Grid {
    /// The texts of all cells, one after another.
    text: String,
    /// Where each cell is in `text`.
    cells: Vec<Range<usize>>,
    rows: Vec<RowSpan>,
    /// The number of the first row in which a quote is opened and not closed. Such a row has
    /// swallowed those below it.
    pub unclosed_quote: Option<u32>,
}

struct RowSpan {
    number: u32,
    cells: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The number that a spreadsheet shows beside it. Blank rows count, and a cell of several lines
    /// is in one row.
    pub number: u32,
    text: &'a str,
    cells: &'a [Range<usize>],
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.cells.len()
    }

    /// A cell without the spaces round it. One beyond the end of the row is empty.
    pub fn cell(self, index: usize) -> &'a str {
        let cell = self.cells.get(index).and_then(|cell| self.text.get(cell.clone()));
        // A quote that follows a space is no quote in CSV, though its writer has meant one.
        cell.unwrap_or_default()
            .trim_matches(|letter: char| letter.is_whitespace() || letter == '"')
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |index| self.cell(index))
    }
}

impl Grid {
    /// Reads up to `most_rows` rows of a text whose lines end in `\n` alone.
    pub fn read(text: &str, delimiter: u8, most_rows: usize) -> Self {
        let is_spaced = delimiter == WHITESPACE;
        let untabbed = is_spaced.then(|| text.replace('\t', " "));
        let mut input = untabbed.as_deref().unwrap_or(text).as_bytes();
        let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
        // Taking the quotes away never makes a text longer, so the reader never lacks room.
        let mut output = vec![0; input.len() + 1];
        let mut written = 0;
        let mut cells = Vec::new();
        let mut rows = Vec::new();
        let mut unclosed_quote = None;
        let mut number = 0;

        while rows.len() < most_rows {
            // The reader would pass over empty lines without counting them.
            let empty_lines = input.iter().take_while(|&&byte| byte == b'\n').count();
            input = &input[empty_lines..];
            if input.is_empty() {
                break;
            }
            number += empty_lines as u32 + 1;
            let row_input = input;
            let first_cell = cells.len();
            let row_start = written;
            let mut cell_start = written;
            loop {
                let (result, read, wrote) = reader.read_field(input, &mut output[written..]);
                input = &input[read..];
                written += wrote;
                let is_last = match result {
                    ReadFieldResult::InputEmpty => continue,
                    ReadFieldResult::Field { record_end } => record_end,
                    ReadFieldResult::OutputFull | ReadFieldResult::End => true,
                };
                if written > cell_start || !is_spaced {
                    cells.push(cell_start..written);
                }
                cell_start = written;
                if is_last {
                    break;
                }
            }
            if has_unclosed_quote(&row_input[..row_input.len() - input.len()]) {
                unclosed_quote.get_or_insert(number);
            }
            if is_blank(&output[row_start..written]) {
                cells.truncate(first_cell);
            } else {
                rows.push(RowSpan { number, cells: first_cell..cells.len() });
            }
        }
        let text = String::from_utf8_lossy(&output[..written]).into_owned();
        Self { text, cells, rows, unclosed_quote }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|RowSpan { number, cells }| Row {
            number: *number,
            text: &self.text,
            cells: &self.cells[cells.clone()],
        })
    }
}

fn is_blank(row: &[u8]) -> bool {
    // Old DOS programs end a file with this control character.
    const END_OF_FILE: char = '\u{1a}';
    let text = String::from_utf8_lossy(row);
    text.chars().all(|letter| letter.is_whitespace() || letter == END_OF_FILE)
}

/// Whether the text of one row has an odd number of quotes, and runs over more than one line.
fn has_unclosed_quote(row: &[u8]) -> bool {
    let quote_count = row.iter().filter(|&&byte| byte == b'"').count();
    quote_count % 2 == 1 && row.trim_ascii_end().contains(&b'\n')
}
