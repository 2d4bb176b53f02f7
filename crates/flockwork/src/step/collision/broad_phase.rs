//! The pairs of solid agents that are near enough to be worth testing: a Verlet list.
//!
//! Each agent has a *fat disc* round where it stood when the list was made, and the list has every
//! two whose discs overlap. It holds for as long as nobody reaches out of their disc, which for
//! walkers is many ticks. That test is by slot, so it also notices when storage has been shuffled.
//!
//! A slot whose disc no longer fits is a *misfit*. A few misfits, as after a spawn or a removal, are
//! patched into the list. Many take a rebuild. If the pairs are too many for memory to follow the
//! number of agents, there is no list, and the narrow phase does without.

use crate::agents::columns::Columns;
use crate::base::dimensions::Plane;
use crate::base::math::fast_max;
use crate::neighbors::grid::{Grid, mean_spacing};
use crate::space::bounds::{Aabb3, Bounds, Edge};
use crate::space::disc_hash::{Disc, DiscHash};
use glam::Vec2;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

/// For rounding, only this share of a fat disc's radius is trusted.
const TRUSTED_RADIUS: f32 = 0.99;
/// Across a wrapped edge, rounding also grows by this share of the world's largest coordinate.
const WRAPPED_ROUNDING: f32 = 1e-6;
/// In a sparse herd, the grid's rows grow to at most this many fat discs high.
const MOST_DISCS_PER_ROW: f32 = 8.0;
/// Room is made for two pairs an agent and this many more, so that a warm tick seldom allocates.
const SPARE_PAIRS: usize = 1024;
/// The list holds at most this many pairs an agent. A packed crowd at a walk has about half as many.
const MOST_PAIRS_PER_AGENT: usize = 24;
/// Making it may take at most this many tests an agent. Searching a tree of bodies is then quicker.
const MOST_TESTS_PER_AGENT: usize = 512;
/// Patching it may take about as many tests an agent as a rebuild usually does.
const MOST_PATCH_TESTS_PER_AGENT: usize = 8;
/// One tick may patch one slot in this many. A patch costs several times an agent's share of a
/// rebuild, and a rebuild also gives everyone else a fresh disc.
const SLOTS_PER_MISFIT: usize = 24;
/// Between two rebuilds, one slot in this many may be patched. That bounds the memory for patches.
const SLOTS_PER_PATCH: usize = 5;
/// In a small world, this many patches are allowed besides.
const SPARE_PATCHES: usize = 16;

/// A slot that has no disc has a radius of 0, which covers nothing.
#[derive(Clone, Copy, Default)]
struct FatDisc {
    center: Vec2,
    radius: f32,
}

#[derive(Default)]
pub struct BroadPhase {
    /// The two slots of each pair.
    pairs: Vec<[u32; 2]>,
    /// Whether `pairs` has every two slots whose discs overlap.
    is_complete: bool,
    /// The slots of each solid archetype.
    solids: Vec<Range<usize>>,
    /// The size of the world if it wraps, since that too decides who is near.
    wrap_size: Option<Vec2>,
    /// By slot.
    discs: Vec<FatDisc>,
    /// The centres of the discs as the last rebuild made them.
    grid: Grid,
    /// The radius of the largest of those discs.
    largest_radius: f32,
    /// The discs that have been patched in since. A slot may have had several: `discs` has its last.
    patched: DiscHash,
    /// By slot: whether it has been patched, so that its entry in the grid no longer counts.
    is_patched: Vec<bool>,
    /// The misfits of this tick.
    misfits: Vec<u32>,
    /// By slot, while a patch takes their pairs out. It is a twelfth the size of `discs`, so it stays
    /// in the cache.
    is_misfit: Vec<bool>,
    /// How many misfits one tick may patch.
    most_misfits: usize,
    /// How many discs may be patched in before the next rebuild.
    most_patched: usize,
}

fn wrap_size(bounds: &Bounds) -> Option<Vec2> {
    (bounds.edge == Edge::Wrap).then_some(bounds.size)
}

