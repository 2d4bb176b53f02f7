//! The grid, the scans and the sensors, each against a loop over all agents, in the plane and in space.

use super::batch::{AdjacentEntries, BATCHES_PER_BLOCK, Batch, BatchBuilder};
use super::fast_scan::{BlockSums, FastScan, ScanSettings};
use super::fixed_point::{FixedPointSums, NeighborSums, UNIT_STEP, offset_step};
use super::general_scan::{GeneralScan, NeighborQuery};
use super::grid::WindowFinder;
use super::index::{NeighborContext, SpatialIndex};
use super::perception::{NeighborFilter, Perception, Terms};
use super::sensors::Sensors;
use super::sets::{NeighborSets, Searcher, SetKey};
use crate::agents::columns::Row;
use crate::agents::storage::Agents;
use crate::base::dimensions::{Dimensions, Plane, Space};
use crate::base::random::{Purpose, RandomStream};
use crate::base::simd::Vec2x4;
use crate::space::bounds::{Aabb3, Bounds, Edge};
use crate::space::environment::Environment;
use glam::{Vec2, Vec3};
use std::marker::PhantomData;
use wide::f32x4;

const SIDE: f32 = 20.0;
const EVERYONE: NeighborFilter = NeighborFilter { set: 0, except: None, includes_self: true };
const WITH_PUSHES: Terms = Terms::Flocking { with_pushes: true };

/// Agents of one archetype, indexed as one set. An agent's id is its slot plus one.
struct Crowd<D> {
    dimensions: PhantomData<D>,
    agents: Agents,
    bounds: Bounds,
    sets: NeighborSets,
    index: SpatialIndex,
}

impl<D: Dimensions> Crowd<D> {
    fn new(positions: &[Vec3], edge: Edge, radius: f32) -> Self {
        let mut random = RandomStream::new(2, 0, Purpose::Spawn, 0);
        let mut agents = Agents::new(D::HAS_Z);
        for (id, &position) in (1..).zip(positions) {
            agents.push(Row {
                id,
                archetype: 0,
                position,
                direction: if D::HAS_Z {
                    random.direction_xyz()
                } else {
                    random.direction().extend(0.0)
                },
                speed: 0.0,
            });
        }
        let bounds = bounds(edge, D::HAS_Z);
        let mut sets = NeighborSets::default();
        sets.require(SetKey::All, Some(Searcher { archetype: 0, radius }));
        sets.enroll(0, &"flock".into(), &[]);
        let mut index = SpatialIndex::default();
        index.build(&agents, &sets, &bounds);
        Self { dimensions: PhantomData, agents, bounds, sets, index }
    }

