//! Turns the document of one file into a list of nodes.
//!
//! A node is written as a bare name, or as an object whose only key is the name and whose value is
//! the node's *body*. The body of a composite is its list of children. That of any other node
//! holds its parameters, among them a decorator's `child`. Lookups are left for `link` to expand.
//!
//! What makes no sense becomes a warning and a node that fails, so that only syntax and limits
//! ever refuse a file.

use crate::condition::Condition;
use crate::status::Status;
use crate::tree::{MAX_NODES, NodeDef, Op};
use crate::vocabulary::Vocabulary;
use flockwork_reader::names::{quoted, suggest};
use flockwork_reader::{Data, Params, Problem, ProblemKind, Value, Warning};

/// The nodes that this crate defines, to suggest in place of a misspelt one.
const BUILT_IN_NAMES: &[&str] = &[
    "sequence",
    "selector",
    "dynamic",
    "parallel",
    "success",
    "failure",
    "running",
    "invert",
    "loop",
    "counter",
    "timeout",
    "timer",
    "sleep",
    "lookup",
    "log",
    "print",
    "condition",
    "guard",
];

/// Checks a tree's document without following its lookups.
pub fn lint<V: Vocabulary>(document: &Value, vocabulary: &V) -> Result<Vec<Warning>, Problem> {
    let file = CompiledFile::compile(document, vocabulary)?;
    Ok(file.warnings)
}

/// The nodes of one file in depth-first order, with its lookups not yet expanded.
pub(crate) struct CompiledFile<V: Vocabulary> {
    pub defs: Vec<NodeDef<V>>,
    /// For each node, the index just past its last descendant.
    pub ends: Vec<u32>,
    warnings: Vec<Warning>,
}

impl<V: Vocabulary> CompiledFile<V> {
    pub fn compile(document: &Value, vocabulary: &V) -> Result<Self, Problem> {
        let mut file = Self { defs: Vec::new(), ends: Vec::new(), warnings: Vec::new() };
        file.add_subtree(document, vocabulary)?;
        Ok(file)
    }

    /// Appends `node` and then all its descendants.
    fn add_subtree(&mut self, node: &Value, vocabulary: &V) -> Result<(), Problem> {
        let index = self.defs.len();
        if index == MAX_NODES {
            let message = format!("The tree has more than {MAX_NODES} nodes.");
            return Err(Problem::new(ProblemKind::Limit, message, node.at));
        }
        let no_body = Value { data: Data::Null, at: node.at };
        let (name, body) = if let Some(name) = node.text() {
            (name, &no_body)
        } else if let [(name, body)] = node.members() {
            (name.as_str(), body)
        } else {
            // This is not a node at all. `warn_of_unknown_node` says so when it sees no name.
            ("", &no_body)
        };

        let parsed = if let Some(action) = vocabulary.custom(name, body) {
            ParsedNode::leaf(Op::Action(action))
        } else {
            let mut params = Params::new(name, body, &mut self.warnings);
            let parsed = parse_node(name, &mut params, vocabulary);
            params.finish();
            parsed
        };

        self.defs.push(NodeDef { op: parsed.op, name: name.to_owned(), at: node.at });
        // The node's end is not known until its descendants have been added.
        self.ends.push(0);
        for child in parsed.children {
            self.add_subtree(child, vocabulary)?;
        }
        self.ends[index] = self.defs.len() as u32;
        Ok(())
    }
}

/// What one node does, and the documents of its children.
struct ParsedNode<'a, V: Vocabulary> {
    op: Op<V>,
    children: &'a [Value],
}

impl<V: Vocabulary> ParsedNode<'_, V> {
    fn leaf(op: Op<V>) -> Self {
        Self { op, children: &[] }
    }

    /// The stand-in for a node that makes no sense.
    fn failing() -> Self {
        Self::leaf(Op::Constant(Status::Failure))
    }
}

/// Parses a node that is not one of the user's own actions.
fn parse_node<'a, V: Vocabulary>(
    name: &str,
    params: &mut Params<'a, '_>,
    vocabulary: &V,
) -> ParsedNode<'a, V> {
    let body = params.all();
    if let Some(op) = parse_composite(name) {
        params.accept_all();
        // A lone child needs no list around it, but `{}` means that there are no children.
        let children = if *body == Value::map() { &[] } else { body.items() };
        return ParsedNode { op, children };
    }
    if let Some(op) = parse_decorator(name, params) {
        if let Some(child) = params.get("child") {
            return ParsedNode { op, children: std::slice::from_ref(child) };
        }
        let needs_child = matches!(op, Op::Invert | Op::Loop | Op::Counter { .. } | Op::Each);
        if needs_child {
            params.warn(body.at, &|| format!("{} needs a \"child\", so it fails.", quoted(name)));
            return ParsedNode::failing();
        }
        return ParsedNode::leaf(op);
    }
    if let Some(op) = parse_leaf(name, params, vocabulary) {
        return ParsedNode::leaf(op);
    }
    warn_of_unknown_node(name, params, vocabulary);
    ParsedNode::failing()
}

