//! Edits that make, wound and remove agents.

use crate::agents::agent_state::{AgentState, Instigator};
use crate::base::error::{Result, Within};
use crate::base::limits;
use crate::base::math::direction;
use crate::base::random::{Purpose, RandomStream};
use crate::bodies::{BodySettings, Region};
use crate::scene::format::Spawn;
use crate::scene::prefab::Prefab;
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::step::trees::CompiledTree;
use std::ops::Range;

impl State {
    /// Checks that a prefab's mind exists, and compiles its tree if it has one.
    pub(super) fn own_program(&self, prefab: &Prefab) -> Result<Option<CompiledTree>> {
        if let Some(brain) = &prefab.brain {
            self.library.check_brain(brain).within("brain")?;
        }
        prefab
            .behavior
            .as_ref()
            .map(|name| CompiledTree::link(name, &self.library))
            .transpose()
            .within("behavior")
    }

    /// Makes agents, and returns their ids.
    pub fn spawn(&mut self, spawn: &Spawn) -> Result<Range<u32>> {
        let count = u64::from(spawn.count);
        limits::AGENTS.check(self.agents.columns.len() as u64 + count).within("count")?;
        limits::IDS.check(u64::from(self.last_id) + count).within("count")?;
        self.library.prefab_entry(&spawn.prefab).within("prefab")?;
        let crate::scene::library::ResolvedPrefab { name, settings: prefab } =
            self.library.prefab(&spawn.prefab)?;
        let program = self.own_program(&prefab).within(&name).within("prefabs")?;
        let (bounds, radius) = (self.environment.bounds, prefab.body.radius().get());
        let region = Region::of(spawn, &bounds, radius)?;
        let (seed, ids) = (self.environment.seed, self.last_id + 1..self.last_id + 1 + spawn.count);
        if ids.is_empty() {
            return Ok(ids);
        }
        // Part 0 of an agent's stream places it, and part 1 turns it.
        let stream = |id, part| RandomStream::new(seed, id, Purpose::Spawn, part);
        let places = match prefab.body {
            BodySettings::Bird(_) => None,
            ref body => {
                let gathers = matches!(body, BodySettings::Walker(_));
                Some(region.place_solids(
                    self,
                    (radius, gathers),
                    &mut ids.clone().map(|id| stream(id, 0)),
                )?)
            }
        };
        let archetype = Archetype::new(name, prefab);
        let is_new = !self.archetypes.list.contains(&archetype);
        self.archetypes.check_room(is_new.into())?;

        let has_life = places.is_some()
            || archetype.settings.behavior.is_some()
            || archetype.settings.brain.is_some();
        let (archetype, speed) =
            (self.archetypes.intern(archetype), spawn.speed.map_or(0.0, |speed| speed.get()));
        self.agents.reserve(ids.len(), has_life);
        for (index, id) in ids.clone().enumerate() {
            let at = places
                .as_ref()
                .map_or_else(|| region.sample(&bounds, &mut stream(id, 0)), |places| places[index]);
            let dir = spawn
                .heading
                .map_or_else(|| stream(id, 1).direction(), |heading| direction(heading.get()));
            let slot = self.agents.push(crate::agents::columns::Row {
                id,
                archetype,
                position: at,
                direction: dir,
                speed,
            });
            if has_life {
                self.agents.ensure_state(slot);
            }
        }
        self.last_id = ids.end - 1;
        if is_new {
            program.into_iter().for_each(|program| self.archetypes.learn(program));
            self.recompile()?;
        }
        Ok(ids)
    }

    /// Removes agents, and returns how many.
    pub fn remove(&mut self, slots: &[usize]) -> Result<usize> {
        self.agents.remove(slots);
        self.recompile().map(|()| slots.len())
    }

    fn life(&mut self, slot: usize) -> &mut AgentState {
        self.agents.ensure_state(slot)
    }

    pub fn hit(&mut self, slot: usize, damage: f32) -> Result<()> {
        let (archetype, stamp) = (self.archetype(slot).clone(), self.environment.timestamp());
        let behind = self.agents.columns.position(slot)
            - self.agents.columns.direction(slot) * (2.0 * self.role(slot).radius);
        let instigator = match self.environment.player.last_position {
            Some(_) if self.environment.player.is_present => Instigator::Player,
            last => Instigator::Point(last.unwrap_or(behind)),
        };
        // A hive in unison passes the stimulus on to all of its members.
        let hive = archetype
            .hive
            .as_ref()
            .filter(|label| self.groups.hive(label).is_some_and(|hive| hive.unison));
        for member in
            hive.map_or_else(|| vec![slot], |label| self.slots(&|other| other.is_in_hive(label)))
        {
            let (life, victim) = (self.life(member), &archetype.settings);
            life.is_fleeing |= victim.flee_on_hit.is_some();
            life.is_attacking |= victim.attack_on_hit.is_some();
            life.blackboard.follows_player |= victim.attack_on_hit.is_some();
            if victim.flee_on_hit.is_some() || victim.attack_on_hit.is_some() {
                life.instigator = Some(instigator);
            }
        }
        let life = self.life(slot);
        life.damage += damage;
        life.cues.hurt = stamp;
        if life.damage >= archetype.settings.health.get() {
            self.remove(&[slot])?;
        }
        Ok(())
    }
}