    fn context(&self) -> NeighborContext<'_> {
        let Self { agents, bounds, sets, index, .. } = self;
        NeighborContext { columns: &agents.columns, bounds, sets, index }
    }

    fn offset(&self, from: Vec3, slot: usize) -> Vec3 {
        self.bounds.offset_xyz(from, self.agents.columns.position_xyz(slot))
    }

    /// The slots within `radius`, by distance from `center` and then by id.
    fn within(&self, center: Vec3, radius: f32) -> Vec<usize> {
        let squared = |slot: usize| self.offset(center, slot).length_squared();
        let mut slots: Vec<usize> = (0..self.agents.columns.len())
            .filter(|&slot| squared(slot) < radius * radius)
            .collect();
        slots.sort_by(|&a, &b| squared(a).total_cmp(&squared(b)));
        slots
    }

    /// Everyone in batches: four adjacent entries where those lie close, and otherwise one alone.
    fn batches(&self) -> Vec<Batch<D>> {
        let grid = &self.index.grids[0];
        let columns = &self.agents.columns;
        let mut batches = Vec::new();
        let mut first = 0;
        while let Some(&slot) = grid.slots.get(first) {
            let entries = AdjacentEntries { set: 0, first: first as u32 };
            let batch = Batch::from_grid(grid, entries, columns, 0).unwrap_or_else(|| {
                let mut builder = BatchBuilder::default();
                builder.try_add(slot, columns.position_xyz(slot as usize), grid.radius);
                builder.build(columns, 0)
            });
            first += batch.count;
            batches.push(batch);
        }
        batches
    }

    /// The flocking sums of one agent, from their definition. Those on its own point do not push.
    fn expected_sums(&self, slot: usize, perception: &Perception) -> AgentSums {
        let columns = &self.agents.columns;
        let position = columns.position_xyz(slot);
        let mut neighbors = self.within(position, perception.radius);
        neighbors.retain(|&other| {
            other != slot
                && perception.is_in_view(columns.direction_xyz(slot), self.offset(position, other))
        });
        let sum = |step: f32, term: &dyn Fn(usize) -> Vec3| {
            let steps = |value: f32| (value / step).round_ties_even() as i64;
            let x: i64 = neighbors.iter().map(|&other| steps(term(other).x)).sum();
            let y: i64 = neighbors.iter().map(|&other| steps(term(other).y)).sum();
            let z: i64 = neighbors.iter().map(|&other| steps(term(other).z)).sum();
            Vec3::new(x as f32, y as f32, z as f32) * step
        };
        let push = |other: usize| {
            let offset = self.offset(position, other);
            let radius = perception.avoidance_radius;
            let pushes = offset != Vec3::ZERO && offset.length_squared() < radius * radius;
            if pushes { offset * (1.0 / radius - 1.0 / offset.length()) } else { Vec3::ZERO }
        };
        AgentSums {
            count: neighbors.len() as f32,
            toward: sum(perception.offset_step, &|other| self.offset(position, other)),
            heading: sum(UNIT_STEP, &|other| columns.direction_xyz(other)),
            away: sum(UNIT_STEP, &push),
        }
    }

    #[track_caller]
    fn assert_sums(&self, batch: &Batch<D>, sums: &NeighborSums<D>, perception: &Perception) {
        for lane in 0..batch.count {
            let expected = self.expected_sums(batch.slots[lane] as usize, perception);
            assert_eq!(AgentSums::of(sums, lane), expected);
        }
    }

    fn general_sums(&self, batch: &Batch<D>, perception: &Perception) -> NeighborSums<D> {
        let query = NeighborQuery { context: &self.context(), perception, batch };
        GeneralScan::new::<D>().sum(&query, EVERYONE, WITH_PUSHES)
    }

    /// Checks the fast scan's sums of every batch that it takes. Returns how many it skipped.
    fn check_fast_scan(&self, perception: &Perception) -> usize {
        let settings = ScanSettings::new(&self.index.grids[0], 0, true, perception, true);
        let mut skipped_count = 0;
        for block in self.batches().chunks(BATCHES_PER_BLOCK) {
            let mut sums = BlockSums::default();
            let skipped = FastScan::default().scan(&settings, block, &mut sums);
            skipped_count += skipped.count_ones() as usize;
            for (index, batch) in block.iter().enumerate() {
                if skipped & 1 << index == 0 {
                    sums[index].remove_self(batch.direction);
                    self.assert_sums(
                        batch,
                        &sums[index].to_floats(perception.offset_step),
                        perception,
                    );
                }
            }
        }
        skipped_count
    }
}

#[derive(Debug, PartialEq)]
struct AgentSums {
    count: f32,
    toward: Vec3,
    heading: Vec3,
    away: Vec3,
}

impl AgentSums {
    fn of<D: Dimensions>(sums: &NeighborSums<D>, lane: usize) -> Self {
        Self {
            count: sums.count.as_array()[lane],
            toward: sums.toward.lane_xyz(lane),
            heading: sums.heading.lane_xyz(lane),
            away: sums.away.lane_xyz(lane),
        }
    }
}

