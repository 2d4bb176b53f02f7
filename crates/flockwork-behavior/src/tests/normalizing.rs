//! The other forms that a file may have: nodes with several keys, and Terasology's older form.

use super::toy::{Agent, Toy, tree};
use crate::compile::lint;
use crate::cursor::Cursor;
use crate::normalize::normalize;
use crate::run::Runner;
use crate::status::Status::{self, Failure, Running, Success};
use flockwork_reader::{Warning, read};

/// The normal form of a text as JSON, and all that is odd in it.
fn normalized(text: &str) -> (String, Vec<Warning>) {
    let mut document = read(text).unwrap();
    let mut warnings = Vec::new();
    normalize(&mut document, &Toy, &mut warnings);
    warnings.extend(lint(&document, &Toy).unwrap());
    (document.to_string(), warnings)
}

/// A node in the older form.
fn old(class: &str, fields: &str) -> String {
    format!("{{ nodeType: 'engine:{class}Node', nodeId: 0, node: {{ {fields} }} }}")
}

/// What a node in the older form gives on its last tick, and which tick that is. A tick lasts a
/// second, and the tenth is the last.
fn outcome(root: &str) -> (Status, u32) {
    let (json, warnings) = normalized(&format!("{{ model: {root} }}"));
    assert_eq!(warnings, []);
    let tree = tree(&json);
    let mut cursor = Cursor::default();
    for tick in 1..=10 {
        let status = Runner::default().tick(&tree, &mut cursor, 1.0, &mut Agent::default());
        if status != Running {
            return (status, tick);
        }
    }
    (Running, 10)
}

#[test]
fn a_node_with_several_keys_keeps_the_first_and_its_parameters_keep_all() {
    let lines = [
        "{ sequence: [{ work: { ticks: 2 },",
        "fumble: {} }, { counter: { count: 2, Child: { selector: { fumble: {},",
        "work: {} } } } }, { log: { msg: { a: 1, b: 2 } } }],",
        "selector: [] }",
    ];
    let expected = "{ sequence: [{ work: { ticks: 2 } },
        { counter: { count: 2, Child: { selector: { fumble: {} } } } },
        { log: { msg: { a: 1, b: 2 } } }] }";
    let (json, warnings) = normalized(&lines.join("\n"));
    assert_eq!(json, read(expected).unwrap().to_string());
    assert_eq!(warnings.iter().map(|warning| warning.at.line).collect::<Vec<_>>(), [4, 2, 3]);
}

#[test]
fn a_document_that_a_snapshot_holds_with_several_keys_keeps_its_nodes() {
    let tree = tree("{ sequence: [{ loop: { child: work }, extra: 1 }, work] }");
    assert_eq!(tree.outline(&Cursor::default(), 1.0).len(), 3);
}

#[test]
fn the_older_classes_end_when_and_how_terasologys_do() {
    let work = old("Work", "ticks: 2");
    let fumble = old("Fumble", "ticks: 3");
    for (class, fields, expected) in [
        ("Sequence", format!("children: [{work}, {fumble}]"), (Failure, 4)),
        ("Selector", format!("children: [{fumble}, {work}]"), (Success, 4)),
        ("Monitor", format!("children: [{fumble}, {work}]"), (Success, 2)),
        ("Parallel", format!("successPolicy: RequireOne, children: [{fumble}]"), (Failure, 3)),
        ("Inverter", format!("child: {work}"), (Failure, 2)),
        ("Wrapper", format!("child: {fumble}"), (Success, 3)),
        ("Wrapper", String::new(), (Running, 10)),
        ("Repeat", format!("child: {work}"), (Running, 10)),
        ("Repeat", format!("child: {fumble}"), (Failure, 3)),
        ("Counter", format!("limit: 3, child: {work}"), (Success, 6)),
        ("Counter", format!("child: {fumble}"), (Success, 1)),
        ("Timer", "time: 5".to_owned(), (Failure, 5)),
        ("Timer", format!("time: 5, child: {work}"), (Success, 2)),
        ("Timer", format!("time: 5, child: {fumble}"), (Failure, 5)),
    ] {
        assert_eq!(outcome(&old(class, &fields)), expected, "{class} {fields}");
    }
    assert_eq!(outcome("{ nodeType: org.terasology.WorkNode }"), (Success, 1));
}

#[test]
fn what_is_odd_in_the_older_form_is_reported_at_its_line() {
    let children = [old("Jump", ""), old("Timer", "tme: 1"), old("Parallel", ""), "{}".into()];
    let root = old("Sequence", &format!("children: [\n{}]", children.join(",\n")));
    let (_, mut warnings) = normalized(&format!("{{ model: {root} }}"));
    warnings.sort_by_key(|warning| warning.at.line);
    let expected = [(2, "\"JumpNode\""), (3, "\"time\""), (4, "RequireAll"), (5, "\"nodeType\"")];
    assert_eq!(warnings.len(), expected.len());
    for (warning, (line, words)) in warnings.iter().zip(expected) {
        assert!(warning.at.line == line && warning.message.contains(words), "{warning:?}");
    }
}

#[test]
fn a_translation_is_never_too_deep_to_read_again() {
    let mut root = old("Timer", "");
    // Each of these takes two of the reader's 128 levels.
    for _ in 0..62 {
        root = old("Timer", &format!("child: {root}"));
        let (json, _) = normalized(&format!("{{ model: {root} }}"));
        read(&json).unwrap();
    }
}
