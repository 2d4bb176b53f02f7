//! The searches for the nearest agents, and the tuning of grids, on crowds of awkward shapes.

use super::grid::{Found, Grid, SearchRadii, mean_spacing};
use super::kd_tree::{Entry, KdTree, Packet};
use super::perception::Perception;
use super::set_search::{SearchMemory, SetSearch};
use super::shortlist::{NO_FLOCK, NearestQuery, Population, Shortlist};
use super::tests::{bounds, in_both, lattice, scattered, within};
use crate::agents::columns::{Columns, Row};
use crate::base::dimensions::{Dimensions, Plane, Space};
use crate::base::random::{Purpose, RandomStream};
use crate::base::simd::{Vectors, splat};
use crate::space::bounds::{Bounds, Edge};
use glam::Vec3;
use std::cell::RefCell;
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::{ControlFlow, Range};
use std::slice;

const SIDE: f32 = 20.0;
const FAR_AWAY: Vec3 = Vec3::new(9e5, -7e5, 5e5);
/// Archetypes 0 and 2 are one flock, 1 is another, and the flock of 3 has no set.
const FLOCK_SETS: [u32; 4] = [5, 8, 5, NO_FLOCK];

struct Crowd {
    columns: Columns,
    bounds: Bounds,
    /// Every slot, in an order that is not that of the ids.
    slots: Vec<u32>,
}

impl Crowd {
    /// Nearly all are of the flock with set 5. Every other one faces along an axis, which puts
    /// points of a lattice exactly on the edge of its view.
    fn new<D: Dimensions>(positions: &[Vec3], edge: Edge) -> Self {
        let mut random = RandomStream::new(3, 0, Purpose::Spawn, 0);
        let mut columns = Columns::default();
        columns.has_z = D::HAS_Z;
        for (id, &position) in (1..).zip(positions) {
            let archetype = match id % 90 {
                1 => 1,
                2 => 3,
                rest => 2 * (rest % 2),
            };
            let direction = if id % 2 == 0 {
                Vec3::AXES[id as usize / 2 % if D::HAS_Z { 3 } else { 2 }]
            } else if D::HAS_Z {
                random.direction_xyz()
            } else {
                random.direction().extend(0.0)
            };
            let position = within::<D>(position);
            columns.push(Row { id, archetype, position, direction, speed: 0.0 });
        }
        let slots = (0..positions.len() as u32).rev().collect();
        Self { columns, bounds: bounds(edge, D::HAS_Z), slots }
    }

    fn everyone(&self) -> Range<usize> {
        0..self.columns.len()
    }

    fn population(&self) -> Population<'_> {
        Population { columns: &self.columns, bounds: &self.bounds, flock_sets: &FLOCK_SETS }
    }

    fn grid(&self, radius: f32) -> Grid {
        let mut grid = Grid::default();
        grid.build(&self.columns, slice::from_ref(&self.everyone()), radius, &self.bounds);
        grid
    }

    fn tree(&self) -> KdTree {
        let mut tree = KdTree::default();
        tree.build(&self.population(), &self.slots);
        tree
    }

    fn offset(&self, from: usize, to: usize) -> Vec3 {
        self.bounds.offset_xyz(self.columns.position_xyz(from), self.columns.position_xyz(to))
    }

    fn is_within(&self, from: usize, to: usize, radius: f32) -> bool {
        self.offset(from, to).length_squared() < radius * radius
    }

    /// The answer to a query, by a stable sort of everyone in id order.
    fn expected(&self, query: &NearestQuery) -> Vec<usize> {
        let perception =
            Perception { view_threshold: query.view_threshold, ..Perception::new(1.0, 1.0) };
        let is_accepted = |&other: &usize| {
            other != query.slot
                && query.except != Some(FLOCK_SETS[self.columns.archetype_of(other)])
                && perception.is_in_view(
                    self.columns.direction_xyz(query.slot),
                    self.offset(query.slot, other),
                )
        };
        let squared = |other: usize| self.offset(query.slot, other).length_squared();
        let mut slots: Vec<usize> = self.everyone().filter(is_accepted).collect();
        slots.sort_by(|&a, &b| squared(a).total_cmp(&squared(b)));
        slots.truncate(query.count);
        slots
    }

    /// Queries of every kind, by some of the agents. The last agent is among them.
    fn queries(&self) -> Vec<NearestQuery> {
        let mut queries = Vec::new();
        for slot in self.everyone().rev().step_by(23) {
            for angle in [0.001, 0.5, FRAC_PI_2, PI, 3.0 * FRAC_PI_2, TAU - 1e-4, 7.0] {
                let mut perception = Perception::new(1.0, 1.0);
                perception.set_field_of_view(angle);
                let view_threshold = perception.view_threshold;
                for (count, except) in
                    [(1, None), (7, None), (7, Some(5)), (2, Some(8)), (1000, None)]
                {
                    let query = NearestQuery::nearest_to(slot);
                    queries.push(NearestQuery { count, view_threshold, except, ..query });
                }
            }
        }
        queries
    }

    fn spacing(&self) -> f32 {
        mean_spacing(&self.columns, slice::from_ref(&self.everyone()))
    }
}

