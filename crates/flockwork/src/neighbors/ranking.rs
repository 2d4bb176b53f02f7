//! Keeps the few smallest of many numbers, for each of four lanes.

use wide::f32x4;

/// Puts `value` in its place in `smallest`, in which each lane ascends, and drops the largest. The
/// value sinks through the list by `min` and `max`, with no branch. Returns the largest that is kept.
#[inline(always)]
pub fn keep_smallest(smallest: &mut [f32x4], value: f32x4) -> f32x4 {
    let mut carried = value;
    let mut largest = value;
    for kept in smallest {
        largest = kept.fast_min(carried);
        carried = kept.fast_max(carried);
        *kept = largest;
    }
    largest
}
