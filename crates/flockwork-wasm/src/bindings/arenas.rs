//! Arenas, as `www/api/memory/arena.js` drives them. JavaScript holds each by its address.

use crate::heap::{self, Arena};
use wasm_bindgen::prelude::*;

/// See [`heap::new_arena`].
#[wasm_bindgen(js_name = newArena)]
pub fn new_arena() -> *mut Arena {
    heap::new_arena()
}

/// # Safety
///
/// See [`heap::enter`].
#[wasm_bindgen(js_name = enterArena)]
pub unsafe fn enter_arena(arena: *mut Arena) {
    // SAFETY: The caller's promise is passed on.
    unsafe { heap::enter(arena) }
}

/// # Safety
///
/// See [`Arena::release`].
#[wasm_bindgen(js_name = releaseArena)]
pub unsafe fn release_arena(arena: *mut Arena) {
    // SAFETY: The caller's promise is passed on.
    unsafe { Arena::release(arena) }
}

/// # Safety
///
/// See [`Arena::merge`].
#[wasm_bindgen(js_name = mergeArena)]
pub unsafe fn merge_arena(arena: *mut Arena, heir: *mut Arena) {
    // SAFETY: The caller's promise is passed on.
    unsafe { Arena::merge(arena, heir) }
}

/// See [`heap::has_failed`].
#[wasm_bindgen(js_name = hasAllocationFailed)]
pub fn has_allocation_failed() -> bool {
    heap::has_failed()
}
