//! The leaves that pick a random target. In unison, every member gets the same offset.

use super::actor::TreeActor;
use super::agent::TreeAgent;
use crate::base::math::{direction, direction_and_length};
use crate::base::random::RandomStream;
use glam::{DVec2, Vec2};

/// How many random offsets are tried for one that suits every member.
const MOST_ATTEMPTS: u32 = 24;
/// A member whom the chosen offset does not suit tries it shorter by this factor, up to so often.
const SHORTENING: f32 = 0.8;
const MOST_SHORTENINGS: usize = 24;

/// The distances that a random target lies at.
const NEAREST_TARGET: f32 = 3.0;
const FARTHEST_STROLL: f32 = 12.0;
const FARTHEST_ESCAPE: f32 = 8.0;
/// A restricted target is at most this far from home.
const TERRITORY_RADIUS: f32 = 10.0;
/// An escape leads at most this many radians to either side of straight away, at first. Each miss
/// widens that, by up to the second angle in all, so that one in a corner runs along the wall.
const FIRST_ESCAPE_ANGLE: f32 = 0.5;
const ESCAPE_ANGLE_GROWTH: f32 = 1.8;

/// With a chance of so many percent, picks a free place nearby.
pub fn target_nearby(actor: &mut TreeActor, percent: f32, is_restricted: bool) {
    if actor.stream().unit() * 100.0 >= percent {
        return;
    }
    let propose = |stream: &mut RandomStream, _| {
        stream.direction() * stream.between(NEAREST_TARGET, FARTHEST_STROLL)
    };
    share_offset(actor, &propose, &|agent, place| {
        // One who is outside its territory already may go anywhere that is nearer home.
        let leash = agent.distance_to(agent.state.home).max(TERRITORY_RADIUS);
        let to_home = agent.environment.bounds.offset_to_anywhere(place, agent.state.home);
        let is_allowed = !is_restricted || to_home.length() <= leash;
        is_allowed && agent.terrain().is_free(place)
    });
}

/// Picks a place away from what the members flee. False if none of them flees anything.
pub fn target_away(actor: &mut TreeActor) -> bool {
    // The sum rounds differently in another order.
    actor.sort_members_by_id();
    let mut total_away = DVec2::ZERO;
    let mut last_direction = Vec2::X;
    let has_instigator = actor.any(&mut |agent, _| {
        last_direction = agent.direction;
        let Some(instigator) = agent.instigator() else { return false };
        total_away -= agent.offset_to(instigator).as_dvec2();
        true
    });
    if !has_instigator {
        return false;
    }
    let away = direction_and_length(total_away.as_vec2()).map_or(last_direction, |(away, _)| away);
    let propose = |stream: &mut RandomStream, attempt: u32| {
        let widest =
            FIRST_ESCAPE_ANGLE + ESCAPE_ANGLE_GROWTH * attempt as f32 / MOST_ATTEMPTS as f32;
        let heading = direction(stream.between(-widest, widest)).rotate(away);
        heading * stream.between(NEAREST_TARGET, FARTHEST_ESCAPE)
    };
    share_offset(actor, &propose, &|agent, place| {
        let terrain = agent.terrain();
        terrain.is_free(place) && terrain.sweep(agent.position, place).is_none()
    });
    true
}

/// Gives every member a target at the same offset: the first that `propose` rolls which suits
/// them all, or else the one that suits most. The others stop short along it.
fn share_offset(
    actor: &mut TreeActor,
    propose: &dyn Fn(&mut RandomStream, u32) -> Vec2,
    suits: &dyn Fn(&TreeAgent, Vec2) -> bool,
) {
    let mut best_offset = Vec2::ZERO;
    let mut fewest_misfits = usize::MAX;
    for attempt in 0..MOST_ATTEMPTS {
        let offset = propose(actor.stream(), attempt);
        // An offset has lost as soon as it has as many misfits as the best, so counting stops there.
        let is_misfit = |&&slot: &&usize| {
            let agent = actor.context.agent(slot);
            !suits(&agent, agent.position + offset)
        };
        let misfits = actor.members.iter().filter(is_misfit).take(fewest_misfits).count();
        if misfits < fewest_misfits {
            best_offset = offset;
            fewest_misfits = misfits;
        }
        if misfits == 0 {
            break;
        }
    }
    actor.for_each(|agent| {
        let offsets = std::iter::successors(Some(best_offset), |&offset| Some(offset * SHORTENING));
        let mut places = offsets.take(MOST_SHORTENINGS).map(|offset| agent.position + offset);
        let place = places.find(|&place| suits(agent, place)).unwrap_or(agent.position);
        let blackboard = &mut agent.state.blackboard;
        blackboard.target = Some(place);
        blackboard.route.note_stroll(agent.position, place, &agent.environment.bounds);
    });
}