/// A square or a cube.
pub fn bounds(edge: Edge, has_z: bool) -> Bounds {
    let top = if has_z { SIDE } else { 0.0 };
    Bounds { has_z, top, ..Bounds::new(edge, Vec2::ZERO, Vec2::splat(SIDE)) }
}

/// A point as a world of these dimensions has it.
pub fn within<D: Dimensions>(point: Vec3) -> Vec3 {
    if D::HAS_Z { point } else { point.with_z(0.0) }
}

pub fn scattered<D: Dimensions>(count: usize, side: f32) -> Vec<Vec3> {
    let mut random = RandomStream::new(1, 0, Purpose::Spawn, 0);
    (0..count)
        .map(|_| {
            Vec3::new(random.unit(), random.unit(), if D::HAS_Z { random.unit() } else { 0.0 })
                * side
        })
        .collect()
}

/// Points one unit apart, so that many distances are equal.
pub fn lattice<D: Dimensions>() -> Vec<Vec3> {
    let side = if D::HAS_Z { 7 } else { 20 };
    (0..400)
        .map(|index| {
            Vec3::new(
                (index % side) as f32,
                (index / side % side) as f32,
                (index / side / side) as f32,
            )
        })
        .collect()
}

/// A grid of each shape: plain, wrapped, wrapped and folded, folded by one far-off agent, and folded
/// by a crowd that is drawn out along a diagonal.
fn crowds<D: Dimensions>(radius: f32) -> [Crowd<D>; 5] {
    let count = if D::HAS_Z { 2500 } else { 300 };
    let mut with_stray = scattered::<D>(count, SIDE);
    with_stray.push(within::<D>(Vec3::new(9e5, -7e5, 5e5)));
    let along_diagonal = (0..)
        .zip(scattered::<D>(300, 2.0))
        .map(|(index, point)| within::<D>(point + 0.3 * index as f32));
    [
        Crowd::new(&scattered::<D>(count, SIDE), Edge::Open, radius),
        Crowd::new(&scattered::<D>(count, SIDE), Edge::Wrap, radius),
        Crowd::new(&scattered::<D>(12, SIDE), Edge::Wrap, radius),
        Crowd::new(&with_stray, Edge::Open, radius),
        Crowd::new(&along_diagonal.collect::<Vec<_>>(), Edge::Open, radius),
    ]
}

