//! Fingerprints, and what compiling and linking say of a faulty tree.

use super::toy::{Toy, link, tree};
use crate::compile::lint;
use flockwork_reader::read;

/// 32-bit FNV-1a as its specification gives it, sharing nothing with the code under test.
fn fnv1a(text: &str) -> u32 {
    let mut hash: u64 = 2_166_136_261;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)) * 16_777_619 % (1 << 32);
    }
    hash as u32
}

#[test]
fn a_fingerprint_is_the_fnv1a_hash_of_the_printed_document() {
    // This is one of FNV's published test vectors.
    assert_eq!(fnv1a("foobar"), 0xBF9C_F968);

    let written = "{ sequence = [ // Layout and comments do not count.
        { sleep: { time: .5f } }, { log: { msg: 'n\\u00e9\\n' } }, { sleep: { time: 2.0 } },
    ] }";
    let printed =
        r#"{"sequence":[{"sleep":{"time":0.5}},{"log":{"msg":"né\n"}},{"sleep":{"time":2}}]}"#;
    assert_eq!(tree(written).fingerprint, fnv1a(printed));
}

#[test]
fn a_fingerprint_takes_each_file_once_in_the_order_of_first_lookup() {
    let main =
        r#"{"sequence":[{"lookup":{"tree":"b"}},{"lookup":{"tree":"a"}},{"lookup":{"tree":"B"}}]}"#;
    let b = r#"{"lookup":{"tree":"c"}}"#;
    let linked = link(&[("main", main), ("a", "failure"), ("b", b), ("c", "success")]).unwrap();
    assert_eq!(linked.fingerprint, fnv1a(&format!(r#"{main}{b}"success""failure""#)));
}

#[test]
fn a_refusal_names_the_trees_at_fault() {
    let message = |files: &[(&str, &str)]| link(files).err().unwrap().message;
    let to_a = "{ lookup: { tree: a } }";
    let to_b = "{ lookup: { tree: b } }";
    assert_eq!(message(&[]), r#"There is no tree "main"."#);
    assert_eq!(
        message(&[("main", &format!("{{ sequence: [{to_a}, {to_b}, {to_a}] }}"))]),
        r#"The tree "main" looks up missing trees: "a", "b"."#
    );
    assert_eq!(
        message(&[("main", to_a), ("a", to_b), ("b", to_a)]),
        "The lookups are circular: a → b → a."
    );
}

#[test]
fn a_senseless_node_gives_a_warning_and_not_a_refusal() {
    let text = "{ sequence: [wrok, invert, { condition: { values: 'helth < 3' } }] }";
    let warnings = lint(&read(text).unwrap(), &Toy).unwrap();
    let messages: Vec<&str> = warnings.iter().map(|warning| warning.message.as_str()).collect();
    assert_eq!(
        messages,
        [
            r#"Unknown node "wrok": it fails until it is defined. Did you mean "work"?"#,
            r#""invert" needs a "child", so it fails."#,
            r#"There is no field "helth", so this is false. Did you mean "health"?"#,
        ]
    );
}
