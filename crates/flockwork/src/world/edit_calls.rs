//! The calls that change a world. Each makes the same edit that JavaScript would, so both get the
//! same checks and the same recording.

use super::{World, long_texts};
use crate::base::error::{Result, Within};
use crate::edits::asset_reply::Asset;
use crate::edits::assets::decode_asset;
use crate::edits::command_reply::CommandReply;
use crate::edits::edit::{Edit, Reply};
use crate::json::decode;
use crate::minds::brain::{Brain, Me, Tools};
use crate::minds::functions::Outcome;
use flockwork_reader::{Data, Value};
use serde::de::DeserializeOwned;

/// Turns a plain argument into a checked type, such as a name or a point. An error is placed at
/// `key`, the argument's key in the edit's JSON.
fn checked<T: DeserializeOwned>(key: &str, argument: impl Into<Value>) -> Result<T> {
    decode::strict(&argument.into()).within(key)
}

fn checked_if_given<T: DeserializeOwned>(
    key: &str,
    argument: Option<impl Into<Value>>,
) -> Result<Option<T>> {
    argument.map(|argument| checked(key, argument)).transpose()
}

pub(super) fn point(coordinates: impl AsRef<[f64]>) -> Value {
    Data::List(coordinates.as_ref().iter().map(|&coordinate| coordinate.into()).collect()).into()
}

/// An object with one member.
pub(super) fn object(key: &str, value: Value) -> Value {
    Data::Map(vec![(key.to_owned(), value)]).into()
}

fn load_asset_edit(file_name: &str, contents: &[u8]) -> Result<Edit> {
    Ok(Edit::LoadAsset { file: file_name.to_owned(), text: decode_asset(contents)? })
}

