//! The `spawn` of steps: it lists the children that are to be born at the end of the tick.

use super::UpdateContext;
use super::round::{Actors, Block, Round};
use crate::base::memory::clear_with_room;
use crate::minds::model::declarations::Holder;
use crate::minds::model::evaluator::{BLOCK_SIZE, Claimed, Owners};
use crate::minds::model::formulas::Formulas;
use crate::minds::model::steps::Litter;
use glam::Vec3;
use std::ops::Range;

/// Room is made beforehand for this many children, or for one of each possible parent if that is fewer.
/// A tick with more grows a population, or else is one of many that are alike.
const USUAL_MOST_CHILDREN: usize = 4096;

#[derive(Clone, Default)]
pub struct Child {
    /// An index into the model's blueprints.
    pub prefab: usize,
    /// The id of its parent, unless that is a patch or the world.
    pub parent: Option<u32>,
    pub place: Birthplace,
    /// In radians; random unless given.
    pub heading: Option<f32>,
    pub pitch: Option<f32>,
    /// The range of its vars in [`Litters::vars`].
    pub vars: Range<usize>,
}

#[derive(Clone, Copy, Default)]
pub enum Birthplace {
    At(Vec3),
    /// Wherever the agent in this slot ends the tick.
    WithParent(usize),
    #[default]
    Anywhere,
}

#[derive(Default)]
pub struct Litters {
    /// In the order of their birth: by round, then by their parents' ids.
    pub children: Vec<Child>,
    /// Pairs of a var and its starting value.
    pub vars: Vec<(usize, f32)>,
    /// Whether more children were asked for than could ever be born.
    pub is_cut_short: bool,
    most_children: usize,
    /// By actor: the range of its children in `children`.
    ranges: Vec<Range<usize>>,
    /// The actors who have children: each one's id above its index, so that they sort by id.
    parents: Vec<u64>,
    pending: PendingChildren,
}

/// Children whose formulas are still to be worked out. Each list has an item for each of them.
#[derive(Default)]
struct PendingChildren {
    parents: Vec<u32>,
    claimed: Vec<Claimed>,
    /// Which of its parent's children it is.
    sibling_indexes: Vec<u32>,
    /// Its index in `children`.
    indexes: Vec<usize>,
}

impl PendingChildren {
    fn clear(&mut self) {
        clear_with_room(&mut self.parents, BLOCK_SIZE);
        clear_with_room(&mut self.claimed, BLOCK_SIZE);
        clear_with_room(&mut self.sibling_indexes, BLOCK_SIZE);
        clear_with_room(&mut self.indexes, BLOCK_SIZE);
    }
}

impl Litters {
    /// No more than `max_agents` can be born, whoever dies. So no more are listed, however many a
    /// formula asks for.
    pub fn begin_tick(&mut self, max_agents: usize) {
        self.children.clear();
        self.vars.clear();
        self.is_cut_short = false;
        self.most_children = max_agents;
    }

    /// Lists the children of a round's actors.
    #[inline(never)]
    pub fn conceive(
        &mut self,
        round: Round,
        actors: &Actors,
        most_actors: usize,
        context: &mut UpdateContext,
    ) {
        let litters = round.steps().filter_map(|(_, step)| step.litter.as_ref());
        let Some(most_vars) = litters.map(|litter| litter.vars.len()).max() else { return };
        let room = most_actors.min(USUAL_MOST_CHILDREN);
        self.children.reserve(room);
        self.vars.reserve(room * most_vars);
        clear_with_room(&mut self.parents, room);
        clear_with_room(&mut self.ranges, room);
        self.pending.clear();

        self.ranges.resize(actors.indexes.len(), 0..0);
        let with_litters =
            || actors.blocks(round).filter_map(|block| Some((block.step.litter.as_ref()?, block)));
        for (litter, block) in with_litters() {
            self.count_children(round.holder, litter, &block, context);
        }
        self.place_in_order();
        for (litter, block) in with_litters() {
            for (owner, &parent) in block.owners.indexes.iter().enumerate() {
                for (sibling_index, index) in (0..).zip(self.ranges[block.first + owner].clone()) {
                    self.pending.parents.push(parent);
                    self.pending.claimed.extend(block.owners.claimed.get(owner));
                    self.pending.sibling_indexes.push(sibling_index);
                    self.pending.indexes.push(index);
                    if self.pending.indexes.len() == BLOCK_SIZE {
                        self.describe_pending(round.holder, litter, &block, context);
                    }
                }
            }
            self.describe_pending(round.holder, litter, &block, context);
        }
    }

