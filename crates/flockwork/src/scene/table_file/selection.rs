//! Picks the rows of a table that stand for agents.

use super::Sheet;
use super::columns::ColumnRoles;
use super::grid::{Row, WHITESPACE};
use super::header::{Layout, as_header, has_numbers, titles_of};
use super::numbers::WrittenNumber;
use super::titles::{before_brackets, is_among, is_unit_cell, words};
use crate::base::error::Result;
use flockwork_reader::names::{quoted, same};
use std::collections::BTreeSet;

/// A last row that has one of these as its label sums the others up.
const SUMMARY_WORDS: &str = "total totals subtotal sum mean average median";
/// These may stand beside such a word, as in "Grand total".
const SUMMARY_FILLERS: &str = "grand overall sub of all";

/// The rows below the header.
pub struct DataRows<'a> {
    pub rows: Vec<Row<'a>>,
    /// The row just below the header, if it gives the units.
    pub units: Option<Row<'a>>,
}

/// Leaves out comments, repeats of the header, a row of units, and any totals and notes at the end.
pub fn data_rows_of<'a>(sheet: &Sheet<'a>, notes: &mut Vec<String>) -> Result<DataRows<'a>> {
    let layout = sheet.layout;
    let mut data = DataRows { rows: Vec::new(), units: None };
    for row in sheet.grid.rows().filter(|row| row.number > layout.header_number) {
        let x = row.cell(layout.x_index);
        if WrittenNumber::read(x).is_none() && as_header(row, layout.delimiter).is_some() {
            // Files that have been joined end to end have a header each.
            if titles_of(row, layout.delimiter) != sheet.titles {
                let cause =
                    "A second table with other columns starts here. Give each its own file.";
                return Err(sheet.fault_in_row(row.number, cause));
            }
        } else if data.rows.is_empty() && gives_units(row, layout) {
            data.units = Some(row);
        } else if !is_comment(row, sheet) {
            data.rows.push(row);
        }
    }

    let agent_count =
        data.rows.iter().rposition(|&row| !is_footer(row, layout)).map(|last| last + 1);
    if let Some(first) = agent_count.and_then(|count| data.rows.drain(count..).next()) {
        let number = first.number;
        notes.push(format!(
            "From row {number} on there are only totals or notes, which are left out."
        ));
    }
    if let Some(&last) = data.rows.last().filter(|&&last| mentions_summary(label_of(last))) {
        notes.push(format!(
            "Row {} ({}) is read as an agent. If it holds totals, remove it.",
            last.number,
            quoted(label_of(last))
        ));
    }
    for &row in &data.rows {
        check_width(sheet, row)?;
    }
    Ok(data)
}

fn gives_units(row: Row, layout: Layout) -> bool {
    let has_unit = |index| is_unit_cell(row.cell(index));
    has_unit(layout.x_index)
        && has_unit(layout.y_index)
        && row.cells().all(|cell| WrittenNumber::read(cell).is_none())
}

/// A spreadsheet's `#N/A` and `#DIV/0!` are no comments. Nor is a row that starts with an id such as
/// `#3`, or with a colour such as `#ff0000`.
fn is_comment(row: Row, sheet: &Sheet) -> bool {
    // A table that was copied from Markdown may still have its closing fence.
    if row.cell(0) == "```" {
        return true;
    }
    let Some(rest) = row.cell(0).strip_prefix('#') else { return false };
    let layout = sheet.layout;
    let fits_header = row.width() == sheet.titles.len();
    // Between spaces, each word of a comment is a cell, and so any number may land under x.
    if has_numbers(row, layout) && (fits_header || layout.delimiter != WHITESPACE) {
        return false;
    }
    let is_mark_in_place = layout.x_index == 0 || layout.y_index == 0;
    match rest.chars().next() {
        None | Some(' ') => true,
        Some(letter) => letter.is_lowercase() && (is_mark_in_place || !fits_header),
    }
}

/// The first cell of a row that is not empty.
fn label_of(row: Row<'_>) -> &str {
    row.cells().find(|cell| !cell.is_empty()).unwrap_or_default()
}

fn mentions_summary(label: &str) -> bool {
    words(before_brackets(label)).any(|word| is_among(word, SUMMARY_WORDS))
}

fn is_footer(row: Row, layout: Layout) -> bool {
    let label = label_of(row);
    if mentions_summary(label) {
        let is_summary = |word| is_among(word, SUMMARY_WORDS) || is_among(word, SUMMARY_FILLERS);
        // "Mean Joe", who has a place, is an agent.
        return words(before_brackets(label)).all(is_summary) || !has_numbers(row, layout);
    }
    // One word alone, such as `NA` or a name, is a row that lacks its numbers.
    let is_prose = label.starts_with(char::is_alphabetic) && label.contains([' ', ':']);
    is_prose && row.cells().filter(|cell| !cell.is_empty()).count() == 1
}

