//! Steps, compiled. Each has up to four programs, which run for ever fewer owners: the *gate* for
//! all, the *effects* and the count of children for those who pass it, and one for each child.

use super::declarations::{Holder, index_in};
use super::formulas::{FormulaBuilder, Formulas, OutputId, Usage};
use super::input::Input;
use super::scope::Context;
use super::settings::{Offspring, Step};
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits;
use crate::json::formula::Formula;
use crate::json::name::Name;
use crate::json::pointer;
use crate::json::quantity::InSpace;
use crate::json::table::Table;
use flockwork_formula::{Binary, Compiled, Graph, Level, Node, Scope, Type, Unary, Value};
use flockwork_reader::names::{quoted, suggest};

/// The number of the roll that decides a rate. The formula's own rolls are counted from 0.
const RATE_ROLL: u32 = u32::MAX;

pub struct CompiledStep {
    pub claim: Option<Claim>,
    pub gate: Option<Gate>,
    /// The values of all that it sets and adds.
    pub effects: Formulas,
    /// Whether those read a var that another's step may be changing in the same round.
    pub reads_others: bool,
    pub own: Changes,
    /// What happens to the agent that it has claimed.
    pub other: Changes,
    pub additions: Vec<Addition>,
    pub litter: Option<Litter>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// The nearest in the sense of this index.
    Sense(usize),
    Patch,
}

/// A step's `when` and `rate`.
pub struct Gate {
    pub formulas: Formulas,
    /// It is 1 where the step happens, and otherwise 0.
    pub passes: OutputId,
    pub when: Option<OutputId>,
    pub rate: Option<OutputId>,
}

#[derive(Default)]
pub struct Changes {
    pub vars: Vec<VarWrite>,
    /// What is added to vars once those are set. Only a claimed agent has any.
    pub added: Vec<VarWrite>,
    pub position: Option<OutputId>,
    /// An index into the prefabs that steps make.
    pub new_prefab: Option<usize>,
    pub dies: bool,
}

#[derive(Clone, Copy)]
pub struct VarWrite {
    pub var: usize,
    pub value: OutputId,
}

pub struct Addition {
    pub holder: Holder,
    pub write: VarWrite,
}

/// The children of a step's `spawn`.
pub struct Litter {
    /// An index into the prefabs that steps make.
    pub prefab: usize,
    /// Present unless each parent has one child.
    pub count: Option<Formulas>,
    /// What is worked out for each child.
    pub formulas: Formulas,
    pub at: Option<OutputId>,
    pub heading: Option<OutputId>,
    pub pitch: Option<OutputId>,
    pub vars: Vec<VarWrite>,
}

/// Compiles the list of steps at `pointer`.
pub fn compile_all(
    steps: &[Step],
    pointer: &str,
    context: Context,
    usage: &mut Usage,
) -> Result<Vec<CompiledStep>> {
    limits::STEPS.check_len(steps.len()).map_err(|error| error.at_pointer(pointer))?;
    let mut compiled = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        compiled.push(
            StepCompiler { step, pointer: &format!("{pointer}/{index}"), context }
                .compile(usage)?,
        );
    }
    Ok(compiled)
}

struct StepCompiler<'a> {
    step: &'a Step,
    pointer: &'a str,
    context: Context<'a>,
}

