//! The most of everything that a world accepts. `docs/formats.md` lists them for users.

use super::error::{Error, ErrorCode, Result};

/// A cap on the number of something.
#[derive(Clone, Copy)]
pub struct Limit {
    most: u64,
    /// What is counted, in the words of the error message.
    what: &'static str,
}

pub const AGENTS: Limit = Limit::new(2_000_000, "agents");
pub const OBSTACLES: Limit = Limit::new(10_000, "obstacles");
pub const TEXT_BYTES: Limit =
    Limit::new(8 << 20, "bytes (8 MB) in an asset, a brain or any other text");
pub const POINTS: Limit = Limit::new(4096, "points in a list");
pub const RULES: Limit = Limit::new(64, "rules in a composite");
pub const LABELS: Limit = Limit::new(64, "group labels on an agent");
pub const NAME_BYTES: Limit = Limit::new(200, "bytes in a name");
pub const NAMED_THINGS: Limit =
    Limit::new(1000, "prefabs, trees, brains, actions or registered groups");
pub const TABLE_FILES: Limit = Limit::new(1000, "tables");
pub const TABLE_COLUMNS: Limit = Limit::new(16_384, "columns in a table");
pub const SANDBOXED_BRAINS: Limit = Limit::new(32, "brains from source text");
pub const ARCHETYPES: Limit =
    Limit::new(10_000, "different combinations of prefab, labels, skin and mind");
pub const LIST_ENTRIES: Limit = Limit::new(10_000, "entries in a scene's list");
pub const PLOTS: Limit = Limit::new(16, "plots");
pub const PLOT_NAMES: Limit = Limit::new(32, "names in a plot");
pub const SCALE_COLORS: Limit = Limit::new(32, "colours in a scale");
pub const PATCH_LAYERS: Limit = Limit::new(16, "layers of patches on show");
pub const VARS: Limit = Limit::new(256, "different vars of agents, of patches or of the world");
pub const TABLE_ENTRIES: Limit =
    Limit::new(1000, "params, defines, measures, vars or senses in one object");
pub const SENSES: Limit = Limit::new(64, "senses of a prefab");
pub const STEPS: Limit = Limit::new(256, "steps in an update");
pub const PATCH_VALUES: Limit = Limit::new(1 << 25, "cells of patches, times their vars");
pub const MODEL_TERMS: Limit =
    Limit::new(500_000, "terms in all of a scene's formulas, with their defines put in");
pub const IDS: Limit = Limit::new(u32::MAX as u64 - 1, "ids in the life of a world");
pub const TICKS_AT_ONCE: Limit = Limit::new(10_000_000, "ticks in one call");
pub const TICKS_IN_ALL: Limit = Limit::new(1 << 40, "ticks in the life of a world");

/// The largest size of a number in a scene or an edit. Any product of a few such numbers is still
/// finite in `f32`.
pub const LARGEST_NUMBER: f64 = 1e6;

/// The largest factor that a group or a hive may set on its members' speed.
pub const LARGEST_SPEED_FACTOR: f64 = 1000.0;

impl Limit {
    const fn new(most: u64, what: &'static str) -> Self {
        Self { most, what }
    }

    /// The largest count that is accepted.
    pub const fn most(self) -> u64 {
        self.most
    }

    /// Refuses a `count` past the cap.
    pub fn check(self, count: u64) -> Result<()> {
        let Self { most, what } = self;
        if count <= most {
            return Ok(());
        }
        let cause = format!("The limit is {most} {what}, and this makes {count}.");
        Err(Error::new(ErrorCode::Limit, cause))
    }

    /// Whether a length is within the cap.
    pub fn allows(self, length: usize) -> bool {
        length as u64 <= self.most
    }

    /// Like [`Limit::check`], for a length.
    pub fn check_len(self, length: usize) -> Result<()> {
        self.check(length as u64)
    }
}
