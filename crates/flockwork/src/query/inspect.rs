//! One agent in full, and why it moves as it does.

use crate::agents::agent_state::Blackboard;
use crate::base::math::heading;
use crate::json::decode;
use crate::minds::steering::Steerer;
use crate::state::State;
use crate::state::archetype::{AssignedMind, Mind};
use crate::step::brains::Sensors;
use crate::step::trees::CompiledTree;
use flockwork_behavior::Cursor;
use flockwork_reader::{Data, Value};
use glam::Vec2;
use serde::Serialize;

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
    /// In radians, counter-clockwise from +x.
    pub heading: f64,
    /// Along the heading, in units a second.
    pub speed: f64,
    /// The factor that a group or a hive has set on its speed.
    pub speed_factor: f32,
    /// The damage that it can still take.
    pub health: f32,
    /// Its colour.
    pub skin: String,
    /// Its group labels.
    pub groups: Vec<String>,
    /// The label of its hive.
    pub hive: Option<String>,
    /// The mind in charge.
    pub mind: Option<MindView>,
    /// Whether it has been given that mind, and `restore` would take it away.
    pub assigned: bool,
    /// Its own mind, as `restore` would resume it.
    pub remembered: Option<MindView>,
}

/// A rule's share in a steering mind's next move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleView {
    /// The rule's type.
    #[serde(rename = "type")]
    pub rule: &'static str,
    /// Its weight.
    pub weight: f64,
    /// Its move.
    #[serde(rename = "move")]
    pub step: [f64; 2],
    /// The move, shortened to length 1 if it is longer, times the weight.
    pub weighted: [f64; 2],
}

/// JSON whose keys are not promised.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Details(Value);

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
        sensor_radius: f32,
        /// The ids of the agents that it senses now, nearest first.
        agents: Vec<u32>,
        /// The nearest point of each thing that it senses now.
        things: Vec<[f64; 2]>,
        /// Its memory. It displays as JSON.
        memory: Details,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TreeState<'a> {
    /// The nodes that are under way, with what their timers and counters have left.
    begun: Vec<(u32, &'a str, Option<f64>)>,
    target: Option<[f64; 2]>,
    route: Vec<[f64; 2]>,
    speed_multiplier: f32,
    animation: &'static str,
    follows_player: bool,
    watches_player: bool,
    progress: crate::agents::agent_state::Progress,
    memory: Details,
}

fn pair(vector: Vec2) -> [f64; 2] {
    (vector + 0.0).as_dvec2().into()
}

fn memory(blackboard: &Blackboard) -> Details {
    if blackboard.number_memory.is_empty() {
        return Details(decode::parse(&blackboard.json_memory).unwrap_or_else(|_| Value::map()));
    }
    Details(
        Data::List(blackboard.number_memory.iter().map(|&number| number.into()).collect()).into(),
    )
}

impl State {
    pub fn inspect(&self, slot: usize) -> Inspection {
        let (columns, archetype, life) =
            (&self.agents.columns, self.archetype(slot), self.agents.states.get(slot));
        let blank = Blackboard::default();
        let blackboard = life.map_or(&blank, |life| &life.blackboard);
        let mind = match &self.role(slot).mind {
            Mind::None => None,
            Mind::Steering(plan) => Some(self.steering_view(slot, *plan)),
            Mind::Tree(mind) => {
                let hive = mind.unison.and_then(|group| self.groups.list[group].hive.as_ref());
                let plan = life.and_then(|life| life.last_plan);
                Some(self.tree_view(
                    slot,
                    &mind.program,
                    (hive.map_or(&blackboard.cursor, |hive| &hive.cursor), blackboard),
                    plan,
                ))
            }
            Mind::Brain(name) => Some(self.brain_view(slot, name, blackboard)),
        };
        let blackboard = life.and_then(|life| life.remembered.as_deref()).unwrap_or(&blank);
        let remembered = match archetype.assigned.as_ref().and_then(|_| archetype.own_mind()) {
            Some(AssignedMind::Tree { name, .. }) => self
                .archetypes
                .program(&name)
                .map(|it| self.tree_view(slot, it, (&blackboard.cursor, blackboard), None)),
            Some(AssignedMind::Brain(name)) => Some(self.brain_view(slot, &name, blackboard)),
            Some(AssignedMind::Steering(steering)) => Some(idle_steering(&steering)),
            _ => None,
        };
        Inspection {
            id: columns.id[slot],
            prefab: (*archetype.prefab).to_owned(),
            body: archetype.settings.body.name(),
            radius: archetype.settings.body.radius().precise(),
            x: columns.x[slot].into(),
            y: columns.y[slot].into(),
            heading: heading(columns.direction(slot)).into(),
            speed: columns.speed[slot].into(),
            speed_factor: archetype.speed_factor,
            health: archetype.settings.health.get() - life.map_or(0.0, |life| life.damage),
            skin: archetype.skin().to_owned(),
            groups: archetype.groups.iter().map(|label| (**label).to_owned()).collect(),
            hive: archetype.hive.as_deref().map(str::to_owned),
            mind,
            assigned: archetype.assigned.is_some(),
            remembered,
        }
    }

