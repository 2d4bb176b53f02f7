//! Asks for large blocks of memory in a way that can be refused.

use super::error::{Error, ErrorCode, Result};

/// An addition is small if the list has at least this many times as many items.
const SMALL_ADDITIONS_IN_LIST: usize = 4;

/// Makes room for `more` items, or else refuses with a `limit` error and leaves the list as it is.
pub fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    // The first try doubles the list, which makes a run of small additions cheap. A large addition needs
    // no such spare room, and near the end of memory there may be room only for just what is needed.
    let is_large = more >= list.len() / SMALL_ADDITIONS_IN_LIST;
    let doubled = if is_large { None } else { list.try_reserve(more).ok() };
    let result = doubled.map_or_else(|| list.try_reserve_exact(more), Ok);
    result
        .map_err(|_| Error::new(ErrorCode::Limit, "There is not enough memory for so many agents."))
}

/// Empties a list of working memory, and makes room for the most that it may come to hold. That is
/// how a tick avoids allocating just because more happens on it than on any before.
pub fn clear_with_room<T>(list: &mut Vec<T>, most: usize) {
    list.clear();
    list.reserve(most);
}
