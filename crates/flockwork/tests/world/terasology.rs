//! Terasology's own asset files, from the folder that `TERASOLOGY_ASSETS` names. It holds the
//! folders `Behaviors`, `WildAnimals` and `WildAnimalsMadness`.

use crate::*;
use flockwork::{Asset, Assignment};
use std::io::Write;

fn loaded() -> Option<(World, Vec<Asset>)> {
    let Some(root) = std::env::var_os("TERASOLOGY_ASSETS") else {
        // The test harness would swallow `eprintln!`.
        let note = b"skipped: TERASOLOGY_ASSETS names no folder of Terasology's files\n";
        std::io::stderr().write_all(note).unwrap();
        return None;
    };
    let (mut world, mut assets) = (world(json!({})), Vec::new());
    for folder in ["WildAnimalsMadness", "WildAnimals", "Behaviors"] {
        for file in std::fs::read_dir(std::path::Path::new(&root).join(folder)).unwrap() {
            let path = file.unwrap().path();
            assets.push(
                world.load_asset(path.to_str().unwrap(), std::fs::read(&path).unwrap()).unwrap(),
            );
        }
    }
    Some((world, assets))
}

#[test]
fn every_file_loads_and_every_tree_but_worker_runs() {
    let Some((mut world, assets)) = loaded() else { return };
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
            name => assert_eq!(asset.warnings, [""; 0], "{name}"),
        }
        match world.assign("all", Assignment::Tree(&asset.name), None) {
            Ok(_) => assert_ne!(asset.name, "worker"),
            Err(error) => assert!(
                ["worker", "doWalkTo", "doBuildBlock", "doRemoveBlock"]
                    .iter()
                    .all(|name| error.to_string().contains(name)),
                "{error}"
            ),
        }
        world.step(120);
    }
    // Its magenta.group asks for no hive.
    ["loadTestData", "groupTestThree"].iter().for_each(|line| drop(world.command(line).unwrap()));
    assert!(world.groups().iter().any(|group| {
        group.hive.as_ref().is_some_and(|hive| hive.unison && hive.members.len() == 3)
    }));
}

#[test]
fn the_deer_act_as_their_names_say_on_every_approach_and_never_freeze() {
    for (prefab, start, seconds) in [
        ("friendlyDeer", 7.0, 8),
        ("scaredDeer", 3.0, 6),
        ("hostileDeer", 7.0, 8),
        ("aggressiveDeer", 7.0, 8),
        ("territorialDeer", 0.0, 20),
    ] {
        let Some((mut world, _)) = loaded() else { return };
        put(&mut world, prefab, [0.0, 0.0], 0.0);
        for approach in 0..3 {
            let [x, y] = at(&world, 1);
            let player = if start > 0.0 { [x + start, y] } else { [1.0, 1.0] };
            world.set_player(Some(player)).unwrap();
            if prefab == "aggressiveDeer" {
                world.step(60);
                assert_eq!(world.messages(), [""; 0]);
                world.hit(1, 10.0).unwrap();
            }
            let gaps: Vec<f64> = (0..60 * seconds)
                .map(|_| (world.step(1), distance(at(&world, 1), player)).1)
                .collect();
            let (last, has_struck) = (gaps[gaps.len() - 1], !world.messages().is_empty());
            let is_in_character = match prefab {
                "friendlyDeer" => last < 4.0 && !has_struck,
                "scaredDeer" => gaps.iter().any(|&gap| gap > 7.9) && !has_struck,
                _ => has_struck,
            };
            assert!(is_in_character, "{prefab}, approach {approach}: {last} away");
            world.set_player(None).unwrap();
            world.step(600);
            world.messages();
        }
        world.step(5 * 3600);
        let before = at(&world, 1);
        assert!(
            (0..60).any(|_| (world.step(60), distance(at(&world, 1), before) > 1.0).1),
            "{prefab} is frozen"
        );
    }
}
