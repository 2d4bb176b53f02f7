//! A bounding volume hierarchy over contact bodies, for ticks on which pairs are too many to list.
//!
//! It is searched by branch and bound: a search rates each box, goes into the better of two first,
//! and leaves out any that cannot hold what it looks for. So its cost follows what is really in a
//! body's way, however many others are within that body's reach.

use super::clearance::rounding_error;
use super::contact::ContactBody;
use crate::base::math::fast_max;
use crate::space::bounds::{Aabb, Bounds, Edge};
use glam::Vec2;
use std::ops::Range;

/// A node with at most this many bodies has no children.
const BODIES_PER_LEAF: usize = 8;
/// A box is widened by this many times the rounding error of its place, which is more than any
/// offset or clearance there is out by.
const ROUNDING_ERRORS_OF_SLACK: f32 = 4.0;

#[derive(Clone, Copy)]
struct Entry {
    position: Vec2,
    reach: f32,
    /// The index of the contact body.
    body: u32,
}

/// What is known of all the bodies of a node.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Holds their centres.
    pub centers: Aabb,
    /// Holds their centres all along their steps.
    pub paths: Aabb,
    /// The largest of their radii.
    pub radius: f32,
}

impl Extent {
    const EMPTY: Self = {
        let nothing = Aabb { min: Vec2::MAX, max: Vec2::MIN };
        Self { centers: nothing, paths: nothing, radius: 0.0 }
    };

    fn of(body: &ContactBody) -> Self {
        let centers = Aabb::point(body.position);
        Self { centers, paths: union(centers, Aabb::point(body.goal)), radius: body.radius }
    }

    fn union(self, other: Self) -> Self {
        Self {
            centers: union(self.centers, other.centers),
            paths: union(self.paths, other.paths),
            radius: fast_max(self.radius, other.radius),
        }
    }

    /// The same as seen from `origin`, with room for rounding.
    #[inline(always)]
    fn seen_from(&self, origin: Vec2, slack: f32) -> Self {
        let shifted =
            |area: Aabb| Aabb { min: area.min - origin - slack, max: area.max - origin + slack };
        Self { centers: shifted(self.centers), paths: shifted(self.paths), radius: self.radius }
    }

    /// From the origin to the nearest place that a centre may be.
    #[inline(always)]
    pub fn distance(&self) -> f32 {
        self.centers.min.max(-self.centers.max).max(Vec2::ZERO).length()
    }
}

fn union(a: Aabb, b: Aabb) -> Aabb {
    Aabb { min: a.min.min(b.min), max: a.max.max(b.max) }
}

/// What is being looked for among the bodies within one body's reach.
pub trait Search {
    /// The most that any body in an extent may be worth. The searching body is at the origin.
    fn bound(&self, extent: &Extent) -> f32;
    /// Extents whose bound is under this are left out. It may rise as bodies are visited.
    fn threshold(&self) -> f32;
    /// Takes the index of a body. In a wrapped world it may come more than once.
    fn visit(&mut self, body: usize);
}

/// Node `n` has the children `2n + 1` and `2n + 2`, each with half of its entries.
#[derive(Default)]
pub struct BodyTree {
    entries: Vec<Entry>,
    /// By body: the index of its entry.
    entry_of_body: Vec<u32>,
    /// By node.
    extents: Vec<Extent>,
}

#[derive(Clone)]
struct Node {
    index: usize,
    entries: Range<usize>,
}

impl Node {
    #[inline(always)]
    fn children(&self) -> Option<[Self; 2]> {
        let Range { start, end } = self.entries;
        let middle = start.midpoint(end);
        (end - start > BODIES_PER_LEAF).then_some([
            Self { index: 2 * self.index + 1, entries: start..middle },
            Self { index: 2 * self.index + 2, entries: middle..end },
        ])
    }
}

/// Who searches, and from where.
struct Viewpoint<'a> {
    searcher: Entry,
    /// Its position, or in a wrapped world an image of that.
    origin: Vec2,
    slack: f32,
    bounds: &'a Bounds,
}

impl BodyTree {
    /// `reach` gives the reach of the agent in a slot.
    pub fn rebuild(&mut self, bodies: &[ContactBody], reach: &dyn Fn(usize) -> f32) {
        self.entries.clear();
        self.entries.extend(bodies.iter().enumerate().map(|(index, body)| Entry {
            position: body.position,
            reach: reach(body.slot as usize),
            body: index as u32,
        }));
        self.split(self.root());
        self.entry_of_body.resize(bodies.len(), 0);
        for (index, entry) in (0..).zip(&self.entries) {
            self.entry_of_body[entry.body as usize] = index;
        }
        let leaf_count = bodies.len().div_ceil(BODIES_PER_LEAF).next_power_of_two();
        self.extents.resize(2 * leaf_count, Extent::EMPTY);
        self.refit(bodies);
    }