/// Refuses a row whose cells may have slipped from under their titles.
fn check_width(sheet: &Sheet, row: Row) -> Result<()> {
    let width = sheet.titles.len();
    let is_too_wide = row.cells().skip(width).any(|cell| !cell.is_empty());
    // Spaces cannot show which cell is the empty one.
    let is_too_narrow = sheet.layout.delimiter == WHITESPACE && row.width() < width;
    if !is_too_wide && !is_too_narrow {
        return Ok(());
    }
    let mut cause = format!("It has {} cells, and the header has {width} columns.", row.width());
    if sheet.layout.delimiter == b',' {
        cause += " If its numbers have decimal commas, save it with semicolons between the cells.";
    }
    Err(sheet.fault_in_row(row.number, &cause))
}

/// Trajectories have each agent once in each sample. Of those, it keeps the earliest sample.
pub fn keep_first_sample(
    sheet: &Sheet,
    roles: &mut ColumnRoles,
    rows: &mut Vec<Row>,
    notes: &mut Vec<String>,
) {
    let Some(clock) = find_clock(roles, rows) else { return };
    roles.unused.retain(|&column| column != clock);
    let moment_of = |row: &Row| WrittenNumber::read(row.cell(clock)).map(|number| number.value);
    // Dates and times of day are taken to be in order.
    let mut earliest = rows[0];
    for row in rows.iter() {
        if moment_of(row).is_some_and(|moment| Some(moment) < moment_of(&earliest)) {
            earliest = *row;
        }
    }
    let count_before = rows.len();
    let first_moment = moment_of(&earliest);
    rows.retain(|row| {
        row.cell(clock) == earliest.cell(clock)
            || (first_moment.is_some() && moment_of(row) == first_moment)
    });
    if rows.len() < count_before {
        notes.push(format!(
            "It holds several moments. Only the first is used, where {} is {}: \
             {} of {count_before} rows.",
            quoted(sheet.titles[clock]),
            quoted(earliest.cell(clock)),
            rows.len()
        ));
    }
}

/// The column that tells the samples apart, if the rows are of trajectories.
fn find_clock(roles: &ColumnRoles, rows: &[Row]) -> Option<usize> {
    // With each id once, a time may be that at which the agent was seen, and all rows are meant.
    if roles.id.is_some_and(|id| !has_repeats(rows, id)) {
        return None;
    }
    let has_ids = roles.id.is_some();
    let time = roles.time.filter(|&time| has_ids || has_repeats(rows, time));
    let step = roles.step.filter(|&step| counts_steps(rows, step, has_ids));
    roles.tick.or(time).or(step)
}

/// Whether a column called `step` counts steps, and does not give their lengths. A count is a whole
/// number, and it goes down only where the track of another id begins.
fn counts_steps(rows: &[Row], column: usize, has_ids: bool) -> bool {
    let count_in = |row: &Row| {
        let value = WrittenNumber::read(row.cell(column))?.value;
        (value.fract() == 0.0).then_some(value)
    };
    let counts: Option<Vec<f64>> = rows.iter().map(count_in).collect();
    counts.is_some_and(|counts| has_ids || counts.is_sorted())
}

fn has_repeats(rows: &[Row], column: usize) -> bool {
    distinct_cells(rows, column).len() < rows.len()
}

/// The different texts in a column, in alphabetical order.
pub fn distinct_cells<'a>(rows: &[Row<'a>], column: usize) -> BTreeSet<&'a str> {
    let mut cells = BTreeSet::new();
    cells.extend(rows.iter().map(|row| row.cell(column)));
    cells
}

/// Keeps the rows that name a prefab in a column. If none does, all are to become agents of it.
pub fn keep_prefab(prefab: &str, column: usize, rows: &mut Vec<Row>, notes: &mut Vec<String>) {
    let is_own = |row: &Row| same(row.cell(column), prefab);
    let own_count = rows.iter().filter(|row| is_own(row)).count();
    let prefab = quoted(prefab);
    if own_count == 0 {
        notes.push(format!("No row has the prefab {prefab}, so every row is spawned as one."));
    } else if own_count < rows.len() {
        let all = rows.len();
        notes.push(format!("Only the rows of the prefab {prefab} are used: {own_count} of {all}."));
        rows.retain(is_own);
    }
}
