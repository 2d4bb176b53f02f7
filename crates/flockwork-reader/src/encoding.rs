//! Turns a file's bytes into text, however an editor saved it.

/// The characters that Windows-1252 puts at 0x80..0xA0, where it differs from Latin-1.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Decodes UTF-8 or UTF-16 of either byte order, with or without a byte-order mark.
/// Anything else is read as Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = rest.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // Every document starts with an ASCII character, so a zero byte gives the order away.
        [1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
            str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(legacy).collect(), str::to_owned)
        }
    }
}

fn legacy(&byte: &u8) -> char {
    let special = byte.checked_sub(0x80).and_then(|i| WINDOWS_1252.chars().nth(i.into()));
    special.unwrap_or(byte.into())
}
