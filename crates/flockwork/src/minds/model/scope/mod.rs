//! What the names in a formula mean, which depends on where in the scene it stands.

mod agent_names;
mod context;
mod dice;
mod functions;

use super::declarations::{Holder, index_in};
use super::input::{AXES, Axis, CellValue, Input, MemberSet, Whose};
use crate::json::name::Name;
use agent_names::{AgentNames, NAMES_IN_SPACE, built_in_names};
use flockwork_formula::{
    Binary, Error, Graph, Level, Node, Result, Scope, Set, SetId, Unary, Value, Word,
};
use flockwork_reader::names::quoted;

pub use context::{Context, Purpose};
pub use functions::FUNCTIONS;

/// The names that any formula has, but for that of a sense's radius.
const COMMON_NAMES: [&str; 4] = ["dt", "time", "player", "hasPlayer"];
const CELL_NAMES: [&str; 3] = ["position", "x", "y"];

/// All that some formulas read. The compiled ones know each by its index here.
#[derive(Default)]
pub struct Reads {
    pub inputs: Vec<Input>,
    pub sets: Vec<MemberSet>,
    /// The indexes of the inputs that may be asked for again. Salts, of which there may be
    /// thousands, never are.
    reusable: Vec<usize>,
}

/// The scope of one formula.
pub struct ModelScope<'a> {
    pub context: Context<'a>,
    /// Its place in its prefab or scene, by which its dice are keyed.
    pub pointer: &'a str,
    pub reads: &'a mut Reads,
}

/// The agent or the cell whose names are bare, or the one that is called `other`.
#[derive(Clone, Copy)]
struct Subject {
    whose: Whose,
    level: Level,
}

const OWNER: Subject = Subject { whose: Whose::Own, level: Level::Owner };
const CLAIMED: Subject = Subject { whose: Whose::Claimed, level: Level::Owner };

