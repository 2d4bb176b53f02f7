//! Memory that is set aside for allocations that must not fail.
//!
//! `wasm-bindgen` and `serde-wasm-bindgen` each keep a table for the whole module, and hold it
//! locked while it grows. A trap at that moment would leave it locked for every world.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

/// The larger table has four bytes for each world, so this lets it double at 65,000 worlds.
const FULL_BYTES: usize = 1 << 20;
/// The system needs a little more than a block's size, to align it and to note that size.
const SLACK_BYTES: usize = 256;

/// One block of the system's that nothing uses. It shrinks to make room for others.
pub struct Reserve {
    start: Cell<*mut u8>,
    size: Cell<usize>,
}

impl Reserve {
    pub const fn new() -> Self {
        Self { start: Cell::new(null_mut()), size: Cell::new(0) }
    }

    /// Brings it back to its full size, if there is memory for that.
    pub fn refill(&self) {
        if self.size.get() < FULL_BYTES {
            self.resize(FULL_BYTES);
        }
    }

    /// Gives the system room for a block of `size` bytes, if the reserve has that much.
    pub fn give_up(&self, size: usize) {
        let left = self.size.get().saturating_sub(size).saturating_sub(SLACK_BYTES);
        if left > 0 {
            self.resize(left);
        }
    }

    fn resize(&self, new_size: usize) {
        let layout = |size| Layout::array::<u8>(size).expect("the reserve is small");
        let old_start = self.start.get();
        // SAFETY: The new size is not zero, and the old block is the system's, of the size noted.
        let start = unsafe {
            if old_start.is_null() {
                System.alloc(layout(new_size))
            } else {
                System.realloc(old_start, layout(self.size.get()), new_size)
            }
        };
        if !start.is_null() {
            self.start.set(start);
            self.size.set(new_size);
        }
    }
}
