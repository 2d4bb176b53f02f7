//! Asset files: what loads, what warns, and what is refused.

use crate::*;
use flockwork::{Assignment, ErrorCode, Outcome};
use proptest::prelude::*;
use proptest::sample::{Index, select};

#[test]
fn unknown_nodes_and_parameters_warn_with_their_line_and_the_nearest_name() {
    let mut world = World::new("deer", Some(1)).unwrap();
    let lines = [
        "{ sequence: [",
        "{ sleep: { tme: 1 } },",
        "move_too,",
        "{ condition: { values: ['V curentHealth < 3', 'what'] } }, 7 ] }",
    ];
    let asset = world.load_asset("C:\\trees\\Mine.BEHAVIOR.txt", lines.join("\r\n")).unwrap();
    assert_eq!(asset.kind, "behavior");
    assert_eq!(asset.name, "Mine");
    let expected = [
        (2, "\"time\""),
        (3, "\"move_to\""),
        (4, "\"currentHealth\""),
        (4, "unreadable"),
        (4, "A node is"),
    ];
    assert_eq!(asset.warnings.len(), expected.len());
    for (warning, (line, words)) in asset.warnings.iter().zip(expected) {
        assert!(warning.starts_with(&format!("line {line},")), "{warning}");
        assert!(warning.contains(words), "{warning}");
    }
    let error = world.load_asset("a.behavior", "{ sequence: [\n  a b ] }").unwrap_err();
    assert_eq!((error.code(), error.line(), error.column()), (ErrorCode::Syntax, Some(2), Some(5)));
}

#[test]
fn an_unknown_node_fails_until_it_is_defined_and_a_users_name_wins() {
    let tree = "{ selector: [
        { sequence: [graze, { sleep: { time: 9 } }, { log: { message: fed } }] },
        { log: { message: hungry } },
    ] }";
    let mut world = world(json!({ "assets": { "t.behavior": tree } }));
    spawn_at(&mut world, "yellowDeer", [0.0, 0.0], 0.0);
    world.assign("yellow", Assignment::Tree("t"), None).unwrap();
    world.messages();
    world.step(1);
    for name in ["graze", "sleep"] {
        world.define_action(name, |_, _, _| Outcome::Success).unwrap();
    }
    world.step(1);
    assert_eq!(world.messages(), ["hungry", "fed"]);
}

#[test]
fn circular_and_doubling_lookups_are_refused_when_assigned() {
    let mut world = World::new("deer", Some(1)).unwrap();
    world.load_asset("a.behavior", "{ lookup: { tree: 'Mod:b' } }").unwrap();
    world.load_asset("b.behavior", "{ sequence: [{ lookup: { tree: A } }] }").unwrap();
    // Each level looks the next one up twice, so the whole would have 2⁴⁰ leaves.
    for level in 0..40 {
        let lookup = format!("{{ lookup: {{ tree: d{} }} }}", level + 1);
        let tree = format!("{{ sequence: [{lookup}, {lookup}] }}");
        world.load_asset(&format!("d{level}.behavior"), tree).unwrap();
    }
    world.load_asset("d40.behavior", "success").unwrap();
    let before = world.hash();
    let [circular, doubling] =
        ["a", "d0"].map(|tree| world.assign("yellow", Assignment::Tree(tree), None).unwrap_err());
    assert_eq!(circular.code(), ErrorCode::Circular);
    assert!(circular.to_string().contains("a → b → A"), "{circular}");
    assert_eq!(doubling.code(), ErrorCode::Limit);
    assert_eq!(world.hash(), before);
}

