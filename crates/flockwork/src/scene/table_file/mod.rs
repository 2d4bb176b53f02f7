//! Reads a table of agents from a CSV file, as spreadsheets and trackers save one.
//!
//! What could be read in two ways is refused, with its row and its column. Whatever is left out or
//! assumed is said in a note.

mod cells;
mod columns;
mod grid;
mod header;
mod numbers;
mod selection;
mod titles;

use super::agent_rows::{AgentRows, Field, RowSource};
use crate::base::error::{Error, Result};
use crate::base::limits;
use columns::ColumnRoles;
use flockwork_reader::names::quoted;
use grid::Grid;
use header::Layout;

/// A note names at most this many columns that are not used.
const MOST_NAMED_COLUMNS: usize = 12;

/// What a table is read for.
#[derive(Default)]
pub struct TableUse<'a> {
    /// Without one, the rows of every prefab are read.
    pub prefab: Option<&'a str>,
    /// The names of the prefab's vars.
    pub vars: &'a [&'a str],
    pub has_z: bool,
}

pub struct TableContents {
    pub rows: AgentRows,
    /// The different names in its `prefab` column.
    pub prefabs: Vec<String>,
    /// What was left out or assumed, in sentences.
    pub notes: Vec<String>,
}

/// A file whose header has been found.
struct Sheet<'a> {
    file_name: &'a str,
    grid: &'a Grid,
    layout: Layout,
    titles: Vec<&'a str>,
}

impl Sheet<'_> {
    fn fault_in_row(&self, number: u32, cause: &str) -> Error {
        Error::invalid(format!("{}, row {number}: {cause}", self.file_name))
    }
}

pub fn read_table(file_name: &str, text: &str, usage: &TableUse) -> Result<TableContents> {
    limits::TEXT_BYTES.check_len(text.len())?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let (stated_delimiter, text) = header::split_stated_delimiter(&text);
    let Some(layout) = header::find_layout(text, stated_delimiter) else {
        return Err(no_header(file_name, text));
    };
    let grid = Grid::read(text, layout.delimiter, usize::MAX);
    let header = grid.rows().find(|row| row.number == layout.header_number);
    let titles = header::titles_of(header.expect("it was found in this text"), layout.delimiter);
    let sheet = Sheet { file_name, grid: &grid, layout, titles };
    limits::TABLE_COLUMNS.check_len(sheet.titles.len())?;
    if let Some(number) = grid.unclosed_quote {
        return Err(sheet.fault_in_row(number, "A quote is opened here and never closed."));
    }

    let mut notes = Vec::new();
    let mut roles = ColumnRoles::of(&sheet, usage)?;
    let mut data = selection::data_rows_of(&sheet, &mut notes)?;
    let mut prefabs = Vec::new();
    if data.rows.is_empty() {
        notes.push("It has no rows below its header.".to_owned());
    } else {
        selection::keep_first_sample(&sheet, &mut roles, &mut data.rows, &mut notes);
        if let Some(column) = roles.prefab {
            prefabs.extend(
                selection::distinct_cells(&data.rows, column).into_iter().map(str::to_owned),
            );
            if let Some(prefab) = usage.prefab {
                selection::keep_prefab(prefab, column, &mut data.rows, &mut notes);
            }
        }
    }
    notes.extend(note_on_unused(&sheet, &roles.unused));

    let columns = cells::read_columns(&sheet, &data, roles.fields, &mut notes)?;
    let row_numbers = data.rows.iter().map(|row| row.number).collect();
    let source = Some(RowSource { file_name: file_name.to_owned(), row_numbers });
    Ok(TableContents { rows: AgentRows { columns, source }, prefabs, notes })
}

fn no_header(file_name: &str, text: &str) -> Error {
    let found = match text.lines().map(str::trim).find(|line| !line.is_empty()) {
        Some(line) => format!("Its first row is {}.", quoted(line)),
        None => "It is empty.".to_owned(),
    };
    Error::invalid(format!(
        "{file_name} needs a row that names the columns \"x\" and \"y\". {found}"
    ))
}

fn note_on_unused(sheet: &Sheet, unused: &[usize]) -> Option<String> {
    let titles: Vec<&str> = unused.iter().map(|&index| sheet.titles[index]).collect();
    let named: Vec<String> =
        titles.iter().take(MOST_NAMED_COLUMNS).map(|title| quoted(title)).collect();
    let more = if titles.len() > named.len() { " and more" } else { "" };
    let is_for_space = |title: &&str| {
        Field::MOTION.iter().any(|field| field.needs_space() && titles::means(title, field.name()))
    };
    let advice = if titles.iter().any(is_for_space) {
        " A z or a pitch needs \"dimensions\": 3."
    } else {
        ""
    };
    (!named.is_empty())
        .then(|| format!("These columns are not used: {}{more}.{advice}", named.join(", ")))
}
