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

/// The name and the text of a sound file of each kind.
const SOUND_FILES: [(&str, &str); 3] = [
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
