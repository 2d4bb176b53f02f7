//! The archetypes of a world, and all that is compiled from them.

use super::archetype::{Archetype, MindSpec};
use super::compiled_archetype::{CompiledArchetype, Mind, SteerLeaf, TreeMind, components_of};
use super::compiled_tree::CompiledTree;
use crate::agents::columns::Columns;
use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::json::name::Name;
use crate::json::quantity::SMALLEST_POSITIVE;
use crate::minds::actions::Action;
use crate::minds::rules::context::BodyTraits;
use crate::minds::steering::plan::{PlanOwner, SteeringPlan};
use crate::neighbors::sets::{NeighborSets, Searcher, SetKey};
use flockwork_reader::names::same;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct ArchetypeTable {
    /// What the agents' `archetype` column indexes.
    pub list: Vec<Archetype>,
    /// The trees in use, each as it last compiled.
    pub trees: Vec<Rc<CompiledTree>>,
    /// One for each of `list`. This and the two below are made by [`ArchetypeTable::recompile`].
    pub compiled: Vec<CompiledArchetype>,
    pub plans: Vec<SteeringPlan>,
    pub sets: NeighborSets,
}

impl ArchetypeTable {
    #[inline(always)]
    pub fn compiled_of(&self, columns: &Columns, slot: usize) -> &CompiledArchetype {
        &self.compiled[columns.archetype_of(slot)]
    }

    /// The plan of an archetype whose mind is steering.
    pub fn plan_of(&self, archetype: &CompiledArchetype) -> Option<&SteeringPlan> {
        let Mind::Steering(plan) = archetype.mind else { return None };
        Some(&self.plans[plan as usize])
    }

    /// The index of `archetype`, which is added if it is new. It is not compiled yet.
    pub fn intern(&mut self, archetype: Archetype) -> u32 {
        let index =
            self.list.iter().position(|known| *known == archetype).unwrap_or(self.list.len());
        if index == self.list.len() {
            self.list.push(archetype);
        }
        index as u32
    }

    /// Refuses `more` further archetypes if they would be too many.
    pub fn check_room(&self, more: usize) -> Result<()> {
        limits::ARCHETYPES.check_len(self.list.len() + more)
    }

    /// The indexes of the archetypes that pass a test, in ascending order.
    pub fn indexes_where(&self, test: &dyn Fn(&Archetype) -> bool) -> Vec<u32> {
        (0..self.list.len() as u32).filter(|&index| test(&self.list[index as usize])).collect()
    }

    pub fn tree(&self, name: &str) -> Option<&Rc<CompiledTree>> {
        self.trees.iter().find(|tree| same(&tree.name, name))
    }

    /// Keeps a tree at hand, in place of any other of its name.
    pub fn put_tree(&mut self, tree: CompiledTree) {
        self.trees.retain(|old| !same(&old.name, &tree.name));
        self.trees.push(Rc::new(tree));
    }

    /// Drops what no agent uses, compiles the rest, and gives a state to each agent that now needs
    /// one. It fails only on a snapshot whose parts contradict each other.
    pub fn recompile(&mut self, agents: &mut Agents, groups: &Groups, dt: f32) -> Result<()> {
        self.drop_unused_archetypes(agents);
        self.drop_unused_trees(groups);
        self.compiled.clear();
        self.plans.clear();
        self.sets = NeighborSets::default();
        for index in 0..self.list.len() {
            let compiled = self.compile(index, groups, dt)?;
            self.compiled.push(compiled);
        }
        self.sets.enroll(self.list.len(), |index, key| match key {
            SetKey::All => true,
            SetKey::Flock(flock) => self.list[index].flock() == flock,
            SetKey::Group(label) => self.list[index].carries(label),
        });

        if self.compiled.iter().any(CompiledArchetype::needs_state) {
            for slot in 0..agents.columns.len() {
                if self.compiled_of(&agents.columns, slot).needs_state() {
                    // The plans have been numbered anew, so an old index means nothing.
                    agents.ensure_state(slot).last_plan = None;
                }
            }
        }
        Ok(())
    }