    /// Gives each actor of a block a range of the right length, which still starts at 0.
    fn count_children(
        &mut self,
        holder: Holder,
        litter: &Litter,
        block: &Block,
        context: &mut UpdateContext,
    ) {
        let counts = litter.count.as_ref().map(|formulas| {
            context.evaluator.run(formulas, &block.owners, &context.stores.view());
            context.evaluator.read(formulas, Formulas::ONLY)
        });
        for (owner, &index) in block.owners.indexes.iter().enumerate() {
            // A cast rounds down, and takes anything under 1 to 0.
            let count = counts.map_or(1, |counts| counts.number(owner).unwrap_or(0.0) as usize);
            if count > 0 {
                let id = if holder == Holder::Agents {
                    context.stores.agents.columns.id[index as usize]
                } else {
                    index
                };
                let actor = block.first + owner;
                self.ranges[actor] = 0..count;
                self.parents.push(u64::from(id) << 32 | actor as u64);
            }
        }
    }

    /// Moves the ranges to their places in `children`, and cuts off those that there is no room for.
    fn place_in_order(&mut self) {
        self.parents.sort_unstable();
        let mut end = self.children.len();
        for &parent in &self.parents {
            let range = &mut self.ranges[parent as u32 as usize];
            let room = self.most_children - end;
            self.is_cut_short |= range.len() > room;
            *range = end..end + range.len().min(room);
            end = range.end;
        }
        self.children.resize(end, Child::default());
    }

    fn describe_pending(
        &mut self,
        holder: Holder,
        litter: &Litter,
        block: &Block,
        context: &mut UpdateContext,
    ) {
        let PendingChildren { parents, claimed, sibling_indexes, indexes } = &self.pending;
        if parents.is_empty() {
            return;
        }
        let owners = Owners {
            claimed,
            child_indexes: sibling_indexes,
            ..Owners::new(parents, block.owners.senses)
        };
        context.evaluator.run(&litter.formulas, &owners, &context.stores.view());
        let ids = &context.stores.agents.columns.id;
        let read = |output| context.evaluator.read(&litter.formulas, output);
        for (owner, (&parent, &index)) in parents.iter().zip(indexes).enumerate() {
            let parents_place = match (holder, context.model.patch_grid) {
                (Holder::Agents, _) => Birthplace::WithParent(parent as usize),
                (Holder::Patches, Some(grid)) => {
                    Birthplace::At(grid.middle(parent as usize).extend(0.0))
                }
                _ => Birthplace::Anywhere,
            };
            let first_var = self.vars.len();
            self.vars.extend(
                litter
                    .vars
                    .iter()
                    .map(|write| (write.var, read(write.value).number(owner).unwrap_or(0.0))),
            );
            self.children[index] = Child {
                prefab: litter.prefab,
                parent: (holder == Holder::Agents).then(|| ids[parent as usize]),
                place: litter
                    .at
                    .and_then(|at| read(at).vector(owner))
                    .map_or(parents_place, Birthplace::At),
                heading: litter.heading.and_then(|heading| read(heading).number(owner)),
                pitch: litter.pitch.and_then(|pitch| read(pitch).number(owner)),
                vars: first_var..self.vars.len(),
            };
        }
        self.pending.clear();
    }
}