    fn steering_view(&self, slot: usize, plan: u32) -> MindView {
        let plan = &self.archetypes.plans[plan as usize];
        let (mut view, explained) =
            (idle_steering(&plan.steering), Steerer::explain(self, plan, slot));
        if let MindView::Steering { neighbors, rules, wanted, .. } = &mut view {
            *neighbors =
                explained.neighbors.iter().map(|&slot| self.agents.columns.id[slot]).collect();
            *wanted = pair(explained.wanted);
            for (rule, (step, weighted)) in rules.iter_mut().zip(explained.rules) {
                (rule.step, rule.weighted) = (pair(step), pair(weighted));
            }
        }
        view
    }

    fn tree_view(
        &self,
        slot: usize,
        program: &CompiledTree,
        (place, blackboard): (&Cursor, &Blackboard),
        plan: Option<u32>,
    ) -> MindView {
        let nodes = program.tree.outline(place, self.environment.precise_dt);
        let state = TreeState {
            begun: (0..)
                .zip(&nodes)
                .filter(|(_, node)| node.begun)
                .map(|(index, node)| (index, node.name, node.left))
                .collect(),
            target: blackboard.target.map(pair),
            route: blackboard
                .route
                .ahead()
                .chain(blackboard.route.is_partial.then_some(blackboard.route.goal))
                .map(pair)
                .collect(),
            speed_multiplier: blackboard
                .speed_multiplier
                .unwrap_or(self.role(slot).body.starting_multiplier()),
            animation: if blackboard.is_walking { "walk" } else { "stand" },
            follows_player: blackboard.follows_player,
            watches_player: blackboard.watches_player,
            progress: blackboard.progress,
            memory: memory(blackboard),
        };
        MindView::Tree {
            name: (*program.name).to_owned(),
            running: program.tree.running(place).into_iter().map(str::to_owned).collect(),
            state: Details(decode::to_value(&state)),
            nodes: Details(decode::to_value(&nodes)),
            steering: plan.map(|plan| Box::new(self.steering_view(slot, plan))),
        }
    }

    fn brain_view(&self, slot: usize, name: &str, blackboard: &Blackboard) -> MindView {
        let (columns, life) =
            (&self.agents.columns, self.agents.states.get(slot).cloned().unwrap_or_default());
        let (mut sensors, sensor_radius) =
            (Sensors::default(), self.role(slot).settings.sensor_range());
        sensors.sense(&self.environment, columns, slot, sensor_radius);
        let stopped = self.library.brain(name).and_then(|brain| brain.stopped.clone());
        MindView::Brain {
            name: name.to_owned(),
            accel: life.accel.into(),
            turn: life.turn.into(),
            error: life.cues.error.map(String::from).or(stopped),
            collided: life.collided,
            sensor_radius,
            agents: sensors.agents.iter().map(|found| columns.id[found.slot]).collect(),
            things: sensors
                .things
                .iter()
                .map(|found| pair(columns.position(slot) + found.offset))
                .collect(),
            memory: memory(blackboard),
        }
    }
}

/// A composite with no moves worked out.
fn idle_steering(steering: &crate::minds::steering::Steering) -> MindView {
    let rules = steering.rules.iter().map(|it| RuleView {
        rule: it.name(),
        weight: it.weight().precise(),
        step: [0.0; 2],
        weighted: [0.0; 2],
    });
    MindView::Steering {
        neighbors: Vec::new(),
        rules: rules.collect(),
        wanted: [0.0; 2],
        neighbor_radius: steering.neighbor_radius.precise(),
        avoidance_radius: steering.avoidance_radius().precise(),
        field_of_view: steering.field_of_view.map(|angle| angle.precise()),
    }
}
