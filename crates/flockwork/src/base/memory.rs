//! Asks for large blocks of memory in a way that can be refused.

use super::error::{Error, ErrorCode, Result};

/// Makes room for `more` items, or else refuses with a `limit` error and leaves the list as it is.
pub fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    // The first try doubles the list, which makes a run of small additions cheap. Near the end of
    // memory there may be room only for just what is needed.
    let result = list.try_reserve(more).or_else(|_| list.try_reserve_exact(more));
    result
        .map_err(|_| Error::new(ErrorCode::Limit, "There is not enough memory for so many agents."))
}

/// Empties a list of working memory, and makes room for the most that it may come to hold. That is
/// how a tick avoids allocating just because more happens on it than on any before.
pub fn clear_with_room<T>(list: &mut Vec<T>, most: usize) {
    list.clear();
    list.reserve(most);
}
