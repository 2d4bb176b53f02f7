//! Columns of numbers that describe new agents, one in each row. They come from a call or from a file.

use crate::base::error::Error;
use flockwork_reader::names::quoted;

/// What a column says of its agents.
#[derive(Clone, PartialEq)]
pub enum Field {
    X,
    Y,
    Z,
    Heading,
    Pitch,
    Speed,
    Var(String),
}

impl Field {
    /// All but the vars.
    pub const MOTION: [Self; 6] =
        [Self::X, Self::Y, Self::Z, Self::Heading, Self::Pitch, Self::Speed];

    pub fn name(&self) -> &str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Z => "z",
            Self::Heading => "heading",
            Self::Pitch => "pitch",
            Self::Speed => "speed",
            Self::Var(name) => name,
        }
    }

    /// Whether only a world of three dimensions has it.
    pub fn needs_space(&self) -> bool {
        matches!(self, Self::Z | Self::Pitch)
    }

    /// Places an error at this column, among the arguments of a call.
    pub fn place(&self, error: Error) -> Error {
        let error = error.within(self.name());
        if matches!(self, Self::Var(_)) { error.within("vars") } else { error }
    }
}

pub struct NumberColumn {
    pub field: Field,
    /// Its name as the user wrote it.
    pub title: String,
    /// An empty cell of a file is NaN.
    pub values: Vec<f32>,
}

/// The file that some rows were read from.
pub struct RowSource {
    pub file_name: String,
    /// For each row, the number that a spreadsheet shows beside it.
    pub row_numbers: Vec<u32>,
}

/// The first two columns are x and y, and all are of one length.
pub struct AgentRows {
    pub columns: Vec<NumberColumn>,
    pub source: Option<RowSource>,
}

impl AgentRows {
    pub fn len(&self) -> usize {
        self.columns[0].values.len()
    }

    /// The values of a field. There are none if no column has it.
    pub fn values_of(&self, field: &Field) -> &[f32] {
        let column = self.columns.iter().find(|column| column.field == *field);
        column.map_or(&[], |column| &column.values)
    }

    /// Places an error at a cell: in words for a file, and by its pointer for a call.
    pub fn blame(&self, error: Error, column: &NumberColumn, row: usize) -> Error {
        let Some(RowSource { file_name, row_numbers }) = &self.source else {
            return column.field.place(error.within(&row.to_string()));
        };
        let place = cell_name(file_name, row_numbers[row], &column.title);
        Error::new(error.code(), format!("{place}: {}", error.reason())).within("table")
    }

    /// A row as the user counts it, for a message.
    pub fn row_name(&self, row: usize) -> String {
        match &self.source {
            Some(source) => format!("row {} of {}", source.row_numbers[row], source.file_name),
            None => format!("the row at index {row}"),
        }
    }
}

/// The words that lead a user to a cell of a file.
pub fn cell_name(file_name: &str, row_number: u32, title: &str) -> String {
    format!("{file_name}, row {row_number}, column {}", quoted(title))
}
