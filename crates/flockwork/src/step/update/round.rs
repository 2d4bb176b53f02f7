//! One round: the step of one index, taken by all who have it.
//!
//! It first finds the *actors*, who pass the step's gate and win any claim. Only then does it work
//! out their effects.

use super::UpdateContext;
use super::additions::Additions;
use super::claims::ClaimJudge;
use super::fates::Fates;
use super::litters::Litters;
use super::writes::Writes;
use crate::base::memory::clear_with_room;
use crate::minds::model::declarations::Holder;
use crate::minds::model::evaluator::{BLOCK_SIZE, Claimed, Owners};
use crate::minds::model::steps::{CompiledStep, Gate};
use crate::neighbors::rows::Neighborhood;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::model::Model;
use std::ops::Range;
use wide::f32x4;

#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub holder: Holder,
    pub index: usize,
    pub table: &'a ArchetypeTable,
    pub model: &'a Model,
}

/// What the rounds leave for the end of the tick.
#[derive(Default)]
pub struct Outcomes {
    pub fates: Fates,
    pub litters: Litters,
}

/// Who acts in a round. Those of one archetype stand together, as a *part*.
#[derive(Default)]
pub struct Actors {
    /// Slots or cells.
    pub indexes: Vec<u32>,
    /// What each has claimed. It is empty in a round that has no claims.
    pub claimed: Vec<Claimed>,
    /// For each part, its archetype and its range in the lists. Patches and the world are one part.
    pub parts: Vec<(usize, Range<usize>)>,
}

/// Some actors of one part, few enough to work formulas out for at once.
pub struct Block<'a> {
    pub step: &'a CompiledStep,
    pub owners: Owners<'a>,
    /// The index of the first among all the actors.
    pub first: usize,
}

impl<'a> Round<'a> {
    /// How many kinds of holder there are: the archetypes, or else just one.
    fn kind_count(&self) -> usize {
        if self.holder == Holder::Agents { self.table.compiled.len() } else { 1 }
    }

    fn cell_count(&self) -> usize {
        self.model.patch_grid.map_or(0, |grid| grid.cell_count())
    }

    /// The step that an archetype takes, if it has so many.
    pub fn step_of(&self, archetype: usize) -> Option<&'a CompiledStep> {
        let steps = match self.holder {
            Holder::Agents => self.table.compiled[archetype].steps(),
            holder => &self.model.of_holder(holder).steps,
        };
        steps.get(self.index)
    }

    pub fn steps(&self) -> impl Iterator<Item = (usize, &'a CompiledStep)> {
        (0..self.kind_count()).filter_map(|archetype| Some((archetype, self.step_of(archetype)?)))
    }

    pub fn senses_of(&self, archetype: usize) -> &'a [Neighborhood] {
        if self.holder == Holder::Agents { &self.table.compiled[archetype].senses } else { &[] }
    }
}

impl Actors {
    pub fn blocks<'a>(&'a self, round: Round<'a>) -> impl Iterator<Item = Block<'a>> {
        self.parts.iter().flat_map(move |(archetype, range)| {
            let step = round.step_of(*archetype).expect("a part has a step");
            range.clone().step_by(BLOCK_SIZE).map(move |first| {
                let owners = self
                    .owners(first..range.end.min(first + BLOCK_SIZE), round.senses_of(*archetype));
                Block { step, owners, first }
            })
        })
    }

    fn owners<'a>(&'a self, range: Range<usize>, senses: &'a [Neighborhood]) -> Owners<'a> {
        let claimed = self.claimed.get(range.clone()).unwrap_or_default();
        let indexes = &self.indexes[range];
        // Only senses put actors in any other order than an ascending one.
        let are_consecutive = senses.is_empty()
            && indexes[indexes.len() - 1] - indexes[0] == indexes.len() as u32 - 1;
        Owners { claimed, are_consecutive, ..Owners::new(indexes, senses) }
    }

    /// Makes it one part with the indexes below `count`. It must never have held any other list.
    fn list_all(&mut self, count: usize) {
        debug_assert!((0..).zip(&self.indexes).all(|(expected, &index)| index == expected));
        self.indexes.truncate(count);
        self.indexes.extend(self.indexes.len() as u32..count as u32);
        self.parts.clear();
        self.parts.push((0, 0..count));
    }

    /// Of those from `first` on, keeps the ones that pass a test of their index counted from there.
    #[inline(always)]
    pub fn retain_from(&mut self, first: usize, keeps: impl Fn(usize) -> bool) {
        let mut kept = first;
        for index in first..self.indexes.len() {
            // Every one is written, and one that fails is overwritten by the next.
            self.copy(index, kept);
            kept += usize::from(keeps(index - first));
        }
        self.truncate(kept);
    }

    #[inline(always)]
    fn copy(&mut self, from: usize, to: usize) {
        self.indexes[to] = self.indexes[from];
        if let Some(&claimed) = self.claimed.get(from) {
            self.claimed[to] = claimed;
        }
    }

    fn truncate(&mut self, count: usize) {
        self.indexes.truncate(count);
        self.claimed.truncate(count);
    }
}

/// Working memory for rounds.
#[derive(Default)]
pub struct RoundRunner {
    actors: Actors,
    /// The actors of any step of the patches that has no gate. They are listed only once.
    every_cell: Actors,
    judge: ClaimJudge,
    effects: Effects,
}

/// Working memory for what the actors of a round do.
#[derive(Default)]
struct Effects {
    writes: Writes,
    additions: Additions,
}

