//! Decides which words are numbers, and reads them.
//!
//! A document may hold bare words, so the grammar of a number also decides whether a word is a
//! number or a name. `str::parse` does the conversion, but its grammar is not ours: it refuses
//! `2.5f`, and would take the labels `nan`, `inf` and `infinity` for numbers. So each word is
//! checked here first.

/// Java marks a float or a double with one of these letters, and files written for it keep them.
const TYPE_SUFFIXES: [char; 4] = ['f', 'F', 'd', 'D'];

/// Reads a decimal number such as `-12.5e3` or `2.5f` to the nearest `f64`, or returns `None` if
/// the word is not a number. A number that is too large for an `f64` is infinite.
pub fn parse_number(word: &str) -> Option<f64> {
    let literal = word.strip_suffix(TYPE_SUFFIXES).unwrap_or(word);
    if !is_decimal_literal(literal) {
        return None;
    }
    literal.parse().ok()
}

/// Whether `literal` is an optional sign, at least one digit with at most one decimal point among
/// the digits, and an optional exponent.
///
/// The exponent must fit an `i32`. A word with a larger one, such as the identifier
/// `12e4567890123`, is a name in released files and has to stay one.
fn is_decimal_literal(literal: &str) -> bool {
    let unsigned = literal.strip_prefix(['+', '-']).unwrap_or(literal);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let has_digits = !whole.is_empty() || !fraction.is_empty();
    has_digits && is_all_digits(whole) && is_all_digits(fraction) && exponent.parse::<i32>().is_ok()
}

fn is_all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::parse_number;

    #[test]
    fn signs_points_exponents_and_type_suffixes_are_read() {
        for (word, expected) in [
            ("007", 7.0),
            ("+2", 2.0),
            ("-12.5e3", -12500.0),
            (".5", 0.5),
            ("5.", 5.0),
            ("5.E+2", 500.0),
            ("25e-2", 0.25),
            ("2.5f", 2.5),
            ("2.5F", 2.5),
            ("1e2d", 100.0),
            ("3D", 3.0),
        ] {
            assert_eq!(parse_number(word), Some(expected), "{word}");
        }
    }

    #[test]
    fn the_names_of_special_floats_are_not_numbers() {
        for word in ["nan", "NaN", "nanf", "inf", "-inf", "inff", "infinity", "+Infinity"] {
            assert_eq!(parse_number(word), None, "{word}");
        }
    }

    #[test]
    fn malformed_words_are_not_numbers() {
        for word in [
            "", "-", ".", "f", ".f", "e5", ".e5", "1e", "1e+", "1e2.5", "1e2e3", "1.2.3", "+-1",
            "2.5ff", "1_000", "0x10", " 1", "1 ", "١",
        ] {
            assert_eq!(parse_number(word), None, "{word}");
        }
    }

    #[test]
    fn an_exponent_must_fit_an_i32() {
        assert_eq!(parse_number("1e2147483647"), Some(f64::INFINITY));
        assert_eq!(parse_number("1e2147483648"), None);
        assert_eq!(parse_number("1e-2147483648"), Some(0.0));
        assert_eq!(parse_number("1e-2147483649"), None);
    }

    #[test]
    fn zero_keeps_its_sign() {
        assert_eq!(parse_number("-0").map(f64::to_bits), Some(1 << 63));
    }

    #[test]
    fn a_tie_rounds_to_the_even_neighbour_unless_a_later_digit_breaks_it() {
        // From 2⁵³ on, an `f64` holds only the even integers.
        let two_to_the_53 = (1u64 << 53) as f64;
        assert_eq!(parse_number("9007199254740993"), Some(two_to_the_53));
        let just_above = format!("9007199254740993.{}1", "0".repeat(100));
        assert_eq!(parse_number(&just_above), Some(two_to_the_53 + 2.0));
    }
}
