//! How the flocks behave, and the faults that other libraries have.

use crate::*;
use flockwork::angle_diff;
use std::f32::consts::FRAC_PI_4;

/// A running mean. The mean of `bool`s is how often they were true.
#[derive(Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, value: impl Into<f64>) {
        self.sum += value.into();
        self.count += 1.0;
    }

    fn get(&self) -> f64 {
        self.sum / self.count
    }
}

/// How well one flock flies.
#[derive(Default)]
struct FlightQuality {
    /// The cosine of the angle between the headings of two neighbours.
    alignment: Mean,
    /// Whether a bird has a flockmate almost on top of it.
    crowding: Mean,
    /// Whether a bird turns sharply one way, and on the next tick sharply back.
    flicker: Mean,
}

impl FlightQuality {
    fn add_pairs(&mut self, positions: &[[f64; 2]], headings: &[f32]) {
        const NEIGHBOR_RADIUS: f64 = 1.5;
        const CROWDED: f64 = 0.15;
        for bird in 0..positions.len() {
            let mut is_crowded = false;
            for mate in (0..positions.len()).filter(|&mate| mate != bird) {
                let gap = distance(positions[bird], positions[mate]);
                is_crowded |= gap < CROWDED;
                if gap < NEIGHBOR_RADIUS {
                    self.alignment.add(f64::from(headings[bird] - headings[mate]).cos());
                }
            }
            self.crowding.add(is_crowded);
        }
    }

    fn add_turns(&mut self, last_turns: &[f64], turns: &[f64]) {
        const SHARP: f64 = 0.1;
        for (last, turn) in last_turns.iter().zip(turns) {
            self.flicker.add(last * turn < 0.0 && last.abs() > SHARP && turn.abs() > SHARP);
        }
    }
}

#[test]
fn three_flocks_stay_in_align_keep_apart_and_fly_smoothly() {
    const FLOCK_SIZE: usize = 100;
    const WARMUP: u64 = 600;
    for seed in 1..=4 {
        let mut world = World::new(&released_scene("three-flocks"), Some(seed)).unwrap();
        let mut flocks: [FlightQuality; 3] = Default::default();
        let mut last_headings = world.agents(None).heading;
        let mut last_turns = vec![0.0; world.count()];
        for tick in 0..3600 {
            world.step(1);
            let positions = positions(&world, None);
            let headings = world.agents(None).heading;
            let are_in = positions.iter().all(|&at| distance(at, [0.0; 2]) < 18.0);
            assert!(are_in, "seed {seed}, tick {tick}");
            let turn = |bird: usize| angle_diff(headings[bird].into(), last_headings[bird].into());
            let turns: Vec<f64> = (0..headings.len()).map(turn).collect();
            for (index, flock) in flocks.iter_mut().enumerate() {
                // The flocks are spawned one after another, so each is a range of ids.
                let birds = index * FLOCK_SIZE..(index + 1) * FLOCK_SIZE;
                if tick >= WARMUP {
                    flock.add_turns(&last_turns[birds.clone()], &turns[birds.clone()]);
                }
                if tick >= WARMUP && tick % 30 == 0 {
                    flock.add_pairs(&positions[birds.clone()], &headings[birds]);
                }
            }
            last_headings = headings;
            last_turns = turns;
        }
        for (index, flock) in flocks.iter().enumerate() {
            let alignment = flock.alignment.get();
            let crowding = flock.crowding.get();
            let flicker = flock.flicker.get();
            assert!(alignment > 0.9, "seed {seed}, flock {index}: {alignment}");
            assert!(crowding < 0.02, "seed {seed}, flock {index}: {crowding}");
            assert!(flicker < 0.02, "seed {seed}, flock {index}: {flicker}");
        }
    }
}

#[test]
fn removing_the_blue_flock_changes_no_bit_of_the_orange_one() {
    let mut with = World::new("three-flocks", Some(3)).unwrap();
    let mut without = World::new("three-flocks", Some(3)).unwrap();
    without.remove(&without.agents(Some("blue")).id).unwrap();
    with.step(3600);
    without.step(3600);
    assert_eq!(with.agents(Some("orange")), without.agents(Some("orange")));
}

#[test]
fn two_birds_on_one_point_part_in_opposite_ways() {
    let mut world = steering_world(json!([{ "type": "avoidance" }]));
    world.spawn("me", Placement::at([2.0, 2.0]).count(2)).unwrap();
    let first = rule_moves(&world, 1)[0];
    let second = rule_moves(&world, 2)[0];
    assert_eq!(first, second.map(|part| -part));
    assert!((distance(first, [0.0; 2]) - 1.0).abs() < 1e-4);
    world.step(60);
    assert!(distance(position(&world, 1), position(&world, 2)) > 0.7);
}

