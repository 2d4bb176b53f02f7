//! The archetypes of a world in the form that a tick wants, with their steering plans and sets.

use super::archetype::{Archetype, MindSpec};
use super::archetype_formulas::{ArchetypeFormulas, LeafFormulas};
use super::compiled_archetype::{CompiledArchetype, Mind, SteerLeaf, TreeMind, components_of};
use super::compiled_tree::CompiledTree;
use crate::agents::columns::Columns;
use crate::agents::groups::Groups;
use crate::json::name::Name;
use crate::json::quantity::SMALLEST_POSITIVE;
use crate::minds::actions::Action;
use crate::minds::model::senses::CompiledSense;
use crate::minds::rules::context::BodyTraits;
use crate::minds::steering::plan::{PlanOwner, SteeringPlan, avoided_layers};
use crate::neighbors::sets::{NeighborSets, Searcher, SetKey};
use crate::space::environment::Environment;
use flockwork_reader::names::same;
use std::rc::Rc;

#[derive(Default)]
pub struct ArchetypeTable {
    /// By archetype.
    pub compiled: Vec<CompiledArchetype>,
    pub plans: Vec<SteeringPlan>,
    pub sets: NeighborSets,
    /// The most steps that any archetype has.
    pub round_count: usize,
    /// Whether any archetype has formulas.
    pub has_formulas: bool,
}

/// What an archetype's mind may name.
#[derive(Clone, Copy)]
struct MindSources<'a> {
    trees: &'a [Rc<CompiledTree>],
    groups: &'a Groups,
    formulas: Option<&'a Rc<ArchetypeFormulas>>,
}

