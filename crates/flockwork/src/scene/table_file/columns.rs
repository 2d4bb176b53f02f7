//! Decides which column of a table holds what.

use super::titles::{before_brackets, is_among, means, run_together};
use super::{Sheet, TableUse};
use crate::base::error::Result;
use crate::scene::agent_rows::Field;
use flockwork_reader::names::quoted;

/// A var that has the name of a fixed column is exported with this before its name.
const VAR_PREFIX: &str = "vars.";

/// The titles of columns that tell rows apart. In each list, an earlier one goes before a later one.
const TICK_TITLES: &str = "tick frame timestep";
const TIME_TITLES: &str = "time t timestamp";
const ID_TITLES: &str = "trackid particle individual agentid id";
const PREFAB_TITLES: &str = "prefab";
const STEP_TITLE: &str = "step";
/// Exported trajectories have these columns, so it is no news that one of them is not used.
const EXPORTED_TITLES: &str = "tick time id prefab groups group";

/// The index of each column that is read.
pub struct ColumnRoles {
    /// The first two are x and y.
    pub fields: Vec<(Field, usize)>,
    pub tick: Option<usize>,
    /// It may count steps or give their lengths, so it is among `unused` until its cells have told.
    pub step: Option<usize>,
    pub time: Option<usize>,
    pub id: Option<usize>,
    pub prefab: Option<usize>,
    /// The columns that have a title and no role.
    pub unused: Vec<usize>,
}

/// Hands out the columns, each at most once.
struct Claims<'a> {
    sheet: &'a Sheet<'a>,
    is_taken: Vec<bool>,
}

impl Claims<'_> {
    fn free_where(&self, fits: &dyn Fn(&str) -> bool) -> Vec<usize> {
        let indexes = 0..self.is_taken.len();
        indexes.filter(|&index| !self.is_taken[index] && fits(self.sheet.titles[index])).collect()
    }

    /// Takes the column that passes the first of the tests that any passes. Two are ambiguous.
    fn take(&mut self, name: &str, tests: &[&dyn Fn(&str) -> bool]) -> Result<Option<usize>> {
        for fits in tests {
            match self.free_where(fits)[..] {
                [] => {}
                [index] => {
                    self.is_taken[index] = true;
                    return Ok(Some(index));
                }
                [one, other, ..] => {
                    let name_of = |index: usize| {
                        format!("{} ({})", index + 1, quoted(self.sheet.titles[index]))
                    };
                    let cause = format!(
                        "Column {} and column {} could both be {name}. Rename or remove one.",
                        name_of(one),
                        name_of(other)
                    );
                    return Err(self.sheet.fault_in_row(self.sheet.layout.header_number, &cause));
                }
            }
        }
        Ok(None)
    }

    /// Takes the first column that has one of some titles.
    fn take_any(&mut self, titles: &str) -> Option<usize> {
        let index = titles.split(' ').find_map(|wanted| {
            self.free_where(&|title| is_among(&run_together(title), wanted)).first().copied()
        })?;
        self.is_taken[index] = true;
        Some(index)
    }
}

impl ColumnRoles {
    pub fn of(sheet: &Sheet, usage: &TableUse) -> Result<Self> {
        let TableUse { prefab, vars, has_z } = *usage;
        let mut claims = Claims { sheet, is_taken: vec![false; sheet.titles.len()] };
        let mut fields = Vec::new();
        for field in Field::MOTION.into_iter().filter(|field| has_z || !field.needs_space()) {
            let name = field.name();
            // A title that is spelt just as a var is, such as `X` or `pos_x`, is the last resort.
            let is_var = |title: &str| title != name && vars.contains(&title);
            // Until the prefab is known, any other spelling may yet turn out to be a var.
            let is_exact = |title: &str| prefab.is_none() && title == name;
            let is_plain = |title: &str| title.eq_ignore_ascii_case(name) && !is_var(title);
            let is_decorated = |title: &str| means(title, name) && !is_var(title);
            let is_needed =
                |title: &str| matches!(field, Field::X | Field::Y) && means(title, name);
            if let Some(index) =
                claims.take(name, &[&is_exact, &is_plain, &is_decorated, &is_needed])?
            {
                fields.push((field, index));
            }
        }

        // Vars may differ in letter case alone, so each has its exact title before any takes another.
        let mut unfound = Vec::new();
        for &name in vars {
            let is_prefixed = |title: &str| title.strip_prefix(VAR_PREFIX) == Some(name);
            match claims.take(name, &[&is_prefixed, &|title| title == name])? {
                Some(index) => fields.push((Field::Var(name.to_owned()), index)),
                None => unfound.push(name),
            }
        }
        for name in unfound {
            let is_alike = |title: &str| {
                let title = before_brackets(title).replace(' ', "_").to_ascii_lowercase();
                title.strip_prefix(VAR_PREFIX).unwrap_or(&title).eq_ignore_ascii_case(name)
            };
            if let Some(index) = claims.take(name, &[&is_alike])? {
                fields.push((Field::Var(name.to_owned()), index));
            }
        }

        Ok(Self {
            fields,
            tick: claims.take_any(TICK_TITLES),
            time: claims.take_any(TIME_TITLES),
            id: claims.take_any(ID_TITLES),
            prefab: claims.take_any(PREFAB_TITLES),
            unused: claims
                .free_where(&|title| !title.is_empty() && !is_among(title, EXPORTED_TITLES)),
            step: claims.take_any(STEP_TITLE),
        })
    }
}
