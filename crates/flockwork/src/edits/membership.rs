//! The general group operations. They work on any agent, whatever its body and mind.

use crate::agents::agent_state::Blackboard;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::decode;
use crate::json::name::{Name, add_name};
use crate::json::quantity::Amount;
use crate::minds::steering::Steering;
use crate::scene::skin::Skin;
use crate::state::State;
use crate::state::archetype::{Archetype, AssignedMind};
use crate::step::trees::CompiledTree;
use flockwork_behavior::Cursor;
use flockwork_reader::Value;
use std::rc::Rc;

const FASTEST: f64 = 1000.0;

impl State {
    /// Those whom an order to a label reaches: its carriers and its hive's members.
    pub fn audience(&self, label: &str) -> Vec<usize> {
        self.slots(&|archetype| archetype.carries(label) || archetype.is_in_hive(label))
    }

    /// Moves agents to changed kinds. It is here that a mind is remembered and resumed.
    /// With `restarts`, a mind that was given before is replaced by a fresh one.
    fn change(
        &mut self,
        slots: &[usize],
        restarts: bool,
        change: &dyn Fn(&mut Archetype),
    ) -> Result<usize> {
        let mut changed: Vec<Option<Archetype>> = vec![None; self.archetypes.list.len()];
        for &slot in slots {
            changed[self.agents.columns.archetype[slot] as usize].get_or_insert_with(|| {
                let mut archetype = self.archetype(slot).clone();
                change(&mut archetype);
                archetype
            });
        }
        changed
            .iter()
            .flatten()
            .try_for_each(|archetype| limits::LABELS.check_len(archetype.groups.len()))?;
        self.archetypes.check_room(changed.iter().flatten().count())?;

        let renumbered: Vec<u32> = changed
            .into_iter()
            .map(|archetype| archetype.map_or(0, |it| self.archetypes.intern(it)))
            .collect();
        for &slot in slots {
            let archetype = &mut self.agents.columns.archetype[slot];
            let old = &self.archetypes.list[*archetype as usize];
            *archetype = renumbered[*archetype as usize];
            let new = &self.archetypes.list[*archetype as usize];
            let Some(life) = self.agents.states.get_mut(slot) else { continue };
            match (&old.assigned, &new.assigned) {
                (None, Some(_)) => {
                    life.remembered = Some(Box::new(std::mem::take(&mut life.blackboard)))
                }
                (Some(_), None) => {
                    life.blackboard = life
                        .remembered
                        .take()
                        .map_or_else(Blackboard::default, |blackboard| *blackboard)
                }
                (Some(_), Some(_)) if restarts => life.blackboard = Blackboard::default(),
                (Some(AssignedMind::Unison), Some(AssignedMind::Tree { .. })) => {
                    let hive = old.hive.as_ref().and_then(|label| self.groups.hive(label));
                    life.blackboard.cursor =
                        hive.map(|hive| hive.cursor.clone()).unwrap_or_default();
                    life.blackboard.finished_leaves.clear();
                }
                _ => continue,
            }
            life.cues.error = None;
        }
        self.recompile().map(|()| slots.len())
    }

    pub fn tag(&mut self, slots: &[usize], label: &Name) -> Result<usize> {
        self.change(slots, false, &|archetype| add_name(&mut archetype.groups, label))
    }

    pub fn untag(&mut self, slots: &[usize], label: &Name) -> Result<usize> {
        self.change(slots, false, &|archetype| archetype.groups.retain(|own| own != label))
    }

    /// The change that takes a kind out of its hive. One that was in unison runs on alone.
    fn departure(&self) -> impl Fn(&mut Archetype) + use<> {
        let groups = self.groups.clone();
        move |archetype| {
            let Some(label) = archetype.hive.take() else { return };
            archetype.speed_factor = 1.0;
            if let Some(name) = groups.hive(&label).and_then(|hive| hive.unison_tree()) {
                archetype.assigned = Some(AssignedMind::Tree { name: name.clone(), label });
            }
        }
    }

    pub fn leave(&mut self, slots: &[usize]) -> Result<usize> {
        self.change(slots, false, &self.departure())
    }

    pub fn join(&mut self, label: &Name, slots: &[usize]) -> Result<usize> {
        let is_unison = self.groups.existing_hive(label).within("label")?.unison;
        let newcomers: Vec<usize> =
            slots.iter().copied().filter(|&slot| !self.archetype(slot).is_in_hive(label)).collect();
        let (elder, depart) = (
            self.slots(&|archetype| archetype.is_in_hive(label)).first().copied(),
            self.departure(),
        );
        self.change(&newcomers, is_unison, &|archetype| {
            depart(archetype);
            archetype.hive = Some(label.clone());
            if is_unison {
                archetype.assigned = Some(AssignedMind::Unison);
            }
        })?;
        if let (true, Some(elder)) = (is_unison, elder) {
            newcomers.iter().for_each(|&slot| self.fall_in(slot, elder));
        }
        Ok(slots.len())
    }

