//! The allocator is called by hand here. Only in wasm is it the global one.

use super::*;

fn layout(size: usize, align: usize) -> Layout {
    Layout::from_size_align(size, align).unwrap()
}

/// Allocates in an arena, and fills the block with one byte.
unsafe fn filled(arena: *mut Arena, layout: Layout, byte: u8) -> *mut u8 {
    unsafe {
        enter(arena);
        let block = ALLOCATOR.alloc(layout);
        enter(null_mut());
        block.write_bytes(byte, layout.size());
        block
    }
}

unsafe fn holds(block: *mut u8, size: usize, byte: u8) -> bool {
    unsafe { std::slice::from_raw_parts(block, size).iter().all(|&held| held == byte) }
}

/// Frees an arena's blocks one by one, ends it, and returns where they were, oldest first.
unsafe fn drain(arena: *mut Arena) -> Vec<*mut u8> {
    let mut blocks = Vec::new();
    unsafe {
        while let Some(header) = Arena::first_block(arena) {
            blocks.push(header.add(1).cast());
            Header::free(header);
        }
        Arena::release(arena);
    }
    blocks
}

#[test]
fn a_block_keeps_its_alignment_its_bytes_and_its_arena_as_it_grows() {
    for align in [1, 4, 16, 64, 4096] {
        unsafe {
            let owner = new_arena();
            let other = new_arena();
            let blocks = [1, 2, 3].map(|byte| filled(owner, layout(10, align), byte));
            enter(other);
            let grown = ALLOCATOR.realloc(blocks[1], layout(10, align), 1 << 20);
            enter(null_mut());
            assert_eq!(grown.addr() % align, 0);
            assert!(holds(grown, 10, 2));
            ALLOCATOR.dealloc(blocks[0], layout(10, align));
            assert_eq!(drain(owner), [grown, blocks[2]]);
            assert_eq!(drain(other), []);
        }
    }
}

#[test]
fn a_shared_block_is_in_no_arena() {
    unsafe {
        let arena = new_arena();
        enter(arena);
        let cache = shared(|| ALLOCATOR.alloc(layout(8, 8)));
        let cache = ALLOCATOR.realloc(cache, layout(8, 8), 800);
        let own = ALLOCATOR.alloc(layout(8, 8));
        enter(null_mut());
        assert_eq!(drain(arena), [own]);
        ALLOCATOR.dealloc(cache, layout(800, 8));
    }
}

#[test]
fn merging_hands_every_block_on() {
    unsafe {
        let [heir, merged, orphaned] = [new_arena(), new_arena(), new_arena()];
        let blocks = [heir, merged, merged].map(|arena| filled(arena, layout(24, 8), 7));
        let orphan = filled(orphaned, layout(24, 8), 9);
        Arena::merge(merged, heir);
        Arena::merge(orphaned, null_mut());
        assert!(blocks.iter().all(|&block| holds(block, 24, 7)));
        assert_eq!(drain(heir), blocks);
        assert!(Header::is_shared(Header::of(orphan)) && holds(orphan, 24, 9));
        ALLOCATOR.dealloc(orphan, layout(24, 8));
    }
}

#[test]
fn a_failure_is_noted_and_leaves_the_block_as_it_was() {
    unsafe {
        let arena = new_arena();
        let block = filled(arena, layout(10, 1), 5);
        assert!(!has_failed());
        assert!(ALLOCATOR.realloc(block, layout(10, 1), isize::MAX as usize).is_null());
        assert!(has_failed() && holds(block, 10, 5));
        enter(null_mut());
        assert!(!has_failed());
        assert_eq!(drain(arena), [block]);
    }
}
