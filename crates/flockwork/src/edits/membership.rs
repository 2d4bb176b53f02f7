//! The general group operations. They work on any agent, whatever its body and mind.

use crate::agents::agent_state::Board;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::decode;
use crate::json::quantity::{Amount, Name};
use crate::minds::steering::Steering;
use crate::save::Stored;
use crate::scene::Skin;
use crate::state::State;
use crate::state::archetype::{Given, Kind, add_label};
use crate::step::trees::Program;
use flockwork_behavior::Cursor;
use flockwork_reader::Value;

const FASTEST: f64 = 1000.0;

impl State {
    /// Those whom an order to a label reaches: its carriers and its hive's members.
    pub fn audience(&self, label: &str) -> Vec<usize> {
        self.slots(&|kind| kind.carries(label) || kind.is_in_hive(label))
    }

    /// Moves agents to changed kinds. It is here that a mind is remembered and resumed.
    /// With `restarts`, a mind that was given before is replaced by a fresh one.
    fn change(
        &mut self,
        slots: &[usize],
        restarts: bool,
        change: &dyn Fn(&mut Kind),
    ) -> Result<usize> {
        let mut changed: Vec<Option<Kind>> = vec![None; self.cast.kinds.len()];
        for &slot in slots {
            changed[self.agents.columns.kind[slot] as usize].get_or_insert_with(|| {
                let mut kind = self.kind(slot).clone();
                change(&mut kind);
                kind
            });
        }
        changed
            .iter()
            .flatten()
            .try_for_each(|kind| limits::LABELS.check_len(kind.groups.len()))?;
        self.cast.check_room(changed.iter().flatten().count())?;

        let renumbered: Vec<u32> =
            changed.into_iter().map(|kind| kind.map_or(0, |it| self.cast.intern(it))).collect();
        for &slot in slots {
            let kind = &mut self.agents.columns.kind[slot];
            let old = &self.cast.kinds[*kind as usize];
            *kind = renumbered[*kind as usize];
            let new = &self.cast.kinds[*kind as usize];
            let Some(life) = self.agents.lives.get_mut(slot) else { continue };
            match (&old.given, &new.given) {
                (None, Some(_)) => {
                    life.remembered = Some(Box::new(std::mem::take(&mut life.board)))
                }
                (Some(_), None) => {
                    life.board = life.remembered.take().map_or_else(Board::default, |board| *board)
                }
                (Some(_), Some(_)) if restarts => life.board = Board::default(),
                (Some(Given::Unison), Some(Given::Tree { .. })) => {
                    let hive = old.hive.as_ref().and_then(|label| self.groups.hive(label));
                    life.board.place = hive.map(|hive| hive.place.clone()).unwrap_or_default();
                    life.board.finished.clear();
                }
                _ => continue,
            }
            life.signs.error = None;
        }
        self.recast().map(|()| slots.len())
    }

    pub fn tag(&mut self, slots: &[usize], label: &Name) -> Result<usize> {
        self.change(slots, false, &|kind| add_label(&mut kind.groups, label))
    }

    pub fn untag(&mut self, slots: &[usize], label: &Name) -> Result<usize> {
        self.change(slots, false, &|kind| kind.groups.retain(|own| own != label))
    }

    /// The change that takes a kind out of its hive. One that was in unison runs on alone.
    fn departure(&self) -> impl Fn(&mut Kind) + use<> {
        let groups = self.groups.clone();
        move |kind| {
            let Some(label) = kind.hive.take() else { return };
            kind.factor = 1.0;
            if let Some(name) = groups.hive(&label).and_then(|hive| hive.unison_tree()) {
                kind.given = Some(Given::Tree { name: name.clone(), label });
            }
        }
    }

    pub fn leave(&mut self, slots: &[usize]) -> Result<usize> {
        self.change(slots, false, &self.departure())
    }

