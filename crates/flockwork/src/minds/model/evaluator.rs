//! Works formulas out for a block of agents or cells, or for the world.

use super::formulas::{Formulas, OutputId, Usage};
use super::input::Axis;
use super::loader::{Loader, LoaderMemory};
use crate::agents::storage::Agents;
use crate::base::dimensions::Dimensions;
use crate::base::message_log::MessageLog;
use crate::base::simd::{Vectors, splat};
use crate::neighbors::grid::Found;
use crate::neighbors::index::{NeighborContext, SpatialIndex};
use crate::neighbors::rows::{Neighborhood, Search, Sensed};
use crate::neighbors::sets::NeighborSets;
use crate::space::environment::Environment;
use flockwork_formula::{Lanes, Machine, Members};
use glam::Vec3;
use std::rc::Rc;
use wide::f32x4;

/// The most owners in one block.
pub const BLOCK_SIZE: usize = 4 * Machine::MOST_BATCHES;

/// No more warnings than this wait to be logged.
const MOST_FAULTS: usize = 100;

/// What formulas read of an agent's archetype.
pub trait ArchetypeTraits {
    fn radius(&self, archetype: usize) -> f32;
    fn carries(&self, archetype: usize, label: &str) -> bool;
}

/// All of the world that formulas read.
#[derive(Clone, Copy)]
pub struct ModelView<'a> {
    pub environment: &'a Environment,
    pub agents: &'a Agents,
    pub archetypes: &'a dyn ArchetypeTraits,
    /// Only formulas that use a sense need these.
    pub index: Option<(&'a SpatialIndex, &'a NeighborSets)>,
}

impl<'a> ModelView<'a> {
    pub(super) fn neighbors(&self) -> NeighborContext<'a> {
        let (index, sets) = self.index.expect("a sense is used only where there is an index");
        NeighborContext {
            columns: &self.agents.columns,
            bounds: &self.environment.bounds,
            sets,
            index,
        }
    }
}

/// The agent, the obstacle or the cell that an agent asks for in a step with a claim.
#[derive(Clone, Copy, Default)]
pub struct Claimed {
    /// Its slot or its index.
    pub index: u32,
    pub offset: Vec3,
}

/// Those whom some formulas are worked out for: from 1 to [`BLOCK_SIZE`], all of one archetype.
#[derive(Clone, Copy)]
pub struct Owners<'a> {
    /// Slots or cells. The world is 0.
    pub indexes: &'a [u32],
    /// Whether each index is one more than the last, so that columns can be read and written in one
    /// piece. It is never set for owners that have senses.
    pub are_consecutive: bool,
    pub senses: &'a [Neighborhood],
    /// By owner, in a step with a claim.
    pub claimed: &'a [Claimed],
    /// By owner, where a parent is listed once for each of its children.
    pub child_indexes: &'a [u32],
}

impl<'a> Owners<'a> {
    pub fn new(indexes: &'a [u32], senses: &'a [Neighborhood]) -> Self {
        Self { indexes, are_consecutive: false, senses, claimed: &[], child_indexes: &[] }
    }
}

/// The warnings of formulas that have given something that is not finite, until they are logged.
#[derive(Clone, Default)]
pub struct Faults(Vec<Rc<str>>);

impl Faults {
    pub fn note(&mut self, warning: &Rc<str>) {
        if self.0.len() < MOST_FAULTS && !self.0.contains(warning) {
            self.0.push(warning.clone());
        }
    }

    pub fn append(&mut self, others: &mut Self) {
        for warning in others.0.drain(..) {
            self.note(&warning);
        }
    }

    pub fn report(&mut self, messages: &mut MessageLog) {
        for warning in self.0.drain(..) {
            messages.warn_once(&warning);
        }
    }
}

/// The value of one formula for each owner of the last run.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    x: Lanes<'a>,
    y: Lanes<'a>,
    z: Option<Lanes<'a>>,
}

impl Values<'_> {
    /// It is `None` if it is not finite.
    #[inline(always)]
    pub fn number(&self, owner: usize) -> Option<f32> {
        Some(self.x.get(owner)).filter(|number| number.is_finite())
    }

    #[inline(always)]
    pub fn vector(&self, owner: usize) -> Option<Vec3> {
        let z = self.z.map_or(0.0, |z| z.get(owner));
        Some(Vec3::new(self.x.get(owner), self.y.get(owner), z)).filter(|vector| vector.is_finite())
    }

    /// The numbers of four owners as they are.
    #[inline(always)]
    pub fn numbers(&self, batch: usize) -> f32x4 {
        self.x.batch(batch)
    }

    /// The numbers of the first so many owners as they are, unless all have the same one.
    #[inline(always)]
    pub fn as_slice(&self, count: usize) -> Option<&[f32]> {
        Some(&bytemuck::cast_slice(self.x.as_column()?)[..count])
    }

    /// The values of four owners as they are. A number is in both x and y.
    #[inline(always)]
    pub fn batch<D: Dimensions>(&self, batch: usize) -> Vectors<D> {
        let z = match self.z {
            Some(z) if D::HAS_Z => z.batch(batch),
            _ => f32x4::ZERO,
        };
        Vectors::new(self.x.batch(batch), self.y.batch(batch), z)
    }

    /// One component of a vector, as numbers. It is `None` for a z that is known to be 0.
    pub fn component(&self, axis: Axis) -> Option<Self> {
        let lanes = match axis {
            Axis::X => self.x,
            Axis::Y => self.y,
            Axis::Z => self.z?,
        };
        Some(Self { x: lanes, y: lanes, z: None })
    }
}