impl ArchetypeTable {
    /// Every tree and hive that the archetypes name must be there.
    pub fn new<'a>(
        archetypes: impl Iterator<Item = (&'a Archetype, Option<&'a Rc<ArchetypeFormulas>>)>,
        trees: &[Rc<CompiledTree>],
        groups: &Groups,
        environment: &Environment,
    ) -> Self {
        let archetypes: Vec<_> = archetypes.collect();
        let mut table = Self::default();
        for &(archetype, formulas) in &archetypes {
            table.compile(archetype, MindSources { trees, groups, formulas }, environment);
        }
        for (index, (archetype, _)) in (0..).zip(archetypes) {
            table.sets.enroll(index, archetype.flock(), &archetype.groups);
        }
        table
    }

    #[inline(always)]
    pub fn compiled_of(&self, columns: &Columns, slot: usize) -> &CompiledArchetype {
        &self.compiled[columns.archetype_of(slot)]
    }

    /// The plan of an archetype whose mind is steering.
    pub fn plan_of(&self, archetype: &CompiledArchetype) -> Option<&SteeringPlan> {
        let Mind::Steering(plan) = archetype.mind else { return None };
        Some(&self.plans[plan as usize])
    }

    /// Every plan that an archetype may steer by: its mind, or the `steer` leaves of its tree.
    pub fn all_plans_of<'a>(
        &'a self,
        archetype: &'a CompiledArchetype,
    ) -> impl Iterator<Item = &'a SteeringPlan> {
        let leaves = archetype.tree_mind().into_iter().flat_map(|mind| &mind.steer_leaves);
        self.plan_of(archetype)
            .into_iter()
            .chain(leaves.map(|leaf| &self.plans[leaf.plan as usize]))
    }

    fn compile(&mut self, archetype: &Archetype, sources: MindSources, environment: &Environment) {
        let body = archetype.settings.body.compile(environment.dt);
        let radius = archetype.settings.body.radius().get();
        let mut owner = PlanOwner {
            archetype: self.compiled.len() as u32,
            flock: archetype.flock(),
            groups: &archetype.groups,
            body: BodyTraits {
                radius,
                cruising_speed: body.cruising_speed() * archetype.speed_factor,
                can_stop: body.can_stop(),
                turns_at_once: body.turns_at_once(),
                can_climb: environment.bounds.has_z && archetype.settings.solid_radius().is_none(),
            },
            senses: Rc::default(),
            senses_everyone: false,
        };
        let update_set = sources
            .formulas
            .and_then(|formulas| self.add_senses(formulas, &environment.params, &mut owner));
        let mind = self.compile_mind(archetype, &owner, sources);
        self.compiled.push(CompiledArchetype {
            body,
            radius,
            speed_factor: archetype.speed_factor,
            mind: mind.expect("an archetype's tree and hive are kept with it"),
            components: components_of(&archetype.settings),
            prefab: archetype.prefab.as_str().into(),
            settings: archetype.settings.clone(),
            formulas: sources.formulas.cloned(),
            senses: owner.senses,
            update_set,
            has_own_speed: archetype.has_own_speed,
            has_speed_formula: sources
                .formulas
                .is_some_and(|formulas| formulas.speed_factor.is_some()),
        });
    }

    /// Gives `owner` its senses. Returns the set that orders its update, if it needs one.
    fn add_senses(
        &mut self,
        formulas: &ArchetypeFormulas,
        params: &[f32],
        owner: &mut PlanOwner,
    ) -> Option<usize> {
        self.has_formulas = true;
        self.round_count = self.round_count.max(formulas.steps.len());
        owner.senses = formulas
            .senses
            .iter()
            .map(|sense| sense.resolve(params, owner, &mut self.sets))
            .collect();
        owner.senses_everyone = formulas.senses.iter().any(CompiledSense::searches_everyone);
        let has_update = !formulas.steps.is_empty() || formulas.speed_factor.is_some();
        (has_update && !formulas.senses.is_empty())
            .then(|| owner.batching_set(false, &mut self.sets))
    }

    /// It is `None` if the archetype names a tree or a hive that is not there.
    fn compile_mind(
        &mut self,
        archetype: &Archetype,
        owner: &PlanOwner,
        MindSources { trees, groups, formulas }: MindSources,
    ) -> Option<Mind> {
        let find_tree = |name: &str| trees.iter().find(|tree| same(&tree.name, name)).cloned();
        if archetype.is_driven {
            let avoided_layers = match archetype.mind() {
                Some(MindSpec::Steering(steering)) => avoided_layers(&steering),
                _ => Vec::new(),
            };
            return Some(Mind::Driven { avoided_layers });
        }
        Some(match archetype.mind() {
            None => Mind::None,
            Some(MindSpec::Steering(steering)) => {
                let formulas = formulas.and_then(|formulas| formulas.steering.clone());
                let plan = SteeringPlan::new(&steering, formulas, owner, &mut self.sets);
                Mind::Steering(self.add_plan(plan))
            }
            Some(MindSpec::Brain(name)) => Mind::Brain(name),
            Some(MindSpec::Tree { name, label }) => {
                Mind::Tree(self.tree_mind(find_tree(&name)?, &label, formulas, owner))
            }
            Some(MindSpec::Unison) => {
                let label = archetype.hive.as_ref()?;
                let tree = find_tree(groups.hive(label)?.unison_tree()?)?;
                let mind = self.tree_mind(tree, label, formulas, owner);
                Mind::Tree(TreeMind { unison_group: groups.index_of(label), ..mind })
            }
        })
    }

    fn add_plan(&mut self, plan: SteeringPlan) -> u32 {
        self.plans.push(plan);
        self.plans.len() as u32 - 1
    }

    /// Prepares what the leaves of a tree will need: plans, sets, and a label to gather under.
    fn tree_mind(
        &mut self,
        tree: Rc<CompiledTree>,
        label: &Name,
        formulas: Option<&Rc<ArchetypeFormulas>>,
        owner: &PlanOwner,
    ) -> TreeMind {
        let mut flock_label = None;
        let mut steer_leaves = Vec::new();
        for (leaf, action) in tree.tree.actions() {
            match action {
                Action::FlockMove { .. } => flock_label = Some(label.clone()),
                Action::Steer { steering, .. } => {
                    let formulas = match formulas.and_then(|formulas| formulas.of_leaf(leaf)) {
                        Some(LeafFormulas::Steer(formulas)) => Some(formulas.clone()),
                        // A leaf that has no plan fails.
                        Some(_) => continue,
                        None => None,
                    };
                    let plan = SteeringPlan::new(steering, formulas, owner, &mut self.sets);
                    steer_leaves.push(SteerLeaf { leaf, plan: self.add_plan(plan) });
                }
                Action::CheckNearby { group, radius } => {
                    let radius = radius.max(SMALLEST_POSITIVE as f32);
                    let searcher = Searcher { archetype: owner.archetype, radius };
                    self.sets.require(SetKey::Group(group.clone()), Some(searcher));
                }
                _ => {}
            }
        }
        TreeMind { tree, unison_group: None, flock_label, steer_leaves }
    }
}
