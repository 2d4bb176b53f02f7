//! Applies an edit to a state.

use super::assignment::{self, Assignment};
use super::edit::{Edit, Reply};
use super::{
    asset_reply, assets, consequences, console, driving, membership, obstacles, population,
    refresh, set_agent, settings, spawn_table,
};
use crate::agents::columns::Columns;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::name::{Name, add_name};
use crate::json::quantity::{Amount, Point};
use crate::state::State;
use crate::state::compiled_tree::CompiledTree;

/// The damage of a hit that gives none.
const DEFAULT_DAMAGE: f32 = 10.0;

/// Where an edit comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum EditSource {
    Call,
    /// A recorded edit is never refused for what it leads to, since the release that recorded it
    /// may have allowed that.
    Recording,
}

/// If this fails, the state is as it was.
pub fn apply(state: &mut State, edit: &Edit, source: EditSource) -> Result<Reply> {
    // A hit makes a hive flee, and many other edits can bring it a member who is fleeing.
    if !matches!(edit, Edit::SetPlayer { .. }) {
        for hive in state.groups.list.iter_mut().filter_map(|group| group.hive.as_mut()) {
            hive.is_known_calm = false;
        }
    }
    if !has_several_steps(edit) {
        let used_count = state.library.used_count();
        let result = apply_in_place(state, edit);
        if result.is_err() {
            state.library.forget_uses_after(used_count);
        }
        return result;
    }
    let mut copy = state.clone();
    let reply = apply_in_place(&mut copy, edit)?;
    if source == EditSource::Call {
        consequences::check(state, &copy)?;
    }
    *state = copy;
    Ok(reply)
}

/// Whether an edit could fail after it has changed something.
fn has_several_steps(edit: &Edit) -> bool {
    match edit {
        Edit::Command { line } => !console::is_question(line),
        Edit::Set { .. } | Edit::LoadAsset { .. } | Edit::DefineAction { .. } => true,
        _ => false,
    }
}

fn apply_in_place(state: &mut State, edit: &Edit) -> Result<Reply> {
    let count = |count: usize| Ok(Reply::Number(count as u32));
    match edit {
        Edit::Spawn(spawn) => return population::spawn(state, spawn).map(Reply::Spawned),
        Edit::SpawnTable(table) => return spawn_table::spawn(state, table).map(Reply::Spawned),
        Edit::Remove { ids } => population::remove(state, &slots_of(&state.agents.columns, ids)?)?,
        Edit::SetAgent(change) => set_agent::set_agent(state, change)?,
        Edit::Drive { id, velocity } => {
            let slot = state.agents.columns.slot_of(*id).within("id")?;
            match velocity {
                Some(velocity) => driving::drive(state, slot, *velocity)?,
                None => driving::let_go(state, slot)?,
            }
        }
        Edit::Hit { id, damage } => {
            let slot = state.agents.columns.slot_of(*id).within("id")?;
            population::hit(state, slot, damage.map_or(DEFAULT_DAMAGE, Amount::get))?;
        }

        Edit::AddObstacle { obstacle } => {
            return obstacles::add(state, obstacle).map(Reply::Number);
        }
        Edit::MoveObstacle { id, at } => obstacles::move_to(state, *id, *at)?,
        Edit::RemoveObstacle { id } => obstacles::remove(state, *id)?,

        Edit::Set { values, .. } => {
            if settings::set(state, values)?.has_respawned {
                console::run_scene_commands(state)?;
            }
        }
        Edit::Command { line } => return console::run_line(state, line).map(Reply::Answered),

        Edit::DefineGroup { group_label, needs_hive, behavior } => {
            if let Some(tree) = behavior {
                CompiledTree::link(tree, &state.library).within("behavior")?;
            }
            state.groups.register(group_label, *needs_hive, behavior.clone())?;
        }
        Edit::Tag { ids, label } => {
            membership::tag(state, &slots_of(&state.agents.columns, ids)?, label)?;
        }
        Edit::Untag { ids, label } => {
            membership::untag(state, &slots_of(&state.agents.columns, ids)?, label)?;
        }
        Edit::Join { label, ids } => {
            membership::join(state, &slots_of(&state.agents.columns, ids)?, label)?;
        }
        Edit::Leave { ids } => membership::leave(state, &slots_of(&state.agents.columns, ids)?)?,
        Edit::Assign { label, mind, skin, unison } => {
            let assignment = Assignment { mind, skin: skin.as_ref(), unison: *unison };
            return count(assignment::assign(state, label, assignment)?);
        }
        Edit::Restore { label } => return count(assignment::restore(state, label)?),
        Edit::SetSpeed { label, factor } => {
            return count(assignment::set_speed(state, label, *factor)?);
        }

        Edit::LoadAsset { file, text } => {
            let loaded = assets::load(state, file, text)?;
            refresh::refresh_agents(state, None)?;
            return Ok(Reply::Loaded(asset_reply::reply(state, loaded)));
        }
        Edit::DefineAction { name } => {
            add_name(&mut state.library.actions, name);
            limits::NAMED_THINGS.check_len(state.library.actions.len())?;
            refresh::refresh_agents(state, None)?;
        }
        Edit::DefineBrain { name, source } => {
            state.library.put_brain(name.clone(), source.as_deref())?;
            return count(state.count_where(&|archetype| archetype.runs_brain(name)));
        }
        Edit::StopBrain { name, reason } => stop_brain(state, name, reason)?,
        // It changes no state. The world passes it on to the coming tick.
        Edit::SkipBrain { name } => state.library.check_brain(name)?,

        Edit::SetPlayer { at } => {
            at.unwrap_or_default().check_on_ground("The player stands").within("at")?;
            let player = &mut state.environment.player;
            player.last_position = at.map(Point::get).or(player.last_position);
            player.is_present = at.is_some();
        }
    }
    Ok(Reply::Done)
}

/// The slots of the argument `ids`: each once, in id order.
fn slots_of(columns: &Columns, ids: &[u32]) -> Result<Vec<usize>> {
    let find = |(index, &id)| columns.slot_of(id).within_item("ids", index);
    let mut slots = ids.iter().enumerate().map(find).collect::<Result<Vec<usize>>>()?;
    columns.sort_by_id(&mut slots);
    slots.dedup();
    Ok(slots)
}

fn stop_brain(state: &mut State, name: &Name, reason: &str) -> Result<()> {
    let Some(brain) = state.library.brains.iter_mut().find(|brain| brain.name == *name) else {
        return Err(Error::unknown("brain", name, &mut std::iter::empty()));
    };
    brain.stopped = Some(reason.to_owned());
    Ok(())
}
