//! The edits, and their replies.
//!
//! An edit's JSON is an object with an `op` and its arguments, such as
//! `{ "op": "tag", "ids": [1, 2], "label": "herd" }`. Released recordings hold that JSON, so an
//! edit may gain an optional argument but must never lose or change one.

use super::asset_reply::Asset;
use super::command_reply::CommandReply;
use super::set_agent::SetAgent;
use super::spawn_table::SpawnTable;
use crate::base::error::{Error, ErrorCode, Result};
use crate::json::name::Name;
use crate::json::quantity::{Amount, Point};
use crate::json::skin::Skin;
use crate::json::{decode, key_order, pointer};
use crate::scene::format::Spawn;
use flockwork_reader::Value;
use serde::{Deserialize, Deserializer, Serialize};
use std::ops::Range;

/// Declares [`Edit`] with its writer and its reader. The reader goes through a twin, for the reason
/// that `tagged!` gives.
macro_rules! edits {
    ($($variants:tt)+) => {
        #[derive(Serialize)]
        #[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
        pub enum Edit { $($variants)+ }

        #[derive(Deserialize)]
        #[serde(remote = "Edit", rename = "op")]
        #[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
        enum Twin { $($variants)+ }

        impl<'de> Deserialize<'de> for Edit {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                Twin::deserialize(input)
            }
        }
    };
}

// An argument that is a `Value` is read as it is applied, because its errors are placed otherwise
// than under its key, or because reading it takes the world's library.
edits! {
    Spawn(Box<Spawn>),
    SpawnTable(Box<SpawnTable>),
    Remove { ids: Vec<u32> },
    SetAgent(Box<SetAgent>),
    /// Has a wanted velocity stand in for an agent's mind, or with none gives the mind back.
    Drive {
        id: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        velocity: Option<Point>,
    },
    Hit {
        id: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        damage: Option<Amount>,
    },
    AddObstacle {
        #[serde(default)]
        obstacle: Value,
    },
    MoveObstacle { id: u32, at: Point },
    RemoveObstacle { id: u32 },
    /// Changes settings. `values` is an object of values by JSON Pointer.
    Set {
        #[serde(default)]
        values: Value,
        /// The pointers in the order in which they are applied, which a tool that sorts keys would
        /// otherwise change. Without it, that is the order of `values`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        order: Vec<String>,
    },
    /// Runs a console line.
    Command { line: String },
    DefineGroup {
        group_label: Name,
        #[serde(default)]
        needs_hive: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        behavior: Option<Name>,
    },
    Tag { ids: Vec<u32>, label: Name },
    Untag { ids: Vec<u32>, label: Name },
    /// Puts agents in the hive of a label.
    Join { label: Name, ids: Vec<u32> },
    Leave { ids: Vec<u32> },
    Assign {
        label: Name,
        #[serde(default)]
        mind: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        skin: Option<Skin>,
        #[serde(default)]
        unison: bool,
    },
    /// Gives agents their own minds back.
    Restore { label: Name },
    SetSpeed { label: Name, factor: Amount },
    LoadAsset { file: String, text: String },
    DefineAction { name: Name },
    /// With no `source`, the brain is a function of the program's own.
    DefineBrain {
        name: Name,
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<String>,
    },
    /// The world makes this one itself when a sandboxed brain overruns, so that a replay stops the
    /// brain on the same tick.
    StopBrain { name: Name, reason: String },
    /// The world makes this one itself when a sandboxed brain loses one tick because others overran.
    SkipBrain { name: Name },
    /// Moves the player, or with no `at` takes it away.
    SetPlayer {
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Point>,
    },
}

impl Edit {
    /// `has_z` says whether it is for a world of three dimensions.
    pub fn read(json: &Value, has_z: bool) -> Result<Self> {
        if json.get("op").and_then(Value::text).is_none() {
            let cause = "An edit is an object that gives its name under \"op\".";
            return Err(Error::new(ErrorCode::UnknownName, cause).within("op"));
        }
        let mut edit = decode::strict_in(json, has_z)?;
        if let Self::Set { values, order } = &mut edit {
            key_order::restore(values, order);
        }
        Ok(edit)
    }

    /// Like [`Edit::read`], for an edit that an earlier release may have recorded.
    pub fn read_recorded(json: &Value, has_z: bool) -> Result<Self> {
        let mut edit = Self::read(json, has_z)?;
        if let Self::Set { values, .. } = &mut edit {
            pointer::upgrade_keys(values);
        }
        Ok(edit)
    }

    /// Whether an error of [`Edit::read`] is about the value of an argument. Any other means that
    /// the JSON is no edit at all, because its `op` or one of its keys is unknown.
    pub fn is_bad_argument(error: &Error) -> bool {
        !matches!(error.code(), ErrorCode::UnknownName | ErrorCode::UnknownKey)
    }

    /// The brain or the action that it defines or stops.
    pub fn function_name(&self) -> Option<&Name> {
        match self {
            Self::DefineAction { name }
            | Self::DefineBrain { name, .. }
            | Self::StopBrain { name, .. }
            | Self::SkipBrain { name } => Some(name),
            _ => None,
        }
    }
}

/// What an edit gives back.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    /// Nothing.
    Done,
    /// The ids of new agents.
    Spawned(Range<u32>),
    /// A new obstacle's id, or how many agents were reached.
    Number(u32),
    /// The console's answer.
    Answered(CommandReply),
    /// What a file held.
    Loaded(Asset),
}
