//! Decides whether a `#` starts a comment or a word.
//!
//! Terasology's files may have `#` comments, and scenes may have bare words such as `#ff0000`. The
//! word wins wherever the text can be read with it, that is, where the punctuation that must follow
//! a word does follow it. Any other `#` would be a syntax error, and so is free to be a comment.

/// What the reader expects next.
#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    /// The value that is the whole document.
    Document,
    /// An item of a list.
    Item,
    /// The key of a member.
    Key,
    /// The value of a member.
    Member,
    /// Punctuation, or the end of the text.
    Punctuation,
}

/// The number of digits in a colour such as `#f00` or `#ff0000`.
const COLOUR_LENGTHS: [usize; 2] = [3, 6];

/// Whether `word`, which starts with `#`, is meant as a word. `following` is the text after it,
/// from the first character that is not blank.
pub fn is_word(word: &str, following: &str, expected: Expected) -> bool {
    let digits = &word["#".len()..];
    let is_colour = COLOUR_LENGTHS.contains(&digits.len())
        && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let fits = match expected {
        Expected::Punctuation => return false,
        Expected::Document => following.is_empty(),
        Expected::Key => following.starts_with([':', '=']),
        // A colour may have a comment after it.
        Expected::Item => {
            following.starts_with([',', ']']) || (is_colour && following.starts_with('#'))
        }
        // A colour stays one even if its comma is missing, so that the error is about the comma.
        Expected::Member => following.starts_with([',', '}']) || is_colour,
    };
    // Looking past a block comment for every `#` could take quadratic time.
    fits || following.starts_with("/*")
}
