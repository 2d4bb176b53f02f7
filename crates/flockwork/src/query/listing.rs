//! Lists of agents, looks, poses and groups.

use crate::agents::agent_state::AgentState;
use crate::base::math::{heading, pitch};
use crate::minds::rules::selectors::Target;
use crate::scene::color_by::ColorBy;
use crate::scene::prefab::Silhouette;
use crate::space::environment::Environment;
use crate::space::variables::Variable;
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::state::compiled_archetype::{CompiledArchetype, Mind};
use glam::Vec3;
use serde::Serialize;

/// Copies of agents' columns, in id order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AgentTable {
    /// The ids.
    pub id: Vec<u32>,
    /// The positions.
    pub x: Vec<f32>,
    /// The positions; y points up.
    pub y: Vec<f32>,
    /// The heights. It is empty in the plane, as `pitch` is.
    pub z: Vec<f32>,
    /// In radians, counter-clockwise from +x.
    pub heading: Vec<f32>,
    /// In radians, up from the xy-plane.
    pub pitch: Vec<f32>,
    /// Along the heading, in units a second.
    pub speed: Vec<f32>,
    /// The name and the values of each var that any prefab has. An agent that lacks one has 0.
    pub vars: Vec<(String, Vec<f32>)>,
}

impl AgentTable {
    /// The values of the var of this name.
    pub fn var(&self, name: &str) -> Option<&[f32]> {
        let (_, values) = self.vars.iter().find(|(known, _)| known == name)?;
        Some(values)
    }
}

/// What a renderer needs to know of the agents that share it.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Look {
    /// The name of their prefab.
    pub prefab: String,
    /// `bird`, `walker` or `bug`.
    pub body: &'static str,
    /// Their colour.
    pub skin: String,
    /// The radius of their bodies.
    pub radius: f64,
    /// Their group labels.
    pub groups: Vec<String>,
    /// The label of their hive.
    pub hive: Option<String>,
    /// Whether that hive runs one tree for all of them.
    pub unison: bool,
    /// Whether their mind may react to the player.
    pub senses_player: bool,
    /// Whether they steer round obstacles.
    pub avoids_obstacles: bool,
    silhouette: Option<Silhouette>,
    #[serde(skip_serializing_if = "Option::is_none")]
    color_by: Option<ColorBy>,
}

/// A label that is registered, or that some agent carries.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupInfo {
    /// The label.
    pub label: String,
    /// The ids of its carriers.
    pub members: Vec<u32>,
    /// Its hive, if it has one.
    pub hive: Option<HiveInfo>,
}

/// A hive.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HiveInfo {
    /// Its id. Hives are numbered apart from agents.
    pub id: u32,
    /// The tree that it was registered with or last passed on.
    pub behavior: Option<String>,
    /// Whether it runs one tree for all of its members.
    pub unison: bool,
    /// The ids of its members.
    pub members: Vec<u32>,
}

/// The flags of a pose, which tell a renderer how to draw an agent.
const WALKING: u8 = 1;
const JUST_COLLIDED: u8 = 2;
const JUST_STRUCK: u8 = 4;
const JUST_HURT: u8 = 8;
const FLEEING: u8 = 16;
/// How long a collision, a blow or a wound shows, in seconds. It shows for at least one tick.
const CUE_SECONDS: f32 = 0.25;

/// Copies of all agents, or of those that carry a label.
pub fn agent_table(state: &State, label: Option<&str>) -> AgentTable {
    let slots = state.slots_where(&|archetype| label.is_none_or(|label| archetype.carries(label)));
    let columns = &state.agents.columns;
    let column = |read: &dyn Fn(usize) -> f32| slots.iter().map(|&slot| read(slot)).collect();
    AgentTable {
        id: slots.iter().map(|&slot| columns.id[slot]).collect(),
        x: column(&|slot| columns.x[slot]),
        y: column(&|slot| columns.y[slot]),
        z: if columns.has_z { column(&|slot| columns.z[slot]) } else { Vec::new() },
        pitch: if columns.has_z {
            column(&|slot| pitch(columns.direction_xyz(slot)))
        } else {
            Vec::new()
        },
        heading: column(&|slot| heading(columns.direction(slot))),
        speed: column(&|slot| columns.speed[slot]),
        vars: columns
            .vars
            .iter()
            .map(|Variable { name, values }| {
                (
                    name.clone(),
                    column(&|slot| if values[slot].is_nan() { 0.0 } else { values[slot] + 0.0 }),
                )
            })
            .collect(),
    }
}

