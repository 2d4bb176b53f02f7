//! Random obstacles, with plain geometry of their own to tell whether a straight way meets them.

use crate::*;
use glam::{DVec2, dvec2};

pub enum Solid {
    Sphere {
        center: DVec3,
        radius: f64,
    },
    /// All that is within `rim` of a point, a line or a polygon, between two heights.
    Upright {
        corners: Vec<DVec2>,
        rim: f64,
        bottom: f64,
        top: f64,
    },
}

/// A random obstacle near the origin, with its settings for a scene.
pub fn random_solid(dice: &mut Dice) -> (Solid, Value) {
    let center = point_within(dice, 7.0);
    let at = center.truncate();
    let size = dice.between(0.3, 3.0);
    let angle = dice.between(0.0, TAU);
    let place = |x: f64, y: f64| at + DVec2::from_angle(angle).rotate(dvec2(x, y) * size);
    let (corners, rim, mut settings) = match dice.below(5) {
        0 => {
            let settings = json!({ "shape": "sphere", "at": center.to_array(), "radius": size });
            return (Solid::Sphere { center, radius: size }, settings);
        }
        1 => (
            vec![at],
            size / 2.0,
            json!({ "shape": "circle", "at": at.to_array(), "radius": size / 2.0 }),
        ),
        2 => (
            vec![place(-1.5, -1.0), place(1.5, -1.0), place(1.5, 1.0), place(-1.5, 1.0)],
            0.0,
            json!({ "shape": "box", "at": at.to_array(), "size": [3.0 * size, 2.0 * size], "angle": angle }),
        ),
        3 => {
            let ends = [place(-2.0, 0.0), place(2.0, 0.0)];
            let settings = json!({ "shape": "segment", "from": ends[0].to_array(), "to": ends[1].to_array(), "thickness": 0.02 });
            (ends.to_vec(), 0.01, settings)
        }
        _ => {
            // An arrowhead, which has a deep notch.
            let corners = [place(-1.5, -1.0), place(0.0, 0.7), place(1.5, -1.0), place(0.0, 1.5)];
            let points = corners.map(|corner| corner.to_array());
            (corners.to_vec(), 0.0, json!({ "shape": "polygon", "points": points }))
        }
    };
    let (bottom, top) = dice.pick(&[
        (Some(center.z), Some(center.z + 0.02)),
        (Some(center.z), Some(center.z + 0.02)),
        (Some(center.z - 2.0), Some(center.z + 2.0)),
        (Some(center.z), None),
        (None, Some(center.z)),
        (None, None),
    ]);
    settings["bottom"] = json!(bottom);
    settings["top"] = json!(top);
    let bottom = bottom.unwrap_or(f64::NEG_INFINITY);
    let top = top.unwrap_or(f64::INFINITY);
    (Solid::Upright { corners, rim, bottom, top }, settings)
}

impl Solid {
    /// Whether the straight way between two points meets it, once it has grown by `margin`.
    pub fn meets(&self, from: DVec3, to: DVec3, margin: f64) -> bool {
        match self {
            Self::Sphere { center, radius } => {
                distance_to_line(*center, from, to) < radius + margin
            }
            Self::Upright { corners, rim, bottom, top } => {
                part_between(bottom - margin, top + margin, from, to).is_some_and(|[from, to]| {
                    let near = |(a, b)| distance_between_lines([from, to], [a, b]) <= rim + margin;
                    is_in_polygon(from, corners) || edges(corners).any(near)
                })
            }
        }
    }
}

fn edges(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The part of a way that lies between two heights, as it is seen from above.
fn part_between(low: f64, high: f64, from: DVec3, to: DVec3) -> Option<[DVec2; 2]> {
    if from.z.max(to.z) <= low || from.z.min(to.z) >= high {
        return None;
    }
    let held = |end: DVec3| {
        let z = end.z.clamp(low, high);
        if z == end.z { end } else { from.lerp(to, (z - from.z) / (to.z - from.z)) }.truncate()
    };
    Some([held(from), held(to)])
}

/// A point is inside if a ray from it crosses an odd number of edges.
fn is_in_polygon(point: DVec2, corners: &[DVec2]) -> bool {
    let is_crossed = |&(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    corners.len() > 2 && edges(corners).filter(is_crossed).count() % 2 == 1
}

fn distance_to_line(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let share =
        if from == to { 0.0 } else { (point - from).dot(to - from) / from.distance_squared(to) };
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

fn distance_between_lines([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> f64 {
    let parts = |from: DVec2, to: DVec2, first: DVec2, second: DVec2| {
        (to - from).perp_dot(first - from) * (to - from).perp_dot(second - from) < 0.0
    };
    if parts(a, b, c, d) && parts(c, d, a, b) {
        return 0.0;
    }
    let distance = |points: [DVec2; 3]| {
        let [point, from, to] = points.map(|point| point.extend(0.0));
        distance_to_line(point, from, to)
    };
    [[a, c, d], [b, c, d], [c, a, b], [d, a, b]].map(distance).into_iter().fold(f64::MAX, f64::min)
}

/// The straight pieces of the short way between two points, in a wrapped cube round the origin.
pub fn wrapped_pieces(from: DVec3, to: DVec3, side: f64) -> Vec<[DVec3; 2]> {
    let shift_of = |point: DVec3| (point / side).round() * side;
    let step = to - from - shift_of(to - from);
    let crossings = (step.signum() * side / 2.0 - from) / step;
    let mut shares = vec![0.0, 1.0];
    shares.extend(crossings.to_array().into_iter().filter(|&share| 0.0 < share && share < 1.0));
    shares.sort_by(f64::total_cmp);
    let piece = |pair: &[f64]| {
        let ends = [from + step * pair[0], from + step * pair[1]];
        ends.map(|end| end - shift_of(ends[0].midpoint(ends[1])))
    };
    shares.windows(2).map(piece).collect()
}