fn into_asset(reply: Reply) -> Asset {
    let Reply::Loaded(asset) = reply else { unreachable!("loading a file replies with its asset") };
    asset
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
        Self::default().with("at", point(at))
    }

    /// Anywhere in a disc.
    pub fn disc(at: [f64; 2], radius: f64) -> Self {
        Self::at(at).with("radius", radius.into())
    }

    /// Anywhere in the box with these lower left and upper right corners.
    pub fn between(min: [f64; 2], max: [f64; 2]) -> Self {
        Self::default().with("min", point(min)).with("max", point(max))
    }

    /// At this point exactly, in three dimensions.
    pub fn at_xyz(at: [f64; 3]) -> Self {
        Self::default().with("at", point(at))
    }

    /// Anywhere in a ball, in three dimensions.
    pub fn ball(at: [f64; 3], radius: f64) -> Self {
        Self::at_xyz(at).with("radius", radius.into())
    }

    /// Anywhere in the box with these least and greatest corners, in three dimensions.
    pub fn between_xyz(min: [f64; 3], max: [f64; 3]) -> Self {
        Self::default().with("min", point(min)).with("max", point(max))
    }

    /// One agent for each row of a CSV file that has been loaded as an asset.
    pub fn table(file_name: &str) -> Self {
        Self::default().with("table", file_name.into())
    }

    /// So many agents.
    pub fn count(self, count: u32) -> Self {
        self.with("count", f64::from(count).into())
    }

    /// With this heading in place of a random one.
    pub fn heading(self, heading: f64) -> Self {
        self.with("heading", heading.into())
    }

    /// With this angle up from the xy-plane, in three dimensions.
    pub fn pitch(self, pitch: f64) -> Self {
        self.with("pitch", pitch.into())
    }

    /// Already moving at this speed.
    pub fn speed(self, speed: f64) -> Self {
        self.with("speed", speed.into())
    }

    /// With at least this distance between any two of them.
    pub fn spacing(self, spacing: f64) -> Self {
        self.with("spacing", spacing.into())
    }

    /// With this starting value of a var, in place of the prefab's.
    pub fn var(mut self, name: &str, value: f64) -> Self {
        let mut vars = self.0.take("vars").unwrap_or_default();
        vars.put(name, value.into());
        self.with("vars", vars)
    }

    /// Solid agents are put there even if there is no room, and the next tick parts them.
    pub fn squeeze(self) -> Self {
        self.with("squeeze", Data::Bool(true).into())
    }

    /// With these labels in place of the prefab's.
    pub fn groups(self, labels: &[&str]) -> Self {
        self.with("groups", Data::List(labels.iter().map(|&label| label.into()).collect()).into())
    }

    /// With this colour in place of the prefab's.
    pub fn skin(self, skin: &str) -> Self {
        self.with("skin", skin.into())
    }

    /// With a mind assigned, which is written as the JSON of a spawn entry's `mind`.
    pub fn mind(self, json: &str) -> Result<Self> {
        Ok(self.with("mind", decode::parse(json).within("mind")?))
    }

    /// With the tree of [`Placement::mind`] assigned to this label.
    pub fn assigned_to(self, label: &str) -> Self {
        self.with("assignedTo", label.into())
    }

    /// With this factor on their speed.
    pub fn speed_factor(self, factor: f64) -> Self {
        self.with("speedFactor", factor.into())
    }

    /// In the hive of this label.
    pub fn hive(self, label: &str) -> Self {
        self.with("hive", label.into())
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
    /// Applies an edit that has no reply.
    fn change(&mut self, edit: Edit) -> Result<()> {
        self.apply(&edit)?;
        Ok(())
    }

    /// Applies an edit whose reply is an id or a count.
    fn change_for_number(&mut self, edit: Edit) -> Result<u32> {
        let Reply::Number(number) = self.apply(&edit)? else {
            unreachable!("this edit replies with a number")
        };
        Ok(number)
    }

    /// Makes agents of a prefab, and returns their ids.
    pub fn spawn(&mut self, prefab: &str, placement: Placement) -> Result<Vec<u32>> {
        // A placement is the edit's JSON already, with only the arguments that were given.
        let Placement(json) = placement.with("op", "spawn".into()).with("prefab", prefab.into());
        let Reply::Spawned(ids) = self.apply_json(&json)? else {
            unreachable!("a spawn replies with its ids")
        };
        Ok(ids.collect())
    }

    /// Removes agents.
    pub fn remove(&mut self, ids: &[u32]) -> Result<()> {
        self.change(Edit::Remove { ids: ids.to_vec() })
    }

    /// Adds an obstacle, written as in a scene, and returns its id.
    pub fn add_obstacle(&mut self, json: &str) -> Result<u32> {
        self.change_for_number(Edit::AddObstacle { obstacle: decode::parse(json)? })
    }

    /// Puts the middle of an obstacle at a point.
    pub fn move_obstacle(&mut self, obstacle: u32, at: [f64; 2]) -> Result<()> {
        self.change(Edit::MoveObstacle { id: obstacle, at: checked("at", point(at))? })
    }

    /// The same with a z, in three dimensions. An upright shape that lacks a `bottom` or a `top` keeps
    /// its height.
    pub fn move_obstacle_xyz(&mut self, obstacle: u32, at: [f64; 3]) -> Result<()> {
        let at = decode::strict_in(&point(at), self.state.has_z()).within("at")?;
        self.change(Edit::MoveObstacle { id: obstacle, at })
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, obstacle: u32) -> Result<()> {
        self.change(Edit::RemoveObstacle { id: obstacle })
    }

    /// Changes the setting at a JSON Pointer. Setting `/spawn`, `/dt`, `/dimensions`, `/bounds`,
    /// `/groups` or `/testData` respawns.
    pub fn set(&mut self, pointer: &str, json: &str) -> Result<()> {
        let values = object(pointer, decode::parse(json)?);
        long_texts::check_settings(&values)?;
        self.change(Edit::Set { values, order: Vec::new() })
    }

    /// Runs a console line, such as `groupTestOne`, and returns the reply.
    pub fn command(&mut self, line: &str) -> Result<String> {
        Ok(self.run_command(line)?.text)
    }

    /// Like [`World::command`], and also tells how many agents the command reached.
    pub fn run_command(&mut self, line: &str) -> Result<CommandReply> {
        let Reply::Answered(reply) = self.apply(&Edit::Command { line: line.to_owned() })? else {
            unreachable!("a command is answered by the console")
        };
        Ok(reply)
    }

    /// Registers a group. With `needs_hive`, its hive is created empty.
    pub fn define_group(
        &mut self,
        label: &str,
        needs_hive: bool,
        behavior: Option<&str>,
    ) -> Result<()> {
        self.change(Edit::DefineGroup {
            group_label: checked("groupLabel", label)?,
            needs_hive,
            behavior: checked_if_given("behavior", behavior)?,
        })
    }

    /// Gives agents a label.
    pub fn tag(&mut self, ids: &[u32], label: &str) -> Result<()> {
        self.change(Edit::Tag { ids: ids.to_vec(), label: checked("label", label)? })
    }

    /// Takes a label from agents.
    pub fn untag(&mut self, ids: &[u32], label: &str) -> Result<()> {
        self.change(Edit::Untag { ids: ids.to_vec(), label: checked("label", label)? })
    }

    /// Puts agents in a hive, and so out of any other.
    pub fn join(&mut self, hive: &str, ids: &[u32]) -> Result<()> {
        self.change(Edit::Join { label: checked("label", hive)?, ids: ids.to_vec() })
    }

    /// Takes agents out of their hives.
    pub fn leave(&mut self, ids: &[u32]) -> Result<()> {
        self.change(Edit::Leave { ids: ids.to_vec() })
    }

    /// Gives a label's carriers and its hive's members a mind. Returns how many they are.
    pub fn assign(&mut self, label: &str, mind: Assignment, skin: Option<&str>) -> Result<u32> {
        let unison = matches!(mind, Assignment::Unison(_));
        let mind = match mind {
            Assignment::Tree(name) | Assignment::Unison(name) => name.into(),
            Assignment::Steering(json) => object("steering", decode::parse(json)?),
            Assignment::Brain(name) => object("brain", name.into()),
        };
        let label = checked("label", label)?;
        let skin = checked_if_given("skin", skin)?;
        self.change_for_number(Edit::Assign { label, mind, skin, unison })
    }

    /// Gives them their own minds back, where those stopped. Returns how many had one to get.
    pub fn restore_minds(&mut self, label: &str) -> Result<u32> {
        self.change_for_number(Edit::Restore { label: checked("label", label)? })
    }

    /// Sets their speed factor. Returns how many they are.
    pub fn set_speed(&mut self, label: &str, factor: f64) -> Result<u32> {
        let label = checked("label", label)?;
        self.change_for_number(Edit::SetSpeed { label, factor: checked("factor", factor)? })
    }

    /// Loads a `.behavior`, `.group` or `.prefab` file.
    pub fn load_asset(&mut self, file_name: &str, contents: impl AsRef<[u8]>) -> Result<Asset> {
        self.apply(&load_asset_edit(file_name, contents.as_ref())?).map(into_asset)
    }

    /// Tells what [`World::load_asset`] would, and changes nothing.
    pub fn check_asset(&self, file_name: &str, contents: impl AsRef<[u8]>) -> Result<Asset> {
        self.rehearse(&load_asset_edit(file_name, contents.as_ref())?).map(into_asset)
    }

    /// Defines a tree leaf. Its second argument is the node's parameters as JSON.
    pub fn define_action(
        &mut self,
        name: &str,
        action: impl FnMut(&mut Me, &str, &mut Tools) -> Outcome + 'static,
    ) -> Result<()> {
        self.change(Edit::DefineAction { name: checked("name", name)? })?;
        self.functions.actions.put(name, Some(Box::new(action)));
        Ok(())
    }

    /// Defines a brain.
    pub fn define_brain(&mut self, name: &str, brain: impl Brain + 'static) -> Result<()> {
        self.change(Edit::DefineBrain { name: checked("name", name)?, source: None })?;
        self.functions.brains.put(name, Some(Box::new(brain)));
        Ok(())
    }

    /// Moves the player that agents sense, or takes it away.
    pub fn set_player(&mut self, at: Option<[f64; 2]>) -> Result<()> {
        self.change(Edit::SetPlayer { at: checked_if_given("at", at.map(point))? })
    }

    /// Hits an agent. It is removed when its health is gone.
    pub fn hit(&mut self, agent: u32, damage: f64) -> Result<()> {
        self.change(Edit::Hit { id: agent, damage: Some(checked("damage", damage)?) })
    }
}
