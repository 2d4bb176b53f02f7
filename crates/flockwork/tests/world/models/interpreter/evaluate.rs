//! Works a formula out for one agent, cell or world at a time.

use super::estimate::*;
use super::functions::{self, Components};
use super::setting::*;
use super::term::{Term, Type};

pub const PLAYER: [f64; 2] = [1.5, -0.25];

/// What the names in a formula stand for.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub setting: &'a Setting,
    /// The values of `patch.soil`.
    pub soil: &'a [f32],
    pub agent: Option<&'a Agent>,
    /// That of the agent, or of the middle of the cell.
    pub position: [f64; 2],
    pub other: Option<Sensed<'a>>,
}

impl<'a> Scope<'a> {
    pub fn of_agent(self, agent: &'a Agent) -> Self {
        Self { agent: Some(agent), position: agent.position, ..self }
    }

    /// Those of all the cells, row by row from the lower left.
    pub fn of_cells(self) -> impl Iterator<Item = Self> {
        (0..self.soil.len()).map(move |cell| {
            let place = [cell % CELL_COUNTS[0], cell / CELL_COUNTS[0]];
            let position = [0, 1].map(|axis| MIN[axis] + (place[axis] as f64 + 0.5) * CELL_SIZE);
            Self { position, ..self }
        })
    }

    pub fn evaluate(self, term: &Term) -> Components {
        let all =
            |terms: &[Term]| terms.iter().flat_map(|it| self.evaluate(it)).collect::<Vec<_>>();
        match term {
            Term::Literal(number) => vec![exact(*number)],
            Term::ZeroVector => vec![exact(0); 2],
            Term::Name(name) => self.value_of(name),
            Term::Define(_, body) => self.evaluate(body),
            Term::Prefix("!", operand) => vec![exact(1).minus(self.evaluate(operand)[0].truth())],
            Term::Prefix(_, operand) => {
                functions::infix("*", &self.evaluate(operand), &[exact(-1)])
            }
            Term::Infix(operator, sides) => {
                functions::infix(operator, &self.evaluate(&sides[0]), &self.evaluate(&sides[1]))
            }
            Term::Choice(parts) => {
                let test = self.evaluate(&parts[0])[0].truth();
                let chosen = self.evaluate(&parts[if test.value == 1.0 { 1 } else { 2 }]);
                if test.is_exact() && test.is_finite() { chosen } else { vec![test; chosen.len()] }
            }
            Term::Pair(parts) => all(&parts[..]),
            Term::Component(vector, axis) => vec![self.evaluate(vector)[*axis]],
            Term::Call(name, arguments) => functions::call(name, &all(arguments)),
            Term::Sample(point) => vec![self.sample(&self.evaluate(point))],
            Term::Fold { name, set, each, result } => {
                let width = if *result == Type::Number { 1 } else { 2 };
                let Some(members) = self.members(set) else { return vec![UNKNOWN; width] };
                let each = each.as_deref().unwrap_or(&Term::Literal(1.0));
                functions::fold(name, members.iter().map(|it| it.evaluate(each)).collect(), width)
            }
        }
    }

    fn members(self, set: &str) -> Option<Vec<Self>> {
        let agents = self.setting.agents.iter();
        Some(match set {
            "patches" => self.of_cells().collect(),
            "agents" => agents.map(|agent| self.of_agent(agent)).collect(),
            "'striped'" => agents
                .filter(|agent| agent.kind.labels.contains(&"striped"))
                .map(|agent| self.of_agent(agent))
                .collect(),
            sense => {
                let sensed = self.setting.sensed(self.agent.unwrap(), sense)?;
                sensed.into_iter().map(|other| Self { other: Some(other), ..self }).collect()
            }
        })
    }

