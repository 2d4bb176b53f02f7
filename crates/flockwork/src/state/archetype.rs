//! What agents have in common. Agents that agree on prefab, labels, skin, mind, speed factor
//! and hive are of one *kind*, so that all this costs an agent four bytes. A kind is saved;
//! its *role* is the same compiled for the tick.

use crate::agents::agent_state::AgentState;
use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::bodies::Body;
use crate::json::name::Name;
use crate::minds::steering::{Plan, Sets, Steering};
use crate::scene::prefab::Prefab;
use crate::scene::skin::Skin;
use crate::step::trees::{Action, CompiledTree};

use flockwork_reader::names::same;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct Archetype {
    pub prefab: Name,
    pub groups: Vec<Name>,
    /// A skin in place of the prefab's.
    pub skin: Option<Skin>,
    /// A mind in place of the prefab's, which the agent remembers meanwhile.
    pub assigned: Option<AssignedMind>,
    pub speed_factor: f32,
    pub hive: Option<Name>,
    pub settings: Rc<Prefab>,
}

#[derive(Clone, PartialEq)]
pub enum AssignedMind {
    /// Its own run of a tree. `flock_move` gathers those who got it under the same label.
    Tree {
        name: Name,
        label: Name,
    },
    /// Its hive's run of a tree.
    Unison,
    Steering(Rc<Steering>),
    Brain(Name),
}

impl Archetype {
    pub fn new(prefab: Name, settings: Prefab) -> Self {
        let mut groups = Vec::new();
        settings.groups.iter().for_each(|label| add_name(&mut groups, label));
        Self {
            prefab,
            groups,
            skin: None,
            assigned: None,
            speed_factor: 1.0,
            hive: None,
            settings: Rc::new(settings),
        }
    }

    /// Its first label, or its prefab when it has none.
    pub fn flock(&self) -> &Name {
        self.groups.first().unwrap_or(&self.prefab)
    }

    pub fn skin(&self) -> &str {
        self.skin.as_ref().unwrap_or(&self.settings.skin)
    }

    pub fn carries(&self, label: &str) -> bool {
        self.groups.iter().any(|own| **own == *label)
    }

    pub fn is_in_hive(&self, label: &str) -> bool {
        self.hive.as_deref() == Some(label)
    }

    pub fn has_mind(&self) -> bool {
        self.assigned.is_some() || self.own_mind().is_some()
    }

    /// The prefab's own mind, in the terms of a given one.
    pub fn own_mind(&self) -> Option<AssignedMind> {
        let Prefab { steering, behavior, brain, .. } = &*self.settings;
        let tree = |name| AssignedMind::Tree { name, label: self.flock().clone() };
        let steering = steering.clone().map(|it| AssignedMind::Steering(Rc::new(it)));
        steering.or(behavior.clone().map(tree)).or(brain.clone().map(AssignedMind::Brain))
    }

    /// Takes on a prefab's new settings. Labels that were added or removed since stay so.
    pub fn update(&mut self, settings: Prefab) {
        if settings.groups != self.settings.groups {
            let (old, own) = (&self.settings.groups, std::mem::take(&mut self.groups));
            let from_prefab =
                settings.groups.iter().filter(|it| own.contains(it) || !old.contains(it));
            let tagged = own.iter().filter(|label| !old.contains(label));
            from_prefab.chain(tagged).for_each(|label| add_name(&mut self.groups, label));
        }
        self.settings = Rc::new(settings);
    }
}

pub fn add_name(labels: &mut Vec<Name>, label: &Name) {
    if !labels.contains(label) {
        labels.push(label.clone());
    }
}

#[derive(Clone)]
pub enum Mind {
    None,
    /// An index into the cast's plans.
    Steering(u32),
    Tree(TreeMind),
    Brain(Name),
}

#[derive(Clone)]
pub struct TreeMind {
    pub program: Rc<CompiledTree>,
    /// The index of the group whose hive runs it in unison.
    pub unison: Option<usize>,
    /// The label that it gathers under, if the tree has a `flock_move`.
    pub rally: Option<Name>,
    /// The plan of each `steer` leaf, by the leaf's index.
    pub plans: Vec<(u32, u32)>,
}

#[derive(Clone)]
pub struct CompiledArchetype {
    pub body: Body,
    pub radius: f32,
    pub speed_factor: f32,
    pub mind: Mind,
    pub prefab: Rc<str>,
    pub settings: Rc<Prefab>,
}

impl CompiledArchetype {
    #[inline(always)]
    pub fn is_solid(&self) -> bool {
        !matches!(self.body, Body::Bird(_))
    }

    pub fn needs_life(&self) -> bool {
        self.is_solid() || matches!(self.mind, Mind::Tree(_) | Mind::Brain(_))
    }
}

#[derive(Clone, Default)]
pub struct ArchetypeTable {
    pub list: Vec<Archetype>,
    /// The trees in use, each as it last compiled.
    pub programs: Vec<Rc<CompiledTree>>,
    /// One for each kind.
    pub compiled: Vec<CompiledArchetype>,
    pub plans: Vec<Plan>,
    pub sets: Sets,
}

impl ArchetypeTable {
    /// The index of `kind`, which is added if it is new. It has no role until [`Cast::compile`].
    pub fn intern(&mut self, archetype: Archetype) -> u32 {
        self.list.iter().position(|known| *known == archetype).unwrap_or_else(|| {
            self.list.push(archetype);
            self.list.len() - 1
        }) as u32
    }

