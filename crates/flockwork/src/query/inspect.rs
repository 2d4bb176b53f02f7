//! Describes one agent in full.

use super::inspection::{Details, Inspection, MindView, to_pair, to_z};
use super::model_view::senses_and_steps;
use super::steering_view::{idle_steering_view, steering_view};
use crate::agents::agent_state::{AgentState, Blackboard};
use crate::base::math::{heading, pitch};
use crate::json::decode;
use crate::neighbors::sensors::Sensors;
use crate::state::State;
use crate::state::archetype::MindSpec;
use crate::state::compiled_archetype::Mind;
use crate::state::compiled_tree::CompiledTree;
use flockwork_behavior::Cursor;
use flockwork_reader::{Data, Value};
use serde::Serialize;

/// The `state` of a tree's view.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TreeState<'a> {
    /// For each node that is under way: its index, its name, and what its timer or counter has left.
    begun: Vec<(u32, &'a str, Option<f64>)>,
    target: Option<[f64; 2]>,
    route: Vec<[f64; 2]>,
    speed_multiplier: f32,
    animation: &'static str,
    follows_player: bool,
    watches_player: bool,
    progress: ProgressView,
    memory: Details,
}

#[derive(Serialize)]
struct ProgressView {
    seconds: f32,
    wanted: f32,
    covered: f32,
}

/// The agent that is being described.
struct Subject<'a> {
    state: &'a State,
    slot: usize,
    /// Its own state, or a blank one if it has none.
    agent: &'a AgentState,
}

pub fn inspect(state: &State, slot: usize) -> Inspection {
    let blank = AgentState::default();
    let agent = state.agents.states.get(slot).unwrap_or(&blank);
    let subject = Subject { state, slot, agent };
    let columns = &state.agents.columns;
    let archetype = state.archetype_of(slot);
    let (senses, steps) = senses_and_steps(state, slot);
    Inspection {
        id: columns.id[slot],
        prefab: archetype.prefab.as_str().to_owned(),
        body: state.compiled_archetype_of(slot).body.name(),
        radius: archetype.settings.body.radius().precise(),
        x: columns.x[slot].into(),
        y: columns.y[slot].into(),
        z: to_z(columns.position_xyz(slot), columns.has_z),
        pitch: columns.has_z.then(|| pitch(columns.direction_xyz(slot)).into()),
        heading: heading(columns.direction(slot)).into(),
        speed: columns.speed[slot].into(),
        speed_factor: state.speed_factor_of(slot),
        health: archetype.settings.health.get() - agent.damage,
        skin: archetype.skin().to_owned(),
        groups: archetype.groups.iter().map(|label| label.as_str().to_owned()).collect(),
        hive: archetype.hive.as_deref().map(str::to_owned),
        mind: subject.mind_in_charge(),
        driven: archetype.is_driven.then(|| subject.driven_velocity()),
        assigned: archetype.assigned.is_some(),
        remembered: subject.remembered_mind(),
        vars: columns
            .vars
            .of(slot)
            .map(|(name, value)| (name.to_owned(), (value + 0.0).into()))
            .collect(),
        senses,
        steps,
    }
}