#[test]
fn a_crowd_on_one_point_parts_in_every_direction() {
    let mut world = steering_world(json!([{ "type": "avoidance" }]));
    world.spawn("me", Placement::at([0.0, 0.0]).count(1000)).unwrap();
    world.step(1);
    let headings = world.agents(None).heading;
    let octant_of = |heading: f32| (heading / FRAC_PI_4).floor() as i32;
    for octant in -4..4 {
        let count = headings.iter().filter(|&&heading| octant_of(heading) == octant).count();
        assert!(count > 60, "octant {octant} has {count}");
    }
}

#[test]
fn a_lone_bird_flies_straight_on() {
    let mut world = world(json!({}));
    spawn_at(&mut world, "blueBird", [0.0, 0.0], 2.0);
    world.step(120);
    assert_near(position(&world, 1), [10.0 * 2f64.cos(), 10.0 * 2f64.sin()]);
}

#[test]
fn neighbours_are_seen_once_across_a_wrapped_edge() {
    for width in [20.0, 2.0] {
        let mut world = steering_world(json!([{ "type": "cohesion" }, { "type": "avoidance" }]));
        let bounds = json!({ "type": "wrap", "min": [0, 0], "max": [width, 1] });
        world.set("/bounds", &bounds.to_string()).unwrap();
        spawn_at(&mut world, "me", [0.25, 0.5], 0.0);
        spawn_at(&mut world, "me", [width - 0.25, 0.5], 0.0);
        assert_near(rule_moves(&world, 1)[0], [-0.5, 0.0]);
        assert_near(rule_moves(&world, 1)[1], [1.0 / 3.0, 0.0]);
    }
}

#[test]
fn extreme_settings_never_make_a_nan() {
    let rules = json!([
        { "type": "stayInRadius", "radius": 1e-6, "weight": -1e6 },
        { "type": "cohesion", "weight": 1e6 },
        { "type": "avoidance" },
        { "type": "zones" },
    ]);
    let steering = json!({ "drive": 1e6, "nearest": 3, "noise": 1e6, "rules": rules });
    let prefab = |body| json!({ "body": body, "groups": ["all"], "steering": steering });
    let mut world = world(json!({
        "dt": 1000,
        "prefabs": {
            "a": prefab(json!({ "maxSpeed": 1e6 })),
            "b": prefab(json!({ "type": "bug", "drag": 0, "maxAccel": 1e6 })),
            "c": prefab(json!({ "type": "walker", "speed": 1e6, "speedMultiplier": 1e6 })),
        },
        "spawn": [
            { "prefab": "a", "count": 5 },
            { "prefab": "b", "count": 5 },
            { "prefab": "c", "count": 5 },
        ],
    }));
    world.set_speed("all", 1000.0).unwrap();
    world.step(3000);
    let agents = world.agents(None);
    let numbers = [agents.x, agents.y, agents.heading, agents.speed].concat();
    assert!(numbers.iter().all(|number| number.is_finite()));
    assert_eq!(restored(&world).hash(), world.hash());
}

#[test]
fn the_hawk_splits_the_flock_and_it_joins_up_again() {
    let mut world = World::new("predator", Some(1)).unwrap();
    let count_clusters = |world: &World| world.metrics(Some("starlings")).clusters;
    let clusters: Vec<u32> = samples(&mut world, 20, count_clusters).take(360).collect();
    let split = clusters.iter().position(|&count| count > 2).expect("the hawk splits them");
    assert!(clusters[..split].contains(&1) && clusters[split..].contains(&1), "{clusters:?}");
}

#[test]
fn bodies_of_every_kind_notice_each_other_in_the_menagerie() {
    let run_without = |group: &str| {
        let mut world = World::new("menagerie", Some(1)).unwrap();
        world.remove(&world.agents(Some(group)).id).unwrap();
        world.step(1800);
        world
    };
    let whole = run_without("nobody");
    let no_herd = run_without("herd");
    let no_beetles = run_without("beetles");
    let differs = |world: &World, group| world.agents(Some(group)) != whole.agents(Some(group));
    assert!(differs(&no_herd, "blue"), "birds notice walkers");
    assert!(differs(&no_herd, "beetles"), "bugs notice walkers");
    assert!(differs(&no_beetles, "herd"), "walkers notice bugs");
}
