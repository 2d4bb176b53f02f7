//! The module's allocator, which knows who owns each block of memory.
//!
//! A panic or a failed allocation ends in a trap, and nothing is unwound. The world that was being
//! changed is left half changed, so it is not safe to drop. Its memory must still be used again.
//! So each block is put in the [`Arena`] that is current when it is allocated, and an arena can
//! free all of its blocks without looking at what they hold.
//!
//! That is sound only if nothing else points into the arena. Worlds share no memory with each
//! other. Whatever may outlive them, such as a library's cache, is allocated inside [`shared`].

mod arena;
mod reserve;
#[cfg(test)]
mod tests;

pub use arena::Arena;

use arena::Header;
use reserve::Reserve;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

#[cfg_attr(target_arch = "wasm32", global_allocator)]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
static ALLOCATOR: ArenaAllocator = ArenaAllocator;

/// The system's allocator, with a [`Header`] in front of each block.
struct ArenaAllocator;

thread_local! {
    /// Where new blocks go. While it is null they are shared, and belong to no arena.
    static CURRENT: Cell<*mut Arena> = const { Cell::new(null_mut()) };
    static HAS_FAILED: Cell<bool> = const { Cell::new(false) };
    /// Whether the current arena may draw on the reserve, as shared blocks always may.
    static IS_RECOVERING: Cell<bool> = const { Cell::new(false) };
    static RESERVE: Reserve = const { Reserve::new() };
}

/// Makes an empty arena. It returns null if there is no memory even for that.
pub fn new_arena() -> *mut Arena {
    RESERVE.with(Reserve::refill);
    let layout = Layout::new::<Arena>();
    // SAFETY: An arena has a size, and the memory is fresh.
    unsafe { Arena::init(attempt(layout.size(), true, &|| System.alloc(layout))) }
}

/// Makes an arena the current one. With null, new blocks are shared.
///
/// # Safety
///
/// The arena must not be ended while it is current.
pub unsafe fn enter(arena: *mut Arena) {
    CURRENT.set(arena);
    HAS_FAILED.set(false);
    IS_RECOVERING.set(false);
}

/// Whether an allocation has failed since the last [`enter`].
pub fn has_failed() -> bool {
    HAS_FAILED.get()
}

/// Lets the few small allocations until the next [`enter`] succeed although memory is full.
pub fn begin_recovery() {
    IS_RECOVERING.set(true);
}

/// Runs `work` outside any arena, so that what it allocates may outlive the current one.
pub fn shared<T>(work: impl FnOnce() -> T) -> T {
    let arena = CURRENT.replace(null_mut());
    let result = work();
    CURRENT.set(arena);
    result
}

/// Calls `allocate`, which asks the system for `size` bytes. If that fails and the block is vital,
/// room is made for it and it is tried again.
fn attempt(size: usize, is_vital: bool, allocate: &dyn Fn() -> *mut u8) -> *mut u8 {
    let mut start = allocate();
    if start.is_null() && is_vital {
        RESERVE.with(|reserve| reserve.give_up(size));
        start = allocate();
    }
    if start.is_null() { fail() } else { start }
}

fn fail() -> *mut u8 {
    HAS_FAILED.set(true);
    null_mut()
}

// SAFETY: Each block is a block of the system's, with the same alignment and room for its header.
unsafe impl GlobalAlloc for ArenaAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(outer) = Header::add_to(layout) else { return fail() };
        let arena = CURRENT.get();
        let is_vital = arena.is_null() || IS_RECOVERING.get();
        // SAFETY: `outer` has a size, and `enter` was promised that the arena lives.
        unsafe {
            let start = attempt(outer.size(), is_vital, &|| System.alloc(outer));
            if start.is_null() { start } else { Header::attach(start, outer, arena) }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: The caller promises that this allocator made the block, so it has a header.
        unsafe { Header::free(Header::of(block)) }
    }

    /// A block stays in the arena that it was first put in, whichever is current when it grows.
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let new_layout = Layout::from_size_align(new_size, layout.align()).ok();
        let Some(new_outer) = new_layout.and_then(Header::add_to) else { return fail() };
        // SAFETY: As in `dealloc`. The system copies the header along with the block.
        unsafe {
            let header = Header::of(block);
            let (old_start, old_outer) = Header::system_block(header);
            let resize = || System.realloc(old_start, old_outer, new_outer.size());
            let start = attempt(new_outer.size(), Header::is_shared(header), &resize);
            if start.is_null() { start } else { Header::reattach(start, new_outer) }
        }
    }
}
