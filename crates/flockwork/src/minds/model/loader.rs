//! Reads the inputs of running formulas from the world's columns.

use super::evaluator::{BLOCK_SIZE, ModelView, Owners};
use super::input::{AgentValue, Axis, Input, MemberSet, Whose};
use super::listed::Listed;
use super::patch_reader::PatchReader;
use super::scope::Reads;
use crate::base::random::scramble;
use crate::base::simd::splat;
use crate::neighbors::rows::{RowLister, Search};
use flockwork_formula::{BATCHES_PER_GROUP, Column, Group, Level, Load, Members, SetId, Source};
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

/// A group has a value for this many owners.
const OWNERS_PER_GROUP: usize = 4 * BATCHES_PER_GROUP;

/// A block of slots or cells, filled up to whole groups.
pub(super) struct IndexBlock {
    list: Vec<u32>,
    /// How many it has without the filling.
    count: usize,
}

impl Default for IndexBlock {
    fn default() -> Self {
        Self { list: Vec::with_capacity(BLOCK_SIZE), count: 0 }
    }
}

impl IndexBlock {
    /// The last stands in for any that are missing, so a spare lane works out what a real one does.
    #[inline(always)]
    pub fn fill(&mut self, indexes: impl Iterator<Item = u32>) {
        self.list.clear();
        self.list.extend(indexes);
        self.count = self.list.len();
        let last = self.list.last().copied().unwrap_or(0);
        self.list.resize(self.count.next_multiple_of(OWNERS_PER_GROUP), last);
    }

    pub fn batches(&self) -> &[[u32; 4]] {
        let (batches, _) = self.list.as_chunks();
        &batches[..self.count.div_ceil(4)]
    }
}

#[derive(Default)]
pub(super) struct LoaderMemory {
    pub owners: IndexBlock,
    claimed: IndexBlock,
    /// The carriers of a label that are in hand.
    shared: IndexBlock,
    pub lister: RowLister,
}

/// Fills each lane by its number.
#[inline(never)]
fn fill_lanes(value: &dyn Fn(usize) -> f32, out: &mut [Group]) {
    for (batch, out) in out.as_flattened_mut().iter_mut().enumerate() {
        let first = 4 * batch;
        *out =
            f32x4::from_array([value(first), value(first + 1), value(first + 2), value(first + 3)]);
    }
}

pub(super) struct Loader<'a> {
    reads: &'a Reads,
    owners: &'a Owners<'a>,
    view: &'a ModelView<'a>,
    memory: &'a mut LoaderMemory,
    /// The slot at which the search for the next members of a shared set goes on.
    next_slot: usize,
    /// The agents or the cells that are in hand, of a shared set that has them all.
    in_hand: Range<usize>,
}

impl<'a> Loader<'a> {
    pub fn new(
        reads: &'a Reads,
        owners: &'a Owners,
        view: &'a ModelView,
        memory: &'a mut LoaderMemory,
    ) -> Self {
        if !owners.are_consecutive {
            memory.owners.fill(owners.indexes.iter().copied());
        }
        memory.claimed.fill(owners.claimed.iter().map(|claimed| claimed.index));
        Self { reads, owners, view, memory, next_slot: 0, in_hand: 0..0 }
    }

    fn listed(&self, whose: Whose, level: Level) -> Listed<'_> {
        let memory = &*self.memory;
        match (whose, level) {
            (Whose::Claimed, _) => Listed::ByLane(&memory.claimed.list),
            (_, Level::Member(set)) => match self.reads.sets[set as usize] {
                MemberSet::Sense(_) => Listed::ByRow(&memory.lister.rows.indexes),
                MemberSet::Agents(Some(_)) => Listed::ByLane(&memory.shared.list),
                MemberSet::Agents(None) | MemberSet::Patches => {
                    Listed::Consecutive { first: self.in_hand.start, count: self.in_hand.len() }
                }
            },
            _ if self.owners.are_consecutive => {
                let indexes = self.owners.indexes;
                Listed::Consecutive { first: indexes[0] as usize, count: indexes.len() }
            }
            _ => Listed::ByLane(&memory.owners.list),
        }
    }

    fn uniform(&self, input: &Input) -> f32 {
        let environment = self.view.environment;
        match *input {
            Input::Param(param) => environment.params[param],
            Input::WorldVar(var) => environment.world_vars[var].values[0],
            Input::Dt => environment.dt,
            Input::Time => environment.time() as f32,
            Input::Player(axis) => {
                environment.player.last_position.unwrap_or_default()[axis as usize]
            }
            Input::HasPlayer => environment.player.is_present.into(),
            Input::Salt(place) => {
                let tick_key = scramble(scramble(environment.seed.into()) ^ environment.tick);
                f32::from_bits((scramble(tick_key ^ place) >> 32) as u32)
            }
            _ => unreachable!("this input is not uniform"),
        }
    }

    fn load_agents(&self, value: &AgentValue, listed: Listed, out: &mut [Group]) {
        let ModelView { agents, archetypes, .. } = *self.view;
        let columns = &agents.columns;
        let column: &[f32] = match *value {
            AgentValue::Position(Axis::X) => &columns.x,
            AgentValue::Position(Axis::Y) => &columns.y,
            AgentValue::Position(Axis::Z) => &columns.z,
            AgentValue::Direction(Axis::X) => &columns.dir_x,
            AgentValue::Direction(Axis::Y) => &columns.dir_y,
            AgentValue::Direction(Axis::Z) => &columns.dir_z,
            AgentValue::Speed => &columns.speed,
            AgentValue::Var(var) => &columns.vars[var].values,
            AgentValue::Key => bytemuck::cast_slice(&columns.id),
            AgentValue::Id => return listed.map(&mut |slot| columns.id[slot] as f32, out),
            AgentValue::Collided => {
                return listed.map(
                    &mut |slot| agents.states.get(slot).is_some_and(|state| state.collided).into(),
                    out,
                );
            }
            AgentValue::Radius => {
                return listed.map(&mut |slot| archetypes.radius(columns.archetype_of(slot)), out);
            }
            AgentValue::Carries(ref label) => {
                let mut carries = LabelTest::new(self.view, label);
                return listed.map(&mut |slot| carries.holds_for(slot).into(), out);
            }
        };
        listed.gather(column, out);
    }

    fn patches(&self) -> PatchReader<'a> {
        let environment = self.view.environment;
        let grid = environment.patch_grid.as_ref().expect("only a scene with patches reads them");
        PatchReader { grid, vars: &environment.patch_vars }
    }
}