impl RoundRunner {
    /// `order` has the agents' slots, by archetype.
    #[inline(never)]
    pub fn run(
        &mut self,
        round: Round,
        order: &[u32],
        context: &mut UpdateContext,
        outcomes: &mut Outcomes,
    ) {
        if round.holder == Holder::Patches && round.steps().all(|(_, step)| step.gate.is_none()) {
            let cell_count = round.cell_count();
            self.every_cell.list_all(cell_count);
            return self.effects.take(round, &self.every_cell, cell_count, context, outcomes);
        }
        let candidates_of = |archetype: usize| match round.holder {
            Holder::Agents => context.stores.agents.slots_of(archetype),
            Holder::Patches => 0..round.cell_count(),
            Holder::World => 0..1,
        };
        let most_actors = round.steps().map(|(archetype, _)| candidates_of(archetype).len()).sum();
        let has_claims = round.steps().any(|(_, step)| step.claim.is_some());
        clear_with_room(&mut self.actors.indexes, most_actors);
        clear_with_room(&mut self.actors.claimed, if has_claims { most_actors } else { 0 });
        clear_with_room(&mut self.actors.parts, round.kind_count());
        // The ranges are those of all candidates at first, and then shrink to those of the actors.
        self.actors
            .parts
            .extend(round.steps().map(|(archetype, _)| (archetype, candidates_of(archetype))));
        for part in 0..self.actors.parts.len() {
            self.find_actors(round, part, has_claims, order, context, &outcomes.fates);
        }
        if has_claims {
            self.judge.grant(round, &mut self.actors, &context.stores.view());
        }
        self.effects.take(round, &self.actors, most_actors, context, outcomes);
    }

    fn find_actors(
        &mut self,
        round: Round,
        part: usize,
        has_claims: bool,
        order: &[u32],
        context: &mut UpdateContext,
        fates: &Fates,
    ) {
        let actors = &mut self.actors;
        let (archetype, candidates) = actors.parts[part].clone();
        let step = round.step_of(archetype).expect("a part has a step");
        let senses = round.senses_of(archetype);
        let start = actors.indexes.len();
        for block_start in candidates.clone().step_by(BLOCK_SIZE) {
            let block = block_start..candidates.end.min(block_start + BLOCK_SIZE);
            let first = actors.indexes.len();
            match round.holder {
                Holder::Agents if fates.death_count > 0 => actors
                    .indexes
                    .extend(order[block].iter().filter(|&&slot| !fates.is_dead(slot as usize))),
                Holder::Agents => actors.indexes.extend_from_slice(&order[block]),
                Holder::Patches | Holder::World => {
                    actors.indexes.extend(block.start as u32..block.end as u32)
                }
            }
            if has_claims {
                actors.claimed.resize(actors.indexes.len(), Claimed::default());
            }
            if let Some(claim) = step.claim {
                self.judge.pick(claim, senses, actors, first, fates, context);
            }
            if let Some(gate) = step.gate.as_ref().filter(|_| actors.indexes.len() > first) {
                pass_gate(gate, senses, actors, first, context);
            }
        }
        actors.parts[part] = (archetype, start..actors.indexes.len());
    }
}

impl Effects {
    #[inline(never)]
    fn take(
        &mut self,
        round: Round,
        actors: &Actors,
        most_actors: usize,
        context: &mut UpdateContext,
        Outcomes { fates, litters }: &mut Outcomes,
    ) {
        // Children are worked out before anything is written, since they read their parents' vars.
        litters.conceive(round, actors, most_actors, context);
        let UpdateContext { stores, evaluator, .. } = context;
        self.writes.begin_round(round, most_actors);
        self.additions.begin_round(round, most_actors);
        for block in actors.blocks(round) {
            if !block.step.effects.outputs.is_empty() {
                evaluator.run(&block.step.effects, &block.owners, &stores.view());
            }
            self.additions.note(round.holder, &block, evaluator, &stores.view());
            self.writes.note(round.holder, &block, evaluator, stores);
            fates.note(&block.step.own, &mut block.owners.indexes.iter().copied());
        }
        self.writes.land(round, actors, stores, fates);
        self.additions.land(round.model, stores, &mut evaluator.faults);
    }
}

/// Of the actors from `first` on, keeps those for whom the step happens.
fn pass_gate(
    gate: &Gate,
    senses: &[Neighborhood],
    actors: &mut Actors,
    first: usize,
    context: &mut UpdateContext,
) {
    let count = actors.indexes.len() - first;
    context.evaluator.run(
        &gate.formulas,
        &actors.owners(first..first + count, senses),
        &context.stores.view(),
    );
    let passes = context.evaluator.read(&gate.formulas, gate.passes);
    let mut kept = first;
    // Most gates let few through, so only the set bits of each word are visited.
    for word_start in (0..count).step_by(u64::BITS as usize) {
        let length = (count - word_start).min(u64::BITS as usize);
        let mut word = 0;
        for batch in 0..length.div_ceil(4) {
            let lanes = passes.numbers(word_start / 4 + batch).simd_eq(f32x4::ONE);
            word |= u64::from(lanes.to_bitmask()) << (4 * batch);
        }
        word &= u64::MAX >> (u64::BITS as usize - length);
        while word != 0 {
            actors.copy(first + word_start + word.trailing_zeros() as usize, kept);
            kept += 1;
            word &= word - 1;
        }
    }
    actors.truncate(kept);
}
