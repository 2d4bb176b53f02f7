//! Projects a world's agents for one frame, chooses who is painted, and stamps the rest.

use super::banking::Banking;
use super::depth_order::{DepthOrder, refine};
use super::ink::{InkBuffer, Stamp};
use super::lanes::Vectors;
use super::lens::Lens;
use super::looks::{Look, form};
use super::mask::Mask;
use super::projection::{Agents, SeenBatch, Shot, project};
use super::solids::{Solid, UNCOVERED, first_cover};
use crate::sprites::atlas::LANES;
use flockwork::boundary::splat;
use wide::f32x4;

/// In a crowd, agents with a larger radius than this, in pixels, are painted if there is room.
const MAX_STAMPED_RADIUS: f32 = 7.0;
/// Above this radius a stamp's dabs would show, so the agent is painted however many others are.
const MAX_MASK_RADIUS: f32 = 16.0;
/// A silhouette reaches about this many radii from its agent.
const SILHOUETTE_REACH: f32 = 1.2;

/// Stamped wings beat as painted ones do: so many times a second, each at a phase of its own.
const WINGBEATS_PER_SECOND: f64 = 2.5;
/// Multiplying an id by this gives a phase, out of 2³². Such phases are spread evenly over a beat.
const PHASE_PER_ID: u32 = 0x9e37_79b9;
/// The lowest and the highest that a wing goes, as a share of its length.
const LOWEST_WING: f32 = -0.4;
const HIGHEST_WING: f32 = 0.7;

/// The default has no looks, and has seen nothing.
#[derive(Default)]
pub struct Projector {
    /// These are at the indexes that the agents' column `look` holds.
    pub looks: Vec<Look>,
    /// These are in the order in which they are painted.
    pub solids: Vec<Solid>,
    masks: Vec<Mask>,
    banking: Banking,
    lens: Lens,
    /// The id of the agent in each slot, in the last frame.
    ids: Vec<u32>,
    seen: Vec<SeenBatch>,
    order: DepthOrder,
    painted: Vec<u32>,
    ink: InkBuffer,
}

/// When a frame is, and how much of it the renderer can paint.
#[derive(Clone, Copy)]
pub struct Moment {
    /// The world's time, in seconds.
    pub time: f64,
    /// See [`Shot::lag`].
    pub lag: f32,
    /// With more agents than this in view, the small ones are stamped.
    pub max_painted: usize,
}

impl Projector {
    /// Adds the next mask, from the opacities of its pixels and how many radii it reaches.
    pub fn add_mask(&mut self, alphas: &[u8], reach: f32) {
        self.masks.push(Mask::new(alphas, reach));
    }

    /// Sees the agents anew. `levels` is by slot, and only looks that are coloured by a value need it.
    pub fn draw(&mut self, agents: &Agents, levels: &[u8], lens: Lens, moment: Moment) {
        let [dir_x, dir_y, _] = agents.direction;
        self.banking.update(agents.id, dir_x, dir_y, moment.time);
        self.lens = lens;
        self.ids.clear();
        self.ids.extend_from_slice(agents.id);
        let shot = Shot {
            lens: &lens,
            looks: &self.looks,
            solids: &self.solids,
            leans: self.banking.leans(),
            lag: moment.lag,
        };
        project(agents, &shot, &mut self.seen);
        self.order.sort(&self.seen);

        self.painted.clear();
        self.ink.clear();
        if self.order.slots.len() > moment.max_painted {
            self.ink.resize(lens.width as usize, lens.height as usize);
            self.stamp_crowd(agents, levels, moment);
        } else {
            self.painted.extend_from_slice(&self.order.slots);
        }
        refine(&mut self.painted, &self.seen);
        self.find_partial_covers();
    }

    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    pub fn seen(&self) -> &[SeenBatch] {
        &self.seen
    }

    /// The slots of the agents that are in view and have not been stamped, from far to near.
    pub fn painted(&self) -> &[u32] {
        &self.painted
    }

    /// See [`InkBuffer::pixels`] and [`InkBuffer::dirty_rect`].
    pub fn stamps(&self) -> (&[u8], [usize; 4]) {
        (self.ink.pixels(), self.ink.dirty_rect())
    }

