//! Identifies the text of a tree, so that a cursor is never used in a tree that it was not made in.
//!
//! A fingerprint is the 32-bit FNV-1a hash of the tree's files, each taken once, in the order in
//! which lookups first reach them. What is hashed is the compact JSON that a [`Value`] prints, so
//! layout and comments do not count.
//!
//! Every cursor holds a fingerprint, and snapshots hold cursors. So the hash, the order of the
//! files and `Value`'s printed text are all part of the saved format. If any of them changed, the
//! agents of a released snapshot would silently start their trees again.

use flockwork_reader::Value;

/// The fingerprint before any file has been added. It is FNV's 32-bit offset basis.
pub(crate) const EMPTY: u32 = 0x811C_9DC5;
/// The multiplier that FNV specifies for 32 bits.
const FNV_PRIME: u32 = 0x0100_0193;

/// Returns `fingerprint` with one more file's document hashed into it.
pub(crate) fn extend(mut fingerprint: u32, document: &Value) -> u32 {
    for byte in document.to_string().bytes() {
        fingerprint = (fingerprint ^ u32::from(byte)).wrapping_mul(FNV_PRIME);
    }
    fingerprint
}
