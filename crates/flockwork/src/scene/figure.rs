//! What a figure explains itself with: plots, and the highlight on an agent. They never affect a run.

use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::formula::Formula;
use crate::json::quantity::{Number, Positive, check_min_max};
use crate::json::table::Table;
use flockwork_reader::{Data, Value};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// The metrics that are single numbers.
const METRICS: [&str; 6] =
    ["polarization", "rotation", "meanSpeed", "nearestDistance", "clusters", "count"];

settings! {
    /// A chart of some measures or metrics.
    pub struct Plot {
        /// Its title.
        pub label: Option<String>,
        /// What its lines show: measures, metrics such as `polarization`, or a group's metrics such as
        /// `sheep.count`.
        pub y: PlotNames,
        /// The measure or the metric along the bottom, which makes a phase plot; time unless given.
        pub x: Option<String>,
        /// The bottom of the y axis. It fits the values unless given.
        pub min: Option<Number>,
        /// The top of the y axis. It fits the values unless given.
        pub max: Option<Number>,
        /// How many of the latest simulated seconds it shows; the whole run unless given.
        pub window: Option<Positive>,
    }
}

/// A list of names. A lone one may be written without brackets.
#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct PlotNames(Vec<String>);

settings! {
    /// Arrows and rings that show why an agent moves as it does.
    pub struct Highlight {
        /// The id of the agent, until the reader picks another. The first that is spawned is 1.
        pub agent: Option<u32> = None,
        /// What is drawn; everything unless given.
        pub show: Vec<Overlay> = [Overlay::Rules, Overlay::Radius, Overlay::Neighbors],
    }
}

settings! {
    /// An arrow for each rule, a ring as far as it senses, or a line to each neighbour.
    #[derive(Copy)]
    pub enum Overlay { Rules, Radius, Neighbors }
}

impl Plot {
    pub fn check(&self, measures: &Table<Formula>) -> Result<()> {
        let PlotNames(names) = &self.y;
        limits::PLOT_NAMES.check_len(names.len()).within("y")?;
        if names.is_empty() {
            return Err(Error::invalid("A plot needs at least one measure or metric.").within("y"));
        }
        for (index, name) in names.iter().enumerate() {
            check_plotted(name, measures).within_item("y", index)?;
        }
        if let Some(name) = &self.x {
            check_plotted(name, measures).within("x")?;
        }
        match (self.min, self.max) {
            (Some(min), Some(max)) => check_min_max(min, max),
            _ => Ok(()),
        }
    }
}

/// Refuses a name that is not a measure, a component of one, or a metric of all agents or of a group.
fn check_plotted(name: &str, measures: &Table<Formula>) -> Result<()> {
    limits::NAME_BYTES.check_len(name.len())?;
    let is_part = name.rsplit_once('.').is_some_and(|(whole, part)| {
        METRICS.contains(&part) || (matches!(part, "x" | "y") && measures.get(whole).is_some())
    });
    if is_part || METRICS.contains(&name) || measures.get(name).is_some() {
        return Ok(());
    }
    Err(Error::unknown("measure or metric", name, &mut measures.names().chain(METRICS)))
}

impl<'de> Deserialize<'de> for PlotNames {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(input)?;
        let items = match &value.data {
            Data::List(items) => &items[..],
            _ => std::slice::from_ref(&value),
        };
        let read_name = |item: &Value| {
            let cause =
                || format!("Expected the name of a measure or a metric, not {}.", item.describe());
            item.text().map(str::to_owned).ok_or_else(|| D::Error::custom(cause()))
        };
        Ok(Self(items.iter().map(read_name).collect::<Result<_, _>>()?))
    }
}

schema!(PlotNames, { "type": ["string", "array"], "items": { "type": "string" } });