    pub fn join(&mut self, label: &Name, slots: &[usize]) -> Result<usize> {
        let is_unison = self.groups.existing_hive(label).within("label")?.unison;
        let newcomers: Vec<usize> =
            slots.iter().copied().filter(|&slot| !self.kind(slot).is_in_hive(label)).collect();
        let (elder, depart) =
            (self.slots(&|kind| kind.is_in_hive(label)).first().copied(), self.departure());
        self.change(&newcomers, is_unison, &|kind| {
            depart(kind);
            kind.hive = Some(label.clone());
            if is_unison {
                kind.given = Some(Given::Unison);
            }
        })?;
        if let (true, Some(elder)) = (is_unison, elder) {
            newcomers.iter().for_each(|&slot| self.fall_in(slot, elder));
        }
        Ok(slots.len())
    }

    /// Gives a newcomer what the leaves that it missed gave the others.
    fn fall_in(&mut self, slot: usize, elder: usize) {
        let (columns, lives) = (&self.agents.columns, &mut self.agents.lives);
        let Board { multiplier, is_walking, follows_player, watches_player, target, .. } =
            lives[elder].board;
        let target = target.map(|target| columns.at(slot) + (target - columns.at(elder)));
        lives[slot].board = Board {
            multiplier,
            is_walking,
            follows_player,
            watches_player,
            target,
            ..Board::default()
        };
    }

    fn read_mind(&mut self, mind: &Value, label: &Name) -> Result<Given> {
        match (mind.text(), mind.members()) {
            (Some(name), _) => {
                let program = Program::link(name, &self.library)?;
                let name = program.name.clone();
                self.cast.learn(program);
                Ok(Given::Tree { name, label: label.clone() })
            }
            (_, [(key, steering)]) if key == "steering" => {
                Ok(Given::Steering(Stored::new(Steering::read(steering).within(key)?)))
            }
            (_, [(key, name)]) if key == "brain" => {
                let name: Name = decode::strict(name).within(key)?;
                self.library.check_brain(&name).within(key).map(|()| Given::Brain(name))
            }
            (_, [(key, _)]) => {
                Err(decode::unknown_key(key, &mut ["steering", "brain"].into_iter()))
            }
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
        let tree = if let Given::Tree { name, .. } = &given { Some(name.clone()) } else { None };
        if unison {
            if tree.is_none() {
                return Err(Error::invalid("Only a tree can be run in unison.").within("unison"));
            }
            self.groups.register(label, true, None)?;
            given = Given::Unison;
        }
        let depart = self.departure();
        if let Some(hive) = self.groups.hive_mut(label) {
            (hive.behavior, hive.unison, hive.place) = (tree, unison, Cursor::default());
        }
        self.change(&self.audience(label), true, &|kind| {
            // A hive in unison has one mind, so a member that is given another is out of it.
            if !kind.is_in_hive(label) && (unison || kind.given == Some(Given::Unison)) {
                depart(kind);
            }
            if unison {
                kind.hive = Some(label.clone());
            }
            kind.given = Some(given.clone());
            kind.skin = skin.cloned().or(kind.skin.take());
        })
    }

    /// Gives a label's audience their own minds back, and returns how many had one to get.
    pub fn restore(&mut self, label: &Name) -> Result<usize> {
        let mut slots = self.audience(label);
        slots.retain(|&slot| self.kind(slot).given.is_some());
        self.change(&slots, false, &|kind| (kind.given, kind.hive, kind.factor) = (None, None, 1.0))
    }

    pub fn set_speed(&mut self, label: &Name, factor: Amount) -> Result<usize> {
        if factor.0 > FASTEST {
            return Err(Error::invalid("A speed factor is at most 1000.").within("factor"));
        }
        self.change(&self.audience(label), false, &|kind| kind.factor = factor.get())
    }

    /// Destroys every agent with a label, and every hive. Returns how many of each.
    pub fn nuke(&mut self) -> Result<(usize, usize)> {
        let agents = self.remove(&self.slots(&|kind| !kind.groups.is_empty()))?;
        self.leave(&self.slots(&|kind| kind.hive.is_some()))?;
        let hives = self.groups.list.iter().filter(|group| group.hive.is_some()).count();
        self.groups.clear();
        self.recast().map(|()| (agents, hives))
    }
}