impl Subject<'_> {
    fn mind_in_charge(&self) -> Option<MindView> {
        let blackboard = &self.agent.blackboard;
        Some(match &self.state.compiled_archetype_of(self.slot).mind {
            Mind::None => return None,
            Mind::Steering(plan) => steering_view(self.state, self.slot, *plan),
            Mind::Tree(mind) => {
                let hive =
                    mind.unison_group.and_then(|group| self.state.groups.list[group].hive.as_ref());
                let cursor = hive.map_or(&blackboard.cursor, |hive| &hive.cursor);
                // A new table numbers its plans anew, so an index from before it means nothing.
                let plan = self.agent.last_plan.filter(|_| self.state.archetypes.has_run);
                self.tree_view(&mind.tree, cursor, blackboard, plan)
            }
            Mind::Brain(name) => self.brain_view(name, blackboard),
            Mind::Driven { .. } => {
                self.idle_mind(self.state.archetype_of(self.slot).mind()?, blackboard)?
            }
        })
    }

    fn driven_velocity(&self) -> Vec<f64> {
        let velocity = self.state.agents.overrides.of(self.slot).velocity + 0.0;
        let axis_count = if self.state.has_z() { 3 } else { 2 };
        velocity.to_array()[..axis_count]
            .iter()
            .map(|&part| decode::shortest_decimal(part))
            .collect()
    }

    /// Its own mind, if it has been assigned another.
    fn remembered_mind(&self) -> Option<MindView> {
        let archetype = self.state.archetype_of(self.slot);
        archetype.assigned.as_ref()?;
        let blank = Blackboard::default();
        let blackboard = self.agent.remembered.as_deref().unwrap_or(&blank);
        self.idle_mind(archetype.own_mind()?, blackboard)
    }

    /// A mind that does not move the agent at present.
    fn idle_mind(&self, mind: MindSpec, blackboard: &Blackboard) -> Option<MindView> {
        Some(match mind {
            MindSpec::Tree { name, .. } => self.tree_view(
                self.state.archetypes.tree(&name)?,
                &blackboard.cursor,
                blackboard,
                None,
            ),
            MindSpec::Brain(name) => self.brain_view(&name, blackboard),
            MindSpec::Steering(steering) => idle_steering_view(&steering, self.state.has_z()),
            MindSpec::Unison => {
                let label = self.state.archetype_of(self.slot).hive.as_ref()?;
                let hive = self.state.groups.hive(label)?;
                let tree = self.state.archetypes.tree(hive.unison_tree()?)?;
                self.tree_view(tree, &hive.cursor, blackboard, None)
            }
        })
    }

    /// `plan` is that of the `steer` leaf that ran on the last tick, if one did.
    fn tree_view(
        &self,
        tree: &CompiledTree,
        cursor: &Cursor,
        blackboard: &Blackboard,
        plan: Option<u32>,
    ) -> MindView {
        let nodes = tree.tree.outline(cursor, self.state.environment.precise_dt);
        let begun = (0..).zip(&nodes).filter(|(_, node)| node.begun);
        let route = &blackboard.route;
        let unplanned_rest = route.is_partial.then_some(route.goal);
        let default_multiplier =
            self.state.compiled_archetype_of(self.slot).body.default_speed_multiplier();
        let progress = blackboard.progress;
        let tree_state = TreeState {
            begun: begun.map(|(index, node)| (index, node.name, node.left)).collect(),
            target: blackboard.target.map(to_pair),
            route: route.ahead().chain(unplanned_rest).map(to_pair).collect(),
            speed_multiplier: blackboard.speed_multiplier.unwrap_or(default_multiplier),
            animation: if blackboard.is_walking { "walk" } else { "stand" },
            follows_player: blackboard.follows_player,
            watches_player: blackboard.watches_player,
            progress: ProgressView {
                seconds: progress.seconds,
                wanted: progress.wanted,
                covered: progress.covered,
            },
            memory: memory(blackboard),
        };
        MindView::Tree {
            name: tree.name.as_str().to_owned(),
            running: tree.tree.running(cursor).into_iter().map(str::to_owned).collect(),
            state: Details(decode::to_value(&tree_state)),
            nodes: Details(decode::to_value(&nodes)),
            steering: plan.map(|plan| Box::new(steering_view(self.state, self.slot, plan))),
        }
    }

    fn brain_view(&self, name: &str, blackboard: &Blackboard) -> MindView {
        let Self { state, slot, agent } = *self;
        let columns = &state.agents.columns;
        let sensor_radius = state.archetype_of(slot).settings.sensor_range();
        let mut sensors = Sensors::default();
        sensors.sense(&state.environment, columns, slot, sensor_radius);
        let stopped = state.library.brain(name).and_then(|brain| brain.stopped.as_deref());
        let position = columns.position_xyz(slot);
        let things = sensors.things.iter().map(|sensed| position + sensed.offset);
        MindView::Brain {
            name: name.to_owned(),
            accel: agent.accel.into(),
            turn: agent.turn.into(),
            error: agent.cues.error.as_deref().or(stopped).map(str::to_owned),
            collided: agent.collided,
            sensor_radius,
            agents: sensors.agents.iter().map(|sensed| columns.id[sensed.slot]).collect(),
            things: things.clone().map(|point| to_pair(point.truncate())).collect(),
            things_z: columns.has_z.then(|| things.filter_map(|point| to_z(point, true)).collect()),
            memory: memory(blackboard),
        }
    }
}

/// A Rust function's list of numbers, or else a JavaScript function's object.
fn memory(blackboard: &Blackboard) -> Details {
    if blackboard.number_memory.is_empty() {
        return Details(decode::parse(&blackboard.json_memory).unwrap_or_else(|_| Value::map()));
    }
    let numbers = blackboard.number_memory.iter().map(|&number| Value::from(number));
    Details(Data::List(numbers.collect()).into())
}
