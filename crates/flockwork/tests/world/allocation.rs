//! What a tick allocates.

use crate::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

// Each thread counts its own bytes, since other tests run at the same time.
thread_local!(static BYTES: Cell<usize> = const { Cell::new(0) });

struct CountingAllocator;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn allocated_by(world: &mut World, ticks: u64) -> usize {
    let before = BYTES.get();
    world.step(ticks);
    BYTES.get() - before
}

#[test]
fn a_warm_tick_of_built_in_minds_allocates_nothing() {
    let group_tests =
        ["loadTestData", "groupTestTwo", "groupTestThree", "groupTestFive", "spawnPrefab deer 20"];
    for (scene, lines) in [
        ("three-flocks", &[][..]),
        ("deer", &group_tests),
        ("swarm", &["swarm 100"]),
        ("menagerie", &[]),
        ("predator", &[]),
    ] {
        let mut world = World::new(scene, Some(1)).unwrap();
        run_commands(&mut world, lines);
        // The warm-up grows the buffers, which also shows that allocations are being counted.
        assert!(allocated_by(&mut world, 2000) > 0);
        assert_eq!(allocated_by(&mut world, 600), 0, "{scene}");
    }
    // These crowds are large enough for their storage to be sorted by place now and then.
    for (prefab, radius, ticks) in [("bird", None, 70), ("deer", Some(150), 260)] {
        let mut crowd =
            world(json!({ "spawn": [{ "prefab": prefab, "count": 6000, "radius": radius }] }));
        crowd.step(ticks);
        assert_eq!(allocated_by(&mut crowd, ticks), 0, "{prefab}");
    }
}

#[test]
fn a_warm_tick_of_searches_for_the_nearest_allocates_nothing() {
    let mut world = steering_world(json!([
        { "type": "alignment" },
        { "type": "cohesion", "filter": "otherFlocks" },
        { "type": "seek", "target": { "group": "them" } },
    ]));
    world.set("/prefabs/me/steering/nearest", "7").unwrap();
    world.spawn("me", Placement::between([0.0, 0.0], [20.0, 20.0]).count(600)).unwrap();
    world.spawn("them", Placement::between([40.0, 0.0], [60.0, 20.0]).count(600)).unwrap();
    world.step(2);
    assert_eq!(allocated_by(&mut world, 100), 0);
}

#[test]
fn a_bird_a_million_units_away_costs_no_extra_memory() {
    let [near, far] = [0.0, 1e6].map(|away| {
        let mut world = World::new("three-flocks", Some(1)).unwrap();
        spawn_at(&mut world, "blueBird", [away, -away], 0.0);
        allocated_by(&mut world, 1)
    });
    assert!(far <= near + 256, "{far} bytes against {near}");
}
