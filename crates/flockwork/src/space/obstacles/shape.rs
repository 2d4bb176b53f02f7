//! Obstacle geometry. Every shape is a chain of edges with a rounded rim: a circle is one edge
//! of no length, a segment is one edge, and a box or a polygon is a closed chain with no rim.

use super::edge_tree::EdgeTree;
use glam::DVec2;
use std::cell::OnceCell;

/// A point this near an edge is on it, and the offset between the two gives no direction.
const ON_EDGE: f64 = 1e-12;
/// From a point on an edge, a step of this length tells the inside from the outside.
const PROBE_LENGTH: f64 = 1e-7;
/// A disc that rounding has put this share of its reach past an edge's side still hits that side.
const SIDE_TOLERANCE: f64 = 1e-9;
/// A loop over this many edges is as quick as a search of an index.
const MOST_UNINDEXED_EDGES: usize = 16;

/// A length well above any rounding error in geometry at `point`. Searches widen their boxes by it.
#[inline(always)]
pub(super) fn rounding_slack(point: DVec2) -> f64 {
    const SHARE: f64 = 1e-9;
    SHARE * (1.0 + point.x.abs() + point.y.abs())
}

#[derive(Clone)]
pub struct Shape {
    pub points: Vec<DVec2>,
    /// How far the surface lies outside the edges.
    pub rim: f64,
    /// The corners of its bounding box.
    pub min: DVec2,
    pub max: DVec2,
    /// Built on the first search of a polygon with many edges.
    edge_tree: OnceCell<EdgeTree>,
}

/// The point of a surface nearest to some other point.
pub struct Contact {
    /// From the other point to the surface. It is negative inside.
    pub distance: f64,
    pub point: DVec2,
    /// The way out, of length 1.
    pub normal: DVec2,
}

/// A disc that moves `length` along the unit vector `dir`.
#[derive(Clone, Copy)]
pub struct SweptDisc {
    pub from: DVec2,
    pub dir: DVec2,
    pub length: f64,
    pub radius: f64,
}

impl SweptDisc {
    /// A disc that moves from one point to another. They may be the same.
    pub fn between(from: DVec2, to: DVec2, radius: f64) -> Self {
        let length = from.distance(to);
        let dir = if length > 0.0 { (to - from) / length } else { DVec2::X };
        Self { from, dir, length, radius }
    }

    /// The lower left and upper right corners of the box round all that it sweeps.
    #[inline(always)]
    pub(super) fn bounding_box(&self) -> (DVec2, DVec2) {
        let end = self.from + self.dir * self.length;
        (self.from.min(end) - self.radius, self.from.max(end) + self.radius)
    }

    /// The same disc, widened so that rounding cannot make it miss a box that it touches.
    pub(super) fn with_slack(&self) -> Self {
        Self { radius: self.radius + rounding_slack(self.from.abs() + self.radius), ..*self }
    }

    /// How far it moves before the square round it meets a box, or infinity if that never happens.
    #[inline(always)]
    pub(super) fn entry_into_box(&self, min: DVec2, max: DVec2) -> f64 {
        let mut entry = 0.0;
        let mut exit = self.length;
        let low = min - self.radius - self.from;
        let high = max + self.radius - self.from;
        for (low, high, rate) in [(low.x, high.x, self.dir.x), (low.y, high.y, self.dir.y)] {
            // A rate of 0 gives infinities, which compare as they should, or NaN, which is ignored.
            let pace = 1.0 / rate;
            let (near, far) = if pace < 0.0 { (high, low) } else { (low, high) };
            if near * pace > entry {
                entry = near * pace;
            }
            if far * pace < exit {
                exit = far * pace;
            }
        }
        if entry <= exit { entry } else { f64::INFINITY }
    }
}

/// Where a moving disc first touches a shape.
#[derive(Clone, Copy)]
pub struct Hit {
    /// How far the disc had moved.
    pub distance: f64,
    /// The way out of the shape there, of length 1.
    pub normal: DVec2,
}

