//! The functions that read labels and patches.

use super::{ModelScope, label};
use crate::minds::model::declarations::Holder;
use crate::minds::model::input::{AgentValue, Axis, CellValue, Input};
use flockwork_formula::{Error, Graph, Node, Result, SetId, Value, Word};

/// Each with how many of its first arguments are names or labels, and not values.
pub const FUNCTIONS: &[(&str, usize)] =
    &[("is", 2), ("sample", 1), ("gradient", 1), ("laplacian", 1)];

impl ModelScope<'_> {
    /// `is('sick')` or `is(other, 'sick')`.
    pub(super) fn has_label(
        &mut self,
        words: &[Word],
        over: Option<SetId>,
        graph: &mut Graph,
    ) -> Result<Node> {
        let (agent, word) = match (words, self.subject(over), self.other(over)) {
            ([word], (Holder::Agents, agent), _) if word.is_quoted => (agent, word),
            ([word], ..) if word.is_quoted => return Err(Error::invalid("There is no agent here to have a label.")),
            ([whom, word], _, other) if whom.text == "other" && word.is_quoted => match other {
                Some((_, sense)) if self.context.senses_obstacles(sense) => return Ok(graph.constant(0.0)),
                Some((other, _)) => (other, word),
                None => return Err(Error::invalid("There is no other one here. Use it over a sense, or in a step that claims from one.").at(whom.column)),
            },
            _ => return Err(Error::invalid("Expected a label in quotes. Write is('sick') or is(other, 'sick').")),
        };
        Ok(self.input(
            Input::Agent(agent.whose, AgentValue::Carries(label(word)?)),
            agent.level,
            graph,
        ))
    }

    /// `sample`, `gradient` or `laplacian`.
    pub(super) fn read_patches(
        &mut self,
        name: &str,
        words: &[Word],
        values: &[Value],
        over: Option<SetId>,
        graph: &mut Graph,
    ) -> Result<Value> {
        let value_count = usize::from(name == "sample");
        let ([word], true) = (words, values.len() == value_count) else {
            let point = if name == "sample" { ", point" } else { "" };
            return Err(Error::invalid(format!(
                "This has the wrong number of arguments. Write {name}(patch.NAME{point})."
            )));
        };
        let declarations = self.context.declarations;
        let Some((Holder::Patches, var)) = declarations.shared_var(&word.text) else {
            let known = declarations.full_names(Holder::Patches);
            return Err(Error::unknown(
                "patch var",
                &word.text,
                &mut known.iter().map(String::as_str),
            )
            .at(word.column));
        };
        Ok(match name {
            "sample" => Value::Number(
                graph
                    .lookup(self.input_id(Input::CellAt(CellValue::Var(var))), values[0].vector()?),
            ),
            "laplacian" => Value::Number(self.own_cell(CellValue::Laplacian(var), over, graph)?),
            _ => Value::Vector([
                self.own_cell(CellValue::Gradient(var, Axis::X), over, graph)?,
                self.own_cell(CellValue::Gradient(var, Axis::Y), over, graph)?,
            ]),
        })
    }
}