/// Whether one of some ranges, which are in ascending order, holds a slot.
fn holds(ranges: &[Range<usize>], slot: usize) -> bool {
    let first_not_before = ranges.partition_point(|slots| slots.end <= slot);
    ranges.get(first_not_before).is_some_and(|slots| slots.start <= slot)
}

impl BroadPhase {
    /// Begins a tick with these slots of solid archetypes, which are in ascending order.
    pub fn begin(&mut self, solids: &[Range<usize>], bounds: &Bounds) {
        self.misfits.clear();
        self.is_complete &= self.wrap_size == wrap_size(bounds);
        self.wrap_size = wrap_size(bounds);
        if self.solids == solids {
            return;
        }
        let slot_count = solids.last().map_or(0, |slots| slots.end).max(self.discs.len());
        self.discs.resize(slot_count, FatDisc::default());
        self.is_patched.resize(slot_count, false);
        self.is_misfit.resize(slot_count, false);
        // A slot that has become solid has no disc, so it will be noticed. One that has ceased to
        // be is looked for here, in what each old range has outside the new ones.
        for index in 0..self.solids.len() {
            let Range { start: mut slot, end } = self.solids[index];
            while slot < end && self.is_complete {
                if holds(solids, slot) {
                    slot = solids[solids.partition_point(|slots| slots.end <= slot)].end;
                } else {
                    self.add_misfit(slot);
                    slot += 1;
                }
            }
        }
        self.solids.clear();
        self.solids.extend_from_slice(solids);
    }

    /// Notes how far the agent in a slot reaches on this tick. It must be called for every solid
    /// agent, and may be called again with a longer reach.
    #[inline(always)]
    pub fn check(&mut self, slot: usize, position: Vec2, reach: f32, bounds: &Bounds) {
        if self.is_complete && !self.covers(slot, position, reach, bounds) {
            self.add_misfit(slot);
        }
    }

    /// Brings the list up to date, and returns the two slots of each pair unless they are too many.
    /// `fat_radius` gives the radius for a slot's new disc.
    pub fn pairs(
        &mut self,
        columns: &Columns,
        bounds: &Bounds,
        fat_radius: &dyn Fn(usize) -> f32,
    ) -> Option<&Vec<[u32; 2]>> {
        if self.is_complete && !self.misfits.is_empty() {
            self.is_complete = self.patch(columns, bounds, fat_radius);
        }
        if !self.is_complete {
            self.is_complete = self.rebuild(columns, bounds, fat_radius);
        }
        self.is_complete.then_some(&self.pairs)
    }

    /// Whether `test` holds for some solid agent. It is asked of at least those whose rims are within
    /// `range` of a place. [`BroadPhase::pairs`] must have been called on this tick, and leaves the
    /// grid fit for this even when it gives no list.
    pub fn any_near(
        &self,
        place: Vec2,
        range: f32,
        bounds: &Bounds,
        test: &dyn Fn(usize) -> bool,
    ) -> bool {
        // A slot that has lost its disc may no longer have an agent.
        let passes = |&slot: &u32| self.discs[slot as usize].radius > 0.0 && test(slot as usize);
        let in_grid = self.grid.try_for_each_run::<Plane, _>(
            Aabb3::point(place.extend(0.0)),
            range + self.largest_radius,
            |run| {
                if self.grid.slots[run].iter().any(passes) { Break(()) } else { Continue(()) }
            },
        );
        let disc_passes = |disc: &Disc| disc.slot.iter().any(passes);
        in_grid.is_break()
            || self.patched.any_near(place, bounds, &|radius| range + radius, &disc_passes)
    }

    #[cold]
    #[inline(never)]
    fn add_misfit(&mut self, slot: usize) {
        let count = self.misfits.len();
        if count < self.most_misfits && self.patched.len() + count < self.most_patched {
            self.misfits.push(slot as u32);
        } else {
            self.is_complete = false;
        }
    }

