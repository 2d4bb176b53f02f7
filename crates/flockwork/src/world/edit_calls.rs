//! The calls that change a world. Each builds the same edit that JavaScript would, so both get
//! the same checks and the same recording.

use crate::base::error::Result;
use crate::base::limits;
use crate::edits::Asset;
use crate::json::decode;
use crate::minds::functions::{Outcome, put};
use crate::step::brains::{Brain, Me, Tools};
use crate::world::World;
use flockwork_reader::{Data, Value};

pub(crate) fn edit<const N: usize>(op: &str, arguments: [(&str, Value); N]) -> Value {
    let members = [("op", op.into())]
        .into_iter()
        .chain(arguments)
        .filter(|(_, value): &(_, Value)| !value.is_null());
    Data::Map(members.map(|(key, value)| (key.to_owned(), value)).collect()).into()
}

fn list<T: Copy + Into<f64>>(numbers: &[T]) -> Value {
    Data::List(numbers.iter().map(|&number| Value::from(number.into())).collect()).into()
}

fn optional<T: Into<Value>>(value: Option<T>) -> Value {
    value.map(Into::into).unwrap_or_default()
}

fn id(id: u32) -> (&'static str, Value) {
    ("id", f64::from(id).into())
}

/// How many agents to spawn, and where. The default is one, anywhere in the field.
#[derive(Clone, Debug)]
#[must_use]
pub struct Placement(Value);

impl Default for Placement {
    fn default() -> Self {
        Self(Value::map())
    }
}

impl Placement {
    fn with(mut self, key: &str, value: Value) -> Self {
        self.0.put(key, value);
        self
    }

    /// At this point exactly.
    pub fn at(at: [f64; 2]) -> Self {
        Self::default().with("at", list(&at))
    }

    /// Anywhere in a disc.
    pub fn disc(at: [f64; 2], radius: f64) -> Self {
        Self::at(at).with("radius", radius.into())
    }

    /// Anywhere in the box with these lower left and upper right corners.
    pub fn between(min: [f64; 2], max: [f64; 2]) -> Self {
        Self::default().with("min", list(&min)).with("max", list(&max))
    }

    /// So many agents.
    pub fn count(self, count: u32) -> Self {
        self.with("count", f64::from(count).into())
    }

    /// With this heading in place of a random one.
    pub fn heading(self, heading: f64) -> Self {
        self.with("heading", heading.into())
    }

    /// Already moving at this speed.
    pub fn speed(self, speed: f64) -> Self {
        self.with("speed", speed.into())
    }
}

