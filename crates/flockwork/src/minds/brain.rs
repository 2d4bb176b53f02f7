//! What a brain is given, and what it gives back. A custom tree action is given the same.

use crate::agents::agent_state::AgentState;
use crate::agents::columns::Columns;
use crate::base::limits::LARGEST_NUMBER;
use crate::base::math::{angle_diff, heading, pitch};
use crate::base::random::RandomStream;
use crate::bodies::Body;
use crate::bodies::intent::Limits;
use crate::space::bounds::{Bounds, Edge};
use crate::space::environment::Environment;
use crate::space::variables::Variables;
use glam::{Vec2, Vec3};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

/// The most numbers that [`Me::memory`] keeps.
const MOST_MEMORY: usize = 8192;

/// A mind that turns sensor views into controls. One value serves all of its agents, in no set
/// order, so keep an agent's state in [`Me::memory`]. A closure of the same shape is a brain.
pub trait Brain {
    /// Chooses one agent's controls for this tick. `agents` and `things` come nearest first.
    fn think(
        &mut self,
        me: &mut Me,
        agents: &[Neighbor],
        things: &[Thing],
        tools: &mut Tools,
    ) -> Controls;

    /// Return false if `think` never looks at `agents` or `things`, and they are not gathered.
    fn senses(&self) -> bool {
        true
    }
}

impl<F: FnMut(&mut Me, &[Neighbor], &[Thing], &mut Tools) -> Controls> Brain for F {
    fn think(
        &mut self,
        me: &mut Me,
        agents: &[Neighbor],
        things: &[Thing],
        tools: &mut Tools,
    ) -> Controls {
        self(me, agents, things, tools)
    }
}

/// What a brain may set. The body holds each to its range, and one that is not finite counts as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Along the heading, in units a second squared.
    pub accel: f32,
    /// Counter-clockwise, in radians a second.
    pub turn: f32,
    /// Upward, in radians of pitch a second, and within the range of `turn`. Only a bird in three
    /// dimensions can climb.
    pub climb: f32,
}

impl Controls {
    /// These controls.
    pub fn new(accel: f32, turn: f32) -> Self {
        Self { accel, turn, climb: 0.0 }
    }

    /// The same with a rate of pitch.
    #[must_use]
    pub fn with_climb(self, climb: f32) -> Self {
        Self { climb, ..self }
    }
}

/// The vars of one agent, as the tick began.
#[derive(Clone, Default)]
pub struct Vars {
    all: Variables,
    pub(crate) slot: u32,
}

impl Vars {
    #[inline(always)]
    pub(crate) fn of(columns: &Columns, slot: usize) -> Self {
        Self { all: columns.vars.clone(), slot: slot as u32 }
    }

    /// The value of the var of this name, if the agent has it.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.iter().find(|&(known, _)| known == name).map(|(_, value)| value)
    }

    /// The name and the value of each, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f32)> {
        self.all.of(self.slot as usize)
    }
}

impl std::fmt::Debug for Vars {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_map().entries(self.iter()).finish()
    }
}

/// The agent that is thinking. It is a copy: only a change to `memory` lasts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Me {
    /// Its id.
    pub id: u32,
    /// Its position.
    pub x: f32,
    /// Its position; y points up.
    pub y: f32,
    /// Its height. It is 0 in the plane.
    pub z: f32,
    /// In radians, counter-clockwise from +x.
    pub heading: f32,
    /// In radians, up from the xy-plane.
    pub pitch: f32,
    /// Along the heading; negative when it backs up.
    pub speed: f32,
    /// Its acceleration on the last tick.
    pub accel: f32,
    /// Its turn rate on the last tick.
    pub turn: f32,
    /// The radius of its body.
    pub radius: f32,
    /// The ranges of its controls.
    pub limits: Limits,
    /// Whether it ran into something, or was run into, on the last tick.
    pub collided: bool,
    /// Up to 8,192 finite numbers that last between ticks and are saved with the world.
    pub memory: Vec<f64>,
    /// Its vars.
    pub vars: Vars,
    /// `bird`, `walker` or `bug`.
    pub(crate) body: &'static str,
    /// Whether it is a bird in three dimensions.
    pub(crate) can_climb: bool,
}

impl Me {
    /// The view of an agent, with no memory in it yet.
    #[inline(always)]
    pub(crate) fn new(
        columns: &Columns,
        slot: usize,
        state: &AgentState,
        body: &Body,
        radius: f32,
    ) -> Self {
        Self {
            id: columns.id[slot],
            x: columns.x[slot],
            y: columns.y[slot],
            z: columns.position_xyz(slot).z,
            heading: heading(columns.direction(slot)),
            pitch: pitch(columns.direction_xyz(slot)),
            speed: columns.speed[slot],
            accel: state.accel,
            turn: state.turn,
            radius,
            limits: body.limits(),
            collided: state.collided,
            memory: Vec::new(),
            vars: Vars::of(columns, slot),
            body: body.name(),
            can_climb: columns.has_z && matches!(body, Body::Bird(_)),
        }
    }

