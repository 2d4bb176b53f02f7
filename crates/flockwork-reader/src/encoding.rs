//! Turns a file's bytes into text, however an editor saved it.
//!
//! A byte-order mark or a zero in one of the first two bytes identifies UTF-16. Other bytes are
//! UTF-8 if they are valid as such, and Windows-1252 if they are not.
//!
//! This module stays because released files depend on exactly these guesses. Add nothing to it:
//! any further guess would change how some file that loads today is read.

const UTF8_BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Windows-1252 differs from Latin-1 only in the 32 bytes from this one on.
const WINDOWS_1252_FIRST: u8 = 0x80;
/// The characters that Windows-1252 gives to those 32 bytes.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Decodes UTF-8 or UTF-16 of either byte order, with or without a byte-order mark.
/// Anything else is read as Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        // Every document starts with an ASCII character, so a zero byte gives the order away.
        [1..=127, 0, ..] => decode_utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, ..] => decode_utf16(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(UTF8_BYTE_ORDER_MARK).unwrap_or(bytes);
            match str::from_utf8(bytes) {
                Ok(text) => text.to_owned(),
                Err(_) => bytes.iter().map(|&byte| decode_windows_1252(byte)).collect(),
            }
        }
    }
}

/// An unpaired surrogate becomes the replacement character, and an odd last byte is dropped.
fn decode_utf16(bytes: &[u8], read_unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks_exact(2).map(|pair| read_unit([pair[0], pair[1]]));
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn decode_windows_1252(byte: u8) -> char {
    if let Some(index) = byte.checked_sub(WINDOWS_1252_FIRST)
        && let Some(special) = WINDOWS_1252.chars().nth(index.into())
    {
        return special;
    }
    // Any other byte is its own code point, as in Latin-1.
    char::from(byte)
}
