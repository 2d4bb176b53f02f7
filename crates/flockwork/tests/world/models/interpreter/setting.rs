//! A random world as plain data, and what its agents sense, by looking at all pairs.
//!
//! Agents stand on a lattice of sixteenths. So offsets and squared distances are exact, and there are
//! many ties, and many agents right on the rim of a sense or the side of a cell.

use super::estimate::*;
use crate::*;

const LATTICE: f64 = 1.0 / 16.0;
pub const MIN: [f64; 2] = [-4.0, -3.0];
pub const CELL_SIZE: f64 = 15.0 * LATTICE;
/// Both are odd, so no two agents are just half the world apart.
pub const CELL_COUNTS: [usize; 2] = [9, 7];
const SIZE: [f64; 2] = [9.0 * CELL_SIZE, 7.0 * CELL_SIZE];
/// An inexact distance or angle that is this near to a limit could fall on either side of it.
const CLOSE_CALL: f64 = 1e-4;
/// The error of the nearest point of an obstacle: a few roundings of a coordinate.
const OBSTACLE_ERROR: f64 = 4e-6;

pub struct Kind {
    pub prefab: &'static str,
    pub labels: &'static [&'static str],
    pub radius: f64,
}

/// The last has no vars and no formulas.
pub const KINDS: [Kind; 3] = [
    Kind { prefab: "ant", labels: &["red"], radius: 0.25 },
    Kind { prefab: "bee", labels: &["blue", "striped"], radius: 0.125 },
    Kind { prefab: "cow", labels: &["red", "striped"], radius: 0.5 },
];

pub struct Agent {
    pub id: u32,
    pub kind: &'static Kind,
    pub position: [f64; 2],
    pub heading: f64,
    pub speed: f64,
    /// `a` and `b`.
    pub vars: Option<[f64; 2]>,
}

pub struct Circle {
    at: [f64; 2],
    radius: f64,
    layer: &'static str,
}

/// An agent or an obstacle that is sensed.
#[derive(Clone, Copy)]
pub struct Sensed<'a> {
    pub id: u32,
    pub agent: Option<&'a Agent>,
    pub offset: [Estimate; 2],
}

impl Sensed<'_> {
    fn distance(&self) -> f64 {
        self.offset.iter().map(|part| part.value * part.value).sum::<f64>().sqrt()
    }
}

pub struct Setting {
    pub edge: &'static str,
    pub agents: Vec<Agent>,
    pub circles: Vec<Circle>,
    /// As a prefab has them.
    pub senses: Value,
}

impl Setting {
    pub fn random(dice: &mut Dice, count: u32) -> Self {
        let edge = dice.pick(&["open", "walls", "wrap"]);
        // In an open world, some stand outside the patches.
        let spread = if edge == "open" { dice.pick(&[1.0, 1.5, 6.0]) } else { 1.0 };
        let agents = (1..=count).map(|id| random_agent(dice, id, spread)).collect();
        let circles = (0..dice.below(9))
            .map(|_| Circle {
                at: [0, 1].map(|axis| MIN[axis] + dice.between(0.5, SIZE[axis] - 0.5)),
                radius: dice.between(0.1, 0.4),
                layer: dice.pick(&["rock", "rock", "bush"]),
            })
            .collect();
        let mut senses = json!({ "near": random_sense(dice), "others": random_sense(dice) });
        senses["things"] = random_sense(dice);
        senses["things"]["filter"] = Value::Null;
        senses["things"]["layer"] = "rock".into();
        senses["things"]["radius"] = dice.pick(&[1.0, 3.0, 12.0]).into();
        Self { edge, agents, circles, senses }
    }

    /// The scene, but for the formulas.
    pub fn scene(&self) -> Value {
        let max = [MIN[0] + SIZE[0], MIN[1] + SIZE[1]];
        let spawn = self.agents.iter().map(|agent| {
            json!({
                "prefab": agent.kind.prefab, "at": agent.position,
                "heading": agent.heading, "speed": agent.speed,
                "vars": agent.vars.map(|[a, b]| json!({ "a": a, "b": b })),
            })
        });
        let obstacles = self.circles.iter().map(|Circle { at, radius, layer }| {
            json!({ "shape": "circle", "at": at, "radius": radius, "layer": layer, "solid": false })
        });
        let mut scene = json!({
            "dt": 0.25,
            "bounds": { "type": self.edge, "min": MIN, "max": max },
            "params": { "gain": -1.5 },
            "vars": { "level": 0.75 },
            "patches": {
                "size": CELL_SIZE, "min": MIN, "max": max, "vars": { "soil": "random(-2, 2)" },
            },
            "prefabs": { "thinker": { "vars": { "a": 0, "b": 0 }, "senses": self.senses } },
            "spawn": spawn.collect::<Value>(),
            "obstacles": obstacles.collect::<Value>(),
        });
        for Kind { prefab, labels, radius } in KINDS {
            scene["prefabs"][prefab] = json!({
                "parent": (prefab != "cow").then_some("thinker"),
                "groups": labels,
                "body": { "radius": radius, "maxSpeed": 1e6 },
            });
        }
        scene
    }