/// One look for each archetype.
pub fn looks(state: &State) -> Vec<Look> {
    let look = |(archetype, compiled): (&Archetype, &CompiledArchetype)| {
        let plan = state.table().plan_of(compiled);
        let senses_player = match plan {
            Some(plan) => plan.settings.targets().any(|target| *target == Target::Player),
            None => compiled.tree_mind().is_some(),
        };
        let has_player_formula =
            compiled.formulas.as_ref().is_some_and(|formulas| formulas.usage.reads_player);
        let senses_player = senses_player || has_player_formula || state.model.usage.reads_player;
        Look {
            prefab: archetype.prefab.as_str().to_owned(),
            body: compiled.body.name(),
            skin: archetype.skin().to_owned(),
            radius: archetype.settings.body.radius().precise(),
            groups: archetype.groups.iter().map(|label| label.as_str().to_owned()).collect(),
            hive: archetype.hive.as_deref().map(str::to_owned),
            unison: archetype.is_in_unison(),
            senses_player,
            avoids_obstacles: match &compiled.mind {
                Mind::Driven { avoided_layers } => !avoided_layers.is_empty(),
                _ => plan.is_some_and(|plan| !plan.avoided_layers.is_empty()),
            },
            silhouette: archetype.settings.silhouette,
            color_by: archetype.settings.color_by.as_ref().map(ColorBy::filled),
        }
    };
    state.archetypes.iter().zip(&state.table().compiled).map(look).collect()
}

/// Fills in the pose of each slot.
pub fn poses(state: &State, poses: &mut Vec<u8>) {
    let states = &state.agents.states;
    poses.resize(state.agents.columns.len(), 0);
    // This runs for every frame, and a world of birds has no states to look at.
    if states.is_empty() {
        poses.fill(0);
        return;
    }
    for (slot, pose) in poses.iter_mut().enumerate() {
        *pose = states.get(slot).map_or(0, |agent| pose_of(agent, &state.environment));
    }
    if state.agents.overrides.is_empty() {
        return;
    }
    // The tree of a driven agent is not run, so it cannot say whether the agent walks.
    for slot in state.slots_where(&|archetype| archetype.is_driven) {
        let is_walking = state.agents.overrides.of(slot).velocity != Vec3::ZERO;
        poses[slot] = poses[slot] & !WALKING | if is_walking { WALKING } else { 0 };
    }
}

#[inline(always)]
fn pose_of(agent: &AgentState, environment: &Environment) -> u8 {
    let is_recent = |timestamp: u32| {
        let age = environment.timestamp().wrapping_sub(timestamp);
        timestamp != 0 && age as f32 <= (CUE_SECONDS / environment.dt).max(1.0)
    };
    let flag_if = |flag: u8, holds: bool| if holds { flag } else { 0 };
    flag_if(WALKING, agent.blackboard.is_walking)
        | flag_if(JUST_COLLIDED, is_recent(agent.cues.bumped))
        | flag_if(JUST_STRUCK, is_recent(agent.cues.struck))
        | flag_if(JUST_HURT, is_recent(agent.cues.hurt))
        | flag_if(FLEEING, agent.is_fleeing)
}

/// Every label that is registered or carried, in alphabetical order.
pub fn groups(state: &State) -> Vec<GroupInfo> {
    let ids_where = |label: &str, test: fn(&Archetype, &str) -> bool| {
        let mut indexes = state.archetypes.reached_by(label);
        indexes.retain(|&index| test(&state.archetypes[index as usize], label));
        let slots = state.slots_of_archetypes(&indexes);
        slots.into_iter().map(|slot| state.agents.columns.id[slot]).collect()
    };
    let describe = |label: &str| GroupInfo {
        label: label.to_owned(),
        members: ids_where(label, Archetype::carries),
        hive: state.groups.hive(label).map(|hive| HiveInfo {
            id: hive.id,
            behavior: hive.behavior.as_deref().map(str::to_owned),
            unison: hive.unison,
            members: ids_where(label, Archetype::is_in_hive),
        }),
    };
    state.labels().into_iter().map(describe).collect()
}
