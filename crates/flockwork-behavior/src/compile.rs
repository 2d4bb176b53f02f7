//! Turns one file's document into nodes. What makes no sense becomes a warning and a
//! node that fails, so that only syntax and limits ever refuse a file.

use crate::tree::{Op, Step};
use crate::{Condition, MAX_NODES, Status};
use flockwork_reader::names::{quoted, suggest};
use flockwork_reader::{Data, Params, Problem, ProblemKind, Value, Warning};

/// The leaves, components and fields that trees may name.
pub trait Vocabulary: Sized + 'static {
    /// A leaf, with its parameters.
    type Action;
    /// Something an agent has or lacks.
    type Component: Copy;
    /// A field of a component.
    type Field: Copy;
    /// Components by name.
    const COMPONENTS: &[(&str, Self::Component)];
    /// Fields by name.
    const FIELDS: &[(&str, Self::Field)];
    /// The name of the decorator that runs its child once for each of the actor's items.
    const EACH: &str;

    /// The user's own leaf of this name, which wins over any built-in one.
    fn custom(&self, name: &str, params: &Value) -> Option<Self::Action>;
    /// The built-in leaf of this name.
    fn action(&self, name: &str, params: &mut Params) -> Option<Self::Action>;
    /// The names of all leaves, for suggestions.
    fn names(&self) -> Vec<&str>;
}

const NODE_NAMES: &str = "sequence selector dynamic parallel success failure running invert loop \
                          counter timeout timer sleep lookup log print condition guard";

/// One file's nodes in depth-first order, lookups unexpanded.
pub(crate) struct Fragment<V: Vocabulary> {
    pub steps: Vec<Step<V>>,
    /// For each node, the index just past its last descendant.
    pub ends: Vec<u32>,
    warnings: Vec<Warning>,
}

/// Checks a tree's document without following its lookups.
pub fn lint<V: Vocabulary>(document: &Value, vocabulary: &V) -> Result<Vec<Warning>, Problem> {
    Ok(Fragment::compile(document, vocabulary)?.warnings)
}

impl<V: Vocabulary> Fragment<V> {
    pub fn compile(document: &Value, vocabulary: &V) -> Result<Self, Problem> {
        let mut fragment = Self { steps: Vec::new(), ends: Vec::new(), warnings: Vec::new() };
        fragment.add(document, vocabulary)?;
        Ok(fragment)
    }

    fn add(&mut self, node: &Value, vocabulary: &V) -> Result<(), Problem> {
        let index = self.steps.len();
        if index == MAX_NODES {
            let message = format!("The tree has more than {MAX_NODES} nodes.");
            return Err(Problem::new(ProblemKind::Limit, message, node.at));
        }
        let bare = Value { data: Data::Null, at: node.at };
        let (name, body) = match (node.text(), node.members()) {
            (Some(name), _) => (name, &bare),
            (_, [(name, body)]) => (name.as_str(), body),
            _ => ("", &bare),
        };
        let mut params = Params::new(name, body, &mut self.warnings);
        let (op, children) = match vocabulary.custom(name, body) {
            Some(action) => (Op::Action(action), &[][..]),
            None => {
                let built = build(name, &mut params, vocabulary);
                params.finish();
                built
            }
        };
        self.steps.push(Step { op, name: name.to_owned() });
        self.ends.push(0);
        for child in children {
            self.add(child, vocabulary)?;
        }
        self.ends[index] = self.steps.len() as u32;
        Ok(())
    }
}

fn build<'a, V: Vocabulary>(
    name: &str,
    params: &mut Params<'a, '_>,
    vocabulary: &V,
) -> (Op<V>, &'a [Value]) {
    let body = params.all();
    let composite = match name {
        "sequence" => Some(Op::Chain(Status::Success)),
        "selector" => Some(Op::Chain(Status::Failure)),
        "dynamic" => Some(Op::Dynamic),
        "parallel" => Some(Op::Parallel),
        _ => None,
    };
    if let Some(op) = composite {
        params.accept_all();
        return (op, if *body == Value::map() { &[] } else { body.items() });
    }
    if let Some(op) = decorator(name, params) {
        let child = params.get("child").map_or(&[][..], std::slice::from_ref);
        if child.is_empty() && matches!(op, Op::Invert | Op::Loop | Op::Counter(_) | Op::Each) {
            params.warn(body.at, &|| format!("{} needs a \"child\", so it fails.", quoted(name)));
            return (Op::Constant(Status::Failure), child);
        }
        return (op, child);
    }
    let op = leaf(name, params, vocabulary).unwrap_or_else(|| {
        params.accept_all();
        params.warn(body.at, &|| match name {
            "" => "A node is a name, or an object with exactly one key. This one fails.".into(),
            _ => {
                let mut known = NODE_NAMES.split(' ').chain([V::EACH]).chain(vocabulary.names());
                let hint = suggest(name, &mut known);
                format!("Unknown node {}: it fails until it is defined.{hint}", quoted(name))
            }
        });
        Op::Constant(Status::Failure)
    });
    (op, &[])
}

fn decorator<V: Vocabulary>(name: &str, params: &mut Params) -> Option<Op<V>> {
    Some(match name {
        "success" => Op::Constant(Status::Success),
        "failure" => Op::Constant(Status::Failure),
        "running" => Op::Constant(Status::Running),
        "invert" => Op::Invert,
        "loop" => Op::Loop,
        "counter" => Op::Counter(params.amount("count").unwrap_or(1.0) as u32),
        "timeout" | "timer" => Op::Timer(params.amount("time").unwrap_or(0.0)),
        "guard" => Op::Guard(Condition::read(params)),
        _ if name == V::EACH => Op::Each,
        _ => return None,
    })
}

fn leaf<V: Vocabulary>(name: &str, params: &mut Params, vocabulary: &V) -> Option<Op<V>> {
    Some(match name {
        "sleep" => Op::Timer(params.amount("time").unwrap_or(0.0)),
        "condition" => Op::Guard(Condition::read(params)),
        "log" | "print" => {
            let text = params.get("message").or(params.get("msg"));
            let plain = |value: &Value| value.text().map_or_else(|| value.to_string(), Into::into);
            Op::Log(text.map(plain).unwrap_or_default())
        }
        "lookup" => match params.text("tree") {
            Some(tree) => Op::Lookup(tree.to_owned()),
            None => {
                params
                    .warn(params.all().at, &|| "\"lookup\" needs a \"tree\", so it fails.".into());
                Op::Constant(Status::Failure)
            }
        },
        _ => Op::Action(vocabulary.action(name, params)?),
    })
}