    fn offset(&self, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            let offset = to[axis] - from[axis];
            let laps = if self.edge == "wrap" { (offset / SIZE[axis]).round() } else { 0.0 };
            offset - laps * SIZE[axis]
        })
    }

    /// What is in one of an agent's senses, nearest first. It is `None` if that is too close to call.
    pub fn sensed(&self, me: &Agent, sense: &str) -> Option<Vec<Sensed<'_>>> {
        let sense = &self.senses[sense];
        let radius = sense["radius"].as_f64().unwrap_or(f64::INFINITY);
        let mut all = match sense["layer"].as_str() {
            Some(layer) => self.obstacles_round(me, layer, radius)?,
            None => self.agents_round(me, &sense["filter"]),
        };
        all.retain(|it| it.distance() < radius);
        if let Some(field) = sense["fieldOfView"].as_f64() {
            let excess = |it: &Sensed| {
                let bearing = it.offset[1].value.atan2(it.offset[0].value);
                flockwork::angle_diff(bearing, me.heading).abs() - field / 2.0
            };
            if all.iter().any(|it| it.distance() == 0.0 || excess(it).abs() < CLOSE_CALL) {
                return None;
            }
            all.retain(|it| excess(it) < 0.0);
        }
        // The sort is stable, so ties stay in the order of ids.
        all.sort_by(|a, b| a.distance().total_cmp(&b.distance()));
        all.truncate(sense["nearest"].as_u64().map_or(usize::MAX, |count| count as usize));
        Some(all)
    }

    fn agents_round(&self, me: &Agent, filter: &Value) -> Vec<Sensed<'_>> {
        let passes = |other: &Agent| match (filter.as_str(), filter["group"].as_str()) {
            (Some("sameFlock"), _) => other.kind.labels[0] == me.kind.labels[0],
            (Some("otherFlocks"), _) => other.kind.labels[0] != me.kind.labels[0],
            (_, Some(label)) => other.kind.labels.contains(&label),
            _ => true,
        };
        let others = self.agents.iter().filter(|other| other.id != me.id && passes(other));
        others
            .map(|other| Sensed {
                id: other.id,
                agent: Some(other),
                offset: self.offset(me.position, other.position).map(exact),
            })
            .collect()
    }

    fn obstacles_round(&self, me: &Agent, layer: &str, radius: f64) -> Option<Vec<Sensed<'_>>> {
        let mut all: Vec<Sensed> = Vec::new();
        for (id, circle) in (1..).zip(&self.circles).filter(|(_, it)| it.layer == layer) {
            let to_middle = self.offset(me.position, circle.at);
            let far = distance(to_middle, [0.0; 2]);
            let gap = far - circle.radius;
            let mut limits = all.iter().map(Sensed::distance).chain([radius]);
            if gap < CLOSE_CALL || limits.any(|limit| (gap - limit).abs() < CLOSE_CALL) {
                return None;
            }
            let error = OBSTACLE_ERROR * (far / SIZE[0]).max(1.0);
            let offset = to_middle.map(|part| exact(part * gap / far).give_or_take(error));
            all.push(Sensed { id, agent: None, offset });
        }
        Some(all)
    }
}

fn random_agent(dice: &mut Dice, id: u32, spread: f64) -> Agent {
    let kind = &KINDS[dice.below(KINDS.len())];
    let coarseness = dice.pick(&[LATTICE, 0.5]);
    let mut coordinate = |axis: usize| {
        let steps = dice.below((SIZE[axis] / coarseness) as usize - 1) + 1;
        ((MIN[axis] + steps as f64 * coarseness) * spread / LATTICE).round() * LATTICE
    };
    let position = [coordinate(0), coordinate(1)];
    let whole_or_half = dice.below(13) as f64 / 2.0 - 3.0;
    let any = dice.between(-4.0, 4.0) as f32;
    Agent {
        id,
        kind,
        position,
        heading: dice.between(-3.0, 3.0),
        speed: dice.pick(&[0.0, 0.5, 1.25, 3.0]),
        vars: (kind.prefab != "cow").then_some([whole_or_half, any.into()]),
    }
}

fn random_sense(dice: &mut Dice) -> Value {
    let nearest = dice.pick(&[None, None, None, Some(1), Some(3), Some(20)]);
    let has_radius = nearest.is_none() || dice.below(2) == 0;
    let filters = json!([null, "all", "sameFlock", "otherFlocks", { "group": "striped" }]);
    json!({
        "radius": has_radius.then(|| dice.pick(&[0.5, 1.0, 1.5, 2.5, 5.0, 12.0])),
        "nearest": nearest,
        "filter": filters[dice.below(5)],
        "fieldOfView": dice.pick(&[None, None, None, Some(1.3), Some(4.1)]),
    })
}
