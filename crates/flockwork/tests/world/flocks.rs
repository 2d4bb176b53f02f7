//! How the flocks behave, and the faults that other libraries have.

use crate::*;
use flockwork::angle_diff;

#[test]
fn three_flocks_stay_in_align_keep_apart_and_fly_smoothly() {
    for seed in 1..=4 {
        let mut world = World::new("three-flocks", Some(seed)).unwrap();
        let (mut headings, mut turns) = (world.agents(None).heading, vec![0.0; 300]);
        let (mut reversals, mut crowded, mut samples, mut cosines) =
            ([0; 3], [0; 3], 0, [(0.0, 0.0); 3]);
        for tick in 0..3600 {
            world.step(1);
            let (agents, places) = (world.agents(None), places(&world, None));
            assert!(
                places.iter().all(|&place| distance(place, [0.0; 2]) < 18.0),
                "seed {seed}, tick {tick}"
            );
            for bird in 0..300 {
                let turn = angle_diff(agents.heading[bird].into(), headings[bird].into());
                reversals[bird / 100] += u32::from(
                    tick >= 600
                        && turn * turns[bird] < 0.0
                        && turn.abs() > 0.1
                        && f64::abs(turns[bird]) > 0.1,
                );
                turns[bird] = turn;
                if tick >= 600 && tick % 30 == 0 {
                    let mates = (bird / 100 * 100..).take(100).filter(|&other| other != bird);
                    crowded[bird / 100] += u32::from(
                        mates.clone().any(|other| distance(places[bird], places[other]) < 0.15),
                    );
                    for other in mates.filter(|&other| distance(places[bird], places[other]) < 1.5)
                    {
                        cosines[bird / 100].0 +=
                            f64::from(agents.heading[bird] - agents.heading[other]).cos();
                        cosines[bird / 100].1 += 1.0;
                    }
                    samples += u32::from(bird < 100);
                }
            }
            headings = agents.heading;
        }
        for flock in 0..3 {
            let figures = (
                cosines[flock].0 / cosines[flock].1,
                f64::from(crowded[flock]) / f64::from(samples),
                f64::from(reversals[flock]) / 300_000.0,
            );
            assert!(
                figures.0 > 0.9 && figures.1 < 0.02 && figures.2 < 0.02,
                "seed {seed}, flock {flock}: {figures:?}"
            );
        }
    }
}

#[test]
fn removing_the_blue_flock_changes_no_bit_of_the_orange_one() {
    let [mut with, mut without] = [0; 2].map(|_| World::new("three-flocks", Some(3)).unwrap());
    without.remove(&without.agents(Some("blue")).id).unwrap();
    with.step(3600);
    without.step(3600);
    assert_eq!(with.agents(Some("orange")), without.agents(Some("orange")));
}

#[test]
fn two_birds_on_one_point_part_in_opposite_ways() {
    let mut world = steering(json!([{ "type": "avoidance" }]));
    world.spawn("me", Placement::at([2.0, 2.0]).count(2)).unwrap();
    let (first, second) = (moves(&world, 1)[0], moves(&world, 2)[0]);
    assert_eq!(first, second.map(|it| -it));
    assert!((distance(first, [0.0; 2]) - 1.0).abs() < 1e-4);
    world.step(60);
    assert!(distance(at(&world, 1), at(&world, 2)) > 0.7);
}

#[test]
fn a_crowd_on_one_point_parts_in_every_direction() {
    let mut world = steering(json!([{ "type": "avoidance" }]));
    world.spawn("me", Placement::at([0.0, 0.0]).count(1000)).unwrap();
    world.step(1);
    let headings = world.agents(None).heading;
    let in_octant = |octant: i32| {
        headings
            .iter()
            .filter(|&&it| (it / std::f32::consts::FRAC_PI_4).floor() as i32 == octant)
            .count()
    };
    assert!((-4..4).all(|octant| in_octant(octant) > 60));
}

#[test]
fn a_lone_bird_flies_straight_on() {
    let mut world = world(json!({}));
    put(&mut world, "blueBird", [0.0, 0.0], 2.0);
    world.step(120);
    assert_near(at(&world, 1), [10.0 * 2f64.cos(), 10.0 * 2f64.sin()]);
}

#[test]
fn neighbours_are_seen_once_across_a_wrapped_edge() {
    for width in [20.0, 2.0] {
        let mut world = steering(json!([{ "type": "cohesion" }, { "type": "avoidance" }]));
        world
            .set(
                "/bounds",
                &json!({ "type": "wrap", "min": [0, 0], "max": [width, 1] }).to_string(),
            )
            .unwrap();
        put(&mut world, "me", [0.25, 0.5], 0.0);
        put(&mut world, "me", [width - 0.25, 0.5], 0.0);
        assert_near(moves(&world, 1)[0], [-0.5, 0.0]);
        assert_near(moves(&world, 1)[1], [1.0 / 3.0, 0.0]);
    }
}

#[test]
fn extreme_settings_never_make_a_nan() {
    let rules = json!([{ "type": "stayInRadius", "radius": 1e-6, "weight": -1e6 }, { "type": "cohesion", "weight": 1e6 }, { "type": "avoidance" }, { "type": "zones" }]);
    let prefab = |body| json!({ "body": body, "groups": ["all"], "steering": { "drive": 1e6, "nearest": 3, "noise": 1e6, "rules": rules } });
    let prefabs = json!({ "a": prefab(json!({ "maxSpeed": 1e6 })), "b": prefab(json!({ "type": "bug", "drag": 0, "maxAccel": 1e6 })), "c": prefab(json!({ "type": "walker", "speed": 1e6, "speedMultiplier": 1e6 })) });
    let mut world = world(
        json!({ "dt": 1000, "prefabs": prefabs, "spawn": [{ "prefab": "a", "count": 5 }, { "prefab": "b", "count": 5 }, { "prefab": "c", "count": 5 }] }),
    );
    world.set_speed("all", 1000.0).unwrap();
    world.step(3000);
    let agents = world.agents(None);
    assert!(
        [agents.x, agents.y, agents.heading, agents.speed]
            .concat()
            .iter()
            .all(|number| number.is_finite())
    );
    assert_eq!(World::restore(&world.snapshot(), Default::default()).unwrap().hash(), world.hash());
}

#[test]
fn the_hawk_splits_the_flock_and_it_joins_up_again() {
    let mut world = World::new("predator", Some(1)).unwrap();
    let clusters: Vec<u32> =
        (0..360).map(|_| (world.step(20), world.metrics(Some("starlings")).clusters).1).collect();
    let split = clusters.iter().position(|&count| count > 2).expect("the hawk splits them");
    assert!(clusters[..split].contains(&1) && clusters[split..].contains(&1), "{clusters:?}");
}

#[test]
fn bodies_of_every_kind_notice_each_other_in_the_menagerie() {
    let run = |without: &str| {
        let mut world = World::new("menagerie", Some(1)).unwrap();
        world.remove(&world.agents(Some(without)).id).unwrap();
        world.step(1800);
        ["blue", "herd", "beetles"].map(|group| world.agents(Some(group)))
    };
    let (whole, no_herd, no_beetles) = (run("nobody"), run("herd"), run("beetles"));
    assert!(whole[0] != no_herd[0] && whole[2] != no_herd[2] && whole[1] != no_beetles[1]);
}