/// Makes a test in the plane and one in space of a function for any dimensions.
macro_rules! in_both {
    ($($name:ident),+ $(,)?) => {
        mod in_the_plane {
            $(#[test] fn $name() { super::$name::<super::Plane>() })+
        }
        mod in_space {
            $(#[test] fn $name() { super::$name::<super::Space>() })+
        }
    };
}
pub(super) use in_both;

fn a_search_of_any_radius_visits_everyone_within_it_once<D: Dimensions>() {
    for crowd in crowds::<D>(1.0) {
        for center in scattered::<D>(40, SIDE) {
            for radius in [0.3, 1.0, 4.5, 50.0] {
                let mut visited = Vec::new();
                let grid = &crowd.index.grids[0];
                grid.for_each_run::<D>(Aabb3::point(center), radius, |run| {
                    let slots = grid.slots[run].iter().map(|&slot| slot as usize);
                    let is_within = |&slot: &usize| {
                        crowd.offset(center, slot).length_squared() < radius * radius
                    };
                    visited.extend(slots.filter(is_within));
                });
                let mut expected = crowd.within(center, radius);
                expected.sort_unstable();
                visited.sort_unstable();
                assert_eq!(visited, expected);
            }
        }
    }
}

fn a_window_holds_the_same_candidates_as_the_general_search<D: Dimensions>() {
    let mut windows = 0;
    for crowd in crowds::<D>(1.0) {
        let grid = &crowd.index.grids[0];
        for batch in crowd.batches() {
            let Some(window) = WindowFinder::new(grid, 1.0).find(batch.area) else {
                continue;
            };
            let mut expected = Vec::new();
            grid.for_each_run::<D>(batch.area.unpack(), 1.0, |run| expected.extend(run));
            let entries = (0..window.layer_count())
                .flat_map(|layer| grid.window_runs(window, layer))
                .flatten()
                .map(|entry| entry as usize);
            assert_eq!(entries.collect::<Vec<_>>(), expected);
            windows += 1;
        }
    }
    assert!(windows > 100, "{windows}");
}

#[test]
fn the_step_of_offsets_is_the_next_power_of_two_over_65536() {
    assert_eq!(offset_step(1.0), 1.0 / 65536.0);
    assert_eq!(offset_step(1.0f32.next_up()), 2.0 / 65536.0);
    assert_eq!(offset_step(0.3), 0.5 / 65536.0);
}

#[test]
fn a_term_is_rounded_to_the_nearest_step_with_ties_to_even_and_only_in_masked_lanes() {
    let steps = Vec2x4::from_columns([0.5, 1.5, -2.6, 9.0], [65536.0, -65536.0, 0.4, 9.0]);
    let mask = f32x4::from_array([1.0, 1.0, 1.0, 0.0]).simd_gt(f32x4::ZERO);
    let mut sums = FixedPointSums::zero();
    sums.away.add_unit(steps * UNIT_STEP, mask);
    assert_eq!(sums.away.x.to_array(), [0, 2, -3, 0]);
    assert_eq!(sums.away.y.to_array(), [65536, -65536, 0, 0]);
}

fn the_general_scan_gives_the_sums_of_the_definition_with_and_without_a_blind_spot<
    D: Dimensions,
>() {
    let mut narrow = Perception::new(1.5, 0.8);
    narrow.set_field_of_view(4.0);
    for perception in [Perception::new(1.5, 0.8), narrow] {
        for crowd in crowds::<D>(1.5) {
            for batch in crowd.batches() {
                crowd.assert_sums(&batch, &crowd.general_sums(&batch, &perception), &perception);
            }
        }
    }
}

fn the_general_scan_adds_a_crowd_that_would_overflow_32_bits<D: Dimensions>() {
    let mut positions = scattered::<D>(40_000, 0.01);
    positions[0] = Vec3::new(-0.98, 0.0, 0.0);
    let crowd = Crowd::<D>::new(&positions, Edge::Open, 1.0);
    let perception = Perception::new(1.0, 0.5);
    let mut builder = BatchBuilder::default();
    builder.try_add(0, positions[0], 1.0);
    let batch = builder.build(&crowd.agents.columns, 0);
    let sums = crowd.general_sums(&batch, &perception);
    assert!(sums.toward.lane_xyz(0).x / perception.offset_step > i32::MAX as f32);
    crowd.assert_sums(&batch, &sums, &perception);
}

fn the_fast_scan_takes_every_batch_of_a_plain_flock_however_dense<D: Dimensions>() {
    for side in [if D::HAS_Z { SIDE / 2.0 } else { SIDE }, 2.0] {
        let crowd = Crowd::<D>::new(&scattered::<D>(1200, side), Edge::Open, 1.5);
        assert_eq!(crowd.check_fast_scan(&Perception::new(1.5, 0.8)), 0);
    }
}

fn the_fast_scan_skips_some_batches_at_a_wrapped_edge_and_gets_the_rest_right<D: Dimensions>() {
    let crowd =
        Crowd::<D>::new(&scattered::<D>(if D::HAS_Z { 4000 } else { 1200 }, SIDE), Edge::Wrap, 1.5);
    let skipped = crowd.check_fast_scan(&Perception::new(1.5, 0.8));
    assert!((1..crowd.batches().len() / 2).contains(&skipped), "{skipped}");
}

fn the_fast_scan_loses_nobody_on_a_grid_of_any_shape_or_radius<D: Dimensions>() {
    for crowd in crowds::<D>(1.5) {
        for radius in [0.2, 1.5, 3.3, 5.0] {
            crowd.check_fast_scan(&Perception::new(radius, 0.5 * radius));
        }
    }
}

/// In space, coarse positions wrap round every 819 radii, and are not used beyond 26,214.
fn the_fast_scan_loses_nobody_far_from_the_origin<D: Dimensions>() {
    for start in [-3.0, 406.0, 816.0, -26_217.0, 52_425.0, 9e5] {
        let corner = within::<D>(Vec3::new(start, -start, 0.5 * start));
        let points: Vec<Vec3> =
            scattered::<D>(300, 7.0).iter().map(|&point| point + corner).collect();
        let crowd = Crowd::<D>::new(&points, Edge::Open, 1.0);
        let skipped = crowd.check_fast_scan(&Perception::new(1.0, 0.5));
        assert!(skipped < crowd.batches().len() / 2, "{skipped} at {start}");
    }
}

fn the_fast_scan_finds_a_neighbour_who_is_barely_within_the_radius<D: Dimensions>() {
    let mut random = RandomStream::new(3, 0, Purpose::Spawn, 0);
    for center in scattered::<D>(500, SIDE) {
        let direction = within::<D>(random.direction_xyz()).normalize();
        let crowd = Crowd::<D>::new(&[center, center + 1.4999 * direction], Edge::Open, 1.5);
        assert_eq!(crowd.check_fast_scan(&Perception::new(1.5, 0.5)), 0);
    }
}

fn two_agents_on_one_point_are_left_to_the_general_scan_which_parts_them<D: Dimensions>() {
    let crowd = Crowd::<D>::new(&[within::<D>(Vec3::ONE); 2], Edge::Open, 1.0);
    let perception = Perception::new(1.0, 0.5);
    assert_eq!(crowd.check_fast_scan(&perception), 2);
    let batches = crowd.batches();
    let first = crowd.general_sums(&batches[0], &perception).away.lane_xyz(0);
    let second = crowd.general_sums(&batches[1], &perception).away.lane_xyz(0);
    assert_eq!(first, -second);
    assert!((first.length() - 1.0).abs() < 1e-4);
}

fn sensors_list_few_or_many_agents_by_distance_and_then_by_id<D: Dimensions>() {
    let on_lattice = Crowd::<D>::new(&lattice::<D>(), Edge::Wrap, 1.0);
    for crowd in crowds::<D>(1.0).into_iter().chain([on_lattice]) {
        let environment = Environment::new(0, 0.01, crowd.bounds);
        let columns = &crowd.agents.columns;
        let mut sensors = Sensors::default();
        for slot in (0..columns.len()).step_by(11) {
            for range in [1.5, 5.0] {
                sensors.sense(&environment, columns, slot, range);
                let mut expected = crowd.within(columns.position_xyz(slot), range);
                expected.retain(|&other| other != slot);
                let sensed: Vec<usize> = sensors.agents.iter().map(|item| item.slot).collect();
                assert_eq!(sensed, expected);
            }
        }
    }
}

in_both! {
    a_search_of_any_radius_visits_everyone_within_it_once,
    a_window_holds_the_same_candidates_as_the_general_search,
    the_general_scan_gives_the_sums_of_the_definition_with_and_without_a_blind_spot,
    the_general_scan_adds_a_crowd_that_would_overflow_32_bits,
    the_fast_scan_takes_every_batch_of_a_plain_flock_however_dense,
    the_fast_scan_skips_some_batches_at_a_wrapped_edge_and_gets_the_rest_right,
    the_fast_scan_loses_nobody_on_a_grid_of_any_shape_or_radius,
    the_fast_scan_loses_nobody_far_from_the_origin,
    the_fast_scan_finds_a_neighbour_who_is_barely_within_the_radius,
    two_agents_on_one_point_are_left_to_the_general_scan_which_parts_them,
    sensors_list_few_or_many_agents_by_distance_and_then_by_id,
}