impl Source for Loader<'_> {
    fn load(&mut self, load: &Load, into: &mut Column) {
        let out = into.first(load.group_count);
        let last_owner = self.owners.indexes.len() - 1;
        let obstacles = self.view.environment.obstacles.list();
        match self.reads.inputs[load.input as usize] {
            Input::Offset(Whose::Member, axis) => {
                let rows = &mut self.memory.lister.rows;
                let column = match axis {
                    Axis::X => &mut rows.offset_x,
                    Axis::Y => &mut rows.offset_y,
                    Axis::Z => &mut rows.offset_z,
                };
                std::mem::swap(into, column);
            }
            Input::Offset(_, axis) => fill_lanes(
                &|lane| self.owners.claimed[lane.min(last_owner)].offset[axis as usize],
                out,
            ),
            Input::ChildIndex => fill_lanes(
                &|lane| f32::from_bits(self.owners.child_indexes[lane.min(last_owner)]),
                out,
            ),
            Input::Agent(whose, ref value) => {
                self.load_agents(value, self.listed(whose, load.level), out)
            }
            Input::ObstacleId(whose) => {
                self.listed(whose, load.level).map(&mut |index| obstacles[index].id as f32, out)
            }
            Input::ObstacleKey(whose) => self
                .listed(whose, load.level)
                .map(&mut |index| f32::from_bits(obstacles[index].id), out),
            Input::Cell(whose, value) => {
                self.patches().load(value, self.listed(whose, load.level), out)
            }
            Input::CellAt(value) => {
                let patches = self.patches();
                let [x, y] = [load.arguments[0], load.arguments[1]];
                fill_lanes(
                    &|lane| patches.value_at(value, Vec2::new(x.get(lane), y.get(lane))),
                    out,
                );
            }
            ref input => out[0].fill(splat(self.uniform(input))),
        }
    }

    fn gather(&mut self, set: SetId, members: &mut Members) {
        let MemberSet::Sense(sense) = self.reads.sets[set as usize] else {
            unreachable!("any other set is shared")
        };
        let search = Search {
            context: &self.view.neighbors(),
            obstacles: &self.view.environment.obstacles,
            neighborhood: &self.owners.senses[sense],
        };
        self.memory.lister.list(&search, self.memory.owners.batches(), members);
    }

    fn gather_shared(&mut self, set: SetId, first: usize) -> usize {
        let agent_count = self.view.agents.columns.len();
        let count = match &self.reads.sets[set as usize] {
            MemberSet::Agents(Some(label)) => {
                let mut carries = LabelTest::new(self.view, label);
                let mut slots = if first == 0 { 0 } else { self.next_slot }..agent_count;
                let members =
                    slots.by_ref().filter(|&slot| carries.holds_for(slot)).take(BLOCK_SIZE);
                self.memory.shared.fill(members.map(|slot| slot as u32));
                self.next_slot = slots.start;
                return self.memory.shared.count;
            }
            MemberSet::Patches => self.patches().grid.cell_count(),
            _ => agent_count,
        };
        self.in_hand = first..count.min(first + BLOCK_SIZE);
        self.in_hand.len()
    }
}

/// Tells which agents carry a label. It remembers its last few archetypes, to spare comparing text.
struct LabelTest<'a> {
    view: &'a ModelView<'a>,
    label: &'a str,
    /// An archetype and its answer are kept at its index, modulo the length.
    known: [(usize, bool); 16],
}

impl<'a> LabelTest<'a> {
    fn new(view: &'a ModelView, label: &'a str) -> Self {
        Self { view, label, known: [(usize::MAX, false); 16] }
    }

    #[inline(always)]
    fn holds_for(&mut self, slot: usize) -> bool {
        let archetype = self.view.agents.columns.archetype_of(slot);
        let (known, answer) = &mut self.known[archetype % self.known.len()];
        if *known != archetype {
            *known = archetype;
            *answer = self.view.archetypes.carries(archetype, self.label);
        }
        *answer
    }
}
