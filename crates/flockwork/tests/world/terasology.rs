//! Terasology's own asset files, from the folder that `TERASOLOGY_ASSETS` names. It holds the
//! folders `Behaviors`, `WildAnimals` and `WildAnimalsMadness`.

use crate::*;
use flockwork::{Asset, Assignment};
use std::io::Write;

/// A world with every file loaded, and what each load gave. It is `None` if the files are not there.
fn load_all_files() -> Option<(World, Vec<Asset>)> {
    let Some(root) = std::env::var_os("TERASOLOGY_ASSETS") else {
        // The test harness would swallow `eprintln!`.
        let note = b"skipped: TERASOLOGY_ASSETS names no folder of Terasology's files\n";
        std::io::stderr().write_all(note).unwrap();
        return None;
    };
    let mut world = world(json!({}));
    let mut assets = Vec::new();
    for folder in ["WildAnimalsMadness", "WildAnimals", "Behaviors"] {
        for file in std::fs::read_dir(std::path::Path::new(&root).join(folder)).unwrap() {
            let path = file.unwrap().path();
            let contents = std::fs::read(&path).unwrap();
            assets.push(world.load_asset(path.to_str().unwrap(), contents).unwrap());
        }
    }
    Some((world, assets))
}

#[test]
fn every_file_loads_and_every_tree_but_worker_runs() {
    let Some((mut world, assets)) = load_all_files() else { return };
    let count = |kind: &str| assets.iter().filter(|asset| asset.kind == kind).count();
    assert_eq!([count("behavior"), count("prefab"), count("group")], [31, 28, 1]);
    for asset in assets.iter().filter(|asset| asset.kind == "prefab") {
        let ids = world.spawn(&asset.name, Placement::disc([0.0, 0.0], 15.0)).unwrap();
        world.tag(&ids, "all").unwrap();
    }
    world.set_player(Some([1.0, 1.0])).unwrap();
    for asset in assets.iter().filter(|asset| asset.kind == "behavior") {
        match &*asset.name {
            "lure" => assert!(
                matches!(&asset.warnings[..], [only] if only.contains("check_luring_item_in_use"))
            ),
            "testInterruption" => {
                assert!(matches!(&asset.warnings[..], [only] if only.contains("TestComponent")));
            }
            name => assert_eq!(asset.warnings, [""; 0], "{name}"),
        }
        match world.assign("all", Assignment::Tree(&asset.name), None) {
            Ok(_) => assert_ne!(asset.name, "worker"),
            Err(error) => {
                for name in ["worker", "doWalkTo", "doBuildBlock", "doRemoveBlock"] {
                    assert!(error.to_string().contains(name), "{error}");
                }
            }
        }
        world.step(120);
    }
    // Terasology's `magenta.group` asks for no hive, so the command has to create one.
    run_commands(&mut world, &["loadTestData", "groupTestThree"]);
    let mut hives = world.groups().into_iter().filter_map(|group| group.hive);
    assert!(hives.any(|hive| hive.unison && hive.members.len() == 3));
}

#[test]
fn the_deer_act_as_their_names_say_on_every_approach_and_never_freeze() {
    for (prefab, first_gap, seconds) in [
        ("friendlyDeer", 7.0, 8),
        ("scaredDeer", 3.0, 6),
        ("hostileDeer", 7.0, 8),
        ("aggressiveDeer", 7.0, 8),
        ("territorialDeer", 0.0, 20),
    ] {
        let Some((mut world, _)) = load_all_files() else { return };
        spawn_at(&mut world, prefab, [0.0, 0.0], 0.0);
        for approach in 0..3 {
            let [x, y] = position(&world, 1);
            // With no gap given, the player stands near the spawn point, in the deer's territory.
            let player = if first_gap > 0.0 { [x + first_gap, y] } else { [1.0, 1.0] };
            world.set_player(Some(player)).unwrap();
            if prefab == "aggressiveDeer" {
                world.step(60);
                assert_eq!(world.messages(), [""; 0]);
                world.hit(1, 10.0).unwrap();
            }
            let gap = |world: &World| distance(position(world, 1), player);
            let gaps: Vec<f64> = samples(&mut world, 1, gap).take(60 * seconds).collect();
            let last_gap = gap(&world);
            let has_struck = !world.messages().is_empty();
            let is_in_character = match prefab {
                "friendlyDeer" => last_gap < 4.0 && !has_struck,
                "scaredDeer" => gaps.iter().any(|&gap| gap > 7.9) && !has_struck,
                _ => has_struck,
            };
            assert!(is_in_character, "{prefab}, approach {approach}: {last_gap} away");
            world.set_player(None).unwrap();
            world.step(600);
            world.messages();
        }
        world.step(5 * 3600);
        let before = position(&world, 1);
        let mut next_minute = samples(&mut world, 60, |world| position(world, 1)).take(60);
        assert!(next_minute.any(|at| distance(at, before) > 1.0), "{prefab} is frozen");
    }
}