    /// Whether a solid stood between the eye and a point in the last frame.
    pub fn is_hidden(&self, point: [f32; 3]) -> bool {
        let ray = Vectors::splat(point).minus(Vectors::splat(self.lens.eye));
        self.first_cover_of(ray) != UNCOVERED
    }

    /// The rank of the first solid that blocks any of four rays.
    #[inline(never)]
    fn first_cover_of(&self, rays: Vectors) -> f32 {
        first_cover(&self.solids, &self.lens.see(rays)).fast_reduce_min()
    }

    /// Stamps the small agents from far to near, and lists the large ones to be painted.
    #[inline(never)]
    fn stamp_crowd(&mut self, agents: &Agents, levels: &[u8], moment: Moment) {
        // If too many are large, it is the farthest of them that are stamped.
        let mut excess = self.count_large().saturating_sub(moment.max_painted);
        let beats = (moment.time - f64::from(moment.lag)) * WINGBEATS_PER_SECOND;
        let phase_of_time = (beats.fract() * f64::from(u32::MAX)) as u32;

        for &slot in &self.order.slots {
            let index = slot as usize;
            let seen = &self.seen[index / LANES];
            let lane = index % LANES;
            let radius = seen.radius.as_array()[lane];
            if radius > MAX_STAMPED_RADIUS {
                if excess == 0 || radius > MAX_MASK_RADIUS {
                    self.painted.push(slot);
                    continue;
                }
                excess -= 1;
            }
            if seen.cover.as_array()[lane] != UNCOVERED {
                continue;
            }
            let look = &self.looks[agents.look[index] as usize];
            let level = if look.colors.len() > 1 { levels.get(index) } else { None };
            let color = look.colors.get(level.map_or(0, |&level| usize::from(level)));
            let (Some(mask), Some(&color)) = (self.masks.get(look.mask), color) else { continue };
            let phase = agents.id[index].wrapping_mul(PHASE_PER_ID).wrapping_add(phase_of_time);
            let wing_lift = if look.form == form::WINGED { wing_lift_at(phase) } else { 0.0 };
            self.ink.stamp(Stamp { seen, lane, mask, color, wing_lift });
        }
    }

    /// How many agents in view are too large to look their best as stamps.
    fn count_large(&self) -> usize {
        let mut count = 0;
        for SeenBatch { radius, depth, .. } in &self.seen {
            let is_large = radius.simd_gt(splat(MAX_STAMPED_RADIUS)) & depth.simd_gt(f32x4::ZERO);
            count += is_large.to_bitmask().count_ones() as usize;
        }
        count
    }

    /// A painted agent may be half behind a solid. So rays are also sent to its left, right, top
    /// and bottom. They stop short of it, or a solid that it merely flies along would hide it.
    fn find_partial_covers(&mut self) {
        let Lens { right, up, ahead, focal_length, width, height, .. } = self.lens;
        let across = f32x4::from([-SILHOUETTE_REACH, SILHOUETTE_REACH, 0.0, 0.0]);
        let down = f32x4::from([0.0, 0.0, -SILHOUETTE_REACH, SILHOUETTE_REACH]);
        for &slot in &self.painted {
            let batch = slot as usize / LANES;
            let lane = slot as usize % LANES;
            let seen = &self.seen[batch];
            let radius = seen.radius.as_array()[lane];
            let x = splat(seen.x.as_array()[lane] - width / 2.0) + across * splat(radius);
            let y = splat(height / 2.0 - seen.y.as_array()[lane]) - down * splat(radius);
            let depth = seen.depth.as_array()[lane];
            let short_depth = depth * (1.0 - SILHOUETTE_REACH * radius / focal_length);
            let rays = Vectors::splat(ahead)
                .plus(Vectors::splat(right).times(x / splat(focal_length)))
                .plus(Vectors::splat(up).times(y / splat(focal_length)))
                .times(splat(short_depth));
            let cover = self.first_cover_of(rays).min(seen.cover.as_array()[lane]);
            self.seen[batch].partial_cover.as_mut_array()[lane] = cover;
        }
    }
}

/// A wing goes evenly up and down in the course of a beat. `phase` is out of 2³².
#[inline(always)]
fn wing_lift_at(phase: u32) -> f32 {
    let height = (phase as i32 as f32 / i32::MAX as f32).abs();
    LOWEST_WING + (HIGHEST_WING - LOWEST_WING) * height
}
