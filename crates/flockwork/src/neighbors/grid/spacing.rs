//! How far apart agents typically are. Grids are tuned by it.

use super::bounding_box;
use crate::agents::columns::Columns;
use crate::base::dimensions::{Dimensions, Plane, Space};
use crate::base::simd::{Vectors, splat};
use crate::neighbors::ranking::keep_smallest;
use crate::space::bounds::FARTHEST;
use glam::Vec3;
use std::f32::consts::PI;
use std::ops::Range;
use wide::f32x4;

/// A search radius is never 0, even for agents on one point.
const SMALLEST_SPACING: f32 = 1e-6;
/// The density is measured round this many agents, the *probes*. They fill two SIMD vectors.
const PROBE_COUNT: usize = 8;
/// Each probe measures the disc that holds this many others. That is good to about a fifth.
const NEIGHBORS_PER_PROBE: usize = 8;
/// Fewer agents than this are quick to search on any grid, so they are not probed.
const FEWEST_TO_PROBE: usize = 64;
/// In a large crowd the probes skip agents, but they look at no fewer than this.
const FEWEST_SAMPLED: usize = 256;
/// They look at every eighth agent at least, and so notice any clump of more than about 64.
const LONGEST_STRIDE: usize = 8;
/// The probes' figure is raised by its error, so that an even crowd gets the steadier figure of
/// its bounding box.
const PROBE_TOLERANCE: f32 = 1.2;

/// The side of the square or the cube that a typical one of the given agents has to itself. Strays, and the
/// empty space between clumps, do not count. It is a good radius for a grid whose searches have
/// none of their own.
///
/// It is an estimate that depends on the order of storage, so it must never decide a result.
pub fn mean_spacing(columns: &Columns, members: &[Range<usize>]) -> f32 {
    let count: usize = members.iter().map(Range::len).sum();
    let mut spacing = spacing_in_box(columns, members, count.max(1) as f32);
    if count >= FEWEST_TO_PROBE {
        let probed = if columns.has_z {
            spacing_at_probes::<Space>(columns, members, count)
        } else {
            spacing_at_probes::<Plane>(columns, members, count)
        };
        spacing = spacing.min(PROBE_TOLERANCE * probed);
    }
    spacing.max(SMALLEST_SPACING)
}

/// How far apart the agents would be if they were spread evenly over their bounding box.
fn spacing_in_box(columns: &Columns, members: &[Range<usize>], count: f32) -> f32 {
    let size = bounding_box(columns, members).size().clamp(Vec3::ZERO, Vec3::splat(FARTHEST));
    let largest_face = (size * Vec3::new(size.y, size.z, size.x)).max_element();
    // The division comes first, so that the product is finite for all but a few agents who are far apart.
    let through_volume = libm::cbrtf(size.x / count * size.y * size.z).min(FARTHEST);
    let over_area = (largest_face / count).sqrt();
    let along_line = size.max_element() / count;
    through_volume.max(over_area).max(along_line)
}

/// About how far most of the agents spread on each axis. Strays do not count.
pub fn typical_size(columns: &Columns, members: &[Range<usize>]) -> Vec3 {
    const SAMPLE_SIZE: usize = 16;
    /// Without its two extremes, such a sample spans three quarters of an even crowd, and less of one
    /// that thins out.
    const WIDENING: f32 = 2.0;
    let count: usize = members.iter().map(Range::len).sum();
    if count == 0 {
        return Vec3::ZERO;
    }
    // These keep the two least coordinates, and the two least negated ones, with an axis in each lane.
    let mut lowest = [splat(f32::INFINITY); 2];
    let mut negated_highest = lowest;
    for index in 0..SAMPLE_SIZE {
        let rank = (2 * index + 1) * count / (2 * SAMPLE_SIZE);
        let position = columns.position_xyz(nth_slot(members, rank));
        let coordinates = f32x4::from_array(position.extend(0.0).to_array());
        keep_smallest(&mut lowest, coordinates);
        keep_smallest(&mut negated_highest, -coordinates);
    }
    Vec3::from_slice((-negated_highest[1] - lowest[1]).as_array()) * WIDENING
}

/// The median of the spacings round the probes. It is infinite if nearly all are on one point.
fn spacing_at_probes<D: Dimensions>(
    columns: &Columns,
    members: &[Range<usize>],
    count: usize,
) -> f32 {
    let stride = (count / FEWEST_SAMPLED).clamp(1, LONGEST_STRIDE);
    let mut squared_radii = [0.0; PROBE_COUNT];
    let (fours, _) = squared_radii.as_chunks_mut::<4>();
    for (four, radii) in fours.iter_mut().enumerate() {
        // Each probe is the middle agent of an equal share of the members.
        let probes = [0, 1, 2, 3].map(|lane| {
            let rank = (2 * (4 * four + lane) + 1) * count / (2 * PROBE_COUNT);
            columns.position_in::<D>(nth_slot(members, rank))
        });
        *radii = probe(columns, members, stride, Vectors::<D>::from_lanes_xyz(probes)).to_array();
    }
    // The bits of positive floats sort as the numbers do.
    let mut sort_keys = squared_radii.map(f32::to_bits);
    sort_keys.sort_unstable();
    let squared_radius = f32::from_bits(sort_keys[PROBE_COUNT / 2]);
    let held = (NEIGHBORS_PER_PROBE * stride) as f32;
    if D::HAS_Z {
        squared_radius.sqrt() * libm::cbrtf(4.0 / 3.0 * PI / held)
    } else {
        (PI * squared_radius / held).sqrt()
    }
}

fn nth_slot(members: &[Range<usize>], mut rank: usize) -> usize {
    for slots in members {
        if rank < slots.len() {
            return slots.start + rank;
        }
        rank -= slots.len();
    }
    unreachable!("the rank is below the number of members")
}

/// The squared radius of the disc round each of four probes that holds [`NEIGHBORS_PER_PROBE`] of
/// every `stride`th member. Those on the probe's own point do not count, since no grid parts them.
#[inline(never)]
fn probe<D: Dimensions>(
    columns: &Columns,
    members: &[Range<usize>],
    stride: usize,
    probes: Vectors<D>,
) -> f32x4 {
    let infinity = splat(f32::INFINITY);
    // Each lane's smallest squared distances so far, in ascending order.
    let mut smallest = [infinity; NEIGHBORS_PER_PROBE];
    let mut reach = infinity;
    // The stride goes on from one range into the next, since ranges may be shorter than it is.
    let mut skipped = 0;
    for slots in members {
        let mut slot = slots.start + skipped;
        while slot < slots.end {
            let squared =
                (Vectors::splat_xyz(columns.position_in::<D>(slot)) - probes).length_squared();
            let is_nearer = squared.simd_lt(reach) & squared.simd_gt(f32x4::ZERO);
            if is_nearer.any() {
                reach = keep_smallest(&mut smallest, is_nearer.select(squared, infinity));
            }
            slot += stride;
        }
        skipped = slot - slots.end;
    }
    reach
}
