//! The console. A new command is a function and an entry in [`COMMANDS`].

use super::assignment::{self, Assignment};
use super::command_reply::CommandReply;
use super::wording::counted;
use super::{group_tests, membership, population, settings};
use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits::{self, LARGEST_NUMBER};
use crate::json::decode;
use crate::json::name::Name;
use crate::json::quantity::Point;
use crate::scene::format::Spawn;
use crate::scene::library::{AssetKind, ResolvedPrefab};
use crate::space::bounds::Edge;
use crate::state::State;
use flockwork_reader::names::{quoted, same, suggest};
use flockwork_reader::{Data, Value};
use std::f64::consts::PI;
use std::ops::RangeInclusive;

/// No command takes this many words, so the rest of a longer line need not be split.
const MOST_WORDS: usize = 8;

struct Command {
    name: &'static str,
    /// How its arguments are written, after a space.
    usage: &'static str,
    argument_count: RangeInclusive<usize>,
    help: &'static str,
    run: Handler,
}

/// Runs a command with its arguments, and gives the reply.
type Handler = fn(&mut State, &[&str]) -> Result<CommandReply>;

const fn without_arguments(name: &'static str, help: &'static str, run: Handler) -> Command {
    Command { name, usage: "", argument_count: 0..=0, help, run }
}

const COMMANDS: &[Command] = &[
    Command {
        name: "spawnPrefab",
        usage: " NAME [COUNT] [X Y]",
        argument_count: 1..=4,
        help: "Spawns near the player, or the middle of the field.",
        run: spawn_prefab,
    },
    without_arguments(
        "loadTestData",
        "Registers the groups and hives that the five tests use.",
        |state, _| group_tests::load_test_data(state),
    ),
    without_arguments(
        "groupTestOne",
        "A group: the yellow deer each run the same tree.",
        |state, _| group_tests::one(state),
    ),
    without_arguments(
        "groupTestTwo",
        "A hive passes a change on: the cyan deer speed up.",
        |state, _| group_tests::two(state),
    ),
    without_arguments(
        "groupTestThree",
        "A hive in unison: magenta and yellow deer act as one.",
        |state, _| group_tests::three(state),
    ),
    without_arguments(
        "groupTestFour",
        "Memory: the yellow deer get their old minds back.",
        |state, _| group_tests::four(state),
    ),
    without_arguments("groupTestFive", "The black deer gather.", |state, _| {
        group_tests::five(state)
    }),
    without_arguments("nuke", "Destroys every agent with a group label, and every hive.", nuke),
    without_arguments("terminate", "Destroys every agent that has a mind.", terminate),
    Command {
        name: "assign",
        usage: " LABEL TREE [unison]",
        argument_count: 2..=3,
        help: "Gives a group a tree.",
        run: assign,
    },
    Command {
        name: "restore",
        usage: " LABEL",
        argument_count: 1..=1,
        help: "Gives a group its old minds back.",
        run: restore,
    },
    Command {
        name: "swarm",
        usage: " COUNT",
        argument_count: 1..=1,
        help: "Respawns the scene with so many bugs.",
        run: swarm,
    },
    without_arguments("groups", "Lists the groups and hives.", groups),
    Command {
        name: "help",
        usage: " [COMMAND]",
        argument_count: 0..=1,
        help: "Lists the commands, or explains one.",
        run: help,
    },
];

pub fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|command| command.name)
}

/// Whether a line only asks, and so is not recorded.
pub fn is_question(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| same(word, "help") || same(word, "groups"))
}

fn find_command(name: &str) -> Result<&'static Command> {
    let found = COMMANDS.iter().find(|command| same(command.name, name));
    found.ok_or_else(|| {
        Error::unknown("command", name, &mut COMMANDS.iter().map(|known| known.name))
    })
}

/// Runs a console line, and gives the reply. It may fail half done.
pub fn run_line(state: &mut State, line: &str) -> Result<CommandReply> {
    let words = line.split_whitespace().take(MOST_WORDS);
    let words: Vec<&str> = words.map(|word| word.trim_matches(['"', '\'', ','])).collect();
    let Some((name, arguments)) = words.split_first() else {
        return Err(Error::new(ErrorCode::Syntax, "The line is empty. Try help."));
    };
    let command = find_command(name)?;
    if !command.argument_count.contains(&arguments.len()) {
        let cause = format!("Write it as: {}{}", command.name, command.usage);
        return Err(Error::new(ErrorCode::Syntax, cause));
    }
    // A pointer into arguments that the user never wrote as JSON would only mislead.
    let reply = (command.run)(state, arguments)
        .map_err(|error| if error.is_in_prefab() { error } else { error.without_pointer() })?;
    Ok(CommandReply { is_question: is_question(line), ..reply })
}

