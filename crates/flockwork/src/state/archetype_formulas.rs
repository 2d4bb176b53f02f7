//! All the formulas that the agents of one archetype run on a tick, compiled.

use super::archetype::{Archetype, MindSpec};
use super::compiled_tree::CompiledTree;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::minds::actions::Action;
use crate::minds::model::declarations::{Declarations, Holder, name_taken};
use crate::minds::model::formulas::{Formulas, Usage};
use crate::minds::model::rule_formulas::RuleFormulas;
use crate::minds::model::scope::{Context, Purpose};
use crate::minds::model::senses::CompiledSense;
use crate::minds::model::steps::{self, CompiledStep};
use crate::minds::steering::settings::Steering;
use crate::scene::color_by::ColorBy;
use crate::scene::prefab::Prefab;
use flockwork_formula::Type;
use flockwork_reader::names::quoted;
use std::rc::Rc;

#[derive(Default)]
pub struct ArchetypeFormulas {
    pub senses: Vec<CompiledSense>,
    pub steps: Vec<CompiledStep>,
    pub speed_factor: Option<Formulas>,
    /// The value of its `colorBy`. No tick runs this.
    pub color: Option<Formulas>,
    /// Those of the mind in charge, if that is steering.
    pub steering: Option<Rc<RuleFormulas>>,
    /// Those of the leaves of its tree, in the order of the leaves.
    leaves: Vec<(u32, LeafFormulas)>,
    /// Why some of those leaves always fail.
    pub warnings: Vec<String>,
    pub usage: Usage,
}

pub enum LeafFormulas {
    Check(Formulas),
    Steer(Rc<RuleFormulas>),
    /// A tree may be run by any prefab, and this one lacks a name that the leaf uses.
    Broken,
}

/// The context of a prefab's formulas. Messages put `prefix` before their pointers.
pub fn context_of<'a>(
    prefab: &'a Prefab,
    declarations: &'a Declarations,
    prefix: &'a str,
) -> Context<'a> {
    Context {
        vars: Some(&prefab.vars),
        senses: Some(&prefab.senses),
        prefix,
        ..Context::new(declarations, Holder::Agents)
    }
}

/// What a prefab's pointers start with in a message.
pub fn prefix_of(name: &str) -> String {
    format!("/prefabs/{name}")
}

/// Refuses a steering mind whose formulas an archetype's agents could not run.
pub fn check_assigned_mind(
    archetype: &Archetype,
    mind: &MindSpec,
    declarations: &Declarations,
) -> Result<()> {
    let MindSpec::Steering(steering) = mind else { return Ok(()) };
    let context = context_of(&archetype.settings, declarations, "");
    RuleFormulas::new(steering, "/steering", context, &mut Usage::default()).map(drop)
}

impl ArchetypeFormulas {
    /// Compiles those of a prefab, with this steering mind. An error is placed within the prefab.
    pub fn of_prefab(
        prefab: &Prefab,
        steering: Option<&Steering>,
        context: Context,
        usage: &mut Usage,
    ) -> Result<Self> {
        check_names(prefab, context.declarations)?;
        let mut formulas = Self::default();
        for (name, sense) in prefab.senses.iter() {
            formulas.senses.push(CompiledSense::new(name, sense, context, usage)?);
        }
        formulas.steps = steps::compile_all(&prefab.update, "/update", context, usage)?;
        if let Some(factor) = prefab.body.speed_factor() {
            formulas.speed_factor =
                Some(Formulas::single(factor, "/body/speedFactor", Type::Number, context, usage)?);
        }
        if let Some(ColorBy { value, .. }) = &prefab.color_by {
            let context = Context { purpose: Purpose::Color, ..context };
            formulas.color =
                Some(Formulas::single(value, "/colorBy/value", Type::Number, context, usage)?);
        }
        if let Some(steering) = steering {
            formulas.steering =
                RuleFormulas::new(steering, "/steering", context, usage)?.map(Rc::new);
        }
        Ok(formulas)
    }

    /// Compiles those of an archetype, whose mind in charge may be `tree`. It is `None` if it has none.
    pub fn new(
        archetype: &Archetype,
        tree: Option<&CompiledTree>,
        declarations: &Declarations,
    ) -> Option<Self> {
        let prefab = &*archetype.settings;
        let steering = match &archetype.assigned {
            Some(MindSpec::Steering(steering)) => Some(&**steering),
            Some(_) => None,
            None => prefab.steering.as_ref(),
        };
        let tree = tree.filter(|tree| tree.has_formulas);
        if !prefab.has_model() && tree.is_none() && !steering.is_some_and(Steering::has_formulas) {
            return None;
        }
        let prefix = prefix_of(&archetype.prefab);
        let context = context_of(prefab, declarations, &prefix);
        let mut usage = Usage::default();
        // Edits have checked all this, but for the limit on the terms of prefab and mind together.
        let mut formulas =
            Self::of_prefab(prefab, steering, context, &mut usage).unwrap_or_else(|error| Self {
                warnings: vec![format!(
                    "The formulas of {} do not run: {error}",
                    quoted(&archetype.prefab)
                )],
                ..Self::default()
            });
        if let Some(tree) = tree {
            let prefix = format!("a node of the tree {}, ", quoted(&tree.name));
            formulas.add_leaves(
                tree,
                &archetype.prefab,
                Context { prefix: &prefix, ..context },
                &mut usage,
            );
        }
        Some(Self { usage, ..formulas })
    }

    fn add_leaves(
        &mut self,
        tree: &CompiledTree,
        prefab: &str,
        context: Context,
        usage: &mut Usage,
    ) {
        for (leaf, action) in tree.tree.actions() {
            let context = Context { leaf: Some(leaf), ..context };
            let (compiled, node) = match action {
                Action::Check(formula) => {
                    let formulas =
                        Formulas::single(formula, "/formula", Type::Number, context, usage);
                    (
                        formulas.map(|formulas| Some(LeafFormulas::Check(formulas))),
                        format!("The check of {}", quoted(&formula.text())),
                    )
                }
                Action::Steer { steering, .. } => {
                    let formulas = RuleFormulas::new(steering, "", context, usage);
                    (
                        formulas.map(|formulas| formulas.map(Rc::new).map(LeafFormulas::Steer)),
                        "A \"steer\" node".to_owned(),
                    )
                }
                _ => continue,
            };
            let compiled = compiled.unwrap_or_else(|error| {
                self.warnings.push(format!(
                    "{node} in the tree {} fails for {}: {error}",
                    quoted(&tree.name),
                    quoted(prefab)
                ));
                Some(LeafFormulas::Broken)
            });
            self.leaves.extend(compiled.map(|compiled| (leaf, compiled)));
        }
    }

    pub fn of_leaf(&self, leaf: u32) -> Option<&LeafFormulas> {
        let index = self.leaves.binary_search_by_key(&leaf, |&(leaf, _)| leaf).ok()?;
        Some(&self.leaves[index].1)
    }
}

/// Params, defines, and a prefab's vars and senses share one scope.
fn check_names(prefab: &Prefab, declarations: &Declarations) -> Result<(), Error> {
    for name in prefab.vars.names() {
        declarations.check_unused(name).within(name).within("vars")?;
    }
    limits::SENSES.check_len(prefab.senses.len()).within("senses")?;
    for name in prefab.senses.names() {
        let is_var = prefab.vars.get(name).is_some();
        let result =
            if is_var { Err(name_taken(name, "var")) } else { declarations.check_unused(name) };
        result.within(name).within("senses")?;
    }
    Ok(())
}