/// A straight edge, which may have no length.
#[derive(Clone, Copy)]
pub struct LineSegment {
    pub start: DVec2,
    pub end: DVec2,
}

impl LineSegment {
    #[inline(always)]
    pub fn vector(self) -> DVec2 {
        self.end - self.start
    }

    pub fn closest_point(self, point: DVec2) -> DVec2 {
        let along = (point - self.start).dot(self.vector());
        let length_squared = self.vector().length_squared();
        if along <= 0.0 || length_squared == 0.0 {
            return self.start;
        }
        self.start + self.vector() * (along / length_squared).min(1.0)
    }

    /// Whether a ray from `point` toward +x crosses it.
    pub fn is_right_of(self, point: DVec2) -> bool {
        let Self { start, end } = self;
        let straddles = (start.y > point.y) != (end.y > point.y);
        straddles && point.x < start.x + (point.y - start.y) / (end.y - start.y) * (end.x - start.x)
    }

    /// Where the centre of `disc` first comes within `reach`: a ray against a capsule.
    pub fn cast(self, reach: f64, disc: &SweptDisc) -> Option<Hit> {
        let SweptDisc { from, dir, length, .. } = *disc;
        let away = from - self.closest_point(from);
        // The distance to an edge is convex along a line: once it grows, it keeps growing.
        let is_leaving = away.dot(dir) >= 0.0;
        if is_leaving || away.length_squared() > (length + reach) * (length + reach) {
            return None;
        }
        if away.length_squared() <= reach * reach {
            return Some(Hit { distance: 0.0, normal: away.normalize_or(-dir) });
        }

        let mut first: Option<Hit> = None;
        let mut offer = |distance: f64, normal| {
            if distance <= first.map_or(length, |hit| hit.distance) {
                first = Some(Hit { distance: distance.max(0.0), normal });
            }
        };
        // The two round caps.
        for cap in [self.start, self.end] {
            let ahead = (cap - from).dot(dir);
            let aside = (cap - from).perp_dot(dir);
            if ahead > 0.0 && aside.abs() < reach {
                let distance = ahead - (reach * reach - aside * aside).sqrt();
                offer(distance, (from + dir * distance - cap) / reach);
            }
        }
        // The flat side that faces the disc.
        if let Some(side) = self.vector().perp().try_normalize() {
            let normal = side * (from - self.start).dot(side).signum();
            let gap = (from - self.start).dot(normal) - reach;
            let closing_rate = -dir.dot(normal);
            if closing_rate > 0.0 && gap > -SIDE_TOLERANCE * reach {
                let distance = gap / closing_rate;
                let along = (from + dir * distance - self.start).dot(self.vector());
                if (0.0..=self.vector().length_squared()).contains(&along) {
                    offer(distance, normal);
                }
            }
        }
        first
    }
}

impl Shape {
    pub fn new(points: Vec<DVec2>, rim: f64) -> Self {
        let min = points.iter().fold(DVec2::MAX, |min, &point| min.min(point)) - rim;
        let max = points.iter().fold(DVec2::MIN, |max, &point| max.max(point)) + rim;
        Self { points, rim, min, max, edge_tree: OnceCell::new() }
    }

    /// The middle of its bounding box.
    pub fn middle(&self) -> DVec2 {
        (self.min + self.max) * 0.5
    }

    /// How far its edges reach from its middle along `away`.
    pub fn depth_along(&self, away: DVec2) -> f64 {
        let middle = self.middle();
        self.points.iter().map(|&point| (point - middle).dot(away)).fold(0.0, f64::max)
    }

    fn is_closed(&self) -> bool {
        self.points.len() > 2
    }

    fn edge_count(&self) -> usize {
        if self.is_closed() { self.points.len() } else { 1 }
    }