/// Whether the node called `name` takes a list of children.
pub(crate) fn is_composite<V: Vocabulary>(name: &str) -> bool {
    parse_composite::<V>(name).is_some()
}

/// Whether the node called `name` can take one `child`.
pub(crate) fn is_decorator<V: Vocabulary>(name: &str) -> bool {
    let no_params = Value::default();
    parse_decorator::<V>(name, &mut Params::new(name, &no_params, &mut Vec::new())).is_some()
}

/// Parses a node that takes a list of children, if `name` is one.
fn parse_composite<V: Vocabulary>(name: &str) -> Option<Op<V>> {
    match name {
        "sequence" => Some(Op::Series { continue_on: Status::Success }),
        "selector" => Some(Op::Series { continue_on: Status::Failure }),
        "dynamic" => Some(Op::Dynamic),
        "parallel" => Some(Op::Parallel),
        _ => None,
    }
}

/// Parses a node that can take one `child`, if `name` is one.
fn parse_decorator<V: Vocabulary>(name: &str, params: &mut Params) -> Option<Op<V>> {
    match name {
        "success" => Some(Op::Constant(Status::Success)),
        "failure" => Some(Op::Constant(Status::Failure)),
        "running" => Some(Op::Constant(Status::Running)),
        "invert" => Some(Op::Invert),
        "loop" => Some(Op::Loop),
        "counter" => Some(Op::Counter { count: params.amount("count").unwrap_or(1.0) as u32 }),
        "timeout" | "timer" => Some(parse_timer(params)),
        "guard" => Some(Op::Guard(Condition::read(params))),
        _ if name == V::EACH => Some(Op::Each),
        _ => None,
    }
}

/// Parses a node that takes no child, if `name` is one of this crate's or of the vocabulary's.
fn parse_leaf<V: Vocabulary>(name: &str, params: &mut Params, vocabulary: &V) -> Option<Op<V>> {
    match name {
        "sleep" => Some(parse_timer(params)),
        "condition" => Some(Op::Guard(Condition::read(params))),
        "log" | "print" => Some(parse_log(params)),
        "lookup" => Some(parse_lookup(params)),
        _ => vocabulary.action(name, params).map(Op::Action),
    }
}

fn parse_timer<V: Vocabulary>(params: &mut Params) -> Op<V> {
    Op::Timer { seconds: params.amount("time").unwrap_or(0.0) }
}

fn parse_log<V: Vocabulary>(params: &mut Params) -> Op<V> {
    // Both spellings are always asked for, so that neither is reported as unknown.
    let message = params.get("message");
    let abbreviated = params.get("msg");
    let Some(value) = message.or(abbreviated) else { return Op::Log(String::new()) };
    match value.text() {
        Some(text) => Op::Log(text.to_owned()),
        None => Op::Log(value.to_string()),
    }
}

fn parse_lookup<V: Vocabulary>(params: &mut Params) -> Op<V> {
    if let Some(tree) = params.text("tree") {
        return Op::Lookup(tree.to_owned());
    }
    let at = params.all().at;
    params.warn(at, &|| "\"lookup\" needs a \"tree\", so it fails.".into());
    Op::Constant(Status::Failure)
}

fn warn_of_unknown_node<V: Vocabulary>(name: &str, params: &mut Params, vocabulary: &V) {
    let at = params.all().at;
    // Nobody knows which parameters an unknown node takes, so none of them gets a warning.
    params.accept_all();
    params.warn(at, &|| {
        if name.is_empty() {
            return "A node is a name, or an object with exactly one key. This one fails.".into();
        }
        if name.starts_with('#') {
            let name = quoted(name);
            return format!("Unknown node {name}: it fails. For a comment, put a space after #.");
        }
        let mut known = BUILT_IN_NAMES.to_vec();
        known.push(V::EACH);
        known.extend(vocabulary.names());
        let hint = suggest(name, &mut known.into_iter());
        format!("Unknown node {}: it fails until it is defined.{hint}", quoted(name))
    });
}
