//! A steering mind as scenes write it.

use super::rules::Rule;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::decode;
use crate::json::name::Name;
use crate::json::quantity::{Amount, Arc, Number, Point, Positive};
use flockwork_reader::{Data, Value};
use serde::{Deserialize, Deserializer, Serialize};

settings! {
    /// A weighted list of filtered rules.
    pub struct Steering {
        /// Other agents whose centres are closer than this are neighbours.
        pub neighbor_radius: Positive = 1.5,
        /// `avoidance` keeps clear of neighbours closer than this; half of `neighborRadius` unless given.
        pub avoidance_radius: Option<Amount> = None,
        /// The wanted velocity is the rules' weighted sum times this, in units a second.
        pub drive: Amount = 10.0,
        /// Each tick the heading turns by a random angle within ± half of this, in radians.
        pub noise: Amount = 0.0,
        /// The whole angle that it sees, in radians, centred on its heading; all round unless given.
        pub field_of_view: Option<Arc> = None,
        /// If given, a rule's neighbours are the so many nearest that pass its filter, at any distance.
        pub nearest: Option<u32> = None,
        /// The rules.
        pub rules: Vec<Rule> = [],
    }
}

impl Steering {
    pub fn read(document: &Value) -> Result<Self> {
        let steering: Self = decode::lenient(document)?;
        steering.check().map(|()| steering)
    }

    pub fn check(&self) -> Result<()> {
        limits::RULES.check_len(self.rules.len()).within("rules")?;
        if self.nearest.is_some_and(|count| !(1..=1000).contains(&count)) {
            return Err(Error::invalid("Expected a whole number from 1 to 1000.").within("nearest"));
        }
        self.rules
            .iter()
            .enumerate()
            .try_for_each(|(index, rule)| rule.check().within_item("rules", index))
    }

    pub fn targets_player(&self) -> bool {
        self.rules.iter().any(|rule| rule.targets().contains(&Some(&Target::Player)))
    }

    pub fn avoidance_radius(&self) -> Amount {
        self.avoidance_radius.unwrap_or(Amount::from(self.neighbor_radius.precise() / 2.0))
    }
}

settings! {
    /// Which neighbours a rule sees. An agent's flock is its first group label, or else its prefab.
    pub enum Filter {
        /// Every neighbour.
        All,
        /// Those of its own flock.
        SameFlock,
        /// Those of any other flock.
        OtherFlocks,
        /// Those that carry this label.
        Group(Name),
    }
}

/// What a rule steers by.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Target {
    Player,
    Agent(u32),
    /// The nearest other member, at any distance.
    Group(Name),
    #[serde(untagged)]
    Point(Point),
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(input)?;
        let target = match (&value.data, value.members()) {
            (Data::Text(text), _) if text == "player" => Some(Self::Player),
            (Data::List(_), _) => decode::lenient(&value).ok().map(Self::Point),
            (_, [(key, id)]) if key == "agent" => decode::lenient(id).ok().map(Self::Agent),
            (_, [(key, label)]) if key == "group" => decode::lenient(label).ok().map(Self::Group),
            _ => None,
        };
        let cause = r#"A target is [x, y] within ±1000000, "player", { "agent": id } or { "group": label }."#;
        target.ok_or_else(|| serde::de::Error::custom(cause))
    }
}

schema!(Target, {
    "description": "A point, the player, an agent, or the nearest member of a group.",
    "oneOf": [
        { "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 },
        { "type": "string", "const": "player" },
        {
            "type": "object",
            "properties": { "agent": { "type": "integer", "minimum": 1 } },
            "required": ["agent"],
            "additionalProperties": false
        },
        {
            "type": "object",
            "properties": { "group": { "type": "string" } },
            "required": ["group"],
            "additionalProperties": false
        }
    ]
});

pub type Weight = Number;
