//! What nodes do from one tick to the next.

use super::toy::{Agent, SCARED, Toy, tree};
use crate::cursor::Cursor;
use crate::run::Runner;
use crate::status::Status::{self, Failure, Running, Success};
use crate::tree::Tree;

const DT: f64 = 1.0 / 60.0;

fn tick(tree: &Tree<Toy>, cursor: &mut Cursor, agent: &mut Agent) -> Status {
    Runner::default().tick(tree, cursor, DT, agent)
}

#[test]
fn a_sequence_goes_on_from_its_running_child() {
    let tree = tree("{ sequence: [{ log: { msg: start } }, { work: { ticks: 2 } }, fumble] }");
    let mut cursor = Cursor::default();
    let mut agent = Agent::default();
    assert_eq!(tick(&tree, &mut cursor, &mut agent), Running);
    assert_eq!(tree.running(&cursor), ["sequence", "work"]);
    assert_eq!(tick(&tree, &mut cursor, &mut agent), Failure);
    assert_eq!(agent.events, ["start", "1/2", "2/2", "1/1"]);
}

#[test]
fn a_sleep_takes_its_time_in_ticks_whatever_the_rounding() {
    for ticks in 1..=120 {
        let tree = tree(&format!("{{ sleep: {{ time: {} }} }}", f64::from(ticks) / 60.0));
        let mut cursor = Cursor::default();
        for _ in 1..ticks {
            assert_eq!(tick(&tree, &mut cursor, &mut Agent::default()), Running);
        }
        assert_eq!(tick(&tree, &mut cursor, &mut Agent::default()), Success, "{ticks} ticks");
    }
}

#[test]
fn a_preempted_child_goes_on_from_where_it_was() {
    let tree = tree(
        "{ dynamic: [
            { sequence: [{ condition: { componentPresent: Scared } }, { fumble: { ticks: 2 } }] },
            { work: { ticks: 9 } },
        ] }",
    );
    let mut cursor = Cursor::default();
    let mut agent = Agent::default();
    for components in [0, SCARED, 0] {
        agent.components = components;
        tick(&tree, &mut cursor, &mut agent);
    }
    assert_eq!(agent.events, ["1/9", "1/2", "2/2", "2/9"]);
}

#[test]
fn a_cursor_from_another_tree_counts_as_the_start() {
    let mut cursor = Cursor::default();
    let mut agent = Agent::default();
    tick(&tree("{ work: { ticks: 5 } }"), &mut cursor, &mut agent);
    tick(&tree("{ work: { ticks: 6 } }"), &mut cursor, &mut agent);
    assert_eq!(agent.events, ["1/5", "1/6"]);
}

#[test]
fn a_condition_compares_fields_and_is_false_for_an_unset_one() {
    for (test, health, expected) in [
        ("V health <= 3", Some(3.0), Success),
        ("health < 3", Some(3.0), Failure),
        ("F items < health", Some(3.0), Success),
        ("N items nonEmpty", None, Success),
        ("N health exists", None, Failure),
        ("health != 3", None, Failure),
        ("V health ! 3", Some(2.0), Success),
        ("V health ! 3", Some(3.0), Failure),
        ("F items ! health", Some(2.0), Failure),
        ("health is low", Some(3.0), Failure),
    ] {
        let tree = tree(&format!("{{ condition: {{ values: '{test}' }} }}"));
        let mut agent = Agent { health, items: 2, ..Agent::default() };
        assert_eq!(tick(&tree, &mut Cursor::default(), &mut agent), expected, "{test}");
    }
}
