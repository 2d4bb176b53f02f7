//! What a formula can read from the world. Everything else is worked out from these.

use super::declarations::Holder;
use crate::json::name::Name;

#[derive(Clone, PartialEq)]
pub enum Input {
    Param(usize),
    WorldVar(usize),
    Dt,
    Time,
    /// One coordinate of where the player is, or last was.
    Player(Axis),
    HasPlayer,
    /// Half of the key that a roll has on this tick, given a digest of the roll's place.
    Salt(u64),
    /// The bits of a child's index among those of its parent.
    ChildIndex,
    /// One coordinate of the way to the one that is claimed or sensed.
    Offset(Whose, Axis),
    Agent(Whose, AgentValue),
    ObstacleId(Whose),
    /// The bits of that id, for dice and for ties.
    ObstacleKey(Whose),
    Cell(Whose, CellValue),
    /// Like [`Input::Cell`], for the cell at the point that is given as its arguments.
    CellAt(CellValue),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// The axes that every world has.
pub const AXES: [Axis; 2] = [Axis::X, Axis::Y];

#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    /// That of the formula's owner.
    Own,
    /// That of the one which the owner has claimed.
    Claimed,
    /// That of each member of the set that is being gone over.
    Member,
}

#[derive(Clone, PartialEq)]
pub enum AgentValue {
    Position(Axis),
    Direction(Axis),
    Speed,
    Radius,
    Id,
    /// The bits of its id, for dice and for ties.
    Key,
    Collided,
    /// It is NaN for an agent that lacks the var.
    Var(usize),
    Carries(Name),
}

#[derive(Clone, Copy, PartialEq)]
pub enum CellValue {
    Middle(Axis),
    /// The bits of its index, for dice.
    Key,
    Var(usize),
    Gradient(usize, Axis),
    Laplacian(usize),
}

/// What a function such as `sum` goes over.
#[derive(Clone, PartialEq)]
pub enum MemberSet {
    /// The owner's sense of this index.
    Sense(usize),
    /// All agents, or those that carry a label.
    Agents(Option<Name>),
    Patches,
}

pub struct VarRead {
    pub holder: Holder,
    pub var: usize,
    /// Whether the value may be that of another agent or cell than the formula's owner.
    pub may_be_anothers: bool,
}

impl Input {
    /// The var that it reads, if it reads one.
    pub fn var(&self) -> Option<VarRead> {
        let read = |holder, var, may_be_anothers| Some(VarRead { holder, var, may_be_anothers });
        match *self {
            Self::Agent(whose, AgentValue::Var(var)) => {
                read(Holder::Agents, var, whose != Whose::Own)
            }
            Self::WorldVar(var) => read(Holder::World, var, false),
            Self::Cell(whose, CellValue::Var(var)) => {
                read(Holder::Patches, var, whose != Whose::Own)
            }
            Self::Cell(_, CellValue::Gradient(var, _) | CellValue::Laplacian(var))
            | Self::CellAt(
                CellValue::Var(var) | CellValue::Gradient(var, _) | CellValue::Laplacian(var),
            ) => read(Holder::Patches, var, true),
            _ => None,
        }
    }
}