    fn drop_unused_archetypes(&mut self, agents: &mut Agents) {
        let mut is_used = vec![false; self.list.len()];
        for &archetype in &agents.columns.archetype {
            is_used[archetype as usize] = true;
        }
        let mut new_indexes = Vec::new();
        for (archetype, is_used) in std::mem::take(&mut self.list).into_iter().zip(is_used) {
            new_indexes.push(self.list.len() as u32);
            if is_used {
                self.list.push(archetype);
            }
        }
        for archetype in &mut agents.columns.archetype {
            *archetype = new_indexes[*archetype as usize];
        }
        agents.mark_unsorted();
    }

    /// A prefab's own tree stays while another mind is assigned, since `restore` resumes it.
    fn drop_unused_trees(&mut self, groups: &Groups) {
        let mut used: Vec<&Name> = Vec::new();
        for archetype in &self.list {
            if let Some(MindSpec::Tree { name, .. }) = &archetype.assigned {
                used.push(name);
            }
            used.extend(&archetype.settings.behavior);
        }
        used.extend(groups.list.iter().filter_map(|group| group.hive.as_ref()?.unison_tree()));
        self.trees.retain(|tree| used.iter().any(|name| same(name, &tree.name)));
    }

    fn compile(&mut self, index: usize, groups: &Groups, dt: f32) -> Result<CompiledArchetype> {
        let archetype = self.list[index].clone();
        let body = archetype.settings.body.compile(dt);
        let radius = archetype.settings.body.radius().get();
        let owner = PlanOwner {
            archetype: index as u32,
            flock: archetype.flock(),
            groups: &archetype.groups,
            body: BodyTraits {
                radius,
                cruising_speed: body.cruising_speed() * archetype.speed_factor,
            },
        };
        let mind = self.compile_mind(&archetype, &owner, groups);
        Ok(CompiledArchetype {
            body,
            radius,
            speed_factor: archetype.speed_factor,
            mind: mind.ok_or_else(|| Error::corrupt("An agent's mind is missing."))?,
            components: components_of(&archetype.settings),
            prefab: archetype.prefab.as_str().into(),
            settings: archetype.settings,
        })
    }

    /// It is `None` if the archetype names a tree or a hive that is not there.
    fn compile_mind(
        &mut self,
        archetype: &Archetype,
        owner: &PlanOwner,
        groups: &Groups,
    ) -> Option<Mind> {
        Some(match archetype.mind() {
            None => Mind::None,
            Some(MindSpec::Steering(steering)) => {
                let plan = SteeringPlan::new(&steering, owner, &mut self.sets);
                Mind::Steering(self.add_plan(plan))
            }
            Some(MindSpec::Brain(name)) => Mind::Brain(name),
            Some(MindSpec::Tree { name, label }) => {
                Mind::Tree(self.tree_mind(&name, &label, owner)?)
            }
            Some(MindSpec::Unison) => {
                let label = archetype.hive.as_ref()?;
                let mind = self.tree_mind(groups.hive(label)?.unison_tree()?, label, owner)?;
                Mind::Tree(TreeMind { unison_group: groups.index_of(label), ..mind })
            }
        })
    }

    fn add_plan(&mut self, plan: SteeringPlan) -> u32 {
        self.plans.push(plan);
        self.plans.len() as u32 - 1
    }

    /// Prepares what the leaves of a tree will need: plans, sets, and a label to gather under.
    fn tree_mind(&mut self, name: &str, label: &Name, owner: &PlanOwner) -> Option<TreeMind> {
        let tree = self.tree(name)?.clone();
        let mut flock_label = None;
        let mut steer_leaves = Vec::new();
        for (leaf, action) in tree.tree.actions() {
            match action {
                Action::FlockMove { .. } => flock_label = Some(label.clone()),
                Action::Steer { steering, .. } => {
                    let plan = SteeringPlan::new(steering, owner, &mut self.sets);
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
        Some(TreeMind { tree, unison_group: None, flock_label, steer_leaves })
    }
}
