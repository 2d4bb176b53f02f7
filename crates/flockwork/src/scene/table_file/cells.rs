//! Turns the chosen cells of a table into columns of numbers.

use super::Sheet;
use super::grid::Row;
use super::numbers::{Meaning, NumberStyle, WrittenNumber};
use super::selection::DataRows;
use super::titles::{says_degrees, says_radians};
use crate::base::error::{Error, Result};
use crate::scene::agent_rows::{Field, NumberColumn, cell_name};
use flockwork_reader::names::quoted;

/// A heading above this many radians, which is two full turns, is more likely to be in degrees.
const LARGEST_USUAL_HEADING: f32 = 4.0 * std::f32::consts::PI;

/// `fields` has the index of each column that is to be read.
pub fn read_columns(
    sheet: &Sheet,
    data: &DataRows,
    fields: Vec<(Field, usize)>,
    notes: &mut Vec<String>,
) -> Result<Vec<NumberColumn>> {
    let mut style = NumberStyle::default();
    for row in &data.rows {
        for number in fields.iter().filter_map(|(_, index)| WrittenNumber::read(row.cell(*index))) {
            style.learn_from(number);
        }
    }

    let mut reader = CellReader { sheet, style, first_guess: None };
    let mut columns = Vec::new();
    for (field, index) in fields {
        let title = sheet.titles[index];
        let unit = format!("{title} {}", data.units.map_or("", |row| row.cell(index)));
        let is_in_degrees = matches!(field, Field::Heading | Field::Pitch) && says_degrees(&unit);
        let mut values = Vec::with_capacity(data.rows.len());
        for &row in &data.rows {
            let value = reader.read(row, index, &field)?;
            values.push(if is_in_degrees { value.to_radians() } else { value } as f32);
        }

        let column = quoted(title);
        if let Some(first) = values.iter().position(|value| value.is_nan()) {
            let number = data.rows[first].number;
            notes.push(format!(
                "Column {column} has empty cells, the first in row {number}. They get the default."
            ));
        }
        let has_unit = is_in_degrees || says_radians(&unit);
        let is_unusual = |value: &f32| value.abs() > LARGEST_USUAL_HEADING;
        if field == Field::Heading && !has_unit && values.iter().any(is_unusual) {
            notes.push(format!(
                "Column {column} is read as radians. If it holds degrees, call it \"heading (deg)\"."
            ));
        }
        columns.push(NumberColumn { field, title: title.to_owned(), values });
    }
    notes.extend(reader.first_guess);
    Ok(columns)
}

struct CellReader<'a> {
    sheet: &'a Sheet<'a>,
    style: NumberStyle,
    /// A note on the first number whose meaning was only likely.
    first_guess: Option<String>,
}

impl CellReader<'_> {
    /// A cell that is empty, and may be, gives NaN.
    fn read(&mut self, row: Row, index: usize, field: &Field) -> Result<f64> {
        let Sheet { file_name, titles, layout, .. } = self.sheet;
        let cell = row.cell(index);
        let refuse = |cause: &str| {
            let place = cell_name(file_name, row.number, titles[index]);
            Err(Error::invalid(format!("{place}: {cause}")))
        };
        let Some(number) = WrittenNumber::read(cell) else {
            return match field {
                Field::X | Field::Y if cell.is_empty() => refuse("The cell is empty."),
                _ if cell.is_empty() => Ok(f64::NAN),
                Field::Var(_) if cell.eq_ignore_ascii_case("true") => Ok(1.0),
                Field::Var(_) if cell.eq_ignore_ascii_case("false") => Ok(0.0),
                _ => refuse(&format!("{} is not a number.", quoted(cell))),
            };
        };
        match self.style.meaning_of(number, layout.delimiter) {
            Meaning::Certain(value) => Ok(value),
            Meaning::Likely(value) => {
                self.first_guess.get_or_insert_with(|| {
                    let column = quoted(titles[index]);
                    let number = row.number;
                    let place = format!("in row {number}, column {column}");
                    format!("The point of {cell} {place}, is read as a decimal point.")
                });
                Ok(value)
            }
            Meaning::Ambiguous => refuse(&format!(
                "{} is ambiguous: it could be {} or {}. Write all numbers with one decimal \
                 mark, and with none between thousands.",
                quoted(cell),
                cell.replace(',', "."),
                cell.replace(['.', ','], "")
            )),
        }
    }
}