    /// Catches up with changes to the bodies' goals.
    pub fn refit(&mut self, bodies: &[ContactBody]) {
        self.refit_node(self.root(), bodies);
    }

    /// Shows a search the bodies within reach of one, but for those that its bounds rule out.
    pub fn search(&self, body: usize, bounds: &Bounds, search: &mut dyn Search) {
        let searcher = self.entries[self.entry_of_body[body] as usize];
        // Rounding grows with the distance from the world's origin, and a step may lead away from it.
        let farthest = searcher.position.abs() + searcher.reach;
        let slack = ROUNDING_ERRORS_OF_SLACK * rounding_error(farthest, bounds);
        let shifts: &[f32] = if bounds.edge == Edge::Wrap { &[0.0, -1.0, 1.0] } else { &[0.0] };
        for &right in shifts {
            for &up in shifts {
                let origin = searcher.position + Vec2::new(right, up) * bounds.size;
                let viewpoint = Viewpoint { searcher, origin, slack, bounds };
                self.search_node(self.root(), &viewpoint, search);
            }
        }
    }

    /// Visits at least those bodies within reach of one whose rims are within `range` of its centre.
    pub fn for_each_near(
        &self,
        body: usize,
        range: f32,
        bounds: &Bounds,
        visit: &mut dyn FnMut(usize),
    ) {
        self.search(body, bounds, &mut Near { range, visit });
    }

    fn root(&self) -> Node {
        Node { index: 0, entries: 0..self.entries.len() }
    }

    /// Parts a node's entries into two halves along their longer axis, and so on down.
    fn split(&mut self, node: Node) {
        let Some([lower, upper]) = node.children() else { return };
        let entries = &mut self.entries[node.entries];
        let points = entries.iter().map(|entry| Aabb::point(entry.position));
        let size = points.fold(Extent::EMPTY.centers, union).size();
        let axis = usize::from(size.y > size.x);
        entries.select_nth_unstable_by(lower.entries.len(), |a, b| {
            a.position[axis].total_cmp(&b.position[axis])
        });
        self.split(lower);
        self.split(upper);
    }

    fn refit_node(&mut self, node: Node, bodies: &[ContactBody]) -> Extent {
        let extent = match node.children() {
            Some([lower, upper]) => {
                self.refit_node(lower, bodies).union(self.refit_node(upper, bodies))
            }
            None => {
                let entries = self.entries[node.entries].iter();
                let extents = entries.map(|entry| Extent::of(&bodies[entry.body as usize]));
                extents.fold(Extent::EMPTY, Extent::union)
            }
        };
        self.extents[node.index] = extent;
        extent
    }

    fn search_node(&self, node: Node, viewpoint: &Viewpoint, search: &mut dyn Search) {
        let Viewpoint { searcher, origin, slack, bounds } = *viewpoint;
        let Some([lower, upper]) = node.children() else {
            for entry in &self.entries[node.entries] {
                // This is the test by which the narrow phase picks its pairs.
                let reach = searcher.reach + entry.reach;
                let offset = bounds.offset(searcher.position, entry.position);
                if offset.length_squared() < reach * reach && entry.body != searcher.body {
                    search.visit(entry.body as usize);
                }
            }
            return;
        };
        let bound_of =
            |node: &Node| search.bound(&self.extents[node.index].seen_from(origin, slack));
        let mut rated = [(bound_of(&lower), lower), (bound_of(&upper), upper)];
        if rated[1].0 > rated[0].0 {
            rated.swap(0, 1);
        }
        for (bound, child) in rated {
            if bound >= search.threshold() {
                self.search_node(child, viewpoint, search);
            }
        }
    }
}

struct Near<'a> {
    range: f32,
    visit: &'a mut dyn FnMut(usize),
}

impl Search for Near<'_> {
    fn bound(&self, extent: &Extent) -> f32 {
        // Twice the radius leaves room for rounding.
        2.0 * extent.radius - extent.distance()
    }

    fn threshold(&self) -> f32 {
        -self.range
    }

    fn visit(&mut self, body: usize) {
        (self.visit)(body);
    }
}