/// A mind to give to a group.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Assignment<'a> {
    /// Each agent runs the tree of this name by itself.
    Tree(&'a str),
    /// All join the label's hive, and run the tree of this name as one.
    Unison(&'a str),
    /// Steering rules, as the JSON of a prefab's `steering`.
    Steering(&'a str),
    /// The brain of this name.
    Brain(&'a str),
}

impl World {
    fn change<const N: usize>(&mut self, op: &str, arguments: [(&str, Value); N]) -> Result<()> {
        self.apply(&edit(op, arguments)).map(drop)
    }

    fn ask<T: serde::de::DeserializeOwned, const N: usize>(
        &mut self,
        op: &str,
        arguments: [(&str, Value); N],
    ) -> Result<T> {
        decode::strict(&self.apply(&edit(op, arguments))?)
    }

    /// Makes agents of a prefab, and returns their ids.
    pub fn spawn(&mut self, prefab: &str, placement: Placement) -> Result<Vec<u32>> {
        let reply =
            self.apply(&placement.with("op", "spawn".into()).with("prefab", prefab.into()).0)?;
        decode::strict(&reply).map(|[first, end]: [u32; 2]| (first..end).collect())
    }

    /// Removes agents.
    pub fn remove(&mut self, ids: &[u32]) -> Result<()> {
        self.change("remove", [("ids", list(ids))])
    }

    /// Adds an obstacle, written as in a scene, and returns its id.
    pub fn add_obstacle(&mut self, json: &str) -> Result<u32> {
        self.ask("addObstacle", [("obstacle", decode::parse(json)?)])
    }

    /// Puts the middle of an obstacle at a point.
    pub fn move_obstacle(&mut self, obstacle: u32, at: [f64; 2]) -> Result<()> {
        self.change("moveObstacle", [id(obstacle), ("at", list(&at))])
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, obstacle: u32) -> Result<()> {
        self.change("removeObstacle", [id(obstacle)])
    }

    /// Changes the setting at a JSON Pointer. Setting `/spawn`, `/dt` or `/bounds` respawns.
    pub fn set(&mut self, pointer: &str, json: &str) -> Result<()> {
        let values = Data::Map(vec![(pointer.to_owned(), decode::parse(json)?)]);
        self.change("set", [("values", values.into())])
    }

    /// Runs a console line, such as `groupTestOne`, and returns the reply.
    pub fn command(&mut self, line: &str) -> Result<String> {
        self.ask("command", [("line", line.into())])
    }

    /// Registers a group. With `needs_hive`, its hive is created empty.
    pub fn define_group(
        &mut self,
        label: &str,
        needs_hive: bool,
        behavior: Option<&str>,
    ) -> Result<()> {
        self.change(
            "defineGroup",
            [
                ("groupLabel", label.into()),
                ("needsHive", Data::Bool(needs_hive).into()),
                ("behavior", optional(behavior)),
            ],
        )
    }

    /// Gives agents a label.
    pub fn tag(&mut self, ids: &[u32], label: &str) -> Result<()> {
        self.change("tag", [("ids", list(ids)), ("label", label.into())])
    }

    /// Takes a label from agents.
    pub fn untag(&mut self, ids: &[u32], label: &str) -> Result<()> {
        self.change("untag", [("ids", list(ids)), ("label", label.into())])
    }

    /// Puts agents in a hive, and so out of any other.
    pub fn join(&mut self, hive: &str, ids: &[u32]) -> Result<()> {
        self.change("join", [("label", hive.into()), ("ids", list(ids))])
    }

    /// Takes agents out of their hives.
    pub fn leave(&mut self, ids: &[u32]) -> Result<()> {
        self.change("leave", [("ids", list(ids))])
    }

    /// Gives a label's carriers and its hive's members a mind. Returns how many they are.
    pub fn assign(&mut self, label: &str, mind: Assignment, skin: Option<&str>) -> Result<u32> {
        let member = |key: &str, value| Data::Map(vec![(key.to_owned(), value)]).into();
        let unison = Data::Bool(matches!(mind, Assignment::Unison(_))).into();
        let mind = match mind {
            Assignment::Tree(name) | Assignment::Unison(name) => name.into(),
            Assignment::Steering(json) => member("steering", decode::parse(json)?),
            Assignment::Brain(name) => member("brain", name.into()),
        };
        self.ask(
            "assign",
            [("label", label.into()), ("mind", mind), ("skin", optional(skin)), ("unison", unison)],
        )
    }

    /// Gives them their own minds back, where those stopped. Returns how many had one to get.
    pub fn restore_minds(&mut self, label: &str) -> Result<u32> {
        self.ask("restore", [("label", label.into())])
    }

    /// Sets their speed factor. Returns how many they are.
    pub fn set_speed(&mut self, label: &str, factor: f64) -> Result<u32> {
        self.ask("setSpeed", [("label", label.into()), ("factor", factor.into())])
    }

    /// Loads a `.behavior`, `.group` or `.prefab` file.
    pub fn load_asset(&mut self, file_name: &str, contents: impl AsRef<[u8]>) -> Result<Asset> {
        let text = decode_text(contents.as_ref())?;
        self.ask("loadAsset", [("file", file_name.into()), ("text", text.as_str().into())])
    }

    /// Defines a tree leaf. Its second argument is the node's parameters as JSON.
    pub fn define_action(
        &mut self,
        name: &str,
        action: impl FnMut(&mut Me, &str, &mut Tools) -> Outcome + 'static,
    ) -> Result<()> {
        self.change("defineAction", [("name", name.into())])?;
        put(&mut self.functions.actions, name, Some(Box::new(action)));
        Ok(())
    }

    /// Defines a brain.
    pub fn define_brain(&mut self, name: &str, brain: impl Brain + 'static) -> Result<()> {
        self.change("defineBrain", [("name", name.into())])?;
        put(&mut self.functions.brains, name, Some(Box::new(brain)));
        Ok(())
    }

    /// Moves the player that agents sense, or takes it away.
    pub fn set_player(&mut self, at: Option<[f64; 2]>) -> Result<()> {
        self.change("setPlayer", [("at", optional(at.map(|at| list(&at))))])
    }

    /// Hits an agent. It is removed when its health is gone.
    pub fn hit(&mut self, agent: u32, damage: f64) -> Result<()> {
        self.change("hit", [id(agent), ("damage", damage.into())])
    }
}

/// The text of a scene or asset file in UTF-8, UTF-16 or Windows-1252.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    limits::TEXT_BYTES.check_len(bytes.len()).map(|()| flockwork_reader::decode(bytes))
}