#[test]
fn prefab_files_load_in_any_order_and_override_field_by_field() {
    let child = "{
        parent: 'Zoo:elk',
        removedComponents: [fleeonhit],
        charactermovement: { radius: 0.5 },
        GroupTag: { groups: herd },
        SkeletalMesh: { material: 'Zoo:redElkSkin' },
        Antlers: {},
        Bellow: {}
    }";
    let parent = "{
        Behavior: { tree: still },
        FleeOnHit: {},
        Health: { currentHealth: '7' },
        CharacterMovement: { speedMultiplier: 0.4f }
    }";
    let mut world = world(json!({}));
    let warnings = world.load_asset("calf.prefab", child).unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("Antlers") && only.contains("Bellow")));
    assert!(world.spawn("calf", Placement::default()).unwrap_err().to_string().contains("\"elk\""));

    world.load_asset("elk.prefab", parent).unwrap();
    let id = spawn_at(&mut world, "ZOO:Calf", [0.0, 0.0], 0.0);
    let calf = world.inspect(id).unwrap();
    assert_eq!(calf.body, "walker");
    assert_eq!(calf.radius, 0.5);
    assert_eq!(calf.health, 7.0);
    assert_eq!(calf.skin, "red");
    assert_eq!(calf.groups, ["herd"]);
    assert_eq!(world.get("/prefabs/calf/body/speedMultiplier").unwrap(), "0.4");
    assert_eq!(world.get("/prefabs/calf/fleeOnHit").unwrap(), "null");
}

#[test]
fn loading_a_tree_again_reaches_its_runners_unless_it_no_longer_links() {
    let mut world = world(json!({ "spawn": [{ "prefab": "cyanDeer" }] }));
    for text in ["{ log: { message: new } }", "{ lookup: { tree: gone } }"] {
        world.load_asset("still.behavior", text).unwrap();
        world = restored(&world);
        world.step(1);
        assert_eq!(world.messages(), ["new"]);
    }
}

#[test]
fn a_condition_on_an_unknown_component_warns_and_takes_it_for_absent() {
    let tree = "{ selector: [
        { sequence: [{ condition: { componentPresent: 'Behaviors:Follow' } }, { log: { msg: has } }] },
        { sequence: [{ condition: { componentAbsent: Fleing } }, { log: { msg: lacks } }] },
    ] }";
    let mut world = world(json!({ "spawn": [{ "prefab": "cyanDeer" }] }));
    let warnings = world.load_asset("still.behavior", tree).unwrap().warnings;
    assert_eq!(warnings.len(), 2);
    assert!(warnings[0].starts_with("line 2,") && warnings[0].contains("\"Behaviors:Follow\""));
    assert!(warnings[1].starts_with("line 3,") && warnings[1].contains("mean \"Fleeing\""));
    world.step(1);
    assert_eq!(world.messages(), ["lacks"]);
}

/// A walk along a route to a random spot, in the older form.
const OLD_TREE: &str = "{ model: { nodeType: engine:SequenceNode, nodeId: 0, node: { children: [
    { nodeType: Mod:SetTargetToNearbyBlockNode, nodeId: 1, node: {} },
    { nodeType: Mod:FindPathToNode, nodeId: 2, node: {} },
    { nodeType: Mod:MoveAlongPathNode, node: { child: { nodeType: Mod:MoveToNode, node: {} } } },
] } }, renderer: { node: 0, position: { x: 1, y: 2 } } }";

#[test]
fn a_tree_in_the_older_form_runs_as_its_twin_in_the_present_one() {
    let present = "{ sequence: [set_target_nearby_block, find_path, { move_along_path: { child: move_to } }] }";
    let [old, new] = [OLD_TREE, present].map(|text| {
        let mut world = world(json!({ "spawn": [{ "prefab": "cyanDeer", "at": [0, 0] }] }));
        assert_eq!(world.load_asset("still.behavior", text).unwrap().warnings, [""; 0]);
        world.step(20);
        let mut world = restored(&world);
        world.step(40);
        position(&world, 1)
    });
    assert_eq!(old, new);
    assert!(distance(old, [0.0, 0.0]) > 0.5);
}