    /// The edge that starts at the point of this index.
    #[inline(always)]
    pub fn edge(&self, index: usize) -> LineSegment {
        let next = if index + 1 == self.points.len() { 0 } else { index + 1 };
        LineSegment { start: self.points[index], end: self.points[next] }
    }

    fn edges(&self) -> impl Iterator<Item = LineSegment> {
        (0..self.edge_count()).map(|index| self.edge(index))
    }

    #[inline(always)]
    fn edge_tree(&self) -> Option<&EdgeTree> {
        let is_large = self.points.len() > MOST_UNINDEXED_EDGES;
        is_large.then(|| self.edge_tree.get_or_init(|| EdgeTree::new(&self.points)))
    }

    /// Visits the index of each edge whose rim a moving disc may touch. `visit` returns how far
    /// along the way edges still matter.
    pub fn for_each_edge_along(&self, disc: &SweptDisc, visit: &mut dyn FnMut(usize) -> f64) {
        if let Some(tree) = self.edge_tree() {
            tree.for_each_along(&SweptDisc { radius: disc.radius + self.rim, ..*disc }, visit);
            return;
        }
        for index in 0..self.edge_count() {
            visit(index);
        }
    }

    /// Whether a closed chain holds a point, by the even-odd rule.
    pub fn encloses(&self, point: DVec2) -> bool {
        if let Some(tree) = self.edge_tree() {
            return tree.encloses(&self.points, point);
        }
        self.is_closed() && self.edges().filter(|edge| edge.is_right_of(point)).count() % 2 == 1
    }

    /// False only if `point` is outside, and more than `range` from the surface. Far from the edges
    /// of a large polygon, this is much quicker than to find the nearest of them.
    #[inline(always)]
    pub fn may_be_within(&self, point: DVec2, range: f64) -> bool {
        let Some(tree) = self.edge_tree() else { return true };
        let reach = range + self.rim;
        let mut has_near_edge = false;
        tree.for_each_near(point, reach * reach, &mut |_| {
            has_near_edge = true;
            f64::NEG_INFINITY
        });
        has_near_edge || self.encloses(point)
    }

    /// The index of the edge that is nearest to `point`. Ties go by index.
    fn nearest_edge(&self, tree: &EdgeTree, point: DVec2) -> usize {
        let mut least_squared = f64::MAX;
        let mut nearest = 0;
        tree.for_each_near(point, least_squared, &mut |index| {
            let squared = self.edge(index).closest_point(point).distance_squared(point);
            if (squared, index) < (least_squared, nearest) {
                least_squared = squared;
                nearest = index;
            }
            least_squared
        });
        nearest
    }

    /// The point of the surface that is nearest to `point`.
    pub fn nearest(&self, point: DVec2) -> Contact {
        let mut least_squared = f64::MAX;
        let mut on_edge = point;
        let mut edge_vector = DVec2::ZERO;
        let candidates = match self.edge_tree().map(|tree| self.nearest_edge(tree, point)) {
            Some(nearest) => nearest..nearest + 1,
            None => 0..self.edge_count(),
        };
        for edge in candidates.map(|index| self.edge(index)) {
            let closest = edge.closest_point(point);
            if closest.distance_squared(point) < least_squared {
                least_squared = closest.distance_squared(point);
                on_edge = closest;
                edge_vector = edge.vector();
            }
        }
        let distance =
            if self.encloses(point) { -least_squared.sqrt() } else { least_squared.sqrt() };
        let normal = if distance.abs() > ON_EDGE {
            (point - on_edge) / distance
        } else {
            let side = edge_vector.perp().normalize_or(DVec2::X);
            if self.encloses(point + side * PROBE_LENGTH) { -side } else { side }
        };
        Contact { distance: distance - self.rim, point: on_edge + normal * self.rim, normal }
    }

