//! Refuses a cell of a table that no agent could start with, and warns of doubtful places.

use crate::base::error::{Error, Result};
use crate::base::limits::LARGEST_NUMBER;
use crate::bodies::settings::BodySettings;
use crate::edits::region::WALL_TOLERANCE;
use crate::json::decode::{self, shortest_decimal};
use crate::json::quantity::{Amount, Number, Pitch};
use crate::scene::agent_rows::{AgentRows, Field};
use crate::scene::prefab::Prefab;
use crate::space::bounds::{Bounds, Edge};
use flockwork_reader::Value;
use glam::Vec2;
use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

/// The ranges are those of a spawn entry's own settings, but a bug may start backwards.
pub fn check_cells(rows: &AgentRows, prefab: &Prefab, bounds: &Bounds) -> Result<()> {
    let is_solid = prefab.solid_radius().is_some();
    let can_reverse = matches!(prefab.body, BodySettings::Bug(_));
    for column in &rows.columns {
        let rule = CellRule::of(&column.field, is_solid, can_reverse, bounds);
        for (row, &value) in column.values.iter().enumerate() {
            let is_empty_cell = value.is_nan() && rows.source.is_some();
            if !rule.usual.contains(&value) && !is_empty_cell {
                rule.check(value).map_err(|error| rows.blame(error, column, row))?;
            }
        }
    }
    Ok(())
}

/// Counts the rows that lie outside wrapped bounds, which is often a sign of wrong units.
pub fn warning_of_wrapped(rows: &AgentRows, bounds: &Bounds) -> Option<String> {
    if bounds.edge != Edge::Wrap {
        return None;
    }
    let [x, y, z] = [Field::X, Field::Y, Field::Z].map(|field| rows.values_of(&field));
    let is_outside = |&row: &usize| {
        let is_z_outside = z.get(row).is_some_and(|&z| z < bounds.bottom || z > bounds.top);
        is_z_outside || !bounds.contains(Vec2::new(x[row], y[row]), 0.0)
    };
    let mut outside = (0..rows.len()).filter(is_outside);
    let first_row = outside.next()?;
    Some(format!(
        "Wrapped {} of {} places into the bounds, since they lay outside. Check the units. \
         The first is {}.",
        1 + outside.count(),
        rows.len(),
        rows.row_name(first_row)
    ))
}

struct CellRule {
    /// A value in this range needs no closer look.
    usual: RangeInclusive<f32>,
    /// Judges any other finite value.
    judge: fn(&Value) -> Result<()>,
}

impl CellRule {
    fn of(field: &Field, is_solid: bool, can_reverse: bool, bounds: &Bounds) -> Self {
        const LARGEST: f32 = LARGEST_NUMBER as f32;
        let has_walls = bounds.edge == Edge::Walls;
        match field {
            Field::Z | Field::Pitch if is_solid => Self { usual: 0.0..=0.0, judge: off_the_ground },
            Field::X if has_walls => Self::between_walls(bounds.min.x, bounds.max.x),
            Field::Y if has_walls => Self::between_walls(bounds.min.y, bounds.max.y),
            Field::Z if has_walls => Self::between_walls(bounds.bottom, bounds.top),
            Field::Pitch => Self {
                usual: -FRAC_PI_2..=FRAC_PI_2,
                judge: |value| decode::strict::<Pitch>(value).map(drop),
            },
            Field::Speed if !can_reverse => Self {
                usual: 0.0..=LARGEST,
                judge: |value| decode::strict::<Amount>(value).map(drop),
            },
            Field::Var(_) => Self { usual: f32::MIN..=f32::MAX, judge: |_| Ok(()) },
            _ => Self {
                usual: -LARGEST..=LARGEST,
                judge: |value| decode::strict::<Number>(value).map(drop),
            },
        }
    }

    fn between_walls(least: f32, most: f32) -> Self {
        let tolerance = WALL_TOLERANCE * least.abs().max(most.abs());
        Self {
            usual: least - tolerance..=most + tolerance,
            judge: |value| Err(Error::invalid(format!("{value} is outside the walls."))),
        }
    }

    fn check(&self, value: f32) -> Result<()> {
        if !value.is_finite() {
            return Err(Error::invalid("Expected a finite number that fits in 32 bits."));
        }
        (self.judge)(&shortest_decimal(value).into())
    }
}

fn off_the_ground(value: &Value) -> Result<()> {
    let cause = format!("Walkers and bugs stand level at z = 0, so this must be 0, not {value}.");
    Err(Error::invalid(cause))
}
