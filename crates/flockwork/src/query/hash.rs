//! The hash of the logical state. Golden tests and recordings hold its values, so what goes in
//! is fixed: a new feature may add words only to the hash of a world that uses it.

use crate::agents::agent_state::{Blackboard, StateVisitor};
use crate::base::digest::Digest;
use crate::state::State;
use crate::state::archetype::{Archetype, AssignedMind};
use glam::Vec2;

impl StateVisitor for Digest {
    fn flags(&mut self, flags: &[bool]) {
        self.word(flags.iter().rfold(0, |word, &flag| word << 1 | u64::from(flag)));
    }

    fn vector(&mut self, vector: Option<Vec2>) {
        // No finite vector has these bits.
        match vector {
            Some(vector) => Digest::vector(self, vector),
            None => self.word(u64::MAX),
        }
    }

    fn variable_parts(&mut self, blackboard: &Blackboard) {
        blackboard.cursor.hash_words().for_each(|word| self.word(word));
        self.text(&blackboard.json_memory);
        blackboard.finished_leaves.iter().for_each(|&leaf| self.word(leaf.into()));
        blackboard.number_memory.iter().for_each(|number| self.word((number + 0.0).to_bits()));
    }
}

fn of_kind(archetype: &Archetype) -> u64 {
    let mut digest = Digest::default();
    let (mind, name) = match &archetype.assigned {
        None => ("", ""),
        Some(AssignedMind::Tree { name, .. }) => ("tree", &**name),
        Some(AssignedMind::Unison) => ("unison", ""),
        Some(AssignedMind::Steering(_)) => ("steering", ""),
        Some(AssignedMind::Brain(name)) => ("brain", &**name),
    };
    let (skin, hive) =
        (archetype.skin.as_deref().unwrap_or(""), archetype.hive.as_deref().unwrap_or(""));
    [&*archetype.prefab, mind, name, skin, hive].into_iter().for_each(|text| digest.text(text));
    archetype.groups.iter().for_each(|label| digest.text(label));
    digest.vector(Vec2::new(archetype.speed_factor, 0.0));
    digest.finish()
}

impl State {
    pub fn hash(&self) -> String {
        let (mut digest, environment, columns) =
            (Digest::default(), &self.environment, &self.agents.columns);
        [environment.seed.into(), environment.tick, self.last_id.into(), columns.len() as u64]
            .into_iter()
            .for_each(|word| digest.word(word));
        let archetypes: Vec<u64> = self.archetypes.list.iter().map(of_kind).collect();
        for slot in columns.in_id_order() {
            digest.word(archetypes[columns.archetype[slot] as usize] ^ u64::from(columns.id[slot]));
            digest.vector(columns.position(slot));
            digest.vector(columns.direction(slot));
            digest.vector(Vec2::new(columns.speed[slot], 0.0));
            if let Some(life) = self.agents.states.get(slot) {
                life.visit(&mut digest);
            }
        }
        for obstacle in environment.obstacles.list() {
            digest.word(u64::from(obstacle.id) << 1 | u64::from(obstacle.is_solid));
            digest.text(&obstacle.layer);
            let numbers = obstacle.shape.points.iter().flat_map(|point| point.to_array());
            numbers
                .chain([obstacle.shape.rim])
                .for_each(|number| digest.word((number + 0.0).to_bits()));
        }
        for group in &self.groups.list {
            digest.text(&group.label);
            digest.text(group.behavior.as_deref().unwrap_or(""));
            if let Some(hive) = &group.hive {
                digest.word(u64::from(hive.id) << 1 | u64::from(hive.unison));
                digest.text(hive.behavior.as_deref().unwrap_or(""));
                hive.cursor.hash_words().for_each(|word| digest.word(word));
            }
        }
        self.flock_centers.iter().for_each(|rally| digest.vector(rally.position));
        if let Some(place) = environment.player.last_position {
            digest.vector(place);
            digest.word(environment.player.is_present.into());
        }
        format!("{:016x}", digest.finish())
    }
}
