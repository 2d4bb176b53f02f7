//! Obstacle geometry. Every shape is a chain of edges with a rounded rim: a circle is one edge
//! of no length, a segment is one edge, and a box or a polygon is a closed chain with no rim.

use glam::DVec2;

#[derive(Clone)]
pub struct Shape {
    pub points: Vec<DVec2>,
    pub rim: f64,
    pub low: DVec2,
    pub high: DVec2,
}

/// The point of a surface nearest to some other point.
pub struct Contact {
    /// Negative inside.
    pub distance: f64,
    pub point: DVec2,
    /// The way out, of length 1.
    pub normal: DVec2,
}

/// Where a moving disc first touches a shape.
#[derive(Clone, Copy)]
pub struct Hit {
    /// How far the disc had moved.
    pub distance: f64,
    pub normal: DVec2,
}

/// A disc moving along the unit vector `dir`.
#[derive(Clone, Copy)]
pub struct Ray {
    pub from: DVec2,
    pub dir: DVec2,
    pub length: f64,
    pub radius: f64,
}

/// The point of the edge `a`–`b` nearest to `p`.
pub fn closest_on_edge(a: DVec2, b: DVec2, p: DVec2) -> DVec2 {
    let (along, squared) = ((p - a).dot(b - a), (b - a).length_squared());
    if along <= 0.0 || squared == 0.0 { a } else { a + (b - a) * (along / squared).min(1.0) }
}

impl Shape {
    pub fn new(points: Vec<DVec2>, rim: f64) -> Self {
        let low = points.iter().fold(DVec2::MAX, |low, &p| low.min(p)) - rim;
        let high = points.iter().fold(DVec2::MIN, |high, &p| high.max(p)) + rim;
        Self { points, rim, low, high }
    }

    pub fn middle(&self) -> DVec2 {
        (self.low + self.high) * 0.5
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let count = self.points.len();
        let edges = if count > 2 { count } else { 1 };
        (0..edges)
            .map(move |i| (self.points[i], self.points[if i + 1 == count { 0 } else { i + 1 }]))
    }

    /// The even-odd rule.
    fn encloses(&self, p: DVec2) -> bool {
        let crosses = |&(a, b): &(DVec2, DVec2)| {
            (a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        self.points.len() > 2 && self.edges().filter(crosses).count() % 2 == 1
    }

    pub fn nearest(&self, p: DVec2) -> Contact {
        let (mut squared, mut spine, mut along) = (f64::MAX, p, DVec2::ZERO);
        for (a, b) in self.edges() {
            let point = closest_on_edge(a, b, p);
            if point.distance_squared(p) < squared {
                (squared, spine, along) = (point.distance_squared(p), point, b - a);
            }
        }
        let distance = if self.encloses(p) { -squared.sqrt() } else { squared.sqrt() };
        let normal = if distance.abs() > 1e-12 {
            (p - spine) / distance
        } else {
            let side = along.perp().normalize_or(DVec2::X);
            if self.encloses(p + side * 1e-7) { -side } else { side }
        };
        Contact { distance: distance - self.rim, point: spine + normal * self.rim, normal }
    }

    /// The first touch of a disc whose centre starts outside. A disc that already overlaps an
    /// edge hits it at once if it is closing in, and otherwise not at all.
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        let hits = self.edges().filter_map(|(a, b)| cast_edge(a, b, self.rim + ray.radius, ray));
        hits.reduce(|first, hit| if hit.distance < first.distance { hit } else { first })
    }
}

fn cast_edge(a: DVec2, b: DVec2, reach: f64, ray: &Ray) -> Option<Hit> {
    let Ray { from, dir, length, .. } = *ray;
    let away = from - closest_on_edge(a, b, from);
    // Distance to an edge is convex along a line: once it grows, it keeps growing.
    if away.dot(dir) >= 0.0 || away.length_squared() > (length + reach) * (length + reach) {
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
    for end in [a, b] {
        let (ahead, aside) = ((end - from).dot(dir), (end - from).perp_dot(dir));
        if ahead > 0.0 && aside.abs() < reach {
            let distance = ahead - (reach * reach - aside * aside).sqrt();
            offer(distance, (from + dir * distance - end) / reach);
        }
    }
    if let Some(side) = (b - a).perp().try_normalize() {
        let normal = side * (from - a).dot(side).signum();
        let (gap, closing) = ((from - a).dot(normal) - reach, -dir.dot(normal));
        if closing > 0.0 && gap > -1e-9 * reach {
            let along = (from + dir * (gap / closing) - a).dot(b - a);
            if (0.0..=(b - a).length_squared()).contains(&along) {
                offer(gap / closing, normal);
            }
        }
    }
    first
}
