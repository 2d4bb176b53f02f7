//! Where `flock_move` gathers a flock.

use crate::agents::flock_center::FlockCenter;
use crate::base::digest::Digest;
use crate::base::random::{Purpose, RandomStream};
use crate::json::name::Name;
use crate::state::State;
use crate::state::archetype::{CompiledArchetype, Mind};
use glam::{DVec2, Vec2};

/// The centre is the mean of the members this near a randomly chosen one.
const NEIGHBOURHOOD: f32 = 10.0;

fn label_of(role: &CompiledArchetype) -> Option<&Name> {
    if let Mind::Tree(mind) = &role.mind { mind.rally.as_ref() } else { None }
}

/// Chooses a centre for each flock whose membership has changed.
pub fn update_flock_centers(state: &mut State) {
    let mut flock_centers: Vec<FlockCenter> = Vec::new();
    let columns = &state.agents.columns;
    for label in state.archetypes.compiled.iter().filter_map(label_of) {
        if flock_centers.iter().any(|rally| rally.label == *label) {
            continue;
        }
        let members: Vec<usize> = columns
            .in_id_order()
            .filter(|&slot| label_of(state.role(slot)) == Some(label))
            .collect();
        let mut roll = Digest::default();
        members.iter().for_each(|&slot| roll.word(columns.id[slot].into()));
        let roll = roll.finish();
        let kept = state
            .flock_centers
            .iter()
            .find(|rally| rally.label == *label && rally.members_digest == roll);
        let centre = kept.map_or_else(|| choose_centre(state, &members), |rally| rally.position);
        flock_centers.push(FlockCenter {
            label: label.clone(),
            members_digest: roll,
            member_count: members.len() as u32,
            position: centre,
        });
    }
    state.flock_centers = flock_centers;
}

fn choose_centre(state: &State, members: &[usize]) -> Vec2 {
    let (columns, environment) = (&state.agents.columns, &state.environment);
    let mut stream = RandomStream::new(
        environment.seed,
        columns.id[members[0]],
        Purpose::FlockCenter,
        environment.tick,
    );
    let chosen = members[stream.below(members.len() as u32) as usize];
    let near = members
        .iter()
        .map(|&slot| columns.position(slot))
        .filter(|at| at.distance(columns.position(chosen)) <= NEIGHBOURHOOD);
    let (sum, count) =
        near.fold((DVec2::ZERO, 0.0), |(sum, count), at| (sum + at.as_dvec2(), count + 1.0));
    let mean = (sum / count).as_vec2();
    environment
        .terrain(state.role(chosen).radius)
        .nearest_free_place(mean, &|_| true)
        .unwrap_or(mean)
}
