//! Picks the rows of a table that stand for agents.

use super::Sheet;
use super::columns::ColumnRoles;
use super::grid::{Row, WHITESPACE};
use super::header::{Layout, as_header, titles_of};
use super::numbers::WrittenNumber;
use super::titles::{is_among, is_unit_cell};
use crate::base::error::Result;
use flockwork_reader::names::{quoted, same};
use std::collections::BTreeSet;

/// A last row that starts with one of these sums the others up.
const SUMMARY_WORDS: &str = "total totals subtotal sum mean average median";

/// The rows below the header.
pub struct Body<'a> {
    pub rows: Vec<Row<'a>>,
    /// The row just below the header, if it gives the units.
    pub units: Option<Row<'a>>,
}

/// Leaves out comments, repeats of the header, a row of units, and any totals and notes at the end.
pub fn body_of<'a>(sheet: &Sheet<'a>, notes: &mut Vec<String>) -> Result<Body<'a>> {
    let layout = sheet.layout;
    let mut body = Body { rows: Vec::new(), units: None };
    for row in sheet.grid.rows().filter(|row| row.number > layout.header_number) {
        let x = row.cell(layout.x_index);
        if WrittenNumber::read(x).is_none() && as_header(row, layout.delimiter).is_some() {
            // Files that have been joined end to end have a header each.
            if titles_of(row, layout.delimiter) != sheet.titles {
                let cause =
                    "A second table with other columns starts here. Give each its own file.";
                return Err(sheet.fault_in_row(row.number, cause));
            }
        } else if body.rows.is_empty() && gives_units(row, layout) {
            body.units = Some(row);
        } else if !is_comment(row) {
            body.rows.push(row);
        }
    }

    let agent_count = body.rows.iter().rposition(|&row| !is_footer(row)).map(|last| last + 1);
    if let Some(first) = agent_count.and_then(|count| body.rows.drain(count..).next()) {
        let number = first.number;
        notes.push(format!(
            "From row {number} on there are only totals or notes, which are left out."
        ));
    }
    for &row in &body.rows {
        check_width(sheet, row)?;
    }
    Ok(body)
}

fn gives_units(row: Row, layout: Layout) -> bool {
    let has_unit = |index| is_unit_cell(row.cell(index));
    has_unit(layout.x_index)
        && has_unit(layout.y_index)
        && row.cells().all(|cell| WrittenNumber::read(cell).is_none())
}

/// A spreadsheet's `#N/A` and `#DIV/0!` are no comments, and nor is an id such as `#3`.
fn is_comment(row: Row) -> bool {
    // A table that was copied from Markdown may still have its closing fence.
    if row.cell(0) == "```" {
        return true;
    }
    let Some(rest) = row.cell(0).strip_prefix('#') else { return false };
    rest.chars().next().is_none_or(|letter| letter == ' ' || letter.is_lowercase())
}

fn is_footer(row: Row) -> bool {
    let mut filled = row.cells().filter(|cell| !cell.is_empty());
    let first = filled.next().unwrap_or_default();
    let is_note = filled.next().is_none() && first.starts_with(char::is_alphabetic);
    is_note || first.split([' ', ':']).any(|word| is_among(word, SUMMARY_WORDS))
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
    roles: &ColumnRoles,
    rows: &mut Vec<Row>,
    notes: &mut Vec<String>,
) {
    let clock = match roles.id {
        // With each id once, a time may be that at which the agent was seen, and all rows are meant.
        Some(id) if distinct_cells(rows, id).len() == rows.len() => None,
        Some(_) => roles.step.or(roles.time),
        None => roles.step.or(roles.time.filter(|&time| has_repeats(rows, time))),
    };
    let Some(clock) = clock else { return };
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