impl ModelScope<'_> {
    pub fn input(&mut self, input: Input, level: Level, graph: &mut Graph) -> Node {
        graph.input(self.input_id(input), level)
    }

    fn input_id(&mut self, input: Input) -> u32 {
        let Reads { inputs, reusable, .. } = &mut *self.reads;
        if !matches!(input, Input::Salt(_)) {
            if let Some(&index) = reusable.iter().find(|&&index| inputs[index] == input) {
                return index as u32;
            }
            reusable.push(inputs.len());
        }
        inputs.push(input);
        inputs.len() as u32 - 1
    }

    /// The kind of holder whose names are bare here, and which one that is.
    fn subject(&self, over: Option<SetId>) -> (Holder, Subject) {
        let Some(set) = over else { return (self.context.holder, OWNER) };
        let member = Subject { whose: Whose::Member, level: Level::Member(set) };
        match self.reads.sets[set as usize] {
            MemberSet::Sense(_) => (Holder::Agents, OWNER),
            MemberSet::Agents(_) => (Holder::Agents, member),
            MemberSet::Patches => (Holder::Patches, member),
        }
    }

    /// The one that is called `other` here, and the sense that it is from.
    fn other(&self, over: Option<SetId>) -> Option<(Subject, usize)> {
        let Some(set) = over else { return Some((CLAIMED, self.context.claim?)) };
        let MemberSet::Sense(sense) = self.reads.sets[set as usize] else { return None };
        Some((Subject { whose: Whose::Member, level: Level::Member(set) }, sense))
    }

    fn common_value(&mut self, name: &str, graph: &mut Graph) -> Option<Value> {
        let input = match name {
            "dt" => Input::Dt,
            "time" => Input::Time,
            "hasPlayer" => Input::HasPlayer,
            "player" => {
                return Some(Value::Vector(
                    AXES.map(|axis| self.input(Input::Player(axis), Level::Uniform, graph)),
                ));
            }
            _ => match self.context.declarations.shared_var(name)? {
                (Holder::World, var) => Input::WorldVar(var),
                _ => return None,
            },
        };
        Some(Value::Number(self.input(input, Level::Uniform, graph)))
    }

    fn cell_position(&mut self, name: &str, cell: Subject, graph: &mut Graph) -> Option<Value> {
        let [x, y] = AXES.map(|axis| {
            self.input(Input::Cell(cell.whose, CellValue::Middle(axis)), cell.level, graph)
        });
        match name {
            "position" => Some(Value::Vector([x, y])),
            "x" => Some(Value::Number(x)),
            "y" => Some(Value::Number(y)),
            "z" if self.has_z() => Some(Value::Number(graph.constant(0.0))),
            _ => None,
        }
    }

    /// Something of the cell that is meant here: an agent's is the one that it stands in.
    fn own_cell(
        &mut self,
        value: CellValue,
        over: Option<SetId>,
        graph: &mut Graph,
    ) -> Result<Node> {
        match self.subject(over) {
            (Holder::Patches, cell) => {
                Ok(self.input(Input::Cell(cell.whose, value), cell.level, graph))
            }
            (Holder::Agents, agent) => {
                let position = AgentNames { scope: self, agent, graph }.position();
                Ok(graph.lookup(self.input_id(Input::CellAt(value)), position))
            }
            (Holder::World, _) => Err(Error::invalid(
                "The world stands in no one patch. Write mean(patches, …), or sample(patch.NAME, [x, y]).",
            )),
        }
    }

    /// The way to the one that is called `other`.
    fn offset_to(&mut self, other: Subject, graph: &mut Graph) -> Value {
        let has_z = self.has_z();
        let mut read = |axis| self.input(Input::Offset(other.whose, axis), other.level, graph);
        Value::from_components(AXES.map(&mut read), has_z.then(|| read(Axis::Z)))
    }

    /// `offset`, `distance` or `other.NAME`.
    fn other_value(
        &mut self,
        name: &str,
        over: Option<SetId>,
        graph: &mut Graph,
    ) -> Result<Option<Value>> {
        let field = name.strip_prefix("other.");
        let (other, sense) = match self.other(over) {
            Some((other, sense)) => (other, Some(sense)),
            None if self.context.claims_patch && field.is_none() => (CLAIMED, None),
            None => {
                return Err(Error::invalid(format!(
                    "There is no other one here for {}. Use it over a sense, as in sum(near, {name}), or in a step that claims from one.",
                    quoted(name)
                )));
            }
        };
        let offset = self.offset_to(other, graph);
        let is_obstacle = sense.is_some_and(|sense| self.context.senses_obstacles(sense));
        let mut names = AgentNames { scope: self, agent: other, graph };
        Ok(match field {
            Some(field) if is_obstacle => names.of_obstacle(field, offset),
            Some(field) => names.of_any_agent(field),
            None if name == "offset" => Some(offset),
            None => Some(Value::Number(match offset {
                Value::Vector([x, y]) => graph.binary(Binary::Distance, x, y),
                _ => {
                    let squared = length_squared(offset, graph);
                    graph.unary(Unary::Sqrt, squared)
                }
            })),
        })
    }

    fn member_set(&self, word: &Word) -> Result<MemberSet> {
        let Context { holder, purpose, declarations, .. } = self.context;
        if matches!(purpose, Purpose::Start | Purpose::Radius) {
            return Err(Error::invalid(
                "There is nobody to go over here. Set a var to this in a step.",
            ));
        }
        let is_whole_world = word.is_quoted || matches!(&*word.text, "agents" | "patches");
        match holder {
            Holder::Agents => {
                match self.context.sense_index(&word.text).filter(|_| !word.is_quoted) {
                    Some(sense) => Ok(MemberSet::Sense(sense)),
                    None if is_whole_world => Err(Error::invalid(
                        "An agent goes over only its own senses, whose names have no quotes. Keep a figure of the whole world in a world var.",
                    )),
                    None if self.context.sense_names().next().is_none() => Err(Error::new(
                        flockwork_formula::ErrorKind::UnknownName,
                        format!(
                            "Unknown sense {}. Give the prefab one under \"senses\".",
                            quoted(&word.text)
                        ),
                    )),
                    None => {
                        Err(Error::unknown("sense", &word.text, &mut self.context.sense_names()))
                    }
                }
            }
            Holder::Patches => Err(Error::invalid(
                "A patch cannot go over many. Let agents add to it, or keep the figure in a world var.",
            )),
            Holder::World => match &*word.text {
                _ if word.is_quoted => Ok(MemberSet::Agents(Some(label(word)?))),
                "agents" => Ok(MemberSet::Agents(None)),
                "patches" if declarations.patch_vars.is_some() => Ok(MemberSet::Patches),
                "patches" => Err(Error::invalid("This scene has no patches.")),
                text => Err(Error::invalid(format!(
                    "Expected agents, patches or a label in quotes. Did you mean '{text}'?"
                ))),
            },
        }
    }
}

/// It rounds as the search for neighbours does.
fn length_squared(vector: Value, graph: &mut Graph) -> Node {
    let squares = vector.map(&mut |part| graph.binary(Binary::Multiply, part, part));
    let squares = squares.nodes();
    squares[1..].iter().fold(squares[0], |sum, &square| graph.binary(Binary::Add, sum, square))
}

fn label(word: &Word) -> Result<Name> {
    Name::new(&word.text).map_err(|error| Error::invalid(error.reason()).at(word.column))
}

