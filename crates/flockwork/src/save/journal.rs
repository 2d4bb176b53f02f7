//! Collects the edits of a run, for its recording.
//!
//! A drag makes many edits within one tick, each of which undoes the last. Only the last is kept.

use crate::edits::edit::Edit;
use flockwork_reader::{Data, Value};

/// A new edit is compared with at most this many before it, so that recording it takes no longer
/// as a tick's list grows.
const MOST_LOOKED_BACK: usize = 64;

pub struct JournalEntry {
    /// It was applied before the tick of this number ran.
    pub tick: u64,
    pub json: String,
    overwrites: Option<Overwrite>,
}

#[derive(Default)]
pub struct Journal {
    entries: Vec<JournalEntry>,
    /// The entries before this index never change, so that a keyframe can refer to them by count.
    sealed: usize,
    is_off: bool,
}

/// What an edit overwrites, if it is of a kind that a drag makes many of.
#[derive(PartialEq)]
enum Overwrite {
    Player { is_present: bool },
    Obstacle { id: u32, has_z: bool },
    Settings { pointers: Vec<String> },
}

impl Overwrite {
    fn of(edit: &Edit) -> Option<Self> {
        match edit {
            Edit::SetPlayer { at } => Some(Self::Player { is_present: at.is_some() }),
            Edit::MoveObstacle { id, at } => {
                Some(Self::Obstacle { id: *id, has_z: at.z().is_some() })
            }
            Edit::Set { values, .. } => {
                let values = values.members();
                let pointers = values.iter().map(|(pointer, _)| pointer.clone());
                let is_slider =
                    values.iter().all(|(pointer, value)| leaves_no_trace(pointer, value));
                is_slider.then(|| Self::Settings { pointers: pointers.collect() })
            }
            _ => None,
        }
    }

    /// Whether this edit leaves nothing of an earlier one. Taking the player away does not replace a
    /// move, because the player's last position stays. Nor does a move with no z replace one that
    /// has a z, because the obstacle keeps that height.
    fn replaces(&self, earlier: &Self) -> bool {
        self == earlier
            || matches!((self, earlier), (Self::Player { is_present: true }, Self::Player { .. }))
    }

    /// Whether the order of the two does not matter, given that neither replaces the other.
    fn commutes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Player { .. }, Self::Player { .. }) => false,
            (Self::Player { .. }, _) | (_, Self::Player { .. }) => true,
            (Self::Obstacle { .. }, Self::Obstacle { .. }) => true,
            _ => false,
        }
    }
}

/// Whether a setting keeps no trace of the values that it passed through. That holds for a plain
/// number of a prefab, an obstacle or a param. It does not for what respawns the scene or changes
/// labels, nor for a var, whose first value living agents keep.
fn leaves_no_trace(pointer: &str, value: &Value) -> bool {
    ["/prefabs/", "/obstacles/", "/params/"].iter().any(|start| pointer.starts_with(start))
        && !pointer.contains("/groups")
        && !pointer.contains("/vars/")
        && matches!(value.data, Data::Number(_))
}

impl Journal {
    pub fn entries(&self) -> &[JournalEntry] {
        &self.entries
    }

    /// Drops the entries, and keeps none from now on.
    pub fn turn_off(&mut self) {
        *self = Self { is_off: true, ..Self::default() };
    }

    /// Notes an edit that was applied, with its JSON. It takes the place of any edits of this tick
    /// that it undoes.
    pub fn record(&mut self, tick: u64, edit: &Edit, json: String) {
        if self.is_off {
            return;
        }
        let overwrites = Overwrite::of(edit);
        if let Some(new) = &overwrites {
            for index in (self.sealed..self.entries.len()).rev().take(MOST_LOOKED_BACK) {
                let entry = &self.entries[index];
                let Some(old) = entry.overwrites.as_ref().filter(|_| entry.tick == tick) else {
                    break;
                };
                if new.replaces(old) {
                    self.entries.remove(index);
                } else if !new.commutes_with(old) {
                    break;
                }
            }
        }
        self.entries.push(JournalEntry { tick, json, overwrites });
    }

    /// Notes an edit of a recording that a replay has skipped over, by way of a keyframe.
    pub fn record_sealed(&mut self, tick: u64, json: String) {
        self.entries.push(JournalEntry { tick, json, overwrites: None });
        self.seal();
    }

    /// Fixes the entries so far, and returns how many they are.
    pub fn seal(&mut self) -> usize {
        self.sealed = self.entries.len();
        self.sealed
    }
}
