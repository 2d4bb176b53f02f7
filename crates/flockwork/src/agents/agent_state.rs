//! The state of an agent beyond its position and motion. All of it is plain data.
//!
//! A new field that a later tick reads must be saved, which takes a new snapshot version. It must
//! add nothing to the hash of a world that does not use it.

use crate::space::route::Route;
use flockwork_behavior::Cursor;
use glam::Vec2;
use smallvec::SmallVec;

/// The state of a solid agent, of one with a tree or a brain, or of one that has been hit.
///
/// A large herd's speed is bound by memory, so the order of the fields matters. In wasm, all that a
/// hive's walk needs is in the second cache line: from `velocity` to the blackboard's
/// `finished_leaves`. An agent with a tree of its own also needs its cursor, in the third.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct AgentState {
    /// The controls of the last tick.
    pub accel: f32,
    pub turn: f32,
    /// A tree asks for something through [`AgentState::ask`].
    pub request: MotionRequest,
    /// The steering plan that its tree steered by on the last tick. Only the inspector reads it.
    pub last_plan: Option<u32>,
    /// The damage taken so far.
    pub damage: f32,
    pub cues: VisualCues,
    /// A walker's own velocity, before anything gets in its way.
    pub velocity: Vec2,
    /// How far it really went on the last tick.
    pub moved: Vec2,
    pub collided: bool,
    pub is_fleeing: bool,
    pub is_attacking: bool,
    /// Whether it is known to have no controls, no `request` and no `last_plan`. That spares a walker
    /// on a tree the first cache line. It is neither saved nor hashed.
    pub is_known_plain: bool,
    /// The state of the mind in charge.
    pub blackboard: Blackboard,
    /// The state of its own mind, while it has been assigned another.
    pub remembered: Option<Box<Blackboard>>,
    /// Where it spawned. For a bird, where it first had a tree or a brain, or was hit.
    pub home: Vec2,
    pub instigator: Option<Instigator>,
    /// Present while other agents keep a walker from getting on. It is saved, but not hashed.
    pub stall: Option<Stall>,
}

// A new field must not push a part of what a hive's walk needs into another cache line.
#[cfg(target_arch = "wasm32")]
const _: () = {
    let line = align_of::<AgentState>();
    let start = std::mem::offset_of!(AgentState, velocity);
    assert!(start.is_multiple_of(line));
    assert!(std::mem::offset_of!(AgentState, blackboard.cursor) <= start + line);
};

/// How long a walker has been held up by others, and what it is doing about it.
#[derive(Clone, Copy, Default)]
pub struct Stall {
    /// The velocity that it wanted when it was held up.
    pub wanted: Vec2,
    /// Where its tree was taking it then. It is zero for any other mind.
    pub destination: Vec2,
    /// How long it has pressed on since.
    pub seconds: f32,
    /// How long it has now not pressed on, because it rests or has turned elsewhere.
    pub slack_seconds: f32,
    /// How far it has come along its wanted way. This is negative when it has lost ground.
    pub gained: f32,
    /// The direction that counts as ahead in its attempt to get free. Zero stands for its wanted way.
    pub course: Vec2,
    /// How far the attempt still takes it to the left, or if negative to the right.
    pub aside: f32,
    /// How far the attempt then takes it ahead. This is 0 when it is not making one.
    pub ahead: f32,
    /// How many attempts it has begun since it last gained ground.
    pub attempts: u8,
    /// Whether it has waited long enough to do something.
    pub is_impatient: bool,
}

/// What an agent flees from.
#[derive(Clone, Copy)]
pub enum Instigator {
    /// The player, or the player's last position.
    Player,
    Point(Vec2),
}

/// Everything that a mind keeps from tick to tick.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Blackboard {
    /// Where `move_to` goes.
    pub target: Option<Vec2>,
    pub progress: Progress,
    /// The share of its body's base speed that it walks at. `None` is the body's own default.
    pub speed_multiplier: Option<f32>,
    /// The leaves of its hive's tree that it has finished while others are still at them.
    pub finished_leaves: SmallVec<[u32; 2]>,
    /// Where its tree stands. A hive in unison has one cursor for all, and this one is unused.
    pub cursor: Cursor,
    /// Whether its animation is a walk.
    pub is_walking: bool,
    pub follows_player: bool,
    pub watches_player: bool,
    pub route: Route,
    /// The flock's centre that it has come to rest by.
    pub settled_by: Option<Vec2>,
    /// `me.memory` of a JavaScript brain or action, as JSON. It is empty for `{}`.
    pub json_memory: String,
    /// `me.memory` of a Rust brain or action.
    pub number_memory: Vec<f64>,
}