fn in_order(found: &[Found]) -> Vec<usize> {
    let mut found = found.to_vec();
    Found::sort(&mut found);
    found.iter().map(|item| item.slot).collect()
}

/// Copies of some points, each moved by one of the offsets.
fn repeated(points: &[Vec3], offsets: &[Vec3]) -> Vec<Vec3> {
    offsets.iter().flat_map(|&offset| points.iter().map(move |&point| point + offset)).collect()
}

fn awkward_crowds<D: Dimensions>() -> Vec<Crowd> {
    let corners = [Vec3::ZERO, Vec3::new(19.9, 0.0, 0.0), Vec3::splat(9.95), Vec3::splat(19.9)];
    let layouts = [
        scattered::<D>(1, SIDE),
        scattered::<D>(300, SIDE),
        lattice::<D>(),
        // Clumps that touch across the wrapped edges, or lie half the world apart.
        repeated(&scattered::<D>(80, 0.1), &corners),
        // Crowds on four points, and on floats that have no other between them.
        repeated(&corners, &[Vec3::ZERO; 70]),
        repeated(
            &[Vec3::ONE, Vec3::new(1f32.next_up(), 1.0, 1.0), Vec3::splat(1f32.next_down())],
            &[Vec3::ZERO; 30],
        ),
        // Each is half as far from the corner as the last, until their distances underflow.
        std::iter::successors(Some(Vec3::ONE), |&point| Some(point * 0.5)).take(160).collect(),
    ];
    let mut crowds = Vec::new();
    for layout in layouts {
        crowds.push(Crowd::new::<D>(&layout, Edge::Wrap));
        crowds.push(Crowd::new::<D>(&layout, Edge::Open));
        crowds.push(Crowd::new::<D>(&[&layout[..], &[FAR_AWAY]].concat(), Edge::Open));
    }
    crowds
}

fn a_tree_finds_the_nearest_of_a_full_sort_with_ties_by_id<D: Dimensions>() {
    for crowd in awkward_crowds::<D>() {
        let tree = crowd.tree();
        for query in crowd.queries() {
            let mut shortlist = Shortlist::new(crowd.population(), query, Vec::new());
            tree.search::<D>(&mut shortlist);
            assert_eq!(in_order(&shortlist.into_found()), crowd.expected(&query));
        }
    }
}

fn a_shared_walk_visits_once_everyone_of_other_flocks_who_is_within_some_reach<D: Dimensions>() {
    for crowd in awkward_crowds::<D>() {
        let tree = crowd.tree();
        for first in crowd.everyone().step_by(19) {
            let lanes = [0, 1, 2, 3].map(|lane| (first + lane) % crowd.columns.len());
            for (reach, except) in [(0.0, None), (1.0, None), (0.15, Some(8)), (14.0, Some(5))] {
                let reach_squared = splat(reach * reach);
                let mut visits = vec![0; crowd.columns.len()];
                let mut visit = |leaf: &[Entry]| {
                    for entry in leaf {
                        visits[entry.slot as usize] += 1;
                    }
                    ControlFlow::Continue(reach_squared)
                };
                let positions = Vectors::<D>::from_lanes_xyz(
                    lanes.map(|slot| crowd.columns.position_xyz(slot)),
                );
                let bounds = &crowd.bounds;
                let mut packet =
                    Packet { positions, bounds, except, reach_squared, visit: &mut visit };
                assert!(tree.walk(&mut packet).is_continue());

                for other in crowd.everyone() {
                    let reaches =
                        |&slot: &usize| crowd.offset(slot, other).length_squared() <= reach * reach;
                    let is_wanted = lanes.iter().any(reaches)
                        && except != Some(FLOCK_SETS[crowd.columns.archetype_of(other)]);
                    assert!((u32::from(is_wanted)..=1).contains(&visits[other]));
                }
            }
        }
    }
}

fn a_set_gives_the_same_nearest_with_fresh_credit_and_with_spent_on_any_grid<D: Dimensions>() {
    for crowd in awkward_crowds::<D>() {
        let grids = [0.01, 1.0, 50.0].map(|radius| (crowd.grid(radius), RefCell::default()));
        for query in crowd.queries().into_iter().step_by(3) {
            let expected = crowd.expected(&query);
            for (grid, used_memory) in &grids {
                for memory in [used_memory, &RefCell::new(SearchMemory::default())] {
                    let mut search = SetSearch::new(crowd.population(), grid, memory.borrow_mut());
                    assert_eq!(in_order(search.find_nearest(query)), expected);
                }
            }
        }
    }
}

fn an_empty_set_has_nobody_near<D: Dimensions>() {
    let crowd = Crowd::new::<D>(&[Vec3::ONE], Edge::Open);
    let mut grid = Grid::default();
    grid.build(&crowd.columns, &[], 1.0, &crowd.bounds);
    let memory = RefCell::default();
    let mut search = SetSearch::new(crowd.population(), &grid, memory.borrow_mut());
    assert!(search.find_nearest(NearestQuery::nearest_to(0)).is_empty());
    assert!(!search.has_any_within(0, 100.0));
}