    /// Refuses `more` further kinds if they would be too many.
    pub fn check_room(&self, more: usize) -> Result<()> {
        limits::ARCHETYPES.check_len(self.list.len() + more)
    }

    /// The indexes of the kinds that pass a test.
    pub fn select(&self, test: &dyn Fn(&Archetype) -> bool) -> Vec<u32> {
        (0..)
            .zip(&self.list)
            .filter(|(_, archetype)| test(archetype))
            .map(|(index, _)| index)
            .collect()
    }

    pub fn program(&self, name: &str) -> Option<&Rc<CompiledTree>> {
        self.programs.iter().find(|program| same(&program.name, name))
    }

    /// Keeps a tree at hand, in place of any other of its name.
    pub fn learn(&mut self, program: CompiledTree) {
        self.programs.retain(|old| !same(&old.name, &program.name));
        self.programs.push(Rc::new(program));
    }

    /// Drops what no agent uses, and works out every role. It fails only on a snapshot
    /// whose parts contradict each other.
    pub fn compile(&mut self, agents: &mut Agents, groups: &Groups, dt: f32) -> Result<()> {
        self.drop_unused(agents, groups);
        self.plans.clear();
        self.sets = Sets::default();
        self.compiled = (0..self.list.len())
            .map(|archetype| self.role(archetype, groups, dt))
            .collect::<Result<_>>()?;
        self.sets.enrol(&self.list);
        if self.compiled.iter().any(CompiledArchetype::needs_life) {
            for slot in 0..agents.columns.len() {
                if self.compiled[agents.columns.archetype_of(slot)].needs_life() {
                    agents.ensure_state(slot).last_plan = None;
                }
            }
        }
        Ok(())
    }

    fn drop_unused(&mut self, agents: &mut Agents, groups: &Groups) {
        let mut is_used = vec![false; self.list.len()];
        agents.columns.archetype.iter().for_each(|&archetype| is_used[archetype as usize] = true);
        let mut renumbered = Vec::new();
        for (archetype, is_used) in std::mem::take(&mut self.list).into_iter().zip(is_used) {
            renumbered.push(self.list.len() as u32);
            self.list.extend(is_used.then_some(archetype));
        }
        agents
            .columns
            .archetype
            .iter_mut()
            .for_each(|archetype| *archetype = renumbered[*archetype as usize]);
        agents.mark_unsorted();

        let given = self.list.iter().filter_map(|archetype| match &archetype.assigned {
            Some(AssignedMind::Tree { name, .. }) => Some(name),
            _ => None,
        });
        let own = self.list.iter().filter_map(|archetype| archetype.settings.behavior.as_ref());
        let shared = groups.list.iter().filter_map(|group| group.hive.as_ref()?.unison_tree());
        let names: Vec<&Name> = given.chain(own).chain(shared).collect();
        self.programs.retain(|program| names.iter().any(|name| same(name, &program.name)));
    }

    fn role(&mut self, index: usize, groups: &Groups, dt: f32) -> Result<CompiledArchetype> {
        let archetype = self.list[index].clone();
        let broken = || Error::corrupt("An agent's mind is missing.");
        let mind = match archetype.assigned.clone().or_else(|| archetype.own_mind()) {
            None => Mind::None,
            Some(AssignedMind::Steering(steering)) => Mind::Steering(self.plan(&steering, index)),
            Some(AssignedMind::Brain(name)) => Mind::Brain(name),
            Some(AssignedMind::Tree { name, label }) => {
                self.tree(&name, &label, None, index).ok_or_else(broken)?
            }
            Some(AssignedMind::Unison) => {
                let label = archetype.hive.as_ref().ok_or_else(broken)?;
                let name =
                    groups.hive(label).and_then(|hive| hive.unison_tree()).ok_or_else(broken)?;
                self.tree(name, label, groups.index_of(label), index).ok_or_else(broken)?
            }
        };
        let body = &archetype.settings.body;
        Ok(CompiledArchetype {
            body: body.get(dt),
            radius: body.radius().get(),
            speed_factor: archetype.speed_factor,
            mind,
            prefab: Rc::from(&*archetype.prefab),
            settings: archetype.settings,
        })
    }

    fn plan(&mut self, steering: &Rc<Steering>, archetype: usize) -> u32 {
        self.plans.push(Plan::new(
            steering,
            (archetype as u32, &self.list[archetype]),
            &mut self.sets,
        ));
        self.plans.len() as u32 - 1
    }

    fn tree(
        &mut self,
        name: &str,
        label: &Name,
        unison: Option<usize>,
        archetype: usize,
    ) -> Option<Mind> {
        let program = self.program(name)?.clone();
        let (mut rally, mut plans) = (None, Vec::new());
        for (index, action) in program.tree.actions() {
            match action {
                Action::FlockMove { .. } => rally = Some(label.clone()),
                Action::Steer { steering, .. } => {
                    plans.push((index, self.plan(steering, archetype)))
                }
                Action::CheckNearby { group, radius } => {
                    self.sets.of_group(group, Some((archetype as u32, radius.max(1e-6))));
                }
                _ => {}
            }
        }
        Some(Mind::Tree(TreeMind { program, unison, rally, plans }))
    }
}
