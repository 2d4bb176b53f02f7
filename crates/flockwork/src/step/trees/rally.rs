//! Where `flock_move` gathers a flock.

use crate::base::random::{Digest, Purpose, Stream};
use crate::json::quantity::Name;
use crate::state::State;
use crate::state::archetype::{Mind, Role};
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

/// The centre is the mean of the members this near a randomly chosen one.
const NEIGHBOURHOOD: f32 = 10.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Rally {
    pub label: Name,
    /// A digest of the members' ids. The centre is chosen anew when it changes.
    pub roll: u64,
    pub size: u32,
    pub centre: Vec2,
}

fn label_of(role: &Role) -> Option<&Name> {
    if let Mind::Tree(mind) = &role.mind { mind.rally.as_ref() } else { None }
}

/// Chooses a centre for each flock whose membership has changed.
pub fn muster(state: &mut State) {
    let mut rallies: Vec<Rally> = Vec::new();
    let columns = &state.agents.columns;
    for label in state.cast.roles.iter().filter_map(label_of) {
        if rallies.iter().any(|rally| rally.label == *label) {
            continue;
        }
        let members: Vec<usize> = columns
            .in_id_order()
            .filter(|&slot| label_of(state.role(slot)) == Some(label))
            .collect();
        let mut roll = Digest::default();
        members.iter().for_each(|&slot| roll.word(columns.id[slot].into()));
        let kept = state.rallies.iter().find(|rally| rally.label == *label && rally.roll == roll.0);
        let centre = kept.map_or_else(|| choose_centre(state, &members), |rally| rally.centre);
        rallies.push(Rally {
            label: label.clone(),
            roll: roll.0,
            size: members.len() as u32,
            centre,
        });
    }
    state.rallies = rallies;
}

fn choose_centre(state: &State, members: &[usize]) -> Vec2 {
    let (columns, field) = (&state.agents.columns, &state.field);
    let mut stream = Stream::new(field.seed, columns.id[members[0]], Purpose::Rally, field.tick);
    let chosen = members[stream.below(members.len() as u32) as usize];
    let near = members
        .iter()
        .map(|&slot| columns.at(slot))
        .filter(|at| at.distance(columns.at(chosen)) <= NEIGHBOURHOOD);
    let (sum, count) =
        near.fold((DVec2::ZERO, 0.0), |(sum, count), at| (sum + at.as_dvec2(), count + 1.0));
    let mean = (sum / count).as_vec2();
    field.terrain(state.role(chosen).radius).way_out(mean, &|_| true).unwrap_or(mean)
}
