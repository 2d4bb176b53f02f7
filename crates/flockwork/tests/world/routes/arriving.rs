//! Where a flood fill finds a way, so does a walker.

use super::layouts::{Layout, random};
use super::*;
use rand::RngExt;

/// A way is promised for a body that would also get through if it were this many times as wide.
/// Routes keep up to 5% of the radius clear of obstacles, and the last thousandth is for rounding.
const MARGIN: f64 = 1.051;

/// Sends a walker on a way that is known to exist, and to be at most `length` long.
#[track_caller]
fn assert_arrives(layout: &Layout, gait: Gait, ends: [[f64; 2]; 2], length: f64, case: u64) {
    let [from, to] = ends;
    let mut errand = Errand::new(layout.scene(), gait, from, to);
    // It takes two seconds to notice that it is stuck, and it slows down at every turn.
    let seconds = errand.seconds_to_arrive(10.0 + 2.5 * length / gait.speed.min(3.0));
    let at = errand.position();
    let report = format!("case {case}, {gait:?}, from {from:?} to {to:?}, at {at:?}");
    assert_eq!(errand.routes.get(), errand.starts.get(), "no route in {report}");
    assert!(seconds.is_some(), "it is late in {report}");
    assert!(distance(at, to) < gait.distance + 0.2, "it stopped short in {report}");
    assert_eq!(errand.starts.get(), 1, "a leaf failed in {report}");
}

fn assert_solves_maze(layout: &Layout, pitch: f64, gait: Gait, case: u64) {
    let from = [pitch / 2.0; 2];
    let to = [layout.size - pitch / 2.0; 2];
    // This lattice has the middle line of every corridor.
    let reached = layout.flood_fill(from, 0.0, pitch / 2.0);
    let (_, length) = reached.iter().find(|(point, _)| distance(*point, to) < 1e-6).unwrap();
    assert_arrives(layout, gait, [from, to], *length, case);
}

#[test]
fn a_walker_goes_round_an_l_of_joined_walls() {
    let mut layout = Layout::new(8.0);
    let corners = [[0.0, 4.0], [2.0, 4.0], [4.0, 4.0], [6.0, 4.0], [6.0, 2.0]];
    for ends in corners.windows(2) {
        layout.add_wall(ends[0], ends[1], 0.2);
    }
    assert_arrives(&layout, DEER, [[1.0, 1.0], [7.0, 7.0]], 12.0, 0);
}

#[test]
fn a_walker_solves_mazes_with_and_without_loops() {
    for seed in 0..20 {
        let layout = Layout::maze(10, 2.0, 0.2, [0.0, 0.2][seed as usize % 2], seed);
        assert_solves_maze(&layout, 2.0, DEER, seed);
    }
}

#[test]
fn a_walker_solves_large_mazes() {
    for seed in 0..2 {
        let layout = Layout::maze(40, 2.0, 0.2, [0.0, 0.1][seed as usize % 2], seed);
        assert_solves_maze(&layout, 2.0, DEER, seed);
    }
}

#[test]
fn a_walker_solves_mazes_whose_corridors_are_barely_wider_than_it() {
    for seed in 0..10 {
        let thickness = [0.0, 0.3][seed as usize % 2];
        let pitch = thickness + 2.0 * DEER.radius * MARGIN;
        assert_solves_maze(&Layout::maze(8, pitch, thickness, 0.1, seed), pitch, DEER, seed);
    }
}

/// Small, fast and careless walkers all tend to cut corners.
const GAITS: [Gait; 5] = [
    DEER,
    Gait { radius: 0.05, ..DEER },
    Gait { speed: 0.9, ..DEER },
    Gait { speed: 8.0, ..DEER },
    Gait { distance: 1.0, ..DEER },
];

#[test]
fn a_walker_that_cuts_corners_still_solves_a_maze_of_thin_walls() {
    for (seed, &gait) in (0..30).zip(GAITS.iter().cycle()) {
        let cells = [3, 8][seed as usize % 2];
        assert_solves_maze(&Layout::maze(cells, 2.0, 0.0, 0.1, seed), 2.0, gait, seed);
    }
}

#[test]
fn a_walker_gets_wherever_a_flood_fill_does_among_walls_polygons_and_circles() {
    for (seed, &gait) in (0..60).zip(GAITS.iter().cycle()) {
        let layout = Layout::clutter(seed);
        let from = [0.5, 0.5];
        let reached = layout.flood_fill(from, gait.radius * MARGIN, 0.05);
        let anywhere = reached[random(seed).random_range(0..reached.len())];
        let farthest = reached[reached.len() - 1];
        for (to, length) in [anywhere, farthest] {
            assert_arrives(&layout, gait, [from, to], length, seed);
            assert_arrives(&layout, gait, [to, from], length, seed);
        }
    }
}

#[test]
fn a_route_may_start_and_end_touching_the_walls_of_a_corner() {
    let layout = Layout::maze(10, 2.0, 0.2, 0.0, 1);
    let near = DEER.radius + 1e-4;
    assert_arrives(&layout, DEER, [[near; 2], [layout.size - near; 2]], 200.0, 0);
}

#[test]
fn a_walker_goes_round_polygons_of_4096_points() {
    let mut random = random(1);
    let convex: &mut dyn FnMut(u32) -> f64 = &mut |_| 10.0;
    let star = &mut |corner| if corner % 2 == 0 { 10.0 } else { 5.0 };
    let ragged = &mut |_| random.random_range(7.0..10.0);
    for (case, reach) in (0..).zip([convex, star, ragged]) {
        let mut layout = Layout::new(30.0);
        layout.add_star([15.0, 15.0], 4096, reach);
        // The way by three sides of a box round the polygon is this long.
        assert_arrives(&layout, DEER, [[4.0, 15.0], [26.0, 15.0]], 44.0, case);
    }
}

#[test]
fn a_flock_gathers_in_a_maze() {
    let mut scene = Layout::maze(5, 2.0, 0.2, 0.0, 3).scene();
    scene["prefabs"] = json!({ "member": { "parent": "greenDeer", "groups": ["herd"] } });
    let mut world = world(scene);
    for at in [[1.0, 1.0], [7.0, 1.0], [1.0, 7.0]] {
        spawn_at(&mut world, "member", at, 0.0);
    }
    run_commands(&mut world, &["assign herd flock"]);
    world.step(4000);
    // All three are within 10 of each other, so the centre is their mean.
    for at in positions(&world, None) {
        assert!(distance(at, [3.0, 3.0]) < 1.5, "{at:?}");
    }
}

#[test]
fn a_walk_through_a_maze_carries_on_from_any_snapshot_with_the_same_bits() {
    let layout = Layout::maze(10, 2.0, 0.2, 0.2, 5);
    let mut errand = Errand::new(layout.scene(), DEER, [1.0, 1.0], [19.0, 19.0]);
    while errand.arrivals.get() == 0 {
        let mut copy = errand.restored();
        errand.world.step(50);
        copy.world.step(50);
        assert!(copy.world.snapshot() == errand.world.snapshot(), "{}", errand.world.tick());
        assert!(errand.world.time() < 100.0);
    }
}
