//! Translates a tree from the form that Terasology used before its present one.
//!
//! Such a file is `{ model: node }`, perhaps with a `renderer` that only its editor reads. A node
//! names a Java class, and holds that class's fields:
//!
//! ```text
//! { nodeType: "engine:CounterNode", nodeId: 0, node: { limit: 3, child: … } }
//! ```
//!
//! Some of those classes differ from today's nodes of the same name, and are made of several. Every
//! part keeps its position in the file, so that the compiler's warnings point at the right line.

use crate::vocabulary::Vocabulary;
use flockwork_reader::names::quoted;
use flockwork_reader::{Data, MAX_DEPTH, Position, Value, Warning};

/// A `RepeatNode` runs its child until that fails, and so does a `counter` with the largest count.
const REPEAT_COUNT: f64 = 1e6;

/// A node can take twice as many levels of nesting here as it did in the file. The result is saved
/// as text, which must not be too deep to read, so no node is translated below this level. The
/// margin is for the levels of that last node.
const DEEPEST_NODE: usize = MAX_DEPTH - 2 * MOST_LEVELS_PER_NODE;
/// A timer takes the most levels: `{ timeout: { child: { selector: [child, …] } } }`.
const MOST_LEVELS_PER_NODE: usize = 4;

/// Takes the root node out of `document`, if that is in the older form.
pub(crate) fn take_root(document: &mut Value, vocabulary: &impl Vocabulary) -> Option<Value> {
    let root = document.get("model")?;
    let is_old = root.get("nodeType").is_some() && vocabulary.custom("model", root).is_none();
    if is_old { document.take("model") } else { None }
}

/// The tree below `root`, in the present form.
pub(crate) fn translate<V: Vocabulary>(root: Value, warnings: &mut Vec<Warning>) -> Value {
    Translator { leaf_names: V::OLD_NAMES, warnings }.node(root, 0)
}

struct Translator<'a> {
    leaf_names: &'a [(&'a str, &'a str)],
    warnings: &'a mut Vec<Warning>,
}

impl Translator<'_> {
    /// Translates a node that `depth` lists and objects of the result will enclose, at most.
    fn node(&mut self, mut old: Value, depth: usize) -> Value {
        let mut fields = old.take("node").unwrap_or_default();
        let at = old.get("nodeType").unwrap_or(&old).at;
        fields.at = at;
        let Some(node_type) = old.get("nodeType").and_then(Value::text) else {
            return self.failing(at, "In a \"model\", a node needs a \"nodeType\".");
        };
        // The class has a module before it, or in the oldest files a package.
        let class = node_type.rsplit([':', '.']).next().unwrap_or(node_type);
        let child = fields.take("child").filter(|child| !child.is_null());
        let children = match fields.take("children").unwrap_or_default().data {
            Data::List(children) => children,
            _ => Vec::new(),
        };
        if depth + nesting_of(&fields) > DEEPEST_NODE {
            return self.failing(at, "The tree is nested too deeply.");
        }

        let child_depth = depth + MOST_LEVELS_PER_NODE;
        let child = child.map(|child| self.node(child, child_depth));
        let children = children.into_iter().map(|child| self.node(child, child_depth)).collect();
        self.assemble(class, fields, child, children)
    }

    /// Builds what stands for `class`, out of its other fields and its translated children.
    fn assemble(
        &mut self,
        class: &str,
        mut fields: Value,
        child: Option<Value>,
        children: Vec<Value>,
    ) -> Value {
        let at = fields.at;
        match (class.to_ascii_lowercase().as_str(), child) {
            ("sequencenode", _) => composite("sequence", children, at),
            ("selectornode", _) => composite("selector", children, at),
            ("monitornode", _) => composite("parallel", children, at),
            ("parallelnode", _) => {
                self.check_policies(&fields);
                composite("parallel", children, at)
            }
            ("lookupnode", _) => with_params("lookup", fields, None),
            ("inverternode", child) => with_params("invert", fields, child),
            ("wrappernode" | "repeatnode" | "counternode", None) => "running".into(),
            // This succeeds when its child ends, in whatever way.
            ("wrappernode", Some(child)) => {
                composite("selector", vec![child, "success".into()], at)
            }
            ("repeatnode", child) => {
                fields.put("count", REPEAT_COUNT.into());
                with_params("counter", fields, child)
            }
            ("counternode", child) => {
                let limit = fields.take("limit").unwrap_or(0.0.into());
                fields.put("count", limit);
                with_params("counter", fields, child)
            }
            // Unless its child succeeds, this waits for its whole time, and then fails.
            ("timernode", child) => {
                let attempts = child.into_iter().chain(["running".into()]).collect();
                with_params("timeout", fields, Some(composite("selector", attempts, at)))
            }
            // An unknown class keeps its name, under which the user can define an action.
            (_, child) => {
                let known = self.leaf_names.iter().find(|(old, _)| old.eq_ignore_ascii_case(class));
                with_params(known.map_or(class, |&(_, name)| name), fields, child)
            }
        }
    }

    /// A `ParallelNode` can wait for all its children to succeed or to fail, and by default does so
    /// for success. A `parallel` never waits.
    fn check_policies(&mut self, fields: &Value) {
        for (key, default) in [("successPolicy", "RequireAll"), ("failurePolicy", "RequireOne")] {
            let policy = fields.get(key).and_then(Value::text).unwrap_or(default);
            if policy != "RequireOne" {
                Warning::add(self.warnings, fields.at, &|| {
                    format!(
                        "\"ParallelNode\" ends as soon as one child does, though its \"{key}\" \
                         is {}.",
                        quoted(policy)
                    )
                });
            }
        }
    }

    /// Warns of `cause`, and gives a node that fails.
    fn failing(&mut self, at: Position, cause: &str) -> Value {
        Warning::add(self.warnings, at, &|| format!("{cause} This node fails."));
        "failure".into()
    }
}

/// `{ name: [children] }`.
fn composite(name: &str, children: Vec<Value>, at: Position) -> Value {
    with_params(name, Value { data: Data::List(children), at }, None)
}

/// `{ name: { …params, child } }`.
fn with_params(name: &str, mut params: Value, child: Option<Value>) -> Value {
    if let Some(child) = child {
        params.put("child", child);
    }
    Value { at: params.at, data: Data::Map(vec![(name.to_owned(), params)]) }
}

/// How many levels of lists and objects `value` has.
fn nesting_of(value: &Value) -> usize {
    let deepest_part = match &value.data {
        Data::List(items) => items.iter().map(nesting_of).max(),
        Data::Map(members) => members.iter().map(|(_, member)| nesting_of(member)).max(),
        _ => return 0,
    };
    1 + deepest_part.unwrap_or(0)
}
