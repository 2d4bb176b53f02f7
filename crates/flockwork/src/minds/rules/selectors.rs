//! The settings by which a rule picks others: a filter for neighbours, and a target.

use crate::json::decode;
use crate::json::name::Name;
use crate::json::quantity::Point;
use flockwork_reader::{Data, Value};
use serde::{Deserialize, Deserializer, Serialize};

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

/// Its four forms have nothing in common, so any mistake gets one message that lists them all.
impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        // Its name is `deserializer::POINT`, which has a plane world refuse a third coordinate.
        #[derive(Deserialize)]
        #[serde(rename = "Point")]
        struct Written(Value);

        let Written(value) = Written::deserialize(input)?;
        let target = match (&value.data, value.members()) {
            (Data::Text(text), _) if text == "player" => Some(Self::Player),
            (Data::List(_), _) => decode::lenient_in(&value, true).ok().map(Self::Point),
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
        { "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 3 },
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
