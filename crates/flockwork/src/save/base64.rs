//! Standard base64 with padding (RFC 4648). The crates for it are tuned for speed, and would
//! take up what is left of the browser's download budget.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub fn encode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len().div_ceil(3) * 4);
    for chunk in bytes.chunks(3) {
        let bits = (0..3)
            .fold(0, |bits, index| bits << 8 | usize::from(chunk.get(index).copied().unwrap_or(0)));
        for index in 0..4 {
            text.push(if index <= chunk.len() {
                DIGITS[bits >> (18 - 6 * index) & 63].into()
            } else {
                '='
            });
        }
    }
    text
}

pub fn decode(text: &str) -> Option<Vec<u8>> {
    let mut values = [None; 256];
    (0u8..).zip(DIGITS).for_each(|(value, &digit)| values[usize::from(digit)] = Some(value));
    let (mut bytes, mut bits, mut count) = (Vec::with_capacity(text.len() / 4 * 3), 0u32, 0);
    for digit in text.bytes().take_while(|&digit| digit != b'=') {
        (bits, count) = (bits << 6 | u32::from(values[usize::from(digit)]?), count + 6);
        if count >= 8 {
            count -= 8;
            bytes.push((bits >> count) as u8);
        }
    }
    Some(bytes)
}

#[test]
fn the_test_vectors_of_the_standard_go_both_ways() {
    for (length, text) in
        ["", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"].into_iter().enumerate()
    {
        assert_eq!(
            (encode(&b"foobar"[..length]), decode(text)),
            (text.to_owned(), Some(b"foobar"[..length].to_vec()))
        );
    }
    assert_eq!((encode(&[0xFB, 0xFF]), decode("Zm 9")), ("+/8=".to_owned(), None));
}
