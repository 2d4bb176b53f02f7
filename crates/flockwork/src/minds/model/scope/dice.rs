//! The keys of dice. What goes into a key, and in which order, is part of every saved run.

use super::{ModelScope, Purpose};
use crate::base::digest::Digest;
use crate::minds::model::declarations::Holder;
use crate::minds::model::input::{AgentValue, CellValue, Input, MemberSet, Whose};
use flockwork_formula::{Binary, Error, Graph, Level, Node, Result, SetId};

impl ModelScope<'_> {
    /// The bits that tell the members of a set apart.
    pub(super) fn member_key(&mut self, set: SetId, graph: &mut Graph) -> Node {
        let input = match self.reads.sets[set as usize] {
            MemberSet::Sense(sense) if self.context.senses_obstacles(sense) => {
                Input::ObstacleKey(Whose::Member)
            }
            MemberSet::Sense(_) | MemberSet::Agents(_) => {
                Input::Agent(Whose::Member, AgentValue::Key)
            }
            MemberSet::Patches => Input::Cell(Whose::Member, CellValue::Key),
        };
        self.input(input, Level::Member(set), graph)
    }

    /// The key of the roll that has this number in its formula.
    pub(super) fn key_of_roll(
        &mut self,
        roll: u32,
        over: Option<SetId>,
        graph: &mut Graph,
    ) -> Result<Node> {
        let mut key = match (self.context.purpose, self.context.holder) {
            (Purpose::Measure, _) => return Err(Error::invalid("A measure cannot roll dice.")),
            (Purpose::Color, _) => {
                let cause = "A colour cannot roll dice. Colour by a var that starts at a roll.";
                return Err(Error::invalid(cause));
            }
            (Purpose::Radius, _) => {
                return Err(Error::invalid("A sense's radius cannot roll dice."));
            }
            (_, Holder::Agents) => {
                self.input(Input::Agent(Whose::Own, AgentValue::Key), Level::Owner, graph)
            }
            (_, Holder::Patches) => {
                self.input(Input::Cell(Whose::Own, CellValue::Key), Level::Owner, graph)
            }
            (_, Holder::World) => graph.constant(0.0),
        };
        // Two salts make 64 bits, so that no two rolls of a run are likely to share them.
        for half in 0..2 {
            let mut place = Digest::default();
            place.text(self.pointer);
            if let Some(leaf) = self.context.leaf {
                place.word(leaf.into());
            }
            place.word(u64::from(roll) << 1 | half);
            let salt = self.input(Input::Salt(place.finish()), Level::Uniform, graph);
            key = graph.binary(Binary::Stir, key, salt);
        }
        if self.context.is_for_children {
            let child = self.input(Input::ChildIndex, Level::Owner, graph);
            key = graph.binary(Binary::Stir, key, child);
        }
        if let Some(set) = over {
            let member = self.member_key(set, graph);
            key = graph.binary(Binary::Stir, key, member);
        }
        Ok(key)
    }
}
