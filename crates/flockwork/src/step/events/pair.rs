//! Two things that may be in contact.

use crate::space::barrier::Barrier;

/// In place of the id of an obstacle: the walls. No id is ever so high.
const WALLS: u32 = u32::MAX;

/// An agent with another agent, or with a barrier. No list has both kinds. Pairs sort by the agent's
/// id, and then by the other's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair(u64);

impl Pair {
    #[inline(always)]
    fn new(id: u32, other: u32) -> Self {
        Self(u64::from(id) << u32::BITS | u64::from(other))
    }

    /// The lower id comes first.
    #[inline(always)]
    pub fn of_agents(a: u32, b: u32) -> Self {
        Self::new(a.min(b), a.max(b))
    }

    pub fn with_barrier(id: u32, barrier: Barrier) -> Self {
        match barrier {
            Barrier::Obstacle(obstacle) => Self::new(id, obstacle),
            Barrier::Walls => Self::new(id, WALLS),
        }
    }

    pub fn id(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }

    pub fn other(self) -> u32 {
        self.0 as u32
    }

    pub fn barrier(self) -> Barrier {
        if self.other() == WALLS { Barrier::Walls } else { Barrier::Obstacle(self.other()) }
    }
}

/// Puts pairs in ascending order, each once.
#[inline(never)]
pub fn sort_and_dedup(pairs: &mut Vec<Pair>) {
    // Sorting them as plain numbers spares the download another copy of the sort's code.
    let mut numbers: Vec<u64> = std::mem::take(pairs).into_iter().map(|pair| pair.0).collect();
    numbers.sort_unstable();
    numbers.dedup();
    *pairs = numbers.into_iter().map(Pair).collect();
}