#[test]
fn a_group_with_no_usable_label_takes_its_files_name() {
    let too_long = format!("groupLabel: {},", "x".repeat(201));
    for label in [
        "",
        "groupLabel: '',",
        "GroupLabel: ' ',",
        "groupLabel: null,",
        "groupLabel: 7,",
        "groupLabel: [a],",
        "groupLabel: a, GROUPLABEL: {},",
        &too_long,
    ] {
        let mut world = world(json!({}));
        let text = format!("{{ {label} needsHive: true }}");
        let warnings = world.load_asset("herd.group", text).unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.contains("file's name")), "{warnings:?}");
        // Respawning registers the groups again, from what the library has kept.
        world.set("/spawn", "[]").unwrap();
        let groups = world.groups();
        assert!(matches!(&groups[..], [only] if only.label == "herd" && only.hive.is_some()));
    }
}

#[test]
fn an_empty_name_in_a_file_is_a_warning() {
    for (file, text) in [
        ("a.group", "{ groupLabel: a, behavior: 'Mod:' }"),
        ("a.prefab", "{ parent: '' }"),
        ("a.prefab", "{ Behavior: { tree: ' ' } }"),
        ("a.prefab", "{ GroupTag: { groups: [a, ''] } }"),
    ] {
        let warnings = world(json!({})).load_asset(file, text).unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.contains("empty")), "{warnings:?}");
    }
}

/// A prefab, and a delta for it from each of two other modules.
const ELK_FILES: [(&str, &str); 3] = [
    (
        "Zoo/assets/prefabs/elk.prefab",
        "{ Health: { currentHealth: 7 }, FleeOnHit: {}, skeletalMesh: { material: redElk },
           CharacterMovement: { radius: 0.5, speedMultiplier: 0.25 } }",
    ),
    ("Fast/deltas/Zoo/prefabs/elk.prefab", "{ CharacterMovement: { speedMultiplier: 2 } }"),
    (
        "C:\\mods\\Tame\\Deltas\\Zoo\\prefabs\\animals\\Elk.prefab",
        "{ removedComponents: [FleeOnHit], GroupTag: { groups: [tame] } }",
    ),
];

/// The settings that those files concern, as JSON.
fn elk_settings(world: &World) -> [String; 6] {
    ["health", "skin", "body/radius", "body/speedMultiplier", "fleeOnHit", "groups"]
        .map(|key| world.get(&format!("/prefabs/elk/{key}")).unwrap())
}

/// Copies of a world by way of its scene, its snapshot and its recording.
fn reopened(world: &World) -> [World; 3] {
    let replayed = World::replay(&world.recording(), Functions::new(), None).unwrap();
    [World::new(&world.scene(), None).unwrap(), restored(world), replayed]
}

#[test]
fn deltas_change_only_their_own_fields_in_any_order_and_across_any_save() {
    let expected = ["7", "\"red\"", "0.5", "2", "null", "[\"tame\"]"];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        for saved_after in 0..=order.len() {
            let (early, late) = order.split_at(saved_after);
            let load = |world: &mut World, files: &[usize]| {
                for &file in files {
                    world.load_asset(ELK_FILES[file].0, ELK_FILES[file].1).unwrap();
                }
            };
            let mut world = world(json!({}));
            load(&mut world, early);
            for mut copy in reopened(&world) {
                load(&mut copy, late);
                assert_eq!(elk_settings(&copy), expected, "{early:?}, then {late:?}");
            }
        }
    }
}

#[test]
fn a_delta_that_is_loaded_again_replaces_itself_and_a_later_set_wins() {
    let mut world = world(json!({}));
    for (path, text) in ELK_FILES {
        assert_eq!(world.load_asset(path, text).unwrap().warnings, [""; 0]);
    }
    world.load_asset(ELK_FILES[1].0, "{ Health: { currentHealth: 9 } }").unwrap();
    assert_eq!(elk_settings(&world), ["9", "\"red\"", "0.5", "0.25", "null", "[\"tame\"]"]);
    world.set("/prefabs/elk/health", "11").unwrap();
    for copy in reopened(&world) {
        assert_eq!(elk_settings(&copy), ["11", "\"red\"", "0.5", "0.25", "null", "[\"tame\"]"]);
    }
}

