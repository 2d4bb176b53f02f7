//! Columns of values, in the form that the machine's loops want.

use crate::lanes::is_finite;
use wide::f32x4;

/// Loops take this many batches, or rows, at a time. They are written out by hand, because a build
/// that optimises for size does not unroll them.
pub const BATCHES_PER_GROUP: usize = 4;

/// The values of four batches of owners, or of four rows of members.
pub type Group = [f32x4; BATCHES_PER_GROUP];

/// A column starts with room for this many groups, so that it seldom has to grow.
const FIRST_GROUP_COUNT: usize = 128;

/// The memory of one register. It only ever grows, and holds stale values beyond those in use.
#[derive(Default)]
pub struct Column {
    /// At least as many as are in use.
    pub groups: Vec<Group>,
}

impl Column {
    /// A column that has its first memory already.
    pub fn with_room() -> Self {
        let mut column = Self::default();
        column.grow(0);
        column
    }

    /// The first so many groups. It grows to hold them, and keeps what it has.
    #[inline(always)]
    pub fn first(&mut self, count: usize) -> &mut [Group] {
        if self.groups.len() < count {
            self.grow(count);
        }
        &mut self.groups[..count]
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.groups.resize(count.next_power_of_two().max(FIRST_GROUP_COUNT), Group::default());
    }
}

/// A value for each owner or member. One that is the same for all is kept once.
#[derive(Clone, Copy)]
pub struct Lanes<'a> {
    pub(super) groups: &'a [Group],
    /// 1, or 0 for a value that is the same for all.
    pub(super) step: usize,
}

impl<'a> Lanes<'a> {
    #[inline(always)]
    pub(super) fn is_uniform(&self) -> bool {
        self.step == 0
    }

    #[inline(always)]
    pub(super) fn group(&self, index: usize) -> &'a Group {
        &self.groups[index * self.step]
    }

    /// The values of one batch or row.
    #[inline(always)]
    pub fn batch(&self, index: usize) -> f32x4 {
        self.groups.as_flattened()[index * self.step]
    }

    /// All of its groups, unless it is the same for all.
    #[inline(always)]
    pub fn as_column(&self) -> Option<&'a [Group]> {
        (!self.is_uniform()).then_some(self.groups)
    }

    /// Whether every value of the first so many batches is finite.
    #[inline(never)]
    pub fn is_finite(&self, batch_count: usize) -> bool {
        let batch_count = if self.is_uniform() { 1 } else { batch_count };
        let (groups, rest) =
            self.groups.as_flattened()[..batch_count].as_chunks::<BATCHES_PER_GROUP>();
        // Zero times a finite number is zero, and times any other it is NaN, whose bits then stay.
        let mut products = f32x4::ZERO;
        for &[a, b, c, d] in groups {
            products |= f32x4::ZERO * a * b * c * d;
        }
        for &batch in rest {
            products |= f32x4::ZERO * batch;
        }
        is_finite(products).all()
    }

    /// The value of one owner.
    #[inline(always)]
    pub fn get(&self, index: usize) -> f32 {
        self.batch(index / 4).as_array()[index % 4]
    }
}
