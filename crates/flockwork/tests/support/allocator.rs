//! Counts the bytes that ticks allocate.

use super::world;
use flockwork::World;
use serde_json::Value;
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

pub fn allocated_by(world: &mut World, ticks: u64) -> usize {
    let before = BYTES.get();
    world.step(ticks);
    BYTES.get() - before
}

#[track_caller]
pub fn assert_a_warm_tick_allocates_nothing(scene: Value) {
    let mut world = world(scene);
    assert!(allocated_by(&mut world, 300) > 0);
    assert_eq!(allocated_by(&mut world, 300), 0);
    assert_eq!(world.messages(), [""; 0]);
}
