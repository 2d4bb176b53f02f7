//! The hash of the logical state.
//!
//! Golden tests and recordings hold its values, so what goes in, and in which order, is fixed. A
//! new feature may add words only to the hash of a world that uses it.

use crate::agents::agent_state::{Blackboard, StateVisitor};
use crate::agents::groups::Group;
use crate::agents::overrides::Override;
use crate::base::digest::Digest;
use crate::space::obstacles::Obstacle;
use crate::space::variables::Variable;
use crate::state::State;
use crate::state::archetype::{Archetype, MindSpec};
use flockwork_behavior::Cursor;
use glam::Vec2;

/// Stands for a vector or a var that is absent. Nothing finite has these bits.
const NO_VECTOR: u64 = u64::MAX;

/// The state as 16 hexadecimal digits.
pub fn hash(state: &State) -> String {
    let State { environment, agents, .. } = state;
    let columns = &agents.columns;
    let mut digest = Digest::default();
    digest.word(environment.seed.into());
    digest.word(environment.tick);
    digest.word(state.last_id.into());
    digest.word(columns.len() as u64);

    let archetypes: Vec<u64> = state.archetypes.iter().map(archetype_digest).collect();
    let has_overrides = !agents.overrides.is_empty();
    for slot in columns.in_id_order() {
        digest.word(archetypes[columns.archetype_of(slot)] ^ u64::from(columns.id[slot]));
        digest.vector(columns.position(slot));
        digest.vector(columns.direction(slot));
        digest.vector(Vec2::new(columns.speed[slot], 0.0));
        if columns.has_z {
            digest.vector(Vec2::new(columns.z[slot], columns.dir_z[slot]));
        }
        if let Some(agent) = agents.states.get(slot) {
            agent.visit(&mut digest);
        }
        if has_overrides {
            add_overrides(&mut digest, state, slot);
        }
    }
    for obstacle in environment.obstacles.list() {
        add_obstacle(&mut digest, obstacle);
        if columns.has_z {
            let (bottom, top) = obstacle.span.ends();
            digest.number(bottom);
            digest.number(top);
            digest.text(obstacle.settings.shape_name());
        }
    }
    for group in &state.groups.list {
        add_group(&mut digest, group);
    }
    for center in &state.flock_centers {
        digest.vector(center.position);
    }
    if let Some(position) = environment.player.last_position {
        digest.vector(position);
        digest.word(environment.player.is_present.into());
    }
    for variable in columns.vars.iter() {
        add_variable(&mut digest, variable, &mut columns.in_id_order());
    }
    for variable in environment.world_vars.iter().chain(environment.patch_vars.iter()) {
        add_variable(&mut digest, variable, &mut (0..variable.values.len()));
    }
    format!("{:016x}", digest.finish())
}

/// Settings are left out. They count only through what they make agents do.
fn archetype_digest(archetype: &Archetype) -> u64 {
    let (mind_type, mind_name) = match &archetype.assigned {
        None => ("", ""),
        Some(MindSpec::Tree { name, .. }) => ("tree", name.as_str()),
        Some(MindSpec::Unison) => ("unison", ""),
        Some(MindSpec::Steering(_)) => ("steering", ""),
        Some(MindSpec::Brain(name)) => ("brain", name.as_str()),
    };
    let mut digest = Digest::default();
    digest.text(&archetype.prefab);
    digest.text(mind_type);
    digest.text(mind_name);
    digest.text(archetype.skin.as_deref().unwrap_or(""));
    digest.text(archetype.hive.as_deref().unwrap_or(""));
    for label in &archetype.groups {
        digest.text(label);
    }
    digest.vector(Vec2::new(archetype.speed_factor, 0.0));
    digest.finish()
}

fn add_overrides(digest: &mut Digest, state: &State, slot: usize) {
    let archetype = state.archetype_of(slot);
    let Override { velocity, speed_factor } = state.agents.overrides.of(slot);
    if archetype.is_driven {
        digest.vector(velocity.truncate());
        digest.number(velocity.z.into());
    }
    if archetype.has_own_speed {
        digest.number(speed_factor.into());
    }
}

fn add_variable(
    digest: &mut Digest,
    variable: &Variable,
    indexes: &mut dyn Iterator<Item = usize>,
) {
    digest.text(&variable.name);
    for value in indexes.map(|index| variable.values[index]) {
        if value.is_nan() {
            digest.word(NO_VECTOR);
        } else {
            digest.number(value.into());
        }
    }
}

fn add_obstacle(digest: &mut Digest, obstacle: &Obstacle) {
    digest.word(u64::from(obstacle.id) << 1 | u64::from(obstacle.is_solid));
    digest.text(&obstacle.layer);
    for point in &obstacle.shape.points {
        digest.number(point.x);
        digest.number(point.y);
    }
    digest.number(obstacle.shape.rim);
}

fn add_group(digest: &mut Digest, group: &Group) {
    digest.text(&group.label);
    digest.text(group.behavior.as_deref().unwrap_or(""));
    if let Some(hive) = &group.hive {
        digest.word(u64::from(hive.id) << 1 | u64::from(hive.unison));
        digest.text(hive.behavior.as_deref().unwrap_or(""));
        add_cursor(digest, &hive.cursor);
    }
}

fn add_cursor(digest: &mut Digest, cursor: &Cursor) {
    for word in cursor.hash_words() {
        digest.word(word);
    }
}

impl StateVisitor for Digest {
    fn flags(&mut self, flags: &[bool]) {
        let mut bits = 0;
        for (index, &flag) in flags.iter().enumerate() {
            bits |= u64::from(flag) << index;
        }
        self.word(bits);
    }

    fn vector(&mut self, vector: Option<Vec2>) {
        match vector {
            Some(vector) => Digest::vector(self, vector),
            None => self.word(NO_VECTOR),
        }
    }

    fn variable_parts(&mut self, blackboard: &Blackboard) {
        add_cursor(self, &blackboard.cursor);
        self.text(&blackboard.json_memory);
        for &leaf in &blackboard.finished_leaves {
            self.word(leaf.into());
        }
        for &number in &blackboard.number_memory {
            self.number(number);
        }
    }
}
