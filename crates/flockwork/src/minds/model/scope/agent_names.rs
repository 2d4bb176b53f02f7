//! The names that an agent has, such as `speed` and its vars.

use super::{ModelScope, OWNER, Subject};
use crate::minds::model::declarations::index_in;
use crate::minds::model::input::{AXES, AgentValue, Axis, Input};
use flockwork_formula::{Binary, Graph, Node, Value};

const AGENT_NAMES: [&str; 10] =
    ["position", "x", "y", "velocity", "direction", "heading", "speed", "radius", "id", "collided"];

pub(super) const NAMES_IN_SPACE: [&str; 2] = ["z", "pitch"];

/// The names that every agent has.
pub(super) fn built_in_names<'a>(has_z: bool) -> impl Iterator<Item = &'a str> {
    AGENT_NAMES.into_iter().chain(NAMES_IN_SPACE.into_iter().filter(move |_| has_z))
}

pub(super) struct AgentNames<'s, 'a> {
    pub scope: &'s mut ModelScope<'a>,
    pub agent: Subject,
    pub graph: &'s mut Graph,
}

impl AgentNames<'_, '_> {
    fn read(&mut self, value: AgentValue) -> Node {
        self.scope.input(Input::Agent(self.agent.whose, value), self.agent.level, self.graph)
    }

    /// Its x and y.
    pub fn position(&mut self) -> [Node; 2] {
        AXES.map(|axis| self.read(AgentValue::Position(axis)))
    }

    fn vector(&mut self, value: fn(Axis) -> AgentValue) -> Value {
        let level = AXES.map(|axis| self.read(value(axis)));
        let has_z = self.scope.context.declarations.has_z;
        Value::from_components(level, has_z.then(|| self.read(value(Axis::Z))))
    }

    /// A name of the formula's own agent, which is sure to have the vars of its prefab.
    pub fn of_owner(&mut self, name: &str) -> Option<Value> {
        let context = self.scope.context;
        if !context.var_names().any(|var| var == name) {
            return self.built_in(name);
        }
        let var = index_in(&context.declarations.agent_vars, name)?;
        Some(Value::Number(self.read(AgentValue::Var(var))))
    }

    /// A name of an agent of any prefab. One that lacks the var has 0, or else the built-in number
    /// that the var hides in other prefabs.
    pub fn of_any_agent(&mut self, name: &str) -> Option<Value> {
        let built_in = self.built_in(name);
        let Some(var) = index_in(&self.scope.context.declarations.agent_vars, name) else {
            return built_in;
        };
        let value = self.read(AgentValue::Var(var));
        // Only NaN, which stands for a var that is absent, differs from itself.
        let has_it = self.graph.binary(Binary::Equal, value, value);
        let otherwise = built_in.and_then(|value| value.number().ok());
        let otherwise = otherwise.unwrap_or_else(|| self.graph.constant(0.0));
        Some(Value::Number(self.graph.choose(has_it, value, otherwise)))
    }

    /// An obstacle has an id, and is at its nearest point. All else of it is 0.
    pub fn of_obstacle(&mut self, name: &str, offset: Value) -> Option<Value> {
        let own = AgentNames { scope: self.scope, agent: OWNER, graph: self.graph }
            .vector(AgentValue::Position);
        let mut add = |axis: usize| {
            Some(self.graph.binary(Binary::Add, *own.nodes().get(axis)?, offset.nodes()[axis]))
        };
        let (x, y, z) = (add(0)?, add(1)?, add(2));
        let zero = self.graph.constant(0.0);
        let is_var = index_in(&self.scope.context.declarations.agent_vars, name).is_some();
        Some(match name {
            "position" => Value::from_components([x, y], z),
            "x" => Value::Number(x),
            "y" => Value::Number(y),
            "z" if z.is_some() => Value::Number(z?),
            "id" => Value::Number(self.scope.input(
                Input::ObstacleId(self.agent.whose),
                self.agent.level,
                self.graph,
            )),
            "velocity" | "direction" => Value::Vector([zero, zero]),
            _ if is_var || built_in_names(z.is_some()).any(|known| known == name) => {
                Value::Number(zero)
            }
            _ => return None,
        })
    }

    fn built_in(&mut self, name: &str) -> Option<Value> {
        let has_z = self.scope.context.declarations.has_z;
        Some(match name {
            "position" => self.vector(AgentValue::Position),
            "x" => Value::Number(self.position()[0]),
            "y" => Value::Number(self.position()[1]),
            "z" if has_z => Value::Number(self.read(AgentValue::Position(Axis::Z))),
            "direction" => self.vector(AgentValue::Direction),
            "velocity" => {
                let speed = self.read(AgentValue::Speed);
                self.vector(AgentValue::Direction)
                    .map(&mut |part| self.graph.binary(Binary::Multiply, part, speed))
            }
            "heading" => {
                let [x, y] = AXES.map(|axis| self.read(AgentValue::Direction(axis)));
                Value::Number(self.graph.binary(Binary::Atan2, y, x))
            }
            "pitch" if has_z => {
                let [x, y, z] =
                    [Axis::X, Axis::Y, Axis::Z].map(|axis| self.read(AgentValue::Direction(axis)));
                let level = self.graph.binary(Binary::Distance, x, y);
                Value::Number(self.graph.binary(Binary::Atan2, z, level))
            }
            "speed" => Value::Number(self.read(AgentValue::Speed)),
            "radius" => Value::Number(self.read(AgentValue::Radius)),
            "id" => Value::Number(self.read(AgentValue::Id)),
            "collided" => Value::Number(self.read(AgentValue::Collided)),
            _ => return None,
        })
    }
}
