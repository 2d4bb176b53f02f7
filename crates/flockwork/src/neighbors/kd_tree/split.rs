//! How the agents of a node are shared between its two children.

use super::Entry;
use crate::neighbors::shortlist::{NO_FLOCK, Population};
use crate::space::bounds::Aabb3;

/// A flock is split from the others first if they are at most one in this many. Its search for other
/// flocks then never has to pick them out from among its own members.
const FEW_OTHERS_ONE_IN: usize = 8;

/// If nearly all the entries are of one flock, moves those to the front and returns their number.
pub fn split_off_main_flock(entries: &mut [Entry], population: &Population) -> Option<usize> {
    // This is the majority vote of Boyer and Moore. If any flock has a majority, it is left leading.
    let mut leader = NO_FLOCK;
    let mut lead = 0;
    for entry in &*entries {
        let flock = population.flock_of(entry.slot);
        if lead == 0 {
            leader = flock;
        }
        lead = if flock == leader { lead + 1 } else { lead - 1 };
    }
    let is_member = |entry: &Entry| population.flock_of(entry.slot) == leader;
    let other_count = entries.iter().filter(|entry| !is_member(entry)).count();
    let are_others_few = (1..=entries.len() / FEW_OTHERS_ONE_IN).contains(&other_count);
    (leader != NO_FLOCK && are_others_few).then(|| partition(entries, is_member))
}

/// Parts two or more entries, whose box is `area`, into two lots that are not empty. Returns the
/// length of the first.
#[inline(always)]
pub fn split(entries: &mut [Entry], area: Aabb3) -> usize {
    let size = area.size();
    if size.z > size.x && size.z > size.y {
        let middle = middle_of(area.min.z, area.max.z);
        partition(entries, |entry| entry.position.z <= middle)
    } else if size.y > size.x {
        let middle = middle_of(area.min.y, area.max.y);
        partition(entries, |entry| entry.position.y <= middle)
    } else if size.x > 0.0 {
        let middle = middle_of(area.min.x, area.max.x);
        partition(entries, |entry| entry.position.x <= middle)
    } else {
        // They are all on one point, where a search wants those with the lowest ids.
        let lowest = entries.iter().fold(u32::MAX, |lowest, entry| lowest.min(entry.id));
        let highest = entries.iter().fold(0, |highest, entry| highest.max(entry.id));
        let middle = lowest.midpoint(highest);
        partition(entries, |entry| entry.id <= middle)
    }
}

/// A number about halfway from `low` to `high`. It is below `high` even if no float lies between.
#[inline(always)]
fn middle_of(low: f32, high: f32) -> f32 {
    let middle = (low + high) * 0.5;
    if middle < high { middle } else { low }
}

/// Moves the entries that pass a test to the front, and returns how many they are. Every entry is
/// swapped whether it passes or not, since a branch on the test could not be predicted.
#[inline(always)]
fn partition(entries: &mut [Entry], goes_first: impl Fn(&Entry) -> bool) -> usize {
    let mut count = 0;
    for index in 0..entries.len() {
        let passes = goes_first(&entries[index]);
        entries.swap(index, count);
        count += usize::from(passes);
    }
    count
}
