//! What [`crate::World::inspect`] answers.

use crate::json::decode::shortest_decimal;
use flockwork_reader::Value;
use glam::{Vec2, Vec3};
use serde::{Serialize, Serializer};

/// One agent.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Inspection {
    /// Its id.
    pub id: u32,
    /// The name of its prefab.
    pub prefab: String,
    /// `bird`, `walker` or `bug`.
    pub body: &'static str,
    /// The radius of its body.
    pub radius: f64,
    /// Its position.
    pub x: f64,
    /// Its position; y points up.
    pub y: f64,
    /// Its height, in three dimensions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<f64>,
    /// In radians, counter-clockwise from +x.
    pub heading: f64,
    /// In radians up from the xy-plane, in three dimensions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pitch: Option<f64>,
    /// Along the heading, in units a second.
    pub speed: f64,
    /// The factor on its speed, which it has been given alone or with its group.
    #[serde(serialize_with = "as_shortest_decimal")]
    pub speed_factor: f32,
    /// The damage that it can still take.
    #[serde(serialize_with = "as_shortest_decimal")]
    pub health: f32,
    /// Its colour.
    pub skin: String,
    /// Its group labels.
    pub groups: Vec<String>,
    /// The label of its hive.
    pub hive: Option<String>,
    /// The mind in charge.
    pub mind: Option<MindView>,
    /// The wanted velocity that stands in for that mind, while it is driven. It has a z in three
    /// dimensions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driven: Option<Vec<f64>>,
    /// Whether it has been given that mind, and `restore` would take it away.
    pub assigned: bool,
    /// Its own mind, as `restore` would resume it.
    pub remembered: Option<MindView>,
    /// The name and the value of each of its vars, in the order of their names.
    #[serde(serialize_with = "as_object")]
    pub vars: Vec<(String, f64)>,
    /// The name of each of its senses, with the ids of the agents or obstacles in it, nearest first.
    #[serde(serialize_with = "as_object")]
    pub senses: Vec<(String, Vec<u32>)>,
    /// Its steps.
    pub steps: Vec<StepView>,
}

/// One of an agent's steps, as the world now stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StepView {
    /// Its label.
    pub label: Option<String>,
    /// Whether its `when` holds, or it has none. It is false if there is nothing for it to claim.
    pub when: bool,
    /// The value of its `rate`, if it has one and has anything to claim.
    pub rate: Option<f64>,
}

/// A rule's share in a steering mind's next move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleView {
    /// The rule's type.
    #[serde(rename = "type")]
    pub rule: &'static str,
    /// The label of a `formula` rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Its weight.
    pub weight: f64,
    /// Its move.
    #[serde(rename = "move")]
    pub step: [f64; 2],
    /// The z of its move, in three dimensions.
    #[serde(rename = "moveZ", skip_serializing_if = "Option::is_none")]
    pub step_z: Option<f64>,
    /// The move times the weight. Any move but a formula's is first shortened to length 1.
    pub weighted: [f64; 2],
    /// The z of that, in three dimensions.
    #[serde(rename = "weightedZ", skip_serializing_if = "Option::is_none")]
    pub weighted_z: Option<f64>,
}

/// JSON whose keys are not promised.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Details(pub(super) Value);

impl std::fmt::Display for Details {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

/// The state of a mind.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum MindView {
    /// Steering rules, worked out as the next tick will.
    #[non_exhaustive]
    Steering {
        /// The ids of those whom it perceives, before any filter.
        neighbors: Vec<u32>,
        /// Each rule's share.
        rules: Vec<RuleView>,
        /// The wanted velocity: the sum of the weighted moves, times `drive`.
        wanted: [f64; 2],
        /// Its z, in three dimensions.
        #[serde(skip_serializing_if = "Option::is_none")]
        wanted_z: Option<f64>,
        /// How far it perceives.
        neighbor_radius: f64,
        /// How near is too near.
        avoidance_radius: f64,
        /// The whole angle that it sees, if not all round.
        field_of_view: Option<f64>,
    },
    /// A behaviour tree.
    #[non_exhaustive]
    Tree {
        /// The tree's name.
        name: String,
        /// The names of the nodes from the root to the running leaf.
        running: Vec<String>,
        /// Timers, counters, target, route and speed multiplier. It displays as JSON.
        state: Details,
        /// Every node in depth-first order. It displays as JSON.
        nodes: Details,
        /// The composite of the `steer` leaf that ran on the last tick.
        #[serde(skip_serializing_if = "Option::is_none")]
        steering: Option<Box<MindView>>,
    },
    /// A brain.
    #[non_exhaustive]
    Brain {
        /// The brain's name.
        name: String,
        /// The acceleration that it chose on the last tick, held to the body's range.
        accel: f64,
        /// The turn rate that it chose on the last tick, held to the body's range.
        turn: f64,
        /// Why it failed on the last tick.
        error: Option<String>,
        /// Whether it collided on the last tick.
        collided: bool,
        /// How far it senses.
        #[serde(serialize_with = "as_shortest_decimal")]
        sensor_radius: f32,
        /// The ids of the agents that it senses now, nearest first.
        agents: Vec<u32>,
        /// The nearest point of each thing that it senses now.
        things: Vec<[f64; 2]>,
        /// The z of each of those, in three dimensions.
        #[serde(skip_serializing_if = "Option::is_none")]
        things_z: Option<Vec<f64>>,
        /// Its memory. It displays as JSON.
        memory: Details,
    },
}

/// A vector as an answer gives it. Adding zero turns −0 into 0.
pub(super) fn to_pair(vector: Vec2) -> [f64; 2] {
    (vector + 0.0).as_dvec2().into()
}

/// The z of a vector as an answer gives it, if the world has one.
pub(super) fn to_z(vector: Vec3, has_z: bool) -> Option<f64> {
    has_z.then_some((vector.z + 0.0).into())
}

fn as_shortest_decimal<S: Serializer>(number: &f32, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(shortest_decimal(*number))
}

fn as_object<S: Serializer, T: Serialize>(
    members: &[(String, T)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(members.iter().map(|(name, value)| (name, value)))
}