impl StepCompiler<'_> {
    /// The pointer of a part of the step.
    fn at(&self, keys: &str) -> String {
        format!("{}/{keys}", self.pointer)
    }

    /// The pointer of a member of one of its tables, whose key may be any text.
    fn at_member(&self, table: &str, key: &str) -> String {
        self.at(&format!("{table}/{}", pointer::escape(key)))
    }

    fn compile(mut self, usage: &mut Usage) -> Result<CompiledStep> {
        self.check_keys()?;
        let claim = self.claim()?;
        match claim {
            Some(Claim::Sense(sense)) => self.context.claim = Some(sense),
            Some(Claim::Patch) => self.context.claims_patch = true,
            None => {}
        }
        let step = self.step;
        let gate = self.gate(usage)?;
        let mut builder = FormulaBuilder::new(self.context, usage);

        let mut own = self.fate("", step.new_prefab.as_ref(), step.die)?;
        let settable = self.settable_vars(own.new_prefab);
        self.add_sets("set", step.set.as_ref(), &settable, &mut own, &mut builder)?;

        let mut other = Changes::default();
        if let Some(effects) = &step.other {
            if self.context.claim.is_none_or(|sense| self.context.senses_obstacles(sense)) {
                return Err(Error::invalid("This needs a \"claim\" from a sense of agents.")
                    .at_pointer(&self.at("other")));
            }
            other = self.fate("other/", effects.new_prefab.as_ref(), effects.die)?;
            let settable = &self.context.declarations.agent_vars;
            self.add_sets("other/set", effects.set.as_ref(), settable, &mut other, &mut builder)?;
            other.added = self.additions_to_other(effects.add.as_ref(), &mut builder)?;
        }
        let additions = self.additions(&mut builder)?;
        let effects = builder.finish();

        let mut vars_read = effects.reads.inputs.iter().filter_map(Input::var);
        let reads_others =
            vars_read.any(|read| read.holder == self.context.holder && read.may_be_anothers);
        let litter =
            step.spawn.as_ref().map(|offspring| self.litter(offspring, usage)).transpose()?;
        Ok(CompiledStep { claim, gate, effects, reads_others, own, other, additions, litter })
    }

    /// Refuses what only an agent can do in a step of the patches or of the world.
    fn check_keys(&self) -> Result<()> {
        let Step { claim, new_prefab, die, other, .. } = self.step;
        let given = [
            ("claim", claim.is_some()),
            ("become", new_prefab.is_some()),
            ("die", *die == Some(true)),
            ("other", other.is_some()),
        ];
        match given.iter().find(|(_, is_given)| *is_given) {
            Some((key, _)) if self.context.holder != Holder::Agents => {
                Err(Error::invalid(format!("Only an agent's step can have \"{key}\"."))
                    .at_pointer(&self.at(key)))
            }
            _ => Ok(()),
        }
    }

    fn claim(&self) -> Result<Option<Claim>> {
        let Some(name) = &self.step.claim else { return Ok(None) };
        let has_patches = self.context.declarations.patch_vars.is_some();
        let error = match self.context.sense_index(name) {
            Some(sense) => return Ok(Some(Claim::Sense(sense))),
            None if name == "patch" && has_patches => return Ok(Some(Claim::Patch)),
            None if name == "patch" => Error::invalid("This scene has no patches."),
            None => Error::unknown(
                "sense",
                name,
                &mut self.context.sense_names().chain(has_patches.then_some("patch")),
            ),
        };
        Err(error.at_pointer(&self.at("claim")))
    }

    fn gate(&self, usage: &mut Usage) -> Result<Option<Gate>> {
        if self.step.when.is_none() && self.step.rate.is_none() {
            return Ok(None);
        }
        let mut builder = FormulaBuilder::new(self.context, usage);
        let mut passes = builder.graph.constant(1.0);
        let mut when = None;
        if let Some(formula) = &self.step.when {
            let pointer = self.at("when");
            let compiled = builder.compile(formula, &pointer, Type::Number)?;
            when = Some(builder.output(compiled, Some((formula, &pointer))));
            passes = is_finite_and_true(&mut builder.graph, compiled.value.nodes()[0]);
        }
        let mut rate = None;
        if let Some(formula) = &self.step.rate {
            let pointer = self.at("rate");
            let compiled = builder.compile(formula, &pointer, Type::Number)?;
            rate = Some(builder.output(compiled, None));
            // A rate counts, and is worth a warning, only where the `when` holds.
            let zero = builder.graph.constant(0.0);
            let counted = builder.graph.choose(passes, compiled.value.nodes()[0], zero);
            let skipped =
                compiled.skipped.map(|skipped| builder.graph.choose(passes, skipped, zero));
            builder.output(
                Compiled { value: Value::Number(counted), skipped, ..compiled },
                Some((formula, &pointer)),
            );
            passes = happens_at_rate(&mut builder, counted, &pointer);
        }
        let passes =
            builder.output(Compiled { value: Value::Number(passes), skipped: None, size: 0 }, None);
        Ok(Some(Gate { formulas: builder.finish(), passes, when, rate }))
    }

    /// `become` and `die`, of the step itself or of the part of it that `keys` lead to.
    fn fate(&self, keys: &str, new_prefab: Option<&Name>, die: Option<bool>) -> Result<Changes> {
        let new_prefab =
            new_prefab.map(|name| self.context.declarations.made_prefab(name)).transpose();
        let new_prefab =
            new_prefab.map_err(|error| error.at_pointer(&self.at(&format!("{keys}become"))))?;
        Ok(Changes { new_prefab, dies: die == Some(true), ..Changes::default() })
    }

    /// The keys that its own `set` may have. An agent may also set the vars of what it becomes.
    fn settable_vars(&self, new_prefab: Option<usize>) -> Vec<String> {
        let declarations = self.context.declarations;
        if self.context.holder != Holder::Agents {
            return declarations.full_names(self.context.holder);
        }
        let mut names: Vec<String> = self.context.var_names().map(str::to_owned).collect();
        if let Some(prefab) = new_prefab {
            names.extend_from_slice(&declarations.made_prefabs[prefab].vars);
        }
        names
    }

    fn add_sets(
        &self,
        keys: &str,
        table: Option<&Table<Formula>>,
        settable: &[String],
        changes: &mut Changes,
        builder: &mut FormulaBuilder,
    ) -> Result<()> {
        let Context { declarations, holder, .. } = self.context;
        for (key, formula) in table.into_iter().flat_map(Table::iter) {
            let pointer = self.at_member(keys, key);
            let shared = declarations.shared_var(key);
            if settable.iter().any(|name| name == key) {
                let var = shared.map(|(_, var)| var).or(index_in(&declarations.agent_vars, key));
                let var = var.expect("every var has been declared");
                changes
                    .vars
                    .push(VarWrite { var, value: builder.add(formula, &pointer, Type::Number)? });
            } else if key == "position" && holder == Holder::Agents {
                changes.position = Some(builder.add(formula, &pointer, Type::Vector)?);
            } else if shared.is_some() && holder != Holder::World {
                return Err(Error::invalid("This var is shared, so it cannot be set here. Use \"add\", which sums what all add.")
                    .at_pointer(&pointer));
            } else if index_in(&declarations.params, key).is_some() {
                return Err(Error::invalid("A step cannot set a param. Use a world var.")
                    .at_pointer(&pointer));
            } else if (matches!(key, "x" | "y") || (key == "z" && declarations.has_z))
                && holder == Holder::Agents
            {
                let example = if declarations.has_z { "[x + 1, y, z]" } else { "[x + 1, y]" };
                return Err(Error::invalid(format!(
                    "Set \"position\" as a whole, as in \"{example}\"."
                ))
                .at_pointer(&pointer));
            } else {
                let position = (holder == Holder::Agents).then_some("position");
                let mut known = settable.iter().map(String::as_str).chain(position);
                let cause = format!(
                    "{} cannot be set here, since it is not under \"vars\".{}",
                    quoted(key),
                    suggest(key, &mut known)
                );
                return Err(Error::new(ErrorCode::UnknownName, cause).at_pointer(&pointer));
            }
        }
        Ok(())
    }

    fn additions(&self, builder: &mut FormulaBuilder) -> Result<Vec<Addition>> {
        let declarations = self.context.declarations;
        let is_of_world = self.context.holder == Holder::World;
        let mut additions = Vec::new();
        for (key, formula) in self.step.add.iter().flat_map(Table::iter) {
            let pointer = self.at_member("add", key);
            let error = match declarations.shared_var(key) {
                Some((Holder::Patches, _)) if is_of_world => Error::invalid(
                    "The world stands in no one patch. Add to it in a step of the patches.",
                ),
                Some((holder, var)) => {
                    let write =
                        VarWrite { var, value: builder.add(formula, &pointer, Type::Number)? };
                    additions.push(Addition { holder, write });
                    continue;
                }
                None if self.context.var_names().any(|name| name == key) => Error::invalid(
                    format!("An agent's own var is changed by \"set\", as in \"{key} + 1\"."),
                ),
                None => {
                    let known = [
                        declarations.full_names(Holder::Patches),
                        declarations.full_names(Holder::World),
                    ]
                    .concat();
                    Error::unknown(
                        "patch var or world var",
                        key,
                        &mut known.iter().map(String::as_str),
                    )
                }
            };
            return Err(error.at_pointer(&pointer));
        }
        Ok(additions)
    }

    fn additions_to_other(
        &self,
        table: Option<&Table<Formula>>,
        builder: &mut FormulaBuilder,
    ) -> Result<Vec<VarWrite>> {
        let known = &self.context.declarations.agent_vars;
        let mut writes = Vec::new();
        for (name, formula) in table.into_iter().flat_map(Table::iter) {
            let pointer = self.at_member("other/add", name);
            let Some(var) = index_in(known, name) else {
                return Err(Error::unknown("var", name, &mut known.iter().map(String::as_str))
                    .at_pointer(&pointer));
            };
            writes.push(VarWrite { var, value: builder.add(formula, &pointer, Type::Number)? });
        }
        Ok(writes)
    }

    fn litter(&self, offspring: &Offspring, usage: &mut Usage) -> Result<Litter> {
        let declarations = self.context.declarations;
        let prefab = declarations
            .made_prefab(&offspring.prefab)
            .map_err(|error| error.at_pointer(&self.at("spawn/prefab")))?;
        let count = offspring.count.as_ref();
        let count = count
            .map(|count| {
                Formulas::single(count, &self.at("spawn/count"), Type::Number, self.context, usage)
            })
            .transpose()?;

        let mut builder =
            FormulaBuilder::new(Context { is_for_children: true, ..self.context }, usage);
        let at = builder.add_if_given(offspring.at.as_ref(), &self.at("spawn/at"), Type::Vector)?;
        let heading = builder.add_if_given(
            offspring.heading.as_ref(),
            &self.at("spawn/heading"),
            Type::Number,
        )?;
        let pitch = offspring.pitch.as_ref().map(|InSpace(formula)| formula);
        let pitch = builder.add_if_given(pitch, &self.at("spawn/pitch"), Type::Number)?;
        let known = &declarations.made_prefabs[prefab].vars;
        let mut vars = Vec::new();
        for (name, formula) in offspring.vars.iter().flat_map(Table::iter) {
            let pointer = self.at_member("spawn/vars", name);
            let Some(var) = index_in(&declarations.agent_vars, name)
                .filter(|_| known.iter().any(|var| var == name))
            else {
                return Err(Error::unknown("var", name, &mut known.iter().map(String::as_str))
                    .at_pointer(&pointer));
            };
            vars.push(VarWrite { var, value: builder.add(formula, &pointer, Type::Number)? });
        }
        Ok(Litter { prefab, count, formulas: builder.finish(), at, heading, pitch, vars })
    }
}