/// A mask of the lanes in which all components are finite.
#[inline(always)]
pub fn is_finite<D: Dimensions>(vector: Vectors<D>) -> f32x4 {
    let infinity = splat(f32::INFINITY);
    vector.abs().is_below(Vectors::new(infinity, infinity, infinity))
}

/// Working memory for formulas. A world that has none takes none of it.
#[derive(Default)]
pub struct Evaluator {
    machine: Machine,
    memory: Option<Box<LoaderMemory>>,
    /// The rows of a search that is made without the machine.
    members: Members,
    /// Working memory for a caller that needs a list of owners.
    pub spare_indexes: Vec<u32>,
    pub faults: Faults,
}

impl Evaluator {
    /// Takes the memory for some programs now, though they may not run until a later tick.
    pub fn reserve(&mut self, usage: &Usage) {
        self.machine.reserve(usage.uniform_count, usage.column_count);
        self.memory.get_or_insert_default();
        self.members.masks.first(1);
        self.members.ends.clear();
        self.members.ends.reserve(Machine::MOST_BATCHES);
    }

    /// Runs formulas, and notes those that give something that is not finite.
    #[inline(never)]
    pub fn run(&mut self, formulas: &Formulas, owners: &Owners, view: &ModelView) {
        let batch_count = owners.indexes.len().div_ceil(4);
        let memory = self.memory.get_or_insert_default();
        self.machine.run(
            &formulas.program,
            batch_count,
            &mut Loader::new(&formulas.reads, owners, view, memory),
        );

        for output in &formulas.outputs {
            let Some(warning) = &output.warning else { continue };
            let mut components =
                [Some(output.x), (output.y != output.x).then_some(output.y), output.z]
                    .into_iter()
                    .flatten();
            let is_finite =
                components.all(|location| self.machine.read(location).is_finite(batch_count));
            let mut is_sound = !f32x4::ZERO;
            if let Some(skipped) = output.skipped.map(|skipped| self.machine.read(skipped)) {
                for batch in 0..batch_count {
                    // The flag is NaN where the test of a branch is, which the value shows too.
                    is_sound &= !skipped.batch(batch).simd_gt(f32x4::ZERO);
                }
            }
            if !is_finite || !is_sound.all() {
                self.faults.note(warning);
            }
        }
    }

    /// An output of the formulas that ran last.
    #[inline(always)]
    pub fn read(&self, formulas: &Formulas, output: OutputId) -> Values<'_> {
        let output = &formulas.outputs[output.0];
        Values {
            x: self.machine.read(output.x),
            y: self.machine.read(output.y),
            z: output.z.map(|z| self.machine.read(z)),
        }
    }

    /// Tells `visit` of each that the agents in `slots` have in a sense: the owner's index in `slots`,
    /// and what it senses.
    #[inline(never)]
    pub fn for_each_sensed(
        &mut self,
        neighborhood: &Neighborhood,
        slots: &[u32],
        view: &ModelView,
        visit: &mut dyn FnMut(usize, Found),
    ) {
        let obstacles = &view.environment.obstacles;
        let search = Search { context: &view.neighbors(), obstacles, neighborhood };
        let LoaderMemory { owners, lister, .. } = &mut **self.memory.get_or_insert_default();
        owners.fill(slots.iter().copied());
        let batches = owners.batches();
        let members = &mut self.members;
        members.first_batch = 0;
        while members.first_batch < batches.len() {
            members.ends.clear();
            lister.list(&search, batches, members);
            let first = 4 * members.first_batch;
            for owner in first..slots.len().min(first + 4 * members.ends.len()) {
                lister.rows.for_each_of(members, owner - first, |index, offset| {
                    let index = index as usize;
                    let id = match neighborhood.sensed {
                        Sensed::Agents(_) => view.agents.columns.id[index],
                        Sensed::Obstacles(_) => obstacles.list()[index].id,
                    };
                    visit(owner, Found::new(id, index, offset));
                });
            }
            members.first_batch += members.ends.len();
        }
    }
}
