//! Writes and restores what version 2 adds to a snapshot, and makes up for it in version 1.

use super::restore_parts::{self as restore, ensure};
use super::v2;
use crate::agents::agent_state::Stall;
use crate::agents::path_progress::{NewMark, PathMark, PathPlace};
use crate::base::error::Result;
use crate::base::limits;
use crate::json::decode::to_json;
use crate::minds::rules::Rule;
use crate::minds::rules::context::SteeredAgent;
use crate::space::obstacles::settings::ObstacleSettings;
use crate::state::State;
use crate::state::spawned_ids::SpawnedIds;
use glam::Vec2;

pub fn write(state: &State) -> v2::Additions {
    let columns = &state.agents.columns;
    let mut path_marks = Vec::new();
    let mut stalls = Vec::new();
    for slot in columns.in_id_order() {
        if let Some(stall) = state.agents.states.get(slot).and_then(|agent| agent.stall) {
            stalls.push(write_stall(columns.id[slot], stall));
        }
        let marks = state.agents.paths.marks_of(slot).iter();
        path_marks.extend(marks.map(|mark| write_mark(columns.id[slot], mark)));
    }
    let changed = state.disturbances.obstacles.iter();
    v2::Additions {
        may_overlap_anywhere: state.disturbances.is_anywhere,
        changed_obstacles: changed
            .map(|changed| v2::ChangedObstacle {
                id: changed.id,
                before: changed.before.as_ref().map(to_json),
            })
            .collect(),
        path_marks,
        stalls,
        first_spawned_id: state.spawned_ids.first,
        spawned_id_ends: state.spawned_ids.ends.clone(),
    }
}

/// Completes a state that has been restored from the part that both versions have.
pub fn restore(state: &mut State, saved: v2::Additions) -> Result<()> {
    state.disturbances.is_anywhere = saved.may_overlap_anywhere;
    let ends = saved.spawned_id_ends;
    let are_ids_valid = saved.first_spawned_id <= state.last_id + 1
        && ends.len() <= state.scene.spawn.len()
        && ends.is_sorted();
    ensure(are_ids_valid, "the ids of its spawns are out of order")?;
    state.spawned_ids = SpawnedIds { first: saved.first_spawned_id, ends };

    limits::OBSTACLES.check_len(saved.changed_obstacles.len())?;
    for v2::ChangedObstacle { id, before } in saved.changed_obstacles {
        let before: Option<ObstacleSettings> =
            before.as_deref().map(|json| restore::settings(json, state.has_z())).transpose()?;
        if let Some(settings) = &before {
            settings.check(state.has_z())?;
        }
        state.disturbances.note_first_change(id, before.as_ref());
    }

    for mark in saved.path_marks {
        let slot = restore::slot(state, mark.agent_id)?;
        state.agents.restore_path_mark(slot, restore_mark(mark)?);
    }
    for stall in saved.stalls {
        let slot = restore::slot(state, stall.agent_id)?;
        ensure(state.agents.states.get(slot).is_some(), "an agent without a state has stalled")?;
        state.agents.states[slot].stall = Some(restore_stall(stall)?);
    }
    Ok(())
}

fn write_mark(agent_id: u32, mark: &PathMark) -> v2::PathMark {
    let place = |PathPlace { edge, share }| v2::PathPlace { edge, share };
    v2::PathMark {
        agent_id,
        path: mark.path,
        place: place(mark.place),
        furthest: place(mark.furthest),
        stalled_seconds: mark.stalled_seconds,
        next_tick: mark.next_tick,
    }
}

fn restore_mark(saved: v2::PathMark) -> Result<PathMark> {
    let is_share = |place: &v2::PathPlace| (0.0..=1.0).contains(&place.share);
    let is_valid =
        is_share(&saved.place) && is_share(&saved.furthest) && saved.stalled_seconds >= 0.0;
    ensure(is_valid, "a place on a path is out of range")?;
    let place = |v2::PathPlace { edge, share }| PathPlace { edge, share };
    Ok(PathMark {
        path: saved.path,
        place: place(saved.place),
        furthest: place(saved.furthest),
        stalled_seconds: saved.stalled_seconds,
        next_tick: saved.next_tick,
    })
}

fn write_stall(agent_id: u32, stall: Stall) -> v2::Stall {
    v2::Stall {
        agent_id,
        wanted: stall.wanted.into(),
        destination: stall.destination.into(),
        seconds: stall.seconds,
        slack_seconds: stall.slack_seconds,
        gained: stall.gained,
        course: stall.course.into(),
        aside: stall.aside,
        ahead: stall.ahead,
        attempts: stall.attempts,
        is_impatient: stall.is_impatient,
    }
}

fn restore_stall(saved: v2::Stall) -> Result<Stall> {
    let stall = Stall {
        wanted: saved.wanted.into(),
        destination: saved.destination.into(),
        seconds: saved.seconds,
        slack_seconds: saved.slack_seconds,
        gained: saved.gained,
        course: saved.course.into(),
        aside: saved.aside,
        ahead: saved.ahead,
        attempts: saved.attempts,
        is_impatient: saved.is_impatient,
    };
    let numbers = [stall.seconds, stall.slack_seconds, stall.gained, stall.aside, stall.ahead];
    let is_valid = numbers.iter().all(|number| number.is_finite())
        && stall.wanted.is_finite()
        && stall.destination.is_finite()
        && (stall.course == Vec2::ZERO || stall.course.is_normalized());
    ensure(is_valid, "a walker's stall is out of range")?;
    Ok(stall)
}

/// Completes a state from a snapshot of version 1, so that it carries on as it would have.
pub fn make_up(state: &mut State) {
    // That version does not say what has changed, or whether anybody has been left without room.
    state.disturbances.is_anywhere = true;

    // Nor does it say which agents the scene made. If it has ever respawned, all count as added later.
    let mut end = state.spawned_ids.first;
    for entry in &state.scene.spawn {
        end += entry.count;
        state.spawned_ids.ends.push(end);
    }

    // Whoever follows a path goes on from its nearest edge.
    let table = state.table().clone();
    let columns = &state.agents.columns;
    let mut marks = Vec::new();
    for slot in 0..columns.len() {
        let agent = SteeredAgent {
            slot,
            position: columns.position_xyz(slot),
            direction: columns.direction_xyz(slot),
        };
        let plans = table.all_plans_of(table.compiled_of(columns, slot));
        for (plan, rule) in
            plans.flat_map(|plan| plan.settings.rules.iter().map(move |rule| (plan, rule)))
        {
            if let Rule::FollowPath(path) = rule
                && let Some(mark) = path.mark_nearest(agent, plan.body, &state.environment)
            {
                marks.push(NewMark { slot: slot as u32, mark });
            }
        }
    }
    for mark in marks {
        state.agents.put_path_mark(mark);
    }
}
