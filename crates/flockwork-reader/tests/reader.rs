//! Tests of the lenient reader: what it takes, what it refuses, and where it says a mistake is.

use flockwork_reader::{ProblemKind, decode, read};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn json(text: &str) -> String {
    read(text).unwrap().to_string()
}

#[test]
fn loose_syntax_reads_like_strict_json() {
    let loose = "\u{feff}{ // one\r\n a = 0.1f, 'b': [Mod:word, “curly”, +2,], /* two */ c: null, a: 1.5D, }";
    assert_eq!(json(loose), r#"{"a":1.5,"b":["Mod:word","curly",2],"c":null}"#);
    assert_eq!(json("failure"), r#""failure""#);
    assert_eq!(json(r#""\ud83d\ude00\n""#), "\"😀\\n\"");
    assert_eq!(read("'3'").unwrap().number(), Some(3.0));
    assert_eq!(read("\"False\"").unwrap().boolean(), Some(false));
    assert_eq!(read("NaN").unwrap().number(), None);
}

#[test]
fn a_bare_word_that_only_resembles_a_number_is_text() {
    assert_eq!(
        json("[nan, inf, infinity, 1e2147483648, 2.5f]"),
        r#"["nan","inf","infinity","1e2147483648",2.5]"#
    );
}

#[test]
fn a_hash_sign_starts_a_comment_where_no_word_can_stand() {
    let lines = [
        "#!first",
        "{ # TODO: a, b",
        "  skin: #ff0000 # red",
        "  , list: [ #face the player",
        "    #0f0 # green",
        "    # { sequence: [",
        "    # ],",
        "    , #team, 'x'# glued",
        "  ],",
        "  ######",
        "  late # before the colon",
        "  : #before the value",
        "  1,",
        "} #",
    ];
    let expected = r##"{"skin":"#ff0000","list":["#0f0","#team","x"],"late":1}"##;
    for line_ending in ["\n", "\r\n", "\r"] {
        assert_eq!(json(&lines.join(line_ending)), expected);
    }
    let problem = read("# one\n{ skin: #fff\n  size: 1 }").unwrap_err();
    assert_eq!((problem.at.line, problem.at.column), (3, 3));
}

#[test]
fn every_encoding_gives_the_same_text() {
    let text = "{ né: \"€\" }";
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let marked = [
        [&[0xFF, 0xFE], &little[..]].concat(),
        [&[0xFE, 0xFF], &big[..]].concat(),
        [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
    ];
    for bytes in marked.into_iter().chain([little, big, b"{ n\xE9: \"\x80\" }".to_vec()]) {
        assert_eq!(decode(&bytes), text);
    }
}

#[test]
fn a_syntax_error_gives_line_and_column() {
    for (text, position) in [
        ("{\r\n  a: [1,\r\n  2 3]}", (3, 5)),
        ("{ a: 'open\n}", (1, 6)),
        ("{ a: 1", (1, 7)),
        ("", (1, 1)),
        ("\n/* x", (2, 1)),
        ("{} }", (1, 4)),
    ] {
        let problem = read(text).unwrap_err();
        assert_eq!(
            (problem.kind, (problem.at.line, problem.at.column)),
            (ProblemKind::Syntax, position),
            "{text}"
        );
    }
}

#[test]
fn nesting_stops_at_128_levels() {
    assert!(read(&("[".repeat(128) + &"]".repeat(128))).is_ok());
    assert_eq!(read(&"[".repeat(1_000_000)).unwrap_err().kind, ProblemKind::Limit);
    assert_eq!(read("1e999").unwrap_err().kind, ProblemKind::Limit);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_number_of_strict_json_passes_the_check_of_the_grammar(text in "-?[0-9]{1,22}(\\.[0-9]{0,25})?(e-?[0-9]{1,2})?", number in proptest::num::f64::NORMAL) {
        for text in [text, format!("{number:e}"), format!("{number}")] {
            prop_assert_eq!(read(&text).unwrap().number().map(f64::to_bits), Some(text.parse::<f64>().unwrap().to_bits()));
        }
    }

    #[test]
    fn a_bare_word_with_a_hash_sign_reads_as_it_would_in_quotes(
        word in "#[#a-z0-9]{0,6}|[a-z]#[a-z]{0,2}",
        gap in r"( |\n|\r\n|/\* # \*/|// #\n){0,3}",
    ) {
        for shape in ["W", "[W]", "[W,W,]", "{W:W}", "{a=W,W=[1,W]}"] {
            let bare = shape.replace('W', &format!("{gap}{word}{gap}"));
            prop_assert_eq!(json(&bare), json(&shape.replace('W', &format!("'{word}'"))));
        }
    }

    #[test]
    fn whatever_is_read_is_written_as_json_that_reads_back(text in r#"[\[\]{}:=,'"“”\\/*# \n0-9a-fu.+é-]{0,24}"#) {
        if let Ok(value) = read(&text) {
            prop_assert!(serde_json::from_str::<serde_json::Value>(&value.to_string()).is_ok());
            prop_assert_eq!(read(&value.to_string()).unwrap(), value);
        }
    }

    #[test]
    fn random_bytes_read_or_fail_at_some_line(bytes in proptest::collection::vec(any::<u8>(), 0..40)) {
        prop_assert!(read(&decode(&bytes)).err().is_none_or(|problem| problem.at.line >= 1));
    }
}
