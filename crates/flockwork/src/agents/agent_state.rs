//! The state of an agent beyond its motion. All of it is plain data.
//!
//! These structs are written to snapshots field by field, in order, so a new field needs a new
//! snapshot version. It must add nothing to the hash while it is unused.

use crate::space::route::Route;
use flockwork_behavior::Cursor;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A herd's speed is bound by memory. So what every move needs fills the first cache line, and
/// what a running leaf needs the second.
#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C, align(64))]
pub struct AgentState {
    /// A walker's own velocity, before anything gets in its way.
    pub velocity: Vec2,
    /// How far it really went on the last tick.
    pub moved: Vec2,
    /// The controls of the last tick.
    pub accel: f32,
    pub turn: f32,
    #[serde(skip)]
    pub request: MotionRequest,
    /// The plan that its tree steered by on the last tick. It is only shown.
    #[serde(skip)]
    pub last_plan: Option<u32>,
    /// The damage taken so far.
    pub damage: f32,
    pub collided: bool,
    pub is_fleeing: bool,
    pub is_attacking: bool,
    /// The state of the mind in charge.
    pub blackboard: Blackboard,
    /// The state of its own mind, while it has been given another.
    pub remembered: Option<Box<Blackboard>>,
    /// Where it spawned. For a bird, where it first had a tree or a brain, or was hit.
    pub home: Vec2,
    pub instigator: Option<Instigator>,
    #[serde(skip)]
    pub cues: VisualCues,
}

impl AgentState {
    pub fn new(home: Vec2, velocity: Vec2) -> Self {
        Self { home, velocity, ..Self::default() }
    }

    /// Shows every part to `visitor`. The hash and the check of a snapshot both go by this.
    pub fn visit(&self, visitor: &mut dyn Visitor) {
        let (is_player, point) = match self.instigator {
            Some(Instigator::Point(point)) => (false, Some(point)),
            other => (other.is_some(), None),
        };
        visitor.flags(&[
            self.collided,
            self.is_fleeing,
            self.is_attacking,
            is_player,
            self.remembered.is_some(),
        ]);
        let (damage, controls) = (Vec2::new(self.damage, 0.0), Vec2::new(self.accel, self.turn));
        for vector in [damage, self.home, self.velocity, self.moved, controls] {
            visitor.vector(Some(vector));
        }
        visitor.vector(point);
        for blackboard in std::iter::once(&self.blackboard).chain(self.remembered.as_deref()) {
            blackboard.visit(visitor);
        }
    }
}

/// Reads the parts of a [`Life`].
pub trait Visitor {
    fn flags(&mut self, flags: &[bool]);
    fn vector(&mut self, vector: Option<Vec2>);
    /// The parts of a board whose size varies.
    fn rest(&mut self, blackboard: &Blackboard);
}

impl Blackboard {
    fn visit(&self, visitor: &mut dyn Visitor) {
        let Progress { seconds, wanted, covered } = self.progress;
        visitor.flags(&[
            self.is_walking,
            self.follows_player,
            self.watches_player,
            self.route.is_partial,
        ]);
        let multiplier = self.multiplier.map(|multiplier| Vec2::new(multiplier, 0.0));
        let always = [Vec2::new(seconds, 0.0), Vec2::new(wanted, covered), self.route.goal];
        [multiplier, self.target, self.settled_by]
            .into_iter()
            .for_each(|vector| visitor.vector(vector));
        always
            .into_iter()
            .chain(self.route.ahead())
            .for_each(|vector| visitor.vector(Some(vector)));
        visitor.rest(self);
    }
}

/// What an agent flees from.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Instigator {
    /// The player, or the player's last place.
    Player,
    Point(Vec2),
}

/// Everything that a mind keeps from tick to tick.
#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C)]
pub struct Blackboard {
    pub cursor: Cursor,
    pub target: Option<Vec2>,
    pub progress: Progress,
    /// `None` is the body's starting multiplier.
    pub multiplier: Option<f32>,
    pub is_walking: bool,
    pub follows_player: bool,
    pub watches_player: bool,
    pub route: Route,
    /// The flock's centre that it has come to rest by.
    pub settled_by: Option<Vec2>,
    /// The leaves of its hive's tree that it has finished while others are still at them.
    pub finished: SmallVec<[u32; 2]>,
    /// `me.memory` of a JavaScript brain or action, as JSON; empty for `{}`.
    pub json: String,
    /// `me.memory` of a Rust brain or action.
    pub numbers: Vec<f64>,
}

/// How a moving leaf has fared in its present one-second window.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Progress {
    pub seconds: f32,
    pub wanted: f32,
    pub covered: f32,
}

/// What a mind asks for beside its intent. The same tick's move takes it away.
#[derive(Clone, Default)]
pub struct MotionRequest {
    /// Turn this way on the spot.
    pub facing: Option<Vec2>,
    /// Steer by this plan of the cast.
    pub plan: Option<u32>,
    /// The brain failed, so stop.
    pub halt: bool,
}

impl MotionRequest {
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.facing.is_some() | self.plan.is_some() | self.halt
    }
}

/// What is only shown. No tick reads it.
#[derive(Clone, Default)]
pub struct VisualCues {
    /// The low bits of the tick after its last collision, blow and wound; 0 for never.
    pub bumped: u32,
    pub struck: u32,
    pub hurt: u32,
    /// Why its brain failed on the last tick.
    pub error: Option<Box<str>>,
}