    /// The first touch of a disc whose centre starts outside. A disc that already overlaps an
    /// edge hits it at once if it is closing in, and otherwise not at all.
    pub fn cast(&self, disc: &SweptDisc) -> Option<Hit> {
        if self.edge_tree().is_some() {
            return self.cast_by_index(disc);
        }
        let hits = self.edges().filter_map(|edge| edge.cast(self.rim + disc.radius, disc));
        hits.reduce(|first, hit| if hit.distance < first.distance { hit } else { first })
    }

    #[inline(never)]
    fn cast_by_index(&self, disc: &SweptDisc) -> Option<Hit> {
        let mut first: Option<Hit> = None;
        let mut first_index = 0;
        self.for_each_edge_along(disc, &mut |index| {
            if let Some(hit) = self.edge(index).cast(self.rim + disc.radius, disc)
                && first.is_none_or(|best| (hit.distance, index) < (best.distance, first_index))
            {
                first = Some(hit);
                first_index = index;
            }
            first.map_or(disc.length, |hit| hit.distance)
        });
        first
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::direction;
    use crate::base::random::{Purpose, RandomStream};

    fn shape(points: &[[f64; 2]], rim: f64) -> Shape {
        Shape::new(points.iter().copied().map(DVec2::from).collect(), rim)
    }

    /// An L, whose notch is the square from (1, 1) to (3, 3).
    fn letter_l() -> Shape {
        shape(&[[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]], 0.0)
    }

    fn disc(from: [f64; 2], dir: [f64; 2], length: f64, radius: f64) -> SweptDisc {
        SweptDisc { from: from.into(), dir: dir.into(), length, radius }
    }

    #[track_caller]
    fn assert_contact(contact: Contact, distance: f64, point: [f64; 2], normal: [f64; 2]) {
        assert!((contact.distance - distance).abs() < 1e-12, "{}", contact.distance);
        assert!(contact.point.distance(point.into()) < 1e-12, "{}", contact.point);
        assert!(contact.normal.distance(normal.into()) < 1e-12, "{}", contact.normal);
    }

    #[track_caller]
    fn assert_hit(hit: Option<Hit>, distance: f64, normal: [f64; 2]) {
        let hit = hit.expect("it hits");
        assert!((hit.distance - distance).abs() < 1e-12, "{}", hit.distance);
        assert!(hit.normal.distance(normal.into()) < 1e-12, "{}", hit.normal);
    }

    #[test]
    fn the_nearest_point_of_a_circle_lies_toward_the_asker_from_outside_and_inside() {
        let circle = shape(&[[0.0, 0.0]], 2.0);
        assert_contact(circle.nearest(DVec2::new(3.0, 4.0)), 3.0, [1.2, 1.6], [0.6, 0.8]);
        assert_contact(circle.nearest(DVec2::new(0.0, -0.5)), -1.5, [0.0, -2.0], [0.0, -1.0]);
        assert_contact(circle.nearest(DVec2::ZERO), -2.0, [2.0, 0.0], [1.0, 0.0]);
    }

    #[test]
    fn a_segment_has_flat_sides_and_round_ends() {
        let wall = shape(&[[0.0, 0.0], [4.0, 0.0]], 0.5);
        assert_contact(wall.nearest(DVec2::new(1.0, 2.0)), 1.5, [1.0, 0.5], [0.0, 1.0]);
        assert_contact(wall.nearest(DVec2::new(7.0, 4.0)), 4.5, [4.3, 0.4], [0.6, 0.8]);
    }

    #[test]
    fn the_notch_of_a_concave_polygon_is_outside_it() {
        let polygon = letter_l();
        assert_contact(polygon.nearest(DVec2::new(2.5, 1.5)), 0.5, [2.5, 1.0], [0.0, 1.0]);
        assert_contact(polygon.nearest(DVec2::new(0.75, 2.0)), -0.25, [1.0, 2.0], [1.0, 0.0]);
    }

    #[test]
    fn on_an_edge_the_normal_points_outward_whichever_way_the_corners_run() {
        let mut polygon = letter_l();
        for _ in 0..2 {
            assert_contact(polygon.nearest(DVec2::new(2.0, 0.0)), 0.0, [2.0, 0.0], [0.0, -1.0]);
            polygon.points.reverse();
        }
    }

    #[test]
    fn a_moving_disc_stops_its_radius_short_of_a_side_or_a_corner() {
        let polygon = letter_l();
        assert_hit(polygon.cast(&disc([2.0, 5.0], [0.0, -1.0], 9.0, 0.5)), 3.5, [0.0, 1.0]);
        // It passes 0.3 from the corner (3, 1), so it touches 0.4 before it.
        assert_hit(polygon.cast(&disc([3.3, 5.0], [0.0, -1.0], 9.0, 0.5)), 3.6, [0.6, 0.8]);
    }

    #[test]
    fn a_disc_that_falls_short_or_passes_by_hits_nothing() {
        let polygon = letter_l();
        assert!(polygon.cast(&disc([2.0, 5.0], [0.0, -1.0], 3.4, 0.5)).is_none());
        assert!(polygon.cast(&disc([3.6, 5.0], [0.0, -1.0], 9.0, 0.5)).is_none());
    }

    #[test]
    fn a_fast_disc_cannot_cross_a_wall_of_no_thickness() {
        let wall = shape(&[[0.0, -1.0], [0.0, 1.0]], 0.0);
        assert_hit(wall.cast(&disc([-3.0, 0.0], [1.0, 0.0], 1e6, 0.25)), 2.75, [-1.0, 0.0]);
    }

    /// A polygon whose corners lie on a lattice, so that many distances tie.
    fn ragged_polygon(corner_count: u32, random: &mut RandomStream) -> Shape {
        let corners = (0..corner_count).map(|corner| {
            let way = direction(std::f32::consts::TAU * corner as f32 / corner_count as f32);
            (way * random.between(10.0, 20.0)).round().as_dvec2()
        });
        Shape::new(corners.collect(), 0.0)
    }

    #[test]
    fn the_index_of_a_large_polygon_gives_the_bits_of_a_loop_over_its_edges() {
        let mut random = RandomStream::new(1, 1, Purpose::Spawn, 0);
        for corner_count in [17, 100, 1000] {
            let polygon = ragged_polygon(corner_count, &mut random);
            let mut point = || (random.direction() * random.between(0.0, 50.0)).round().as_dvec2();
            for _ in 0..2000 {
                let from = point() / 2.0;
                let crossings = polygon.edges().filter(|edge| edge.is_right_of(from)).count();
                assert_eq!(polygon.encloses(from), crossings % 2 == 1);

                let closest = polygon.edges().map(|edge| edge.closest_point(from));
                let squared = |point: &DVec2| point.distance_squared(from);
                let nearest = closest.min_by(|a, b| squared(a).total_cmp(&squared(b))).unwrap();
                let contact = polygon.nearest(from);
                assert_eq!(contact.point, nearest);
                assert!(polygon.may_be_within(from, contact.distance.max(0.0)));

                let disc = SweptDisc::between(from, point() / 2.0, 0.5);
                let hits = polygon.edges().filter_map(|edge| edge.cast(0.5, &disc));
                let first = hits.min_by(|a, b| a.distance.partial_cmp(&b.distance).unwrap());
                let parts = |hit: Hit| (hit.distance, hit.normal);
                assert_eq!(polygon.cast(&disc).map(parts), first.map(parts));
            }
        }
    }

    #[test]
    fn a_disc_that_overlaps_may_leave_but_not_go_deeper() {
        let circle = shape(&[[0.0, 0.0]], 1.0);
        assert_hit(circle.cast(&disc([1.2, 0.0], [-1.0, 0.0], 1.0, 0.5)), 0.0, [1.0, 0.0]);
        assert!(circle.cast(&disc([1.2, 0.0], [1.0, 0.0], 1.0, 0.5)).is_none());
    }
}
