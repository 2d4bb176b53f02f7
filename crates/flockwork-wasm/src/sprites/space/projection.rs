//! Works out where each agent is on the canvas, and how its silhouette lies there.

use super::lanes::{Vectors, load};
use super::lens::{Lens, Sighting};
use super::looks::{Look, form};
use super::solids::{Solid, first_cover};
use crate::sprites::atlas::LANES;
use flockwork::boundary::splat;
use wide::f32x4;

/// No agent is drawn with a smaller radius, in pixels, so that none vanishes in the distance.
const MIN_RADIUS: f32 = 0.75;
/// No painter reaches further from an agent than this many radii, with its rings and its glow.
const MAX_REACH: f32 = 3.5;
/// A standing figure's far end is raised by this share of its distance from the middle.
const STANDING_TILT: f32 = 0.4;
/// Seen from the front, a spindle is still this share of its length.
const SPINDLE_GIRTH: f32 = 0.4;
/// This keeps a direction of no length, such as the level part of a dive, from dividing by zero.
const NUDGE: f32 = 1e-6;

/// The columns of a [`flockwork::View`] that drawing needs. All have the same length.
pub struct Agents<'a> {
    pub id: &'a [u32],
    pub position: [&'a [f32]; 3],
    pub direction: [&'a [f32]; 3],
    pub speed: &'a [f32],
    pub look: &'a [u32],
}

/// Four agents as they are seen, one in each lane. `www/render/space/projection.js` reads these in
/// place, so the order of the fields is fixed.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SeenBatch {
    /// The pixels from the canvas's left and top edges. They are NaN for an agent behind the eye.
    pub x: f32x4,
    pub y: f32x4,
    /// In pixels.
    pub radius: f32x4,
    /// The share of its colour that comes through the haze.
    pub clearness: f32x4,
    /// Where a radius forward, to the left and upward of the agent lead on the canvas, in radii to
    /// the right and down.
    pub forward: [f32x4; 2],
    pub left: [f32x4; 2],
    pub up: [f32x4; 2],
    /// How far ahead of the eye it is, or 0 if it is out of view.
    pub depth: f32x4,
    /// The rank of the first solid that hides its centre.
    pub cover: f32x4,
    /// The same for any part of it. It is worked out only for agents that are painted.
    pub partial_cover: f32x4,
}

/// All that one frame is seen by.
pub struct Shot<'a> {
    pub lens: &'a Lens,
    pub looks: &'a [Look],
    pub solids: &'a [Solid],
    /// The agents' leans, by slot.
    pub leans: &'a [f32],
    /// Agents are drawn where they were this many seconds ago, which smooths motion between ticks.
    pub lag: f32,
}

/// Fills `seen` with a batch for every four agents.
#[inline(never)]
pub fn project(agents: &Agents, shot: &Shot, seen: &mut Vec<SeenBatch>) {
    let lens = shot.lens;
    seen.resize(agents.id.len().div_ceil(LANES), SeenBatch::default());
    for (batch, output) in seen.iter_mut().enumerate() {
        let first = batch * LANES;
        let direction = Vectors::load(agents.direction, first);
        let lag = direction.times(load(agents.speed, first) * splat(shot.lag));
        let position = Vectors::load(agents.position, first).minus(lag);
        let at = lens.see(position.minus(Vectors::splat(lens.eye)));

        let (world_radius, form) = radii_and_forms(shot.looks, &agents.look[first..]);
        let radius = (world_radius * at.scale).fast_max(splat(MIN_RADIUS));
        let reach = radius * splat(MAX_REACH);
        let is_in_view = world_radius.simd_gt(f32x4::ZERO)
            & at.x.simd_gt(-reach)
            & at.y.simd_gt(-reach)
            & at.x.simd_lt(splat(lens.width) + reach)
            & at.y.simd_lt(splat(lens.height) + reach);

        let lean = load(shot.leans, first) & form.simd_eq(splat(form::WINGED));
        let [forward, left, up] = axes_on_canvas(lens, &at, direction, lean, form);
        let cover = first_cover(shot.solids, &at);
        *output = SeenBatch {
            x: at.x,
            y: at.y,
            radius,
            clearness: lens.clearness(at.depth),
            forward,
            left,
            up,
            depth: at.depth & is_in_view,
            cover,
            partial_cover: cover,
        };
    }
}

/// The radius and the form of the first four of `indexes`. Where there is no look, both are 0.
#[inline(always)]
fn radii_and_forms(looks: &[Look], indexes: &[u32]) -> (f32x4, f32x4) {
    #[inline(always)]
    fn lane_of(looks: &[Look], index: Option<&u32>) -> [f32; 2] {
        match index.and_then(|&index| looks.get(index as usize)) {
            Some(look) => [look.radius, look.form],
            None => [0.0; 2],
        }
    }
    let a = lane_of(looks, indexes.first());
    let b = lane_of(looks, indexes.get(1));
    let c = lane_of(looks, indexes.get(2));
    let d = lane_of(looks, indexes.get(3));
    ([a[0], b[0], c[0], d[0]].into(), [a[1], b[1], c[1], d[1]].into())
}

/// Where the agents' own forward, left and up lead on the canvas.
#[inline(always)]
fn axes_on_canvas(
    lens: &Lens,
    at: &Sighting,
    direction: Vectors,
    lean: f32x4,
    form: f32x4,
) -> [[f32x4; 2]; 3] {
    let (mut left, up) = banked_axes(direction, lean);
    let mut forward = direction;
    let is_standing = form.simd_eq(splat(form::STANDING));
    if is_standing.any() {
        let tilt = (splat(STANDING_TILT) / at.ray.dot(at.ray).sqrt()) & is_standing;
        forward.z += tilt * (forward.x * at.ray.x + forward.y * at.ray.y);
        left.z += tilt * (left.x * at.ray.x + left.y * at.ray.y);
    }
    let mut forward = lens.foreshorten(at, forward);
    let mut left = lens.foreshorten(at, left);

    let is_round = form.simd_ge(splat(form::SPINDLE));
    if is_round.any() {
        let x = forward[0] + splat(NUDGE);
        let y = forward[1];
        let length = (x * x + y * y).sqrt();
        let is_ball = form.simd_eq(splat(form::BALL));
        let stretch = is_ball.select(f32x4::ONE, length.fast_max(splat(SPINDLE_GIRTH))) / length;
        forward = [is_round.select(x * stretch, forward[0]), is_round.select(y * stretch, y)];
        left = [is_round.select(y / length, left[0]), is_round.select(-x / length, left[1])];
    }
    [forward, left, lens.foreshorten(at, up)]
}

/// The unit vectors to the left of a direction and above it, once it has rolled into its turn.
#[inline(always)]
fn banked_axes(direction: Vectors, lean: f32x4) -> (Vectors, Vectors) {
    let x = direction.x + splat(NUDGE);
    let y = direction.y;
    let level_length = (x * x + y * y).sqrt();
    let inverse = f32x4::ONE / level_length;
    let left = Vectors { x: -y * inverse, y: x * inverse, z: f32x4::ZERO };
    let up = Vectors { x: -direction.z * left.y, y: direction.z * left.x, z: level_length };

    let cosine = f32x4::ONE / (f32x4::ONE + lean * lean).sqrt();
    let sine = lean * cosine;
    (left.times(cosine).minus(up.times(sine)), up.times(cosine).plus(left.times(sine)))
}
