//! Obstacle geometry. Every shape is a chain of edges with a rounded rim: a circle is one edge
//! of no length, a segment is one edge, and a box or a polygon is a closed chain with no rim.

use glam::DVec2;

/// A point this near an edge is on it, and the offset between the two gives no direction.
const ON_EDGE: f64 = 1e-12;
/// From a point on an edge, a step of this length tells the inside from the outside.
const PROBE_LENGTH: f64 = 1e-7;
/// A disc that rounding has put this share of its reach past an edge's side still hits that side.
const SIDE_TOLERANCE: f64 = 1e-9;

#[derive(Clone)]
pub struct Shape {
    pub points: Vec<DVec2>,
    /// How far the surface lies outside the edges.
    pub rim: f64,
    /// The corners of its bounding box.
    pub min: DVec2,
    pub max: DVec2,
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
    fn is_right_of(self, point: DVec2) -> bool {
        let Self { start, end } = self;
        let straddles = (start.y > point.y) != (end.y > point.y);
        straddles && point.x < start.x + (point.y - start.y) / (end.y - start.y) * (end.x - start.x)
    }

    /// Where the centre of `disc` first comes within `reach`: a ray against a capsule.
    fn cast(self, reach: f64, disc: &SweptDisc) -> Option<Hit> {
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
        Self { points, rim, min, max }
    }

    /// The middle of its bounding box.
    pub fn middle(&self) -> DVec2 {
        (self.min + self.max) * 0.5
    }

    fn is_closed(&self) -> bool {
        self.points.len() > 2
    }

    fn edges(&self) -> impl Iterator<Item = LineSegment> {
        let edge_count = if self.is_closed() { self.points.len() } else { 1 };
        (0..edge_count).map(|index| {
            let next = if index + 1 == self.points.len() { 0 } else { index + 1 };
            LineSegment { start: self.points[index], end: self.points[next] }
        })
    }

    /// Whether a closed chain holds a point, by the even-odd rule.
    fn encloses(&self, point: DVec2) -> bool {
        self.is_closed() && self.edges().filter(|edge| edge.is_right_of(point)).count() % 2 == 1
    }

    /// The point of the surface that is nearest to `point`.
    pub fn nearest(&self, point: DVec2) -> Contact {
        let mut least_squared = f64::MAX;
        let mut on_edge = point;
        let mut edge_vector = DVec2::ZERO;
        for edge in self.edges() {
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
        let hits = self.edges().filter_map(|edge| edge.cast(self.rim + disc.radius, disc));
        hits.reduce(|first, hit| if hit.distance < first.distance { hit } else { first })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn a_disc_that_overlaps_may_leave_but_not_go_deeper() {
        let circle = shape(&[[0.0, 0.0]], 1.0);
        assert_hit(circle.cast(&disc([1.2, 0.0], [-1.0, 0.0], 1.0, 0.5)), 0.0, [1.0, 0.0]);
        assert!(circle.cast(&disc([1.2, 0.0], [1.0, 0.0], 1.0, 0.5)).is_none());
    }
}
