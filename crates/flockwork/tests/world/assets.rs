//! Asset files: what loads, what warns, and what is refused.

use crate::*;
use flockwork::{Assignment, ErrorCode, Outcome};
use proptest::prelude::*;

#[test]
fn unknown_nodes_and_parameters_warn_with_their_line_and_the_nearest_name() {
    let mut world = World::new("deer", Some(1)).unwrap();
    let text = "{ sequence: [\r\n{ sleep: { tme: 1 } },\r\nmove_too,\r\n{ condition: { values: ['V curentHealth < 3', 'what'] } }, 7 ] }";
    let asset = world.load_asset("C:\\trees\\Mine.BEHAVIOR.txt", text).unwrap();
    assert_eq!((&*asset.kind, &*asset.name, asset.warnings.len()), ("behavior", "Mine", 5));
    for (warning, (line, words)) in asset.warnings.iter().zip([
        (2, "\"time\""),
        (3, "\"move_to\""),
        (4, "\"currentHealth\""),
        (4, "unreadable"),
        (4, "A node is"),
    ]) {
        assert!(
            warning.starts_with(&format!("line {line},")) && warning.contains(words),
            "{warning}"
        );
    }
    let error = world.load_asset("a.behavior", "{ sequence: [\n  a b ] }").unwrap_err();
    assert_eq!((error.code(), error.line(), error.column()), (ErrorCode::Syntax, Some(2), Some(5)));
}

#[test]
fn an_unknown_node_fails_until_it_is_defined_and_a_users_name_wins() {
    let mut world = world(
        json!({ "assets": { "t.behavior": "{ selector: [{ sequence: [graze, { sleep: { time: 9 } }, { log: { message: fed } }] }, { log: { message: hungry } }] }" } }),
    );
    put(&mut world, "yellowDeer", [0.0, 0.0], 0.0);
    world.assign("yellow", Assignment::Tree("t"), None).unwrap();
    world.messages();
    world.step(1);
    ["graze", "sleep"]
        .iter()
        .for_each(|name| world.define_action(name, |_, _, _| Outcome::Success).unwrap());
    world.step(1);
    assert_eq!(world.messages(), ["hungry", "fed"]);
}

#[test]
fn circular_and_doubling_lookups_are_refused_when_assigned() {
    let mut world = World::new("deer", Some(1)).unwrap();
    world.load_asset("a.behavior", "{ lookup: { tree: 'Mod:b' } }").unwrap();
    world.load_asset("b.behavior", "{ sequence: [{ lookup: { tree: A } }] }").unwrap();
    for level in 0..40 {
        let lookup = format!("{{ lookup: {{ tree: d{} }} }}", level + 1);
        world
            .load_asset(
                &format!("d{level}.behavior"),
                format!("{{ sequence: [{lookup}, {lookup}] }}"),
            )
            .unwrap();
    }
    world.load_asset("d40.behavior", "success").unwrap();
    let before = world.hash();
    let [circular, doubling] =
        ["a", "d0"].map(|tree| world.assign("yellow", Assignment::Tree(tree), None).unwrap_err());
    assert!(
        circular.code() == ErrorCode::Circular && circular.to_string().contains("a → b → A"),
        "{circular}"
    );
    assert_eq!((doubling.code(), world.hash()), (ErrorCode::Limit, before));
}

#[test]
fn prefab_files_load_in_any_order_and_override_field_by_field() {
    let mut world = world(json!({}));
    let child = "{ parent: 'Zoo:elk', removedComponents: [fleeonhit], charactermovement: { radius: 0.5 }, GroupTag: { groups: herd }, SkeletalMesh: { material: 'Zoo:redElkSkin' }, Antlers: {}, Bellow: {} }";
    let warnings = world.load_asset("calf.prefab", child).unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("Antlers") && only.contains("Bellow")));
    assert!(world.spawn("calf", Placement::default()).unwrap_err().to_string().contains("\"elk\""));
    world.load_asset("elk.prefab", "{ Behavior: { tree: still }, FleeOnHit: {}, Health: { currentHealth: '7' }, CharacterMovement: { speedMultiplier: 0.4f } }").unwrap();
    put(&mut world, "ZOO:Calf", [0.0, 0.0], 0.0);
    let calf = world.inspect(1).unwrap();
    assert_eq!(
        (calf.body, calf.radius, calf.health, &*calf.skin, &*calf.groups[0]),
        ("walker", 0.5, 7.0, "red", "herd")
    );
    assert_eq!(
        [
            world.get("/prefabs/calf/body/speedMultiplier").unwrap(),
            world.get("/prefabs/calf/fleeOnHit").unwrap()
        ],
        ["0.4", "null"]
    );
}

#[test]
fn loading_a_tree_again_reaches_its_runners_unless_it_no_longer_links() {
    let mut world = world(json!({ "spawn": [{ "prefab": "cyanDeer" }] }));
    for text in ["{ log: { message: new } }", "{ lookup: { tree: gone } }"] {
        world.load_asset("still.behavior", text).unwrap();
        world = World::restore(&world.snapshot(), Default::default()).unwrap();
        world.step(1);
        assert_eq!(world.messages(), ["new"]);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_file_loads_and_runs_or_is_refused_at_some_line(
        which in 0usize..3,
        damage in proptest::collection::vec((any::<proptest::sample::Index>(), 0usize..12, "[\\[\\]{}:,'\" 0-9a-z-]{0,3}|child|null|true"), 1..4),
    ) {
        let (file, text) = [
            ("t.behavior", "{ dynamic: [{ guard: { values: ['N instigator null'], child: { counter: { count: 2, child: { parallel: [find_path, { timeout: { time: 1, child: flock_move } }] } } } } }, { steer: { rules: [{ type: seek }] } }, { lookup: { tree: stray } }] }"),
            ("yellowDeer.prefab", "{ parent: greenDeer, Behavior: { tree: critter }, GroupTag: { groups: [yellow] }, Health: { currentHealth: 5 }, CharacterMovement: { radius: 0.3 } }"),
            ("t.group", "{ groupLabel: 'yellow', needsHive: 'true', behavior: critter }"),
        ][which];
        let mut text = text.to_owned();
        for (index, length, insert) in damage {
            let start = index.index(text.len());
            text.replace_range(start..(start + length).min(text.len()), &insert);
        }
        let mut world = world(json!({ "spawn": [{ "prefab": "yellowDeer", "count": 2 }] }));
        match world.load_asset(file, &text) {
            Ok(_) => _ = world.command("assign yellow t unison"),
            Err(error) => prop_assert!(error.line().is_some(), "{error}"),
        }
        world.step(3);
        prop_assert_eq!(World::restore(&world.snapshot(), Default::default()).unwrap().hash(), world.hash());
    }
}