/// How a moving leaf has fared in its present one-second window.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// How much of the window has passed.
    pub seconds: f32,
    /// The distance that it has asked to go.
    pub wanted: f32,
    /// The distance that it has really gone toward its goal.
    pub covered: f32,
}

/// What a mind asks of its body beside a velocity or controls. The same tick's move clears it, so
/// it is never saved.
#[derive(Clone, Default)]
pub struct MotionRequest {
    /// Turn this way on the spot.
    pub facing: Option<Vec2>,
    /// Steer by the steering plan of this index.
    pub plan: Option<u32>,
    /// The brain failed, so stop.
    pub halt: bool,
}

/// What is only shown. No tick reads it, and it is neither saved nor hashed.
#[derive(Clone, Default)]
pub struct VisualCues {
    /// When it last collided, struck a blow and was wounded; see `Environment::timestamp`.
    pub bumped: u32,
    pub struck: u32,
    pub hurt: u32,
    /// Why its brain failed on the last tick.
    pub error: Option<Box<str>>,
}

/// Reads the parts of an [`AgentState`] that a run depends on.
pub trait StateVisitor {
    fn flags(&mut self, flags: &[bool]);
    fn vector(&mut self, vector: Option<Vec2>);
    /// The parts of a blackboard whose size varies: its cursor, finished leaves and memories.
    fn variable_parts(&mut self, blackboard: &Blackboard);
}

impl AgentState {
    pub fn new(home: Vec2, velocity: Vec2) -> Self {
        Self { home, velocity, ..Self::default() }
    }

    /// Its request, to add to or to take. It is then no longer known to be plain.
    #[inline(always)]
    pub fn ask(&mut self) -> &mut MotionRequest {
        self.is_known_plain = false;
        &mut self.request
    }

    /// Takes back any request to steer, since a later leaf has chosen its velocity.
    #[inline(always)]
    pub fn stop_steering(&mut self) {
        if !self.is_known_plain {
            self.request.plan = None;
        }
    }

    /// Shows every part to `visitor`. The hash and the check of a snapshot both go by this, so the
    /// order, and the way that numbers are paired into vectors, must stay as they are.
    pub fn visit(&self, visitor: &mut dyn StateVisitor) {
        visitor.flags(&[
            self.collided,
            self.is_fleeing,
            self.is_attacking,
            matches!(self.instigator, Some(Instigator::Player)),
            self.remembered.is_some(),
        ]);
        visitor.vector(Some(Vec2::new(self.damage, 0.0)));
        visitor.vector(Some(self.home));
        visitor.vector(Some(self.velocity));
        visitor.vector(Some(self.moved));
        visitor.vector(Some(Vec2::new(self.accel, self.turn)));
        visitor.vector(match self.instigator {
            Some(Instigator::Point(point)) => Some(point),
            _ => None,
        });
        self.blackboard.visit(visitor);
        if let Some(remembered) = &self.remembered {
            remembered.visit(visitor);
        }
    }
}

impl Blackboard {
    fn visit(&self, visitor: &mut dyn StateVisitor) {
        visitor.flags(&[
            self.is_walking,
            self.follows_player,
            self.watches_player,
            self.route.is_partial,
        ]);
        visitor.vector(self.speed_multiplier.map(|multiplier| Vec2::new(multiplier, 0.0)));
        visitor.vector(self.target);
        visitor.vector(self.settled_by);
        visitor.vector(Some(Vec2::new(self.progress.seconds, 0.0)));
        visitor.vector(Some(Vec2::new(self.progress.wanted, self.progress.covered)));
        visitor.vector(Some(self.route.goal));
        for waypoint in self.route.ahead() {
            visitor.vector(Some(waypoint));
        }
        visitor.variable_parts(self);
    }
}

impl MotionRequest {
    /// Whether it asks for anything.
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.facing.is_some() || self.plan.is_some() || self.halt
    }
}
