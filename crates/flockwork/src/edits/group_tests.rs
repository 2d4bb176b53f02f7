//! The console's five group tests. Each shows one idea, with a few of the general operations.

use super::assignment::{self, Assignment};
use super::command_reply::CommandReply;
use super::wording::counted;
use super::{assets, membership};
use crate::base::error::{Error, ErrorCode, Result};
use crate::json::name::Name;
use crate::json::skin::Skin;
use crate::scene::library::AssetKind;
use crate::state::State;

/// Registers the groups that the tests use. One comes from a file, to show how that is done.
pub fn load_test_data(state: &mut State) -> Result<CommandReply> {
    if state.groups.has_test_data {
        return Ok(CommandReply::plain("The test data is loaded already.".into()));
    }
    state.groups.register(&"yellow".into(), false, Some("critter".into()))?;
    state.groups.register(&"cyan".into(), true, Some("critter".into()))?;
    state.groups.register(&"black".into(), false, Some("flock".into()))?;
    if let Some(file) = state.library.find(AssetKind::Group, "magenta") {
        assets::register_group(&mut state.groups, &file.document, &mut Vec::new())?;
    }
    state.groups.has_test_data = true;
    let hives = counted(state.groups.hive_labels().count(), "hive");
    let text =
        format!("Registered 4 groups: yellow, cyan, black and magenta. There are now {hives}.");
    Ok(CommandReply::plain(text))
}

/// A group: each member runs the same tree by itself.
pub fn one(state: &mut State) -> Result<CommandReply> {
    check_test_data(state)?;
    let count = assign_registered_tree(state, &"yellow".into(), Some("magenta".into()), false)?;
    let outcome = "tagged yellow got the magenta skin, and each its own run of the same tree.";
    Ok(reply(count, "yellowDeer", outcome))
}

/// A hive passes a change on to its members.
pub fn two(state: &mut State) -> Result<CommandReply> {
    check_test_data(state)?;
    let cyan = Name::from("cyan");
    let members = state.slots_where(&|archetype| {
        archetype.carries("cyan") || (archetype.carries("yellow") && archetype.mind().is_some())
    });
    membership::join(state, &members, &cyan)?;
    assign_registered_tree(state, &cyan, Some("yellow".into()), false)?;
    let count = assignment::set_speed(state, &cyan, 2.5.into())?;
    let outcome =
        "in the cyan hive got the yellow skin and 2.5 times the speed, still on separate rolls.";
    Ok(reply(count, "cyanDeer", outcome))
}

/// A hive in unison.
pub fn three(state: &mut State) -> Result<CommandReply> {
    check_test_data(state)?;
    let magenta = Name::from("magenta");
    state.groups.register(&magenta, true, None)?;
    let members =
        state.slots_where(&|archetype| archetype.carries("magenta") || archetype.carries("yellow"));
    membership::join(state, &members, &magenta)?;
    let count = assign_registered_tree(state, &magenta, None, true)?;
    Ok(reply(count, "magentaDeer", "in the magenta hive started one tree in unison."))
}

/// Memory: an agent's own mind resumes where it stopped.
pub fn four(state: &mut State) -> Result<CommandReply> {
    check_test_data(state)?;
    let count = assignment::restore(state, &"yellow".into())?;
    if count == 0 && !assignment::recipients(state, "yellow").is_empty() {
        let text = "0 agents were restored: none tagged yellow has been given another mind. \
                   Run groupTestOne first.";
        return Ok(CommandReply::reached(0, text.into()));
    }
    Ok(reply(count, "yellowDeer", "tagged yellow got the old mind back. The skin stays."))
}

/// A group gathers.
pub fn five(state: &mut State) -> Result<CommandReply> {
    check_test_data(state)?;
    let count = assign_registered_tree(state, &"black".into(), Some("cyan".into()), false)?;
    let outcome = "tagged black got the cyan skin and set off for the flock's centre.";
    Ok(reply(count, "blackDeer", outcome))
}

fn check_test_data(state: &State) -> Result<()> {
    if state.groups.has_test_data {
        return Ok(());
    }
    let cause = "The test groups are not registered. Run loadTestData first.";
    Err(Error::new(ErrorCode::WrongState, cause))
}

/// Assigns the tree that a group was registered with, or else `critter`.
fn assign_registered_tree(
    state: &mut State,
    label: &Name,
    skin: Option<Skin>,
    unison: bool,
) -> Result<usize> {
    let registered = state.groups.get(label).and_then(|group| group.behavior.as_deref());
    let mind = registered.unwrap_or("critter").into();
    assignment::assign(state, label, Assignment { mind: &mind, skin: skin.as_ref(), unison })
}

/// Says what happened to `count` agents, or how to get some of `prefab` if there were none.
fn reply(count: usize, prefab: &str, outcome: &str) -> CommandReply {
    let text = match count {
        0 => format!("0 agents matched. Spawn some first: spawnPrefab {prefab} 5"),
        _ => format!("{} {outcome}", counted(count, "agent")),
    };
    CommandReply::reached(count, text)
}