    fn solid_count(&self) -> usize {
        self.solids.iter().map(Range::len).sum()
    }

    /// Whether everything within `reach` of `position` is in the slot's fat disc.
    #[inline(always)]
    fn covers(&self, slot: usize, position: Vec2, reach: f32, bounds: &Bounds) -> bool {
        let FatDisc { center, radius } = self.discs[slot];
        let rounding = if self.wrap_size.is_some() {
            WRAPPED_ROUNDING * bounds.largest_coordinate()
        } else {
            0.0
        };
        let leeway = TRUSTED_RADIUS * radius - reach - rounding;
        leeway > 0.0 && bounds.offset(center, position).length_squared() < leeway * leeway
    }

    /// Gives each misfit a new disc and new pairs. False if that was given up as too much work.
    #[inline(never)]
    fn patch(
        &mut self,
        columns: &Columns,
        bounds: &Bounds,
        fat_radius: &dyn Fn(usize) -> f32,
    ) -> bool {
        let count = self.solid_count();
        self.drop_pairs_of_misfits();
        let Self { pairs, discs, patched, is_patched, .. } = self;
        for &slot in &self.misfits {
            discs[slot as usize] = FatDisc::default();
            is_patched[slot as usize] = true;
        }

        // Misfits get their discs one after another, so of any two the later finds the earlier.
        let mut tests = 0;
        for &slot in &self.misfits {
            let is_done = discs[slot as usize].radius > 0.0;
            if is_done || !holds(&self.solids, slot as usize) {
                continue;
            }
            let center = columns.position(slot as usize);
            let radius = fat_radius(slot as usize);
            let overlaps = |other: u32| {
                let disc = discs[other as usize];
                let radii = radius + disc.radius;
                let distance_squared = bounds.offset(center, disc.center).length_squared();
                distance_squared < radii * radii && disc.radius > 0.0
            };
            self.grid.for_each_run::<Plane>(
                Aabb3::point(center.extend(0.0)),
                radius + self.largest_radius,
                |run| {
                    tests += run.len();
                    for &other in &self.grid.slots[run] {
                        if !is_patched[other as usize] && overlaps(other) {
                            pairs.push([slot, other]);
                        }
                    }
                },
            );
            // The hash may offer a slot more than once.
            let first_patched_pair = pairs.len();
            patched.all_near(center, bounds, &|other| radius + other, &mut |disc| {
                tests += 1;
                if let Some(other) = disc.slot.filter(|&other| overlaps(other)) {
                    let found = &pairs[first_patched_pair..];
                    tests += found.len();
                    if !found.contains(&[slot, other]) {
                        pairs.push([slot, other]);
                    }
                }
                tests <= MOST_PATCH_TESTS_PER_AGENT * count
            });
            discs[slot as usize] = FatDisc { center, radius };
            patched.insert(Disc { center, radius, slot: Some(slot) });
            if tests > MOST_PATCH_TESTS_PER_AGENT * count
                || pairs.len() > MOST_PAIRS_PER_AGENT * count
            {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn drop_pairs_of_misfits(&mut self) {
        let is_misfit = &mut self.is_misfit[..];
        for &slot in &self.misfits {
            is_misfit[slot as usize] = true;
        }
        let mut index = 0;
        while let Some(&[a, b]) = self.pairs.get(index) {
            if is_misfit[a as usize] | is_misfit[b as usize] {
                self.pairs.swap_remove(index);
            } else {
                index += 1;
            }
        }
        for &slot in &self.misfits {
            is_misfit[slot as usize] = false;
        }
    }

    /// Gives everyone a new disc and new pairs. False if that was given up as too much work.
    #[inline(never)]
    fn rebuild(
        &mut self,
        columns: &Columns,
        bounds: &Bounds,
        fat_radius: &dyn Fn(usize) -> f32,
    ) -> bool {
        let count = self.solid_count();
        self.is_patched.fill(false);
        self.most_misfits = count / SLOTS_PER_MISFIT + SPARE_PATCHES;
        self.most_patched = count / SLOTS_PER_PATCH + SPARE_PATCHES;
        self.patched.clear_with_room(self.most_patched);
        self.misfits.clear();
        self.misfits.reserve(self.most_misfits);

        let solids = &self.solids;
        let mut total_radius = 0.0;
        let mut largest_radius = 0.0;
        let mut gap_start = 0;
        for slots in solids {
            self.discs[gap_start..slots.start].fill(FatDisc::default());
            gap_start = slots.end;
            for slot in slots.clone() {
                let radius = fat_radius(slot);
                self.discs[slot] = FatDisc { center: columns.position(slot), radius };
                total_radius += f64::from(radius);
                largest_radius = fast_max(radius, largest_radius);
            }
        }
        self.discs[gap_start..].fill(FatDisc::default());
        self.largest_radius = largest_radius;
        let mean_diameter = (2.0 * total_radius / count as f64) as f32;
        let spacing = mean_spacing(columns, solids).min(MOST_DISCS_PER_ROW * mean_diameter);
        self.grid.build(columns, solids, mean_diameter.max(spacing), &bounds.ground());

        self.pairs.clear();
        self.pairs.reserve(2 * count + SPARE_PAIRS);
        // Of any two, the one with the larger disc finds the other. So one giant or one sprinter
        // does not widen everybody's search.
        let mut tests = 0;
        for &slot in &self.grid.slots {
            let FatDisc { center, radius } = self.discs[slot as usize];
            let diameter = 2.0 * radius;
            self.grid.for_each_run::<Plane>(Aabb3::point(center.extend(0.0)), diameter, |run| {
                tests += run.len();
                let others = self
                    .grid
                    .candidates::<Plane>()
                    .part(run.clone())
                    .into_iter()
                    .zip(&self.grid.slots[run]);
                for (entry, &other) in others {
                    let distance_squared =
                        bounds.offset(center, entry.position.truncate()).length_squared();
                    if distance_squared < diameter * diameter {
                        let other_radius = self.discs[other as usize].radius;
                        let is_smaller = (other_radius, other) < (radius, slot);
                        let radii = radius + other_radius;
                        if is_smaller && distance_squared < radii * radii {
                            self.pairs.push([slot, other]);
                        }
                    }
                }
            });
            if tests > MOST_TESTS_PER_AGENT * count
                || self.pairs.len() > MOST_PAIRS_PER_AGENT * count
            {
                return false;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::columns::Row;
    use crate::base::random::{Purpose, RandomStream};

    const SLOT_COUNT: usize = 400;
    const REACH: f32 = 0.4;
    const FAT_RADIUS: f32 = 0.7;

    fn random_place(random: &mut RandomStream) -> Vec2 {
        Vec2::new(random.between(-20.0, 20.0), random.between(-20.0, 20.0))
    }

    fn scattered(random: &mut RandomStream) -> Columns {
        let mut columns = Columns::default();
        for id in 1..=SLOT_COUNT as u32 {
            let position = random_place(random);
            columns.push(Row {
                id,
                archetype: 0,
                position: position.extend(0.0),
                direction: glam::Vec3::X,
                speed: 0.0,
            });
        }
        columns
    }

    /// The pairs of one tick, each with its lower slot first, in order.
    fn pairs_of_tick(
        broad_phase: &mut BroadPhase,
        columns: &Columns,
        solids: &[Range<usize>],
        bounds: &Bounds,
        fat_radius: f32,
    ) -> Option<Vec<[u32; 2]>> {
        broad_phase.begin(solids, bounds);
        for slot in solids.iter().cloned().flatten() {
            broad_phase.check(slot, columns.position(slot), REACH, bounds);
        }
        let pairs = broad_phase.pairs(columns, bounds, &|_| fat_radius)?;
        let mut pairs: Vec<_> = pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        pairs.sort_unstable();
        Some(pairs)
    }

    #[test]
    fn a_patched_list_has_each_pair_of_solid_slots_whose_discs_overlap_once() {
        for edge in [Edge::Open, Edge::Wrap] {
            let bounds = Bounds::new(edge, Vec2::splat(-20.0), Vec2::splat(20.0));
            let mut random = RandomStream::new(1, 1, Purpose::Spawn, 0);
            let mut columns = scattered(&mut random);
            let mut broad_phase = BroadPhase::default();
            let mut patched_ticks = 0;
            for _ in 0..200 {
                // The ends of the ranges shift, and a few slots get an agent from elsewhere.
                let mut near = |slot: usize| slot + random.below(3) as usize;
                let solids = [near(0)..near(150), near(200)..near(390)];
                for _ in 0..3 {
                    let slot = random.below(SLOT_COUNT as u32) as usize;
                    columns.set_position(slot, random_place(&mut random));
                }
                let pairs = pairs_of_tick(&mut broad_phase, &columns, &solids, &bounds, FAT_RADIUS);
                patched_ticks += usize::from(broad_phase.patched.len() > 0);

                let mut expected = Vec::new();
                let slots = || solids.iter().cloned().flatten();
                for a in slots() {
                    let center = broad_phase.discs[a].center;
                    let strayed = bounds.offset(center, columns.position(a)).length();
                    assert!(strayed + REACH < FAT_RADIUS);
                    for b in slots().filter(|&b| b > a) {
                        let offset = bounds.offset(center, broad_phase.discs[b].center);
                        if offset.length() < 2.0 * FAT_RADIUS {
                            expected.push([a as u32, b as u32]);
                        }
                    }
                }
                assert_eq!(pairs, Some(expected));
            }
            assert!((150..200).contains(&patched_ticks), "{patched_ticks}");
        }
    }

    #[test]
    fn a_search_finds_each_solid_agent_near_a_place_with_a_patched_list_or_with_none() {
        const RANGE: f32 = 2.0;
        for (edge, fat_radius) in
            [(Edge::Open, FAT_RADIUS), (Edge::Wrap, FAT_RADIUS), (Edge::Open, 1000.0)]
        {
            let bounds = Bounds::new(edge, Vec2::splat(-20.0), Vec2::splat(20.0));
            let mut random = RandomStream::new(1, 1, Purpose::Spawn, 0);
            let mut columns = scattered(&mut random);
            let mut broad_phase = BroadPhase::default();
            for _ in 0..100 {
                let solids = [0..150 + random.below(3) as usize, 200..SLOT_COUNT];
                let place = random_place(&mut random);
                columns.set_position(random.below(SLOT_COUNT as u32) as usize, place);
                pairs_of_tick(&mut broad_phase, &columns, &solids, &bounds, fat_radius);
                for slot in 0..SLOT_COUNT {
                    if bounds.offset(place, columns.position(slot)).length() < RANGE + REACH {
                        let is_found =
                            broad_phase.any_near(place, RANGE, &bounds, &|other| other == slot);
                        assert_eq!(is_found, holds(&solids, slot));
                    }
                }
            }
        }
    }

    #[test]
    fn there_is_no_list_when_everyone_is_near_everyone() {
        let bounds = Bounds::new(Edge::Open, Vec2::ZERO, Vec2::ONE);
        let columns = scattered(&mut RandomStream::new(1, 1, Purpose::Spawn, 0));
        let solids = [0..100, 100..SLOT_COUNT];
        let mut broad_phase = BroadPhase::default();
        assert_eq!(pairs_of_tick(&mut broad_phase, &columns, &solids, &bounds, 1000.0), None);
        // It stops within one agent's pairs of the cap.
        assert!(broad_phase.pairs.len() <= (MOST_PAIRS_PER_AGENT + 1) * SLOT_COUNT);
        assert!(pairs_of_tick(&mut broad_phase, &columns, &solids, &bounds, FAT_RADIUS).is_some());
    }
}