fn someone_is_within_a_radius_exactly_when_a_loop_over_everyone_says_so<D: Dimensions>() {
    for crowd in awkward_crowds::<D>() {
        for grid in [0.01, 1.0, 50.0].map(|radius| crowd.grid(radius)) {
            let memory = RefCell::default();
            let mut search = SetSearch::new(crowd.population(), &grid, memory.borrow_mut());
            for radius in [0.0, 0.004, 0.5, 1.0, 1f32.next_up(), 1e6, 2e6] {
                for slot in crowd.everyone() {
                    let is_near = |other| other != slot && crowd.is_within(slot, other, radius);
                    assert_eq!(search.has_any_within(slot, radius), crowd.everyone().any(is_near));
                }
            }
        }
    }
}

fn a_tree_counts_the_clusters_that_a_flood_fill_finds<D: Dimensions>() {
    for crowd in awkward_crowds::<D>() {
        for (usual, rare) in [(0.008, 0.008), (0.7, 0.7), (1.0, 1.5), (0.005, 3.0), (40.0, 0.1)] {
            let radius_of = |slot: usize| if slot % 50 == 7 { rare } else { usual };
            let mut unreached: Vec<usize> = crowd.everyone().collect();
            let mut expected = 0;
            while let Some(seed) = unreached.pop() {
                expected += 1;
                let mut frontier = vec![seed];
                while let Some(slot) = frontier.pop() {
                    let is_linked = |&mut other: &mut usize| {
                        crowd.is_within(slot, other, f32::max(radius_of(slot), radius_of(other)))
                    };
                    frontier.extend(unreached.extract_if(.., is_linked));
                }
            }
            assert_eq!(crowd.tree().count_clusters(&crowd.bounds, &radius_of), expected);
        }
    }
}

fn the_mean_spacing_is_that_within_a_flock_whatever_lies_far_from_it<D: Dimensions>() {
    // The smaller flock is 20 agents wide in either case.
    for count in [if D::HAS_Z { 8000 } else { 400 }, 10_000] {
        // There is one agent to a unit² or a unit³, so the spacing is 1.
        let flock = scattered::<D>(
            count,
            if D::HAS_Z { libm::cbrtf(count as f32) } else { (count as f32).sqrt() },
        );
        let far_apart: Vec<Vec3> = scattered::<D>(20, 1e5);
        for layout in [
            flock.clone(),
            [&[FAR_AWAY], &flock[..]].concat(),
            [&flock[..], &far_apart].concat(),
            repeated(&flock, &far_apart),
        ] {
            let spacing = Crowd::new::<D>(&layout, Edge::Open).spacing();
            assert!((0.7..1.7).contains(&spacing), "{spacing} for {} agents", layout.len());
        }
    }
}

fn the_mean_spacing_of_nobody_or_of_a_crowd_on_one_point_is_a_fit_radius<D: Dimensions>() {
    for count in [0, 1, 500] {
        let spacing = Crowd::new::<D>(&vec![Vec3::ONE; count], Edge::Open).spacing();
        assert!(spacing > 0.0 && spacing.is_finite(), "{spacing}");
    }
}

fn a_grid_is_tuned_for_the_many_whoever_comes_first<D: Dimensions>() {
    let crowd = Crowd::new::<D>(&lattice::<D>(), Edge::Open);
    let grid_radius = |searchers: &[(f32, usize)]| {
        let mut radii = SearchRadii::default();
        for &(radius, population) in searchers {
            radii.add(radius, population);
        }
        radii.grid_radius(&crowd.columns, slice::from_ref(&crowd.everyone()))
    };
    assert_eq!(grid_radius(&[(1000.0, 1), (1.5, 399)]), 1.5);
    assert_eq!(grid_radius(&[(1.5, 399), (0.001, 1)]), 1.5);
    // The far-sighted are the largest archetype here, and still a small minority.
    let many_kinds = [&[(1000.0, 2)], &[(1.5, 1); 398][..]].concat();
    assert!((1.5..3.0).contains(&grid_radius(&many_kinds)));
    // On a grid for the majority's radius, each of the others would test the whole crowd.
    assert!((0.75..3.0).contains(&grid_radius(&[(0.001, 201), (1.5, 199)])));
}

in_both! {
    a_tree_finds_the_nearest_of_a_full_sort_with_ties_by_id,
    a_shared_walk_visits_once_everyone_of_other_flocks_who_is_within_some_reach,
    a_set_gives_the_same_nearest_with_fresh_credit_and_with_spent_on_any_grid,
    an_empty_set_has_nobody_near,
    someone_is_within_a_radius_exactly_when_a_loop_over_everyone_says_so,
    a_tree_counts_the_clusters_that_a_flood_fill_finds,
    the_mean_spacing_is_that_within_a_flock_whatever_lies_far_from_it,
    the_mean_spacing_of_nobody_or_of_a_crowd_on_one_point_is_a_fit_radius,
    a_grid_is_tuned_for_the_many_whoever_comes_first,
}
