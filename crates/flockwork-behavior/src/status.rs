//! The result that a node hands to its parent on each tick.

/// A node's result for one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is done, and it worked.
    Success,
    /// It is done, and it did not work.
    Failure,
    /// It needs more ticks.
    Running,
}

impl From<bool> for Status {
    fn from(worked: bool) -> Self {
        if worked { Self::Success } else { Self::Failure }
    }
}
