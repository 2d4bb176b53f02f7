//! Chooses where `flock_move` gathers each flock.

use crate::agents::columns::Columns;
use crate::agents::flock_center::FlockCenter;
use crate::base::digest::Digest;
use crate::base::random::Purpose;
use crate::json::name::Name;
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::compiled_archetype::CompiledArchetype;
use glam::{DVec2, Vec2};

/// The centre is the mean position of the members that are this near a randomly chosen one. So a
/// flock in two far-apart halves meets at one of them, and not in the empty middle.
const NEIGHBORHOOD_RADIUS: f32 = 10.0;

fn flock_label(archetype: &CompiledArchetype) -> Option<&Name> {
    archetype.tree_mind()?.flock_label.as_ref()
}

/// Each label that agents gather under, with the slots of its members in id order.
fn flocks<'a>(columns: &Columns, archetypes: &'a ArchetypeTable) -> Vec<(&'a Name, Vec<usize>)> {
    let mut flocks: Vec<(&Name, Vec<usize>)> = Vec::new();
    let mut flock_of_archetype = Vec::new();
    for (index, archetype) in archetypes.compiled.iter().enumerate() {
        let Some(label) = flock_label(archetype) else { continue };
        let flock = flocks.iter().position(|(known, _)| *known == label).unwrap_or(flocks.len());
        if flock == flocks.len() {
            flocks.push((label, Vec::new()));
        }
        flock_of_archetype.resize(archetypes.compiled.len(), None);
        flock_of_archetype[index] = Some(flock);
    }
    if flocks.is_empty() {
        return flocks;
    }
    for slot in columns.in_id_order() {
        if let Some(flock) = flock_of_archetype[columns.archetype_of(slot)] {
            let (_, members) = &mut flocks[flock];
            members.push(slot);
        }
    }
    flocks
}

/// Chooses a centre for each flock whose members have changed, and drops those that have none.
pub fn update_flock_centers(
    centers: &mut Vec<FlockCenter>,
    columns: &Columns,
    archetypes: &ArchetypeTable,
    environment: &Environment,
) {
    let old_centers = std::mem::take(centers);
    for (label, members) in flocks(columns, archetypes) {
        let mut digest = Digest::default();
        for &slot in &members {
            digest.word(columns.id[slot].into());
        }
        let members_digest = digest.finish();
        let unchanged = old_centers
            .iter()
            .find(|old| old.label == *label && old.members_digest == members_digest);
        centers.push(FlockCenter {
            label: label.clone(),
            members_digest,
            member_count: members.len() as u32,
            position: match unchanged {
                Some(old) => old.position,
                None => choose_center(&members, columns, archetypes, environment),
            },
        });
    }
}

/// `members` has at least one slot, and is in id order.
fn choose_center(
    members: &[usize],
    columns: &Columns,
    archetypes: &ArchetypeTable,
    environment: &Environment,
) -> Vec2 {
    let mut stream = environment.random_stream(columns.id[members[0]], Purpose::FlockCenter);
    let chosen = members[stream.below(members.len() as u32) as usize];
    let origin = columns.position(chosen);
    let mut sum = DVec2::ZERO;
    let mut count = 0.0;
    for position in members.iter().map(|&slot| columns.position(slot)) {
        let offset = environment.bounds.offset(origin, position);
        if offset.length() <= NEIGHBORHOOD_RADIUS {
            // One that is across a wrapped edge counts as standing where it appears.
            let is_across_edge = offset != position - origin;
            sum += if is_across_edge { origin + offset } else { position }.as_dvec2();
            count += 1.0;
        }
    }
    let mean = environment.bounds.confine_if_wrapped((sum / count).as_vec2());
    let terrain = environment.terrain(archetypes.compiled_of(columns, chosen).radius);
    terrain.nearest_free_place(mean, &|_| true).unwrap_or(mean)
}
