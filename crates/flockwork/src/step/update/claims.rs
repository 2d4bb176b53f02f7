//! Claims: each agent asks for one other, or for its patch, and each of those goes to one who asks.

use super::UpdateContext;
use super::fates::Fates;
use super::round::{Actors, Round};
use crate::base::memory::clear_with_room;
use crate::minds::model::evaluator::{BLOCK_SIZE, Claimed, ModelView};
use crate::minds::model::steps::Claim;
use crate::neighbors::grid::Found;
use crate::neighbors::rows::{Neighborhood, Sensed};

/// In place of a sort key: the agent has found nothing to ask for.
const NOTHING: u64 = u64::MAX;
/// In place of an actor: nobody has asked.
const NOBODY: u32 = u32::MAX;

/// Working memory for claims.
#[derive(Default)]
pub struct ClaimJudge {
    /// For each agent, then each obstacle and then each cell: the actor who has the best claim to it.
    /// It is all [`NOBODY`] between rounds.
    best_askers: Vec<u32>,
    /// By actor: the index in `best_askers` of what it asks for, unless its step has no claim.
    asked: Vec<Option<u32>>,
    /// By actor: whether it goes on to act.
    acts: Vec<bool>,
}

impl ClaimJudge {
    /// Has each of the actors from `first` on pick what it asks for, and drops those who find nothing.
    pub fn pick(
        &self,
        claim: Claim,
        senses: &[Neighborhood],
        actors: &mut Actors,
        first: usize,
        fates: &Fates,
        context: &mut UpdateContext,
    ) {
        let view = context.stores.view();
        let slots = &actors.indexes[first..];
        let claimed = &mut actors.claimed[first..];
        let mut best_keys = [NOTHING; BLOCK_SIZE];
        match (claim, view.environment.patch_grid) {
            (Claim::Sense(sense), _) => {
                let may_be_dead = matches!(senses[sense].sensed, Sensed::Agents(_));
                context.evaluator.for_each_sensed(
                    &senses[sense],
                    slots,
                    &view,
                    &mut |owner, found| {
                        if found.sort_key() < best_keys[owner]
                            && !(may_be_dead && fates.is_dead(found.slot))
                        {
                            best_keys[owner] = found.sort_key();
                            claimed[owner] =
                                Claimed { index: found.slot as u32, offset: found.offset };
                        }
                    },
                );
            }
            (Claim::Patch, Some(grid)) => {
                for (owner, &slot) in slots.iter().enumerate() {
                    let position = view.agents.columns.position_xyz(slot as usize);
                    if let Some(cell) = grid.cell_containing(position.truncate()) {
                        best_keys[owner] = 0;
                        claimed[owner] = Claimed {
                            index: cell as u32,
                            offset: grid.middle(cell).extend(0.0) - position,
                        };
                    }
                }
            }
            (Claim::Patch, None) => {}
        }
        actors.retain_from(first, |owner| best_keys[owner] != NOTHING);
    }

    /// Grants each thing to the nearest who asks for it, with ties by id, and drops the losers.
    #[inline(never)]
    pub fn grant(&mut self, round: Round, actors: &mut Actors, view: &ModelView) {
        self.list_requests(round, actors, view);
        let ids = &view.agents.columns.id;
        let id_of = |actor: usize| ids[actors.indexes[actor] as usize];
        let key_of = |actor: usize| {
            Found::key_of(actors.claimed[actor].offset.length_squared(), id_of(actor))
        };
        for (actor, asked) in self.asked.iter().enumerate() {
            let Some(holder) = asked.map(|asked| &mut self.best_askers[asked as usize]) else {
                continue;
            };
            if *holder == NOBODY || key_of(actor) < key_of(*holder as usize) {
                *holder = actor as u32;
            }
        }

        clear_with_room(&mut self.acts, ids.len());
        self.acts.extend(self.asked.iter().enumerate().map(|(actor, asked)| {
            let Some(asked) = *asked else { return true };
            // Of two who have won each other, only the one with the lower id acts.
            let rival = self.best_askers[actors.indexes[actor] as usize] as usize;
            let yields = actors.indexes.get(rival) == Some(&asked) && id_of(rival) < id_of(actor);
            self.best_askers[asked as usize] == actor as u32 && !yields
        }));
        for &asked in self.asked.iter().flatten() {
            self.best_askers[asked as usize] = NOBODY;
        }

        let mut start = 0;
        for (_, range) in &mut actors.parts {
            let count = self.acts[range.clone()].iter().filter(|&&acts| acts).count();
            *range = start..start + count;
            start += count;
        }
        actors.retain_from(0, |actor| self.acts[actor]);
    }

    fn list_requests(&mut self, round: Round, actors: &Actors, view: &ModelView) {
        let first_obstacle = view.agents.columns.len();
        let first_cell = first_obstacle + view.environment.obstacles.list().len();
        let total = first_cell + view.environment.patch_grid.map_or(0, |grid| grid.cell_count());
        self.best_askers.resize(total, NOBODY);
        clear_with_room(&mut self.asked, first_obstacle);
        for block in actors.blocks(round) {
            let first = block.step.claim.map(|claim| match claim {
                Claim::Patch => first_cell,
                Claim::Sense(sense)
                    if matches!(block.owners.senses[sense].sensed, Sensed::Obstacles(_)) =>
                {
                    first_obstacle
                }
                Claim::Sense(_) => 0,
            });
            self.asked.extend(
                block.owners.claimed.iter().map(|claimed| Some(first? as u32 + claimed.index)),
            );
        }
    }
}
