//! Four sums for each of four lanes, at the cost of one addition a term.
//!
//! Under a mask, they would take eight operations and four registers. Here the four numbers of a term
//! are one vector, which is added to one of 16 *tallies*: that for the set of lanes that want it.

use wide::{f32x4, i32x4};

/// The tallies are never cleared. They wrap round on overflow, so a difference is still exact.
#[derive(Default)]
pub struct Tallies {
    /// Bit `n` of an index stands for lane `n`.
    by_mask: [i32x4; 16],
    /// By lane: its total when that was last taken.
    taken: [i32x4; 4],
}

impl Tallies {
    /// Adds four numbers for the lanes of `mask`.
    #[inline(always)]
    pub fn add(&mut self, term: i32x4, mask: f32x4) {
        self.by_mask[mask.to_bitmask() as usize % 16] += term;
    }

    /// For each of a term's numbers: the sum in each lane since the last call.
    #[inline(always)]
    pub fn take(&mut self) -> [i32x4; 4] {
        // In a square of four by four, a tally's column stands for lanes 0 and 1, and its row for 2 and 3.
        let totals = [
            self.column(1) + self.column(3),
            self.column(2) + self.column(3),
            self.row(1) + self.row(3),
            self.row(2) + self.row(3),
        ];
        i32x4::transpose([
            totals[0] - std::mem::replace(&mut self.taken[0], totals[0]),
            totals[1] - std::mem::replace(&mut self.taken[1], totals[1]),
            totals[2] - std::mem::replace(&mut self.taken[2], totals[2]),
            totals[3] - std::mem::replace(&mut self.taken[3], totals[3]),
        ])
    }

    #[inline(always)]
    fn column(&self, index: usize) -> i32x4 {
        let tallies = &self.by_mask;
        tallies[index] + tallies[index + 4] + tallies[index + 8] + tallies[index + 12]
    }

    #[inline(always)]
    fn row(&self, index: usize) -> i32x4 {
        let tallies = &self.by_mask[4 * index..];
        tallies[0] + tallies[1] + tallies[2] + tallies[3]
    }
}
