//! A steering mind as scenes write it.

use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::decode;
use crate::json::formula::Weight;
use crate::json::quantity::{Amount, Angle, Positive};
use crate::minds::rules::Rule;
use crate::minds::rules::selectors::Target;
use flockwork_reader::Value;

const MOST_NEAREST: u32 = 1000;

settings! {
    /// A weighted list of filtered rules.
    pub struct Steering {
        /// Other agents whose centres are closer than this are neighbours.
        pub neighbor_radius: Positive = 1.5,
        /// `avoidance` keeps clear of neighbours closer than this; half of `neighborRadius` unless given.
        pub avoidance_radius: Option<Amount> = None,
        /// The wanted velocity is the rules' weighted sum times this, in units a second.
        pub drive: Amount = 10.0,
        /// Each tick the heading turns by a random angle within ± half of this, in radians. In three dimensions, a bird's new direction is drawn evenly from the cap of that half-angle.
        pub noise: Amount = 0.0,
        /// The whole angle that it sees, in radians, centred on its heading; all round unless given.
        pub field_of_view: Option<Angle> = None,
        /// If given, a rule's neighbours are the so many nearest that pass its filter, at any distance.
        pub nearest: Option<u32> = None,
        /// The rules.
        pub rules: Vec<Rule> = [],
    }
}

/// Checks the setting `nearest`, of a steering mind or of a sense.
pub fn check_nearest(nearest: Option<u32>) -> Result<()> {
    if nearest.is_some_and(|count| !(1..=MOST_NEAREST).contains(&count)) {
        let cause = format!("Expected a whole number from 1 to {MOST_NEAREST}.");
        return Err(Error::invalid(cause).within("nearest"));
    }
    Ok(())
}

impl Steering {
    pub fn read(document: &Value, has_z: bool) -> Result<Self> {
        let steering: Self = decode::lenient_in(document, has_z)?;
        steering.check()?;
        Ok(steering)
    }

    /// Checks what the types of the fields cannot.
    pub fn check(&self) -> Result<()> {
        limits::RULES.check_len(self.rules.len()).within("rules")?;
        check_nearest(self.nearest)?;
        for (index, rule) in self.rules.iter().enumerate() {
            rule.as_steer().check().within_item("rules", index)?;
        }
        Ok(())
    }

    /// A line for each radius that reaches beyond `neighborRadius`, where nobody is sensed.
    pub fn warnings(&self) -> Vec<String> {
        let mut radii = vec![("avoidanceRadius", self.avoidance_radius().precise())];
        for rule in &self.rules {
            if let Rule::Zones(zones) = rule {
                radii.push(("repulsionRadius", zones.repulsion_radius.precise()));
                radii.push(("orientationRadius", zones.orientation_radius.precise()));
            }
        }
        // The nearest are sensed at any distance.
        radii.retain(|&(_, radius)| {
            self.nearest.is_none() && radius > self.neighbor_radius.precise()
        });
        let warning = |(name, _)| {
            format!("\"{name}\" is above \"neighborRadius\", and reaches no further than that.")
        };
        radii.into_iter().map(warning).collect()
    }

    /// Whether any of its moves or weights is a formula.
    pub fn has_formulas(&self) -> bool {
        let has_formula = |rule: &Rule| {
            matches!(rule, Rule::Formula(_)) || matches!(rule.weight(), Weight::Formula(_))
        };
        self.rules.iter().any(has_formula)
    }

    /// Everything that its rules steer by.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.rules.iter().flat_map(|rule| rule.as_steer().targets())
    }

    pub fn avoidance_radius(&self) -> Amount {
        self.avoidance_radius.unwrap_or((self.neighbor_radius.precise() / 2.0).into())
    }
}