#[test]
fn a_delta_reaches_a_built_in_prefab_and_its_living_children() {
    let mut world = world(json!({ "spawn": [{ "prefab": "cyanDeer" }] }));
    let delta = "{ CharacterMovement: { radius: 0.75 } }";
    world.load_asset("deltas/WildAnimals/prefabs/greenDeer.prefab", delta).unwrap();
    for copy in reopened(&world) {
        assert_eq!(copy.inspect(1).unwrap().radius, 0.75);
        assert_eq!(copy.get("/prefabs/greenDeer/skin").unwrap(), "\"green\"");
    }
    // A module that merely lies below a folder of that name has ordinary prefabs.
    world.load_asset("deltas/Mod/assets/prefabs/blackDeer.prefab", "{}").unwrap();
    assert_eq!(world.get("/prefabs/blackDeer/skin").unwrap(), "\"tan\"");
}

#[test]
fn a_delta_with_no_prefab_warns_and_stands_alone() {
    let (path, text) = ELK_FILES[1];
    let mut world = world(json!({}));
    let warnings = world.load_asset(path, text).unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("no prefab \"elk\"")));
    let id = spawn_at(&mut world, "elk", [0.0, 0.0], 0.0);
    assert_eq!(world.inspect(id).unwrap().body, "walker");
    let error = world.spawn("deltas", Placement::default()).unwrap_err().to_string();
    assert!(!error.contains("Fast"), "a delta is offered as a prefab: {error}");
}

/// The name and the text of a sound file of each kind and form.
const SOUND_FILES: [(&str, &str); 5] = [
    ("t.behavior", OLD_TREE),
    ("deltas/yellowDeer.prefab", "{ removedComponents: [Health], Behavior: { tree: stray } }"),
    (
        "t.behavior",
        "{ dynamic: [{ guard: { values: ['N instigator null'], child: { counter: { count: 2, \
         child: { parallel: [find_path, { timeout: { time: 1, child: flock_move } }] } } } } }, \
         { steer: { rules: [{ type: seek }] } }, { lookup: { tree: stray } }] }",
    ),
    (
        "yellowDeer.prefab",
        "{ parent: greenDeer, Behavior: { tree: critter }, GroupTag: { groups: [yellow] }, \
         Health: { currentHealth: 5 }, CharacterMovement: { radius: 0.3 } }",
    ),
    ("t.group", "{ groupLabel: 'yellow', needsHive: 'true', behavior: critter }"),
];

/// A pattern for what is written over a part of a file: punctuation, scraps of words, or a keyword.
const SCRAPS: &str = "[\\[\\]{}:,'\" 0-9a-z-]{0,3}|child|null|true";

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_file_loads_and_runs_or_is_refused_at_some_line(
        (file, sound_text) in select(&SOUND_FILES[..]),
        damage in proptest::collection::vec((any::<Index>(), 0usize..12, SCRAPS), 1..4),
    ) {
        let mut text = sound_text.to_owned();
        for (index, length, scrap) in damage {
            let start = index.index(text.len());
            text.replace_range(start..(start + length).min(text.len()), &scrap);
        }
        let mut world = world(json!({ "spawn": [{ "prefab": "yellowDeer", "count": 2 }] }));
        match world.load_asset(file, &text) {
            // The file may have loaded and yet give no tree that can be assigned.
            Ok(_) => _ = world.command("assign yellow t unison"),
            Err(error) => prop_assert!(error.line().is_some(), "{error}"),
        }
        world.step(3);
        prop_assert_eq!(restored(&world).hash(), world.hash());
    }
}