/// 1 where a number is finite, and otherwise 0.
fn is_finite(graph: &mut Graph, number: Node) -> Node {
    let size = graph.unary(Unary::Abs, number);
    let infinity = graph.constant(f32::INFINITY);
    graph.binary(Binary::Less, size, infinity)
}

/// 1 where a number is finite and not 0, and otherwise 0.
fn is_finite_and_true(graph: &mut Graph, number: Node) -> Node {
    let zero = graph.constant(0.0);
    let size = graph.unary(Unary::Abs, number);
    let is_true = graph.binary(Binary::Less, zero, size);
    let is_finite = is_finite(graph, number);
    graph.binary(Binary::Multiply, is_true, is_finite)
}

/// 1 with the chance `1 − exp(−rate · dt)` where the rate is finite, and otherwise 0.
fn happens_at_rate(builder: &mut FormulaBuilder, rate: Node, pointer: &str) -> Node {
    let (mut scope, graph) = builder.scope(pointer);
    let key = scope.dice_key(RATE_ROLL, None, graph).expect("a step may roll dice");
    let roll = graph.unary(Unary::FineRoll, key);
    let dt = scope.input(Input::Dt, Level::Uniform, graph);
    let expected = graph.binary(Binary::Multiply, rate, dt);
    let chance = graph.unary(Unary::Chance, expected);
    let happens = graph.binary(Binary::LessOrEqual, roll, chance);
    let is_finite = is_finite(graph, rate);
    graph.binary(Binary::Multiply, happens, is_finite)
}
