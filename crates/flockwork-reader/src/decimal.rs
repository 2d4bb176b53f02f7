//! Reads a decimal number to the nearest `f64`. The standard library's reader does the same, but
//! its tables would be a twentieth of the browser's download.

/// A whole number of any size, least significant word first.
struct Big(Vec<u32>);

impl Big {
    fn multiply_add(&mut self, factor: u32, mut carry: u64) {
        for word in &mut self.0 {
            carry += u64::from(*word) * u64::from(factor);
            (*word, carry) = (carry as u32, carry >> 32);
        }
        self.0.extend((carry > 0).then_some(carry as u32));
    }

    fn is_below(&self, other: &Self) -> bool {
        self.0
            .len()
            .cmp(&other.0.len())
            .then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
            .is_lt()
    }

    fn subtract(&mut self, other: &Self) {
        let mut borrow = 0;
        for (index, word) in self.0.iter_mut().enumerate() {
            let difference =
                i64::from(*word) - i64::from(other.0.get(index).copied().unwrap_or(0)) - borrow;
            (*word, borrow) = (difference as u32, i64::from(difference < 0));
        }
        while self.0.pop_if(|word| *word == 0).is_some() {}
    }
}

/// Digits past these only tell whether a tie is really one.
const KEPT_DIGITS: usize = 60;

/// Reads `-12.5e3` and its kin, with or without Java's `f` or `d` after it. A number that is too
/// large is infinite, and one under 10⁻³⁰⁷ may be off in its last bit.
pub fn parse_number(word: &str) -> Option<f64> {
    let word = word.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(word);
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = whole.bytes().chain(fraction.bytes());
    if mantissa.is_empty() || mantissa == "." || !digits.clone().all(|digit| digit.is_ascii_digit())
    {
        return None;
    }
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
    let (mut number, mut count, mut is_inexact) = (Big(Vec::new()), 0, false);
    for digit in digits.skip_while(|&digit| digit == b'0') {
        if count < KEPT_DIGITS {
            number.multiply_add(10, (digit - b'0').into());
            count += 1;
        } else {
            (exponent, is_inexact) = (exponent + 1, is_inexact || digit != b'0');
        }
    }
    let size = match exponent {
        _ if count == 0 => 0.0,
        ..-400 => 0.0,
        310.. => f64::INFINITY,
        // Both the digits and the power of ten are exact, so one rounding is all there is.
        -22..=22 if count <= 15 => {
            let digits = number.0.iter().rfold(0, |sum, &word| sum << 32 | u64::from(word)) as f64;
            let power = (0..exponent.abs()).fold(1.0, |power, _| power * 10.0);
            if exponent < 0 { digits / power } else { digits * power }
        }
        _ => divide(number, exponent, is_inexact),
    };
    Some(if word.starts_with('-') { -size } else { size })
}

/// `top` × 10^`exponent`, by long division in binary.
fn divide(mut top: Big, exponent: i64, is_inexact: bool) -> f64 {
    let mut bottom = Big(vec![1]);
    (0..exponent.abs())
        .for_each(|_| if exponent < 0 { &mut bottom } else { &mut top }.multiply_add(10, 0));
    let (mut quotient, mut twos) = (0u64, 0i32);
    while !top.is_below(&bottom) {
        bottom.multiply_add(2, 0);
        twos += 1;
    }
    while quotient < 1 << 62 {
        top.multiply_add(2, 0);
        (quotient, twos) = (2 * quotient, twos - 1);
        if !top.is_below(&bottom) {
            top.subtract(&bottom);
            quotient += 1;
        }
    }
    let rounded = (quotient | u64::from(is_inexact || !top.0.is_empty())) as f64;
    let power = |twos: i32| f64::from_bits(((1023 + twos) as u64) << 52);
    rounded * power(twos / 2) * power(twos - twos / 2)
}
