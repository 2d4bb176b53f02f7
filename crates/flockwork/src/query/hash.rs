//! The hash of the logical state. Golden tests and recordings hold its values, so what goes in
//! is fixed: a new feature may add words only to the hash of a world that uses it.

use crate::agents::agent_state::{Board, Visitor};
use crate::base::random::Digest;
use crate::state::State;
use crate::state::archetype::{Given, Kind};
use glam::Vec2;

impl Visitor for Digest {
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

    fn rest(&mut self, board: &Board) {
        board.place.hash_words().for_each(|word| self.word(word));
        self.text(&board.json);
        board.finished.iter().for_each(|&leaf| self.word(leaf.into()));
        board.numbers.iter().for_each(|number| self.word((number + 0.0).to_bits()));
    }
}

fn of_kind(kind: &Kind) -> u64 {
    let mut digest = Digest::default();
    let (mind, name) = match &kind.given {
        None => ("", ""),
        Some(Given::Tree { name, .. }) => ("tree", &**name),
        Some(Given::Unison) => ("unison", ""),
        Some(Given::Steering(_)) => ("steering", ""),
        Some(Given::Brain(name)) => ("brain", &**name),
    };
    let (skin, hive) = (kind.skin.as_deref().unwrap_or(""), kind.hive.as_deref().unwrap_or(""));
    [&*kind.prefab, mind, name, skin, hive].into_iter().for_each(|text| digest.text(text));
    kind.groups.iter().for_each(|label| digest.text(label));
    digest.vector(Vec2::new(kind.factor, 0.0));
    digest.0
}

impl State {
    pub fn hash(&self) -> String {
        let (mut digest, field, columns) = (Digest::default(), &self.field, &self.agents.columns);
        [field.seed.into(), field.tick, self.last_id.into(), columns.len() as u64]
            .into_iter()
            .for_each(|word| digest.word(word));
        let kinds: Vec<u64> = self.cast.kinds.iter().map(of_kind).collect();
        for slot in columns.in_id_order() {
            digest.word(kinds[columns.kind[slot] as usize] ^ u64::from(columns.id[slot]));
            digest.vector(columns.at(slot));
            digest.vector(columns.dir(slot));
            digest.vector(Vec2::new(columns.speed[slot], 0.0));
            if let Some(life) = self.agents.lives.get(slot) {
                life.visit(&mut digest);
            }
        }
        for obstacle in field.obstacles.list() {
            digest.word(u64::from(obstacle.id) << 1 | u64::from(obstacle.is_solid()));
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
                hive.place.hash_words().for_each(|word| digest.word(word));
            }
        }
        self.rallies.iter().for_each(|rally| digest.vector(rally.centre));
        if let Some(place) = field.player.place {
            digest.vector(place);
            digest.word(field.player.is_present.into());
        }
        format!("{:016x}", digest.0)
    }
}
