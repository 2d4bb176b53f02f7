//! Turning events on and off, and the bound on how many are kept.

use crate::support::allocator::allocated_by;
use crate::*;
use flockwork::ErrorCode;

const MOST_EVENTS: usize = 100_000;

fn pile(count: u32) -> World {
    watched(json!({
        "prefabs": { "post": glider(0.5, 0.0) },
        "spawn": [{ "prefab": "post", "at": [1, 1], "count": count }],
    }))
}

#[test]
fn events_are_kept_only_while_they_are_asked_for() {
    let mut world = pile(2);
    assert_eq!(take(&mut world), []);
    world.step(1);
    world.keep_events(true);
    assert_eq!(take(&mut world), [(EventKind::Contact, 1, 1, Other::Agent(2))]);
    assert_eq!(take(&mut world), []);

    world.hit(1, 1.0).unwrap();
    world.keep_events(false);
    assert_eq!(world.events().unwrap_err().code(), ErrorCode::WrongState);
    world.keep_events(true);
    world.step(1);
    assert_eq!(take(&mut world), []);
}

#[test]
fn a_full_list_keeps_the_oldest_events_and_counts_the_rest() {
    let mut world = pile(500);
    world.step(2);
    world.remove(&[1]).unwrap();
    let events = world.events().unwrap();
    let pairs = (1..=500).flat_map(|id| (id + 1..=500).map(move |other| (id, Some(other))));
    assert!(events.list.iter().map(|event| (event.id, event.other)).eq(pairs.take(MOST_EVENTS)));
    assert_eq!(events.dropped as usize, 500 * 499 / 2 + 1 - MOST_EVENTS);

    world.remove(&[2]).unwrap();
    world.step(1);
    assert_eq!(take(&mut world), [(EventKind::Death, 2, 2, Other::Nothing)]);
}

#[test]
fn a_pile_of_two_hundred_million_pairs_takes_little_memory_and_still_notices_a_newcomer() {
    const COUNT: u32 = 20_000;
    let mut world = pile(COUNT);
    assert!(allocated_by(&mut world, 3) < 64 << 20);
    let events = world.events().unwrap();
    assert_eq!(events.list.len(), MOST_EVENTS);
    assert!(events.dropped >= 900_000);

    world.spawn("post", Placement::at([1.0, 1.0])).unwrap();
    let expected: Vec<_> = (1..=COUNT).map(|id| (4, id, Other::Agent(COUNT + 1))).collect();
    assert_eq!(contacts_in(&mut world, 2), expected);
}

#[test]
fn a_warm_tick_with_nothing_to_report_allocates_nothing() {
    let mut world = pile(100);
    assert!(allocated_by(&mut world, 3) > 0);
    assert_eq!(allocated_by(&mut world, 10), 0);
}