    fn value_of(self, name: &str) -> Components {
        let number = |value: f64| vec![exact(value)];
        let soil_at = |right: f64, up: f64| self.soil_beside(self.position, [right, up]);
        // Differences of soil, which is at most 2, are good to a few roundings of that.
        let blurred = |value: f64| exact(value).give_or_take(32.0 * ROUNDING);
        match name {
            "gain" => number(-1.5),
            "dt" => number(0.25),
            "world.level" => number(0.75),
            "pi" => number(std::f32::consts::PI.into()),
            "true" | "hasPlayer" => number(1.0),
            "false" | "time" | "collided" => number(0.0),
            "player" => PLAYER.map(exact).into(),
            "position" => self.position.map(exact).into(),
            "x" => number(self.position[0]),
            "y" => number(self.position[1]),
            "patch.soil" => number(soil_at(0.0, 0.0)),
            "gradient(patch.soil)" => vec![
                blurred((soil_at(1.0, 0.0) - soil_at(-1.0, 0.0)) / (2.0 * CELL_SIZE)),
                blurred((soil_at(0.0, 1.0) - soil_at(0.0, -1.0)) / (2.0 * CELL_SIZE)),
            ],
            "laplacian(patch.soil)" => {
                let round =
                    soil_at(1.0, 0.0) + soil_at(-1.0, 0.0) + soil_at(0.0, 1.0) + soil_at(0.0, -1.0);
                vec![blurred((round - 4.0 * soil_at(0.0, 0.0)) / (CELL_SIZE * CELL_SIZE))]
            }
            _ => match self.other {
                Some(other) => self.value_of_pair(name, other),
                None => value_of_agent(name, self.agent.unwrap()),
            },
        }
    }

    fn value_of_pair(self, name: &str, Sensed { id, agent, offset }: Sensed<'a>) -> Components {
        let nearest_point = |axis: usize| exact(self.position[axis]).plus(offset[axis]);
        match (name, agent) {
            ("offset", _) => offset.into(),
            ("distance", _) => vec![functions::length(offset[0], offset[1])],
            ("other.id", _) => vec![exact(id)],
            ("other.position", None) => vec![nearest_point(0), nearest_point(1)],
            ("other.x", None) => vec![nearest_point(0)],
            ("other.y", None) => vec![nearest_point(1)],
            (_, Some(other)) if name.contains("other") => {
                let bare = name.replace("other.", "").replace("other,", "");
                Self { other: None, ..self.of_agent(other) }.value_of(&bare)
            }
            _ => value_of_agent(name, self.agent.unwrap()),
        }
    }

    fn sample(self, point: &[Estimate]) -> Estimate {
        let is_clear = |axis: usize| {
            let part = point[axis];
            let is_on_lattice = part.is_exact() && (part.value * 16.0) % 1.0 == 0.0;
            let blur = if is_on_lattice { 0.0 } else { 4.0 * ROUNDING * (part.value.abs() + 4.0) };
            let cell = part.give_or_take(blur).map(|it| ((it - MIN[axis]) / CELL_SIZE).floor());
            cell.is_exact() && cell.value.abs() < 1e4
        };
        if !is_clear(0) || !is_clear(1) {
            return UNKNOWN;
        }
        exact(self.soil_beside([point[0].value, point[1].value], [0.0; 2]))
    }

    /// The soil so many cells along from the one that is read for a point.
    fn soil_beside(self, point: [f64; 2], steps: [f64; 2]) -> f64 {
        let [column, row] = [0, 1].map(|axis| {
            let count = CELL_COUNTS[axis] as f64;
            let inside = |index: f64| match self.setting.edge {
                "wrap" => index.rem_euclid(count),
                _ => index.clamp(0.0, count - 1.0),
            };
            inside(inside(((point[axis] - MIN[axis]) / CELL_SIZE).floor()) + steps[axis]) as usize
        });
        self.soil[row * CELL_COUNTS[0] + column].into()
    }
}

fn value_of_agent(name: &str, agent: &Agent) -> Components {
    let direction = [agent.heading.cos(), agent.heading.sin()];
    let direction = direction.map(|part| exact(part).give_or_take(2.0 * ROUNDING));
    let vars = agent.vars.unwrap_or_default();
    vec![match name {
        "direction" => return direction.into(),
        "velocity" => return functions::infix("*", &direction, &[exact(agent.speed)]),
        "heading" => exact(agent.heading).give_or_take(PROMISE),
        "a" => exact(vars[0]),
        "b" => exact(vars[1]),
        "speed" => exact(agent.speed),
        "radius" => exact(agent.kind.radius),
        "id" => exact(agent.id),
        "is('red')" => exact(agent.kind.labels.contains(&"red")),
        "is('striped')" => exact(agent.kind.labels.contains(&"striped")),
        _ => panic!("no name {name}"),
    }]
}