    /// Gives a newcomer what the leaves that it missed gave the others.
    fn fall_in(&mut self, slot: usize, elder: usize) {
        let (columns, states) = (&self.agents.columns, &mut self.agents.states);
        let Blackboard {
            speed_multiplier, is_walking, follows_player, watches_player, target, ..
        } = states[elder].blackboard;
        let target =
            target.map(|target| columns.position(slot) + (target - columns.position(elder)));
        states[slot].blackboard = Blackboard {
            speed_multiplier,
            is_walking,
            follows_player,
            watches_player,
            target,
            ..Blackboard::default()
        };
    }

    fn read_mind(&mut self, mind: &Value, label: &Name) -> Result<AssignedMind> {
        match (mind.text(), mind.members()) {
            (Some(name), _) => {
                let program = CompiledTree::link(name, &self.library)?;
                let name = program.name.clone();
                self.archetypes.learn(program);
                Ok(AssignedMind::Tree { name, label: label.clone() })
            }
            (_, [(key, steering)]) if key == "steering" => {
                Ok(AssignedMind::Steering(Rc::new(Steering::read(steering).within(key)?)))
            }
            (_, [(key, name)]) if key == "brain" => {
                let name: Name = decode::strict(name).within(key)?;
                self.library.check_brain(&name).within(key).map(|()| AssignedMind::Brain(name))
            }
            (_, [(key, _)]) => Err(Error::unknown_key(key, &mut ["steering", "brain"].into_iter())),
            _ => Err(Error::invalid("A mind is a tree's name, { steering } or { brain }.")),
        }
    }

    /// Gives a label's audience a mind, and returns how many they are. It may fail half done.
    pub fn assign(
        &mut self,
        label: &Name,
        mind: &Value,
        skin: Option<&Skin>,
        unison: bool,
    ) -> Result<usize> {
        let mut given = self.read_mind(mind, label).within("mind")?;
        let tree =
            if let AssignedMind::Tree { name, .. } = &given { Some(name.clone()) } else { None };
        if unison {
            if tree.is_none() {
                return Err(Error::invalid("Only a tree can be run in unison.").within("unison"));
            }
            self.groups.register(label, true, None)?;
            given = AssignedMind::Unison;
        }
        let depart = self.departure();
        if let Some(hive) = self.groups.hive_mut(label) {
            (hive.behavior, hive.unison, hive.cursor) = (tree, unison, Cursor::default());
        }
        self.change(&self.audience(label), true, &|archetype| {
            // A hive in unison has one mind, so a member that is given another is out of it.
            if !archetype.is_in_hive(label)
                && (unison || archetype.assigned == Some(AssignedMind::Unison))
            {
                depart(archetype);
            }
            if unison {
                archetype.hive = Some(label.clone());
            }
            archetype.assigned = Some(given.clone());
            archetype.skin = skin.cloned().or(archetype.skin.take());
        })
    }

    /// Gives a label's audience their own minds back, and returns how many had one to get.
    pub fn restore(&mut self, label: &Name) -> Result<usize> {
        let mut slots = self.audience(label);
        slots.retain(|&slot| self.archetype(slot).assigned.is_some());
        self.change(&slots, false, &|archetype| {
            (archetype.assigned, archetype.hive, archetype.speed_factor) = (None, None, 1.0)
        })
    }

    pub fn set_speed(&mut self, label: &Name, factor: Amount) -> Result<usize> {
        if factor.precise() > FASTEST {
            return Err(Error::invalid("A speed factor is at most 1000.").within("factor"));
        }
        self.change(&self.audience(label), false, &|archetype| {
            archetype.speed_factor = factor.get()
        })
    }

    /// Destroys every agent with a label, and every hive. Returns how many of each.
    pub fn nuke(&mut self) -> Result<(usize, usize)> {
        let agents = self.remove(&self.slots(&|archetype| !archetype.groups.is_empty()))?;
        self.leave(&self.slots(&|archetype| archetype.hive.is_some()))?;
        let hives = self.groups.list.iter().filter(|group| group.hive.is_some()).count();
        self.groups.clear();
        self.recompile().map(|()| (agents, hives))
    }
}