impl Scope for ModelScope<'_> {
    fn value(
        &mut self,
        name: &str,
        over: Option<SetId>,
        graph: &mut Graph,
    ) -> Result<Option<Value>> {
        let declarations = self.context.declarations;
        if let Some(param) = index_in(&declarations.params, name) {
            return Ok(Some(Value::Number(self.input(Input::Param(param), Level::Uniform, graph))));
        }
        if self.context.purpose == Purpose::Radius {
            if name == "pi" {
                return Ok(None);
            }
            let mut error =
                Error::unknown("param", name, &mut declarations.params.iter().map(String::as_str));
            error.message += " A sense's radius may use only params.";
            return Err(error);
        }
        if self.context.sense_index(name).is_some() {
            return Err(Error::invalid(format!(
                "{} is a sense, which has no value. Try count({name}).",
                quoted(name)
            )));
        }
        let (holder, subject) = self.subject(over);
        let own_value = match holder {
            Holder::Agents if subject.whose == Whose::Own => {
                AgentNames { scope: self, agent: subject, graph }.of_owner(name)
            }
            Holder::Agents => AgentNames { scope: self, agent: subject, graph }.of_any_agent(name),
            Holder::Patches => self.cell_position(name, subject, graph),
            Holder::World => None,
        };
        if let Some(value) = own_value.or_else(|| self.common_value(name, graph)) {
            return Ok(Some(value));
        }
        if let Some((Holder::Patches, var)) = declarations.shared_var(name) {
            return Ok(Some(Value::Number(self.own_cell(CellValue::Var(var), over, graph)?)));
        }
        if matches!(name, "offset" | "distance") || name.starts_with("other.") {
            return self.other_value(name, over, graph);
        }
        Ok(None)
    }

    fn has_z(&self) -> bool {
        self.context.declarations.has_z
    }

    fn needs_z(&self, name: &str) -> bool {
        NAMES_IN_SPACE.contains(&name.strip_prefix("other.").unwrap_or(name))
    }

    fn is_namespace(&self, name: &str) -> bool {
        matches!(name, "other" | "patch" | "world")
            && index_in(&self.context.declarations.params, name).is_none()
            && !self.context.var_names().any(|var| var == name)
    }

    fn names(&self, over: Option<SetId>) -> Vec<String> {
        let declarations = self.context.declarations;
        let any_agents = || {
            declarations
                .agent_vars
                .iter()
                .map(String::as_str)
                .chain(built_in_names(declarations.has_z))
        };
        let mut bare: Vec<&str> = match self.subject(over) {
            (Holder::Agents, Subject { whose: Whose::Own, .. }) => {
                self.context.var_names().chain(built_in_names(declarations.has_z)).collect()
            }
            (Holder::Agents, _) => any_agents().collect(),
            (Holder::Patches, _) => CELL_NAMES.into(),
            (Holder::World, _) => Vec::new(),
        };
        bare.extend(COMMON_NAMES);
        let mut names = declarations.params.clone();
        names.extend(bare.into_iter().map(str::to_owned));
        names.extend(declarations.full_names(Holder::World));
        names.extend(declarations.full_names(Holder::Patches));
        if self.other(over).is_some() {
            names.extend(["offset".to_owned(), "distance".to_owned()]);
            names.extend(any_agents().map(|name| format!("other.{name}")));
        }
        names
    }

    fn set(&mut self, word: &Word) -> Result<Set> {
        let set = self.member_set(word)?;
        let is_shared = !matches!(set, MemberSet::Sense(_));
        let sets = &mut self.reads.sets;
        let index = sets.iter().position(|known| *known == set).unwrap_or(sets.len());
        if index == sets.len() {
            sets.push(set);
        }
        Ok(Set { id: index as u32, is_shared })
    }

    fn rank(&mut self, set: SetId, graph: &mut Graph) -> Result<[Node; 2]> {
        let Some((other, _)) = self.other(Some(set)) else {
            return Err(Error::invalid("nearest needs an agent's sense. Try minOf or maxOf."));
        };
        let offset = self.offset_to(other, graph);
        Ok([length_squared(offset, graph), self.member_key(set, graph)])
    }

    fn dice_key(&mut self, roll: u32, over: Option<SetId>, graph: &mut Graph) -> Result<Node> {
        self.key_of_roll(roll, over, graph)
    }

    fn functions(&self) -> &'static [(&'static str, usize)] {
        if self.context.purpose == Purpose::Radius { &[] } else { FUNCTIONS }
    }

    fn call(
        &mut self,
        name: &str,
        words: &[Word],
        values: &[Value],
        over: Option<SetId>,
        graph: &mut Graph,
    ) -> Result<Value> {
        if name == "is" {
            return self.has_label(words, over, graph).map(Value::Number);
        }
        self.read_patches(name, words, values, over, graph)
    }
}
