//! The blocks of one owner, as a ring that is linked through a header in front of each block.
//!
//! A block joins or leaves its ring in constant time, and need not know which ring that is. Links
//! are followed through raw pointers alone, because a ring points at every one of its members.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;

/// A place in a ring. Both pointers are null in a shared block, which is in no ring.
struct Link {
    previous: *mut Link,
    next: *mut Link,
}

impl Link {
    /// Makes `second` follow `first`.
    unsafe fn join(first: *mut Self, second: *mut Self) {
        // SAFETY: Every caller passes members of live rings.
        unsafe {
            (*first).next = second;
            (*second).previous = first;
        }
    }
}

/// What stands right in front of each block. The link is first, so that both have one address.
#[repr(C)]
pub struct Header {
    link: Link,
    /// What the system was asked for: the padding, this header and the block.
    outer: Layout,
}

/// Each unsafe function takes the header of a live block, or memory that the system has just given.
impl Header {
    /// How far a block of this alignment is from the start of the system's block.
    fn offset(align: usize) -> usize {
        size_of::<Self>().next_multiple_of(align)
    }

    /// What to ask the system for, to hold a block of this layout and its header.
    pub fn add_to(layout: Layout) -> Option<Layout> {
        let align = layout.align().max(align_of::<Self>());
        Layout::from_size_align(layout.size().checked_add(Self::offset(align))?, align).ok()
    }

    pub unsafe fn of(block: *mut u8) -> *mut Self {
        // SAFETY: `attach` put a header there.
        unsafe { block.cast::<Self>().sub(1) }
    }

    pub unsafe fn is_shared(header: *mut Self) -> bool {
        // SAFETY: The block is live.
        unsafe { (*header).link.next.is_null() }
    }

    /// The start and the layout of the memory that the system gave for a block.
    pub unsafe fn system_block(header: *mut Self) -> (*mut u8, Layout) {
        // SAFETY: The block is live, and lies `offset` bytes into the system's.
        unsafe {
            let outer = (*header).outer;
            (header.add(1).cast::<u8>().sub(Self::offset(outer.align())), outer)
        }
    }

    /// Writes a header into fresh memory, puts it in `arena` unless that is null, and returns the
    /// block behind it.
    pub unsafe fn attach(start: *mut u8, outer: Layout, arena: *mut Arena) -> *mut u8 {
        // SAFETY: `outer` came from `add_to`, which left room for the header.
        unsafe {
            let block = start.add(Self::offset(outer.align()));
            let header = Self::of(block);
            header.write(Self { link: Link { previous: null_mut(), next: null_mut() }, outer });
            if !arena.is_null() {
                let anchor = arena.cast::<Link>();
                Link::join((*anchor).previous, header.cast());
                Link::join(header.cast(), anchor);
            }
            block
        }
    }

    /// Mends the ring after the system has resized a block and perhaps moved it, and returns the
    /// block. A ring never has a block alone, so the neighbours have not moved with it.
    pub unsafe fn reattach(start: *mut u8, outer: Layout) -> *mut u8 {
        // SAFETY: The header was copied with the block.
        unsafe {
            let block = start.add(Self::offset(outer.align()));
            let header = Self::of(block);
            (*header).outer = outer;
            if !Self::is_shared(header) {
                Link::join((*header).link.previous, header.cast());
                Link::join(header.cast(), (*header).link.next);
            }
            block
        }
    }

    /// Takes a block out of its ring, and gives it back to the system.
    pub unsafe fn free(header: *mut Self) {
        // SAFETY: The block is live, and so are its neighbours.
        unsafe {
            if !Self::is_shared(header) {
                Link::join((*header).link.previous, (*header).link.next);
            }
            let (start, outer) = Self::system_block(header);
            System.dealloc(start, outer);
        }
    }
}

/// An owner of blocks: the one member of their ring that is not a block.
#[repr(transparent)]
pub struct Arena(Link);

impl Arena {
    /// Makes an empty arena in memory that the system has given for one. Null gives null.
    pub(super) unsafe fn init(memory: *mut u8) -> *mut Self {
        let anchor = memory.cast::<Link>();
        if !anchor.is_null() {
            // SAFETY: The memory has the layout of an arena.
            unsafe { anchor.write(Link { previous: anchor, next: anchor }) };
        }
        anchor.cast()
    }

    /// Ends an arena, and frees its blocks without dropping what they hold.
    ///
    /// # Safety
    ///
    /// The arena must be live, and nothing in it may be used again.
    pub unsafe fn release(arena: *mut Self) {
        // SAFETY: Every other member of the ring is a header.
        unsafe {
            while let Some(header) = Self::first_block(arena) {
                Header::free(header);
            }
            System.dealloc(arena.cast(), Layout::new::<Self>());
        }
    }

    /// Ends an arena, and moves its blocks to `heir`. If that is null, they become shared.
    ///
    /// # Safety
    ///
    /// Both arenas must be live and distinct, and the first may not be used again.
    pub unsafe fn merge(arena: *mut Self, heir: *mut Self) {
        // SAFETY: Each block leaves one live ring and joins another.
        unsafe {
            while let Some(header) = Self::first_block(arena) {
                Link::join(arena.cast(), (*header).link.next);
                let (start, outer) = Header::system_block(header);
                Header::attach(start, outer, heir);
            }
            Self::release(arena);
        }
    }

    pub(super) unsafe fn first_block(arena: *mut Self) -> Option<*mut Header> {
        // SAFETY: The arena is live.
        let first = unsafe { (*arena).0.next };
        (first != arena.cast()).then_some(first.cast())
    }
}
