//! Projects a world's agents for one frame, chooses who is painted, and stamps the rest.

use super::banking::Banking;
use super::crowd::{Crowd, CrowdStamper};
use super::depth_order::{DepthOrder, refine};
use super::lanes::Vectors;
use super::lens::Lens;
use super::looks::Look;
use super::mask::Mask;
use super::projection::{Agents, SeenBatch, Shot, project};
use super::solids::{Solid, UNCOVERED, first_cover};
use crate::sprites::atlas::LANES;
use flockwork::boundary::splat;
use wide::f32x4;

/// A silhouette reaches about this many radii from its agent.
const SILHOUETTE_REACH: f32 = 1.2;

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
    stamper: CrowdStamper,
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
        self.stamper.ink.clear();
        if self.order.slots.len() > moment.max_painted {
            self.stamper.ink.resize(lens.width as usize, lens.height as usize);
            let crowd = Crowd {
                agents,
                levels,
                looks: &self.looks,
                masks: &self.masks,
                seen: &self.seen,
                order: &self.order.slots,
                time: moment.time - f64::from(moment.lag),
            };
            self.stamper.stamp(&crowd, moment.max_painted, &mut self.painted);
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

    /// The stamps' pixels, and the left, top, right and bottom of those that are not clear.
    pub fn stamps(&self) -> (&[u8], [usize; 4]) {
        (self.stamper.ink.pixels(), self.stamper.ink.dirty_rect())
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