/// Runs the lines of the scene's `commands`.
pub fn run_scene_commands(state: &mut State) -> Result<()> {
    let scene = state.scene.clone();
    for (index, line) in scene.commands.iter().enumerate() {
        run_scene_command(state, index, line)?;
    }
    Ok(())
}

/// Runs the line that has this index in the scene's `commands`.
pub fn run_scene_command(state: &mut State, index: usize, line: &str) -> Result<()> {
    let Err(error) = run_line(state, line) else { return Ok(()) };
    // The error's own place becomes part of its words, and its pointer is the line's.
    Err(Error::new(error.code(), error.to_string())).within_item("commands", index)
}

/// What to say when an order to `label` reached nobody.
fn nobody_carries(state: &State, label: &str) -> CommandReply {
    // Looking at a built-in prefab counts as using it, so this looks in a copy of the library.
    let library = state.library.clone();
    let has_label = |name: &&str| {
        let Ok(prefab) = library.prefab(name) else { return false };
        prefab.settings.groups.iter().any(|own| own.as_str() == label)
    };
    let hint = match library.names(AssetKind::Prefab).find(has_label) {
        Some(prefab) => format!(" Spawn some first: spawnPrefab {prefab} 5"),
        None => suggest(label, &mut state.labels().into_iter()),
    };
    CommandReply::reached(0, format!("0 agents carry the label {}.{hint}", quoted(label)))
}

fn read_count(word: &str) -> Result<u32> {
    let count: u32 = decode::lenient(&word.into())?;
    limits::AGENTS.check(count.into())?;
    Ok(count)
}

fn read_point(x: &str, y: &str) -> Result<Point> {
    decode::lenient(&Data::List(vec![x.into(), y.into()]).into()).map_err(|_| {
        let cause =
            format!("X and Y are numbers within ±1000000, not {} and {}.", quoted(x), quoted(y));
        Error::invalid(cause)
    })
}

fn spawn_prefab(state: &mut State, arguments: &[&str]) -> Result<CommandReply> {
    /// The disc that they spawn in starts at this many body radii times the root of their count.
    const SPREAD: f64 = 3.0;
    /// With no place given, the disc has room for this many more, so that they miss the player.
    const SPARE_ROOM: f64 = 4.0;

    let ResolvedPrefab { name, settings } = state.library.prefab(arguments[0])?;
    let count = match arguments {
        [_, count] | [_, count, _, _] => read_count(count)?,
        _ => 1,
    };
    let bounds = state.environment.bounds;
    let body_radius = settings.body.radius().precise();
    let center: Point;
    let room_for: f64;
    if let [_, .., x, y] = arguments {
        center = read_point(x, y)?;
        // A single agent stands on the very point.
        room_for = count.saturating_sub(1).into();
    } else {
        let player = state.environment.player.position();
        let position = player.map_or(bounds.middle(), |player| bounds.confine(player, 0.0));
        center = position.as_dvec2().to_array().into();
        room_for = f64::from(count) + SPARE_ROOM;
    }

    // Birds start round z = 0 too, unless that is outside the bounds.
    let is_aloft = !bounds.has_ground() && settings.solid_radius().is_none();
    let height = is_aloft.then(|| bounds.middle_xyz().z.into());
    // Widen the disc until they fit, or it covers the whole field.
    let widest =
        if bounds.edge == Edge::Open { LARGEST_NUMBER } else { bounds.size.length().into() };
    let mut radius = SPREAD * body_radius * room_for.sqrt();
    loop {
        let spawn = Spawn {
            at: Some(center.with_z(height)),
            radius: Some(radius.into()),
            ..Spawn::new(name.clone(), count)
        };
        match population::spawn(state, &spawn) {
            Ok(ids) => {
                let text = format!("Spawned {} {}.", ids.len(), name.as_str());
                return Ok(CommandReply::reached(ids.len(), text));
            }
            Err(error) if error.code() == ErrorCode::NoRoom && radius < widest => {
                radius = 2.0 * (radius + body_radius);
            }
            Err(error) => return Err(error),
        }
    }
}

