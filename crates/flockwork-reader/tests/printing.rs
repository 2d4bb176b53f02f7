//! Pins the text that a `Value` prints.
//!
//! Trees' fingerprints hash this text, and snapshots hold fingerprints. If a test here fails, say
//! after an upgrade of `serde_json`, then restore the printed text and leave the expectation alone.

use flockwork_reader::{Value, read};

#[test]
fn numbers_print_as_released() {
    for (number, expected) in [
        (0.0, "0"),
        (-0.0, "-0.0"),
        (-3.0, "-3"),
        (0.28, "0.28"),
        (f64::from(0.28_f32), "0.2800000011920929"),
        (0.1 + 0.2, "0.30000000000000004"),
        (1e-5, "0.00001"),
        (1e-6, "1e-6"),
        (-1.5e-7, "-1.5e-7"),
        (8_999_999_999_999_999.0, "8999999999999999"),
        (9e15, "9000000000000000.0"),
        (-9e15, "-9000000000000000.0"),
        (1e16, "1e+16"),
        (1.25e21, "1.25e+21"),
        (f64::MAX, "1.7976931348623157e+308"),
        (5e-324, "5e-324"),
    ] {
        assert_eq!(Value::from(number).to_string(), expected);
    }
}

#[test]
fn strings_print_as_released() {
    for (text, expected) in [
        ("", r#""""#),
        (r#"" \ / '"#, r#""\" \\ / '""#),
        ("\n\r\t\u{8}\u{c}", r#""\n\r\t\b\f""#),
        ("\0\u{b}\u{1f}", r#""\u0000\u000b\u001f""#),
        ("\u{7f}é\u{2028}😀", "\"\u{7f}é\u{2028}😀\""),
    ] {
        assert_eq!(Value::from(text).to_string(), expected);
    }
}

#[test]
fn members_print_without_spaces_in_the_order_in_which_they_were_first_written() {
    let document = read("{ z: 1, a: [true, null, {}, []], 'a\"b': '2', z: 3.0 }").unwrap();
    assert_eq!(document.to_string(), r#"{"z":3,"a":[true,null,{},[]],"a\"b":"2"}"#);
}
