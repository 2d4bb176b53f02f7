//! A hive in unison goes through its members in the order of storage, which changes no result.

use crate::*;
use flockwork::{Me, Outcome, Tools};
use std::cell::RefCell;
use std::rc::Rc;

/// So many deer are sorted by place on their first tick, which is far from the order of their ids.
fn large_hive(tree: &str) -> World {
    let mut world = world(json!({
        "assets": { "tree.behavior": tree },
        "prefabs": { "member": { "parent": "greenDeer", "groups": ["herd"] } },
        "spawn": [{ "prefab": "member", "count": 5000, "radius": 100 }],
    }));
    world.define_group("herd", true, None).unwrap();
    run_commands(&mut world, &["assign herd tree unison"]);
    world
}

#[test]
fn a_users_action_is_called_for_the_members_in_the_order_of_their_ids() {
    let mut world = large_hive("note");
    let ids = Rc::new(RefCell::new(Vec::new()));
    let noted = ids.clone();
    let note = move |me: &mut Me, _: &str, _: &mut Tools| {
        noted.borrow_mut().push(me.id);
        Outcome::Success
    };
    world.define_action("note", note).unwrap();
    world.step(1);
    assert!(!world.view().id.is_sorted());
    assert!(ids.borrow().iter().copied().eq(1..=5000));
}

#[test]
fn the_blow_that_is_logged_is_that_of_the_highest_id() {
    let mut world = large_hive(
        "{ sequence: [followCharacter, { damage_followed_entity: { attackRange: 999 } }] }",
    );
    world.set_player(Some([0.0, 0.0])).unwrap();
    world.step(1);
    assert!(world.messages().iter().any(|line| line.contains("Agent 5000 hits")));
}

/// A world that has just been restored knows of nobody who is at rest, so it is the plain reference.
#[test]
fn leaving_out_the_members_who_are_at_rest_changes_nothing() {
    let stroll = "set_target_nearby_block, move_to";
    let mut world = large_hive(&format!("{{ sequence: [{stroll}, {{ sleep: {{ time: 3 }} }}] }}"));
    // These walk among the members, and bump into them.
    world.spawn("deer", Placement::disc([0.0, 0.0], 100.0).count(300)).unwrap();
    let mut reference = restored(&world);
    for tick in 1..=600 {
        reference = restored(&reference);
        for world in [&mut world, &mut reference] {
            if tick % 70 == 0 {
                world.remove(&[tick]).unwrap();
                world.leave(&[tick + 1]).unwrap();
                world.join("herd", &[5000 + tick / 70]).unwrap();
            }
            world.step(1);
        }
        assert_eq!(world.hash(), reference.hash(), "on tick {tick}");
    }
}

#[test]
fn members_who_are_at_rest_may_be_given_another_body() {
    let mut world = large_hive("{ sleep: { time: 100 } }");
    world.step(60);
    world.set("/prefabs/member/body", r#"{ "type": "bird" }"#).unwrap();
    let mut reference = restored(&world);
    world.step(5);
    reference.step(5);
    assert_eq!(world.hash(), reference.hash());
}
