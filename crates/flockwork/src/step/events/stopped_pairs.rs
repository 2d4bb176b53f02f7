//! The pairs that are in contact without touching, because one has stopped the other's move.
//!
//! A bug stops dead short of what is in its way, and takes a tick or two to push again. That is one
//! contact and not many, so a stopped pair stays in contact until it has really moved apart.

use super::pair::{Pair, sort_and_dedup};
use super::touch::CONTACT_MARGIN;

/// How far apart a pair is, or nothing for one that is not to be followed.
type Distance<'a> = &'a dyn Fn(Pair) -> Option<f32>;

#[derive(Clone, Copy)]
struct StoppedPair {
    pair: Pair,
    /// The nearest that the two have been since the last stop.
    least_distance: f32,
}

/// Each list is in ascending order.
#[derive(Default)]
pub struct StoppedPairs {
    /// Those that were in contact as the last tick ended.
    earlier: Vec<StoppedPair>,
    /// Those that were stopped on this tick.
    fresh: Vec<StoppedPair>,
    /// Room to merge the two in.
    merged: Vec<StoppedPair>,
}

impl StoppedPairs {
    /// Takes in this tick's `stops`, and empties that list.
    pub fn take_in(&mut self, stops: &mut Vec<Pair>, distance: Distance) {
        sort_and_dedup(stops);
        let measure = |pair| Some(StoppedPair { pair, least_distance: distance(pair)? });
        self.fresh.clear();
        self.fresh.extend(stops.drain(..).filter_map(measure));
    }

    /// The pairs that were stopped on this tick.
    pub fn fresh(&self) -> impl Iterator<Item = Pair> {
        self.fresh.iter().map(|stopped| stopped.pair)
    }

    /// Puts some pairs in order, each once, and takes out those that a stop had in contact already.
    pub fn keep_only_new(&self, pairs: &mut Vec<Pair>) {
        sort_and_dedup(pairs);
        pairs.retain(|pair| self.earlier.binary_search_by_key(pair, |old| old.pair).is_err());
    }

    /// Lets go of the pairs that have parted.
    pub fn end_tick(&mut self, distance: Distance) {
        let Self { earlier, fresh, merged } = self;
        merged.clear();
        let mut unmerged = earlier.iter().peekable();
        for stopped in &*fresh {
            while let Some(old) = unmerged.next_if(|old| old.pair < stopped.pair) {
                merged.push(*old);
            }
            // A new stop takes the place of an old one of the same pair.
            unmerged.next_if(|old| old.pair == stopped.pair);
            merged.push(*stopped);
        }
        merged.extend(unmerged);

        merged.retain_mut(|stopped| {
            let Some(distance) = distance(stopped.pair) else { return false };
            stopped.least_distance = stopped.least_distance.min(distance);
            distance <= CONTACT_MARGIN * stopped.least_distance
        });
        std::mem::swap(earlier, merged);
    }
}
