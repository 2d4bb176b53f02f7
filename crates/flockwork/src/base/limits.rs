//! The most of everything that a world accepts. `docs/formats.md` lists them for users.

use crate::base::error::{Error, ErrorCode, Result};

/// A cap, with the words that name what it counts.
#[derive(Clone, Copy)]
pub struct Limit(pub u64, &'static str);

pub const AGENTS: Limit = Limit(2_000_000, "agents");
pub const OBSTACLES: Limit = Limit(10_000, "obstacles");
pub const TEXT: Limit = Limit(8 << 20, "bytes (8 MB) in a scene, an asset or a brain");
pub const POINTS: Limit = Limit(4096, "points in a list");
pub const RULES: Limit = Limit(64, "rules in a composite");
pub const LABELS: Limit = Limit(64, "group labels on an agent");
pub const NAME: Limit = Limit(200, "bytes in a name");
pub const NAMED: Limit = Limit(1000, "prefabs, trees, brains, actions or registered groups");
pub const SOURCES: Limit = Limit(32, "brains from source text");
pub const KINDS: Limit = Limit(10_000, "different combinations of prefab, labels, skin and mind");
pub const ENTRIES: Limit = Limit(10_000, "entries in a scene's list");
pub const IDS: Limit = Limit(u32::MAX as u64 - 1, "ids in the life of a world");
pub const RUN: Limit = Limit(10_000_000, "ticks in one call or one replay");
pub const TICK: Limit = Limit(1 << 40, "ticks in the life of a world");

impl Limit {
    /// Refuses a `count` past the cap.
    pub fn check(self, count: u64) -> Result<()> {
        let Limit(most, what) = self;
        if count <= most {
            return Ok(());
        }
        Err(Error::new(
            ErrorCode::Limit,
            format!("The limit is {most} {what}, and this makes {count}."),
        ))
    }

    /// Like [`Limit::check`], for a length.
    pub fn check_len(self, length: usize) -> Result<()> {
        self.check(length as u64)
    }
}
