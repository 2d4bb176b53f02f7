//! The replies that have fields. `tests/node` has their many cases, and these are for the Rust calls.

use crate::*;
use flockwork::{Assignment, Controls, LogLevel, Me, Neighbor, Thing, Tools};

#[test]
fn a_command_and_a_file_tell_how_many_agents_they_reached() {
    let mut world = world(json!({}));
    assert_eq!(world.run_command("spawnPrefab deer 3").unwrap().agents, Some(3));
    assert_eq!(world.run_command("help").unwrap().agents, None);

    let checked = world.check_asset("stray.behavior", "running").unwrap();
    assert_eq!((checked.agents, &checked.unusable), (3, &None));
    assert_eq!(world.load_asset("stray.behavior", "running").unwrap(), checked);
}

#[test]
fn a_rust_brain_is_warned_once_of_a_control_that_is_not_finite() {
    let mut world = World::new("swarm", Some(1)).unwrap();
    let brain =
        |_: &mut Me, _: &[Neighbor], _: &[Thing], _: &mut Tools| Controls::new(1.0, f32::NAN);
    world.define_brain("lost", brain).unwrap();
    world.step(2);
    world.assign("bugs", Assignment::Brain("lost"), None).unwrap();
    world.step(3);
    let [record] = &world.log()[..] else { panic!("there is not one record") };
    assert_eq!((record.level, record.tick), (LogLevel::Warning, 2));
    assert_eq!(record.brain.as_deref(), Some("lost"));
}

#[test]
fn a_placement_gives_labels_a_skin_a_mind_a_speed_factor_and_a_hive() {
    let mut world = world(json!({ "groups": [{ "label": "herd", "hive": {} }] }));
    let placement = Placement::at([0.0, 0.0]).squeeze().count(2).groups(&["a"]).skin("red");
    let placement =
        placement.mind("flock").unwrap().assigned_to("a").speed_factor(2.0).hive("herd");
    world.spawn("deer", placement).unwrap();
    assert_eq!(positions(&world, Some("a")), [[0.0, 0.0]; 2]);

    let agent = serde_json::to_value(world.inspect(1).unwrap()).unwrap();
    let traits = json!([agent["skin"], agent["mind"]["name"], agent["speedFactor"], agent["hive"]]);
    assert_eq!(traits, json!(["red", "flock", 2.0, "herd"]));

    // A deer's radius is 0.3.
    world.step(1);
    assert!(distance(position(&world, 1), position(&world, 2)) >= 0.6);
}

#[test]
fn a_group_whose_tree_is_misspelt_gets_a_warning() {
    let groups =
        json!([{ "label": "a", "behavior": "CRITTER" }, { "label": "b", "behavior": "criter" }]);
    let messages = world(json!({ "groups": groups })).messages();
    let [warning] = &messages[..] else { panic!("{messages:?}") };
    assert!(warning.starts_with("/groups/1") && warning.contains("\"critter\""), "{warning}");
}