fn nuke(state: &mut State, _: &[&str]) -> Result<CommandReply> {
    let tagged = state.slots_where(&|archetype| !archetype.groups.is_empty());
    population::remove(state, &tagged)?;
    membership::leave(state, &state.slots_where(&|archetype| archetype.hive.is_some()))?;
    let hives = counted(state.groups.hive_labels().count(), "hive");
    state.groups.clear();
    state.invalidate_table();
    let agents = counted(tagged.len(), "tagged agent");
    let text =
        format!("Destroyed {agents} and {hives}. Run loadTestData again before a group test.");
    Ok(CommandReply::reached(tagged.len(), text))
}

fn terminate(state: &mut State, _: &[&str]) -> Result<CommandReply> {
    let slots = state.slots_where(&|archetype| archetype.mind().is_some());
    population::remove(state, &slots)?;
    let text = format!("Destroyed {} with a mind.", counted(slots.len(), "agent"));
    Ok(CommandReply::reached(slots.len(), text))
}

fn assign(state: &mut State, arguments: &[&str]) -> Result<CommandReply> {
    let label = arguments[0];
    let tree = arguments[1];
    let option = arguments.get(2);
    if let Some(option) = option
        && !same(option, "unison")
    {
        return Err(Error::unknown("option", option, &mut std::iter::once("unison")));
    }
    let unison = option.is_some();
    let assignment = Assignment { mind: &tree.into(), skin: None, unison };
    let count = assignment::assign(state, &Name::new(label)?, assignment)?;
    if count == 0 {
        return Ok(nobody_carries(state, label));
    }
    let how = if unison { ", in unison" } else { "" };
    let text = format!("Gave {} the tree {tree}{how}.", counted(count, "agent"));
    Ok(CommandReply::reached(count, text))
}

fn restore(state: &mut State, arguments: &[&str]) -> Result<CommandReply> {
    let label = arguments[0];
    if assignment::recipients(state, label).is_empty() {
        return Ok(nobody_carries(state, label));
    }
    let count = assignment::restore(state, &Name::new(label)?)?;
    Ok(CommandReply::reached(count, format!("Restored {}.", counted(count, "agent"))))
}

fn swarm(state: &mut State, arguments: &[&str]) -> Result<CommandReply> {
    const LARGEST_RADIUS: f64 = 0.02;
    /// The bugs shrink so as to cover at most this share of the field.
    const MOST_COVERED: f64 = 0.25;
    /// The radius is rounded down to six decimals.
    const DECIMALS: f64 = 1e6;

    let count = read_count(arguments[0])?;
    let bounds = state.environment.bounds;
    let area = match bounds.edge {
        Edge::Open => f64::MAX,
        Edge::Walls | Edge::Wrap => bounds.size.as_dvec2().element_product(),
    };
    let fitting = (MOST_COVERED * area / (PI * f64::from(count.max(1)))).sqrt();
    let radius = Value::from(((fitting * DECIMALS).floor() / DECIMALS).min(LARGEST_RADIUS));
    let mut values = Value::map();
    values.put("/prefabs/bug/body/radius", radius.clone());
    values.put("/spawn", decode::to_value(&[Spawn::new("bug".into(), count)]));
    // The scene's commands are not run again, since this may be one of them.
    settings::set(state, &values)?;
    let text = format!("Respawned with {} of radius {radius}.", counted(count as usize, "bug"));
    Ok(CommandReply::reached(state.agents.columns.len(), text))
}

fn groups(state: &mut State, _: &[&str]) -> Result<CommandReply> {
    let mut lines = Vec::new();
    for label in state.labels() {
        let carriers = state.slots_where(&|archetype| archetype.carries(label)).len();
        let mut line = format!("{label}: {}", counted(carriers, "agent"));
        if let Some(hive) = state.groups.hive(label) {
            let members = state.slots_where(&|archetype| archetype.is_in_hive(label)).len();
            line += &format!("; hive of {members}");
            if let Some(tree) = &hive.behavior {
                line += &format!(", {}", tree.as_str());
            }
            if hive.unison {
                line += " in unison";
            }
        }
        lines.push(line);
    }
    if lines.is_empty() {
        lines.push("There are no groups. Try: spawnPrefab yellowDeer 5".into());
    }
    Ok(CommandReply::plain(lines.join("\n")))
}

fn help(_: &mut State, arguments: &[&str]) -> Result<CommandReply> {
    let line = |command: &Command| format!("{}{}: {}", command.name, command.usage, command.help);
    let text = match arguments {
        [name] => line(find_command(name)?),
        _ => COMMANDS.iter().map(line).collect::<Vec<_>>().join("\n"),
    };
    Ok(CommandReply::plain(text))
}
