//! The functions that go over many: `count`, `sum` and their kin.

use super::{Branch, Compiler, Value, word};
use crate::error::{Error, Result};
use crate::graph::{Binary, Fold, Node, SKIPPED_RESULT};
use crate::syntax::{Term, Tree};

pub(super) const AGGREGATES: &[(&str, Fold)] = &[
    ("count", Fold::Count),
    ("sum", Fold::Sum),
    ("mean", Fold::Mean),
    ("minOf", Fold::Min),
    ("maxOf", Fold::Max),
    ("nearest", Fold::Nearest),
];

impl Compiler<'_> {
    pub(super) fn aggregate(
        &mut self,
        tree: &Tree,
        term: &Term,
        name: &str,
        fold: Fold,
    ) -> Result<Value> {
        if self.over.is_some() {
            return Err(Error::invalid(format!(
                "{name} cannot stand within another function that goes over many. Keep its result in a var."
            )));
        }
        let is_plain_count = fold == Fold::Count && term.operands.len() == 1;
        if !is_plain_count && term.operands.len() != 2 {
            return Err(Error::invalid(format!(
                "Write {name}(whom, formula), such as {name}(near, speed)."
            )));
        }
        let whom = word(tree, tree.operand(term, 0))?;
        let set = self.scope.set(&whom).map_err(|error| error.at(whom.column))?;
        if set.is_shared && !self.graph.shared_sets.contains(&set.id) {
            self.graph.shared_sets.push(set.id);
        }
        if is_plain_count {
            let count = self.graph.fold(Fold::Count, set.id, &[]);
            return Ok(Value::Number(self.graph.result(count, SKIPPED_RESULT + 1)));
        }

        self.over = Some(set.id);
        let each = match fold {
            Fold::Count => {
                self.number(tree, term, 1).map(|test| Value::Number(self.truth(test, true)))
            }
            Fold::Min | Fold::Max => self.number(tree, term, 1).map(Value::Number),
            Fold::Sum | Fold::Mean | Fold::Nearest => self.operand(tree, term, 1),
        }?;
        self.over = None;

        let mut operands = Vec::new();
        if fold == Fold::Nearest {
            operands.extend(self.scope.rank(set.id, self.graph)?);
        }
        operands.extend(each.nodes());
        // A count with a test is a sum of ones and zeros.
        let fold = if fold == Fold::Count { Fold::Sum } else { fold };
        let folded = self.graph.fold(fold, set.id, &operands);
        self.note_skipped(folded);
        let mut result_index = SKIPPED_RESULT;
        Ok(each.map(&mut |_| {
            result_index += 1;
            self.graph.result(folded, result_index)
        }))
    }

    /// Both sides of a choice are always worked out, since lanes cannot branch. But a term that a
    /// fold leaves out is worth a message only where the fold's own branch is taken.
    fn note_skipped(&mut self, fold: Node) {
        let zero = self.graph.constant(0.0);
        let mut skipped = self.graph.result(fold, SKIPPED_RESULT);
        for &Branch { test, is_taken_if } in self.branches.iter().rev() {
            let [if_true, if_false] = if is_taken_if { [skipped, zero] } else { [zero, skipped] };
            skipped = self.graph.choose(test, if_true, if_false);
        }
        self.skipped = Some(match self.skipped {
            Some(earlier) => self.graph.binary(Binary::Add, earlier, skipped),
            None => skipped,
        });
    }
}