    /// Calls a user's Rust function with the agent's `memory` in place. Where panics unwind, a
    /// panic's message becomes the error, and the tick goes on.
    #[inline(always)]
    pub(crate) fn call_with_memory<T>(
        &mut self,
        memory: &mut Vec<f64>,
        function: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, String> {
        self.memory = std::mem::take(memory);
        let result = catch_unwind(AssertUnwindSafe(|| function(self))).map_err(panic_message);
        *memory = std::mem::take(&mut self.memory);
        memory.truncate(MOST_MEMORY);
        for number in memory.iter_mut().filter(|number| !number.is_finite()) {
            *number = 0.0;
        }
        result
    }

    /// The signed short way round from its heading to the point `x`, `y`.
    pub fn angle_to(&self, x: f32, y: f32) -> f32 {
        let bearing = heading(Vec2::new(x - self.x, y - self.y));
        angle_diff(bearing.into(), self.heading.into()) as f32
    }
}

fn panic_message(payload: Box<dyn Any + Send>) -> String {
    if let Some(text) = payload.downcast_ref::<&str>() {
        return (*text).to_owned();
    }
    payload.downcast_ref::<String>().cloned().unwrap_or_else(|| "It panicked.".into())
}

/// Another agent within sensor range.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Neighbor {
    /// Its id.
    pub id: u32,
    /// Its position; in wrapped bounds, that of its nearest image.
    pub x: f32,
    /// See `x`.
    pub y: f32,
    /// See `x`. It is 0 in the plane.
    pub z: f32,
    /// Along its heading.
    pub speed: f32,
    /// The radius of its body.
    pub radius: f32,
    /// Its vars.
    pub vars: Vars,
    pub(crate) direction: Vec3,
    /// The index of the archetype that `radius`, `prefab` and `body` are of, once they are filled in.
    pub(crate) archetype: Option<u32>,
    pub(crate) prefab: Rc<str>,
    /// `bird`, `walker` or `bug`.
    pub(crate) body: &'static str,
}

impl Neighbor {
    /// One whose fields are still to be filled in.
    pub(crate) fn blank(columns: &Columns, prefab: &Rc<str>) -> Self {
        Self {
            id: 0,
            x: 0.0,
            y: 0.0,
            z: 0.0,
            speed: 0.0,
            radius: 0.0,
            vars: Vars::of(columns, 0),
            direction: Vec3::X,
            archetype: None,
            prefab: prefab.clone(),
            body: "",
        }
    }

    /// The name of its prefab.
    pub fn prefab(&self) -> &str {
        &self.prefab
    }

    /// In radians, counter-clockwise from +x.
    pub fn heading(&self) -> f32 {
        heading(self.direction.truncate())
    }

    /// In radians, up from the xy-plane.
    pub fn pitch(&self) -> f32 {
        pitch(self.direction)
    }
}

/// An obstacle within sensor range.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Thing {
    /// The obstacle's id.
    pub id: u32,
    /// `circle`, `box`, `segment`, `polygon` or `sphere`.
    pub shape: &'static str,
    /// If false, it can be driven over.
    pub solid: bool,
    /// The nearest point of it. That is the agent's own position when it stands on the thing.
    pub x: f32,
    /// See `x`.
    pub y: f32,
    /// See `x`. It is 0 in the plane.
    pub z: f32,
    pub(crate) layer: Rc<str>,
}

impl Thing {
    /// Its layer.
    pub fn layer(&self) -> &str {
        &self.layer
    }
}

/// What a brain or an action may use beside its views.
#[non_exhaustive]
pub struct Tools {
    /// The seconds in a tick.
    pub dt: f32,
    /// The seconds simulated so far.
    pub time: f64,
    pub(crate) bounds: Bounds,
    pub(crate) stream: RandomStream,
    /// What an action has set as its target.
    pub(crate) target: Option<Vec2>,
}

impl Tools {
    #[inline(always)]
    pub(crate) fn new(environment: &Environment, stream: RandomStream) -> Self {
        Self {
            dt: environment.dt,
            time: environment.time(),
            bounds: environment.bounds,
            stream,
            target: None,
        }
    }

    /// A number in [0, 1) from the agent's seeded stream.
    pub fn random(&mut self) -> f32 {
        self.stream.unit()
    }

    /// The signed short way round from `current` to `target`, in [−π, π).
    pub fn angle_diff(&self, target: f64, current: f64) -> f64 {
        angle_diff(target, current)
    }

    /// The lower left and upper right corners of the field, unless it is open.
    pub fn bounds(&self) -> Option<([f32; 2], [f32; 2])> {
        (self.bounds.edge != Edge::Open).then(|| (self.bounds.min.into(), self.bounds.max.into()))
    }

    /// The least and the greatest z of the field, unless it is open or a plane.
    pub fn heights(&self) -> Option<[f32; 2]> {
        let Bounds { edge, has_z, bottom, top, .. } = self.bounds;
        (has_z && edge != Edge::Open).then_some([bottom, top])
    }

    /// In an action, sets the target that `move_to` and `find_path` go by. A point that is not
    /// within ±1,000,000 is ignored.
    pub fn set_target(&mut self, at: [f32; 2]) {
        if at.iter().all(|coordinate| coordinate.abs() <= LARGEST_NUMBER as f32) {
            self.target = Some(at.into());
        }
    }
}
