//! The console. A new command is a function and a line in [`COMMANDS`].

use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits;
use crate::json::decode;
use crate::json::name::Name;
use crate::json::quantity::{Amount, Point};
use crate::scene::format::Spawn;
use crate::space::bounds::Edge;
use crate::state::State;
use flockwork_reader::names::{quoted, same, suggest};
use flockwork_reader::{Data, Value};
use std::ops::RangeInclusive;

pub struct Command {
    pub name: &'static str,
    arguments: &'static str,
    arity: RangeInclusive<usize>,
    help: &'static str,
    run: fn(&mut State, &[&str]) -> Result<String>,
}

const fn plain(
    name: &'static str,
    help: &'static str,
    run: fn(&mut State, &[&str]) -> Result<String>,
) -> Command {
    Command { name, arguments: "", arity: 0..=0, help, run }
}

pub const COMMANDS: &[Command] = &[
    Command {
        name: "spawnPrefab",
        arguments: " NAME [COUNT] [X Y]",
        arity: 1..=4,
        help: "Spawns near the player, or the middle of the field.",
        run: spawn_prefab,
    },
    plain("loadTestData", "Registers the groups and hives that the five tests use.", |state, _| {
        state.load_test_data()
    }),
    plain("groupTestOne", "A group: the yellow deer each run the same tree.", |state, _| {
        state.group_test_one()
    }),
    plain("groupTestTwo", "A hive passes a change on: the cyan deer speed up.", |state, _| {
        state.group_test_two()
    }),
    plain("groupTestThree", "A hive in unison: magenta and yellow deer act as one.", |state, _| {
        state.group_test_three()
    }),
    plain("groupTestFour", "Memory: the yellow deer get their old minds back.", |state, _| {
        state.group_test_four()
    }),
    plain("groupTestFive", "The black deer gather.", |state, _| state.group_test_five()),
    plain("nuke", "Destroys every agent with a group label, and every hive.", nuke),
    plain("terminate", "Destroys every agent that has a mind.", terminate),
    Command {
        name: "assign",
        arguments: " LABEL TREE [unison]",
        arity: 2..=3,
        help: "Gives a group a tree.",
        run: assign,
    },
    Command {
        name: "restore",
        arguments: " LABEL",
        arity: 1..=1,
        help: "Gives a group its old minds back.",
        run: restore,
    },
    Command {
        name: "swarm",
        arguments: " COUNT",
        arity: 1..=1,
        help: "Respawns the scene with so many bugs.",
        run: swarm,
    },
    plain("groups", "Lists the groups and hives.", groups),
    Command {
        name: "help",
        arguments: " [COMMAND]",
        arity: 0..=1,
        help: "Lists the commands, or explains one.",
        run: help,
    },
];

/// `3 agents`, `1 hive`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a line only asks, and so is no edit.
pub fn is_question(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| same(word, "help") || same(word, "groups"))
}

fn find(name: &str) -> Result<&'static Command> {
    let unknown =
        || Error::unknown("command", name, &mut COMMANDS.iter().map(|command| command.name));
    COMMANDS.iter().find(|command| same(command.name, name)).ok_or_else(unknown)
}

impl State {
    /// Runs a console line. It may fail half done.
    pub fn command(&mut self, line: &str) -> Result<String> {
        let words: Vec<&str> = line
            .split_whitespace()
            .take(8)
            .map(|word| word.trim_matches(['"', '\'', ',']))
            .collect();
        let Some((name, arguments)) = words.split_first() else {
            return Err(Error::new(ErrorCode::Syntax, "The line is empty. Try help."));
        };
        let command = find(name)?;
        if !command.arity.contains(&arguments.len()) {
            return Err(Error::new(
                ErrorCode::Syntax,
                format!("Write it as: {}{}", command.name, command.arguments),
            ));
        }
        (command.run)(self, arguments)
            .map_err(|error| if error.is_in_prefab() { error } else { error.without_pointer() })
    }

    /// What to say when an order to `label` reached nobody.
    fn nobody(&self, label: &str) -> String {
        let carries = |name: &&str| {
            self.library
                .clone()
                .prefab(name)
                .is_ok_and(|it| it.settings.groups.iter().any(|own| **own == *label))
        };
        let hint = match self.library.names(crate::scene::library::AssetKind::Prefab).find(carries)
        {
            Some(prefab) => format!(" Spawn some first: spawnPrefab {prefab} 5"),
            None => suggest(label, &mut self.labels().into_iter()),
        };
        format!("0 agents carry the label {}.{hint}", quoted(label))
    }
}

fn count(word: &str) -> Result<u32> {
    let count: u32 = decode::lenient(&word.into())?;
    limits::AGENTS.check(count.into()).map(|()| count)
}

fn spawn_prefab(state: &mut State, words: &[&str]) -> Result<String> {
    let crate::scene::library::ResolvedPrefab { name, settings: prefab } =
        state.library.prefab(words[0])?;
    let count = if words.len().is_multiple_of(2) { count(words[1])? } else { 1 };
    let (bounds, body) = (state.environment.bounds, prefab.body.radius().precise());
    let (at, mut radius) = match words {
        [_, .., x, y] => {
            let at: Point = decode::lenient(&Data::List(vec![(*x).into(), (*y).into()]).into())
                .map_err(|_| {
                    Error::invalid(format!(
                        "X and Y are numbers within ±1000000, not {} and {}.",
                        quoted(x),
                        quoted(y)
                    ))
                })?;
            (at, 3.0 * body * f64::from(count.saturating_sub(1)).sqrt())
        }
        _ => {
            let at = state
                .environment
                .player
                .position()
                .map_or(bounds.middle(), |at| bounds.confine(at, 0.0));
            (Point::from(at.as_dvec2().to_array()), 3.0 * body * (f64::from(count) + 4.0).sqrt())
        }
    };
    let widest = if bounds.edge == Edge::Open { 1e6 } else { bounds.size.length().into() };
    loop {
        match state.spawn(&Spawn {
            at: Some(at),
            radius: Some(Amount::from(radius)),
            ..Spawn::new(name.clone(), count)
        }) {
            Err(error) if error.code() == ErrorCode::NoRoom && radius < widest => {
                radius = 2.0 * (radius + body)
            }
            result => return result.map(|ids| format!("Spawned {} {}.", ids.len(), &*name)),
        }
    }
}

fn nuke(state: &mut State, _: &[&str]) -> Result<String> {
    let (agents, hives) = state.nuke()?;
    let (agents, hives) = (counted(agents, "tagged agent"), counted(hives, "hive"));
    Ok(format!("Destroyed {agents} and {hives}. Run loadTestData again before a group test."))
}

fn terminate(state: &mut State, _: &[&str]) -> Result<String> {
    let count = state.remove(&state.slots(&|archetype| archetype.has_mind()))?;
    Ok(format!("Destroyed {} with a mind.", counted(count, "agent")))
}

fn assign(state: &mut State, words: &[&str]) -> Result<String> {
    let unison = words.len() == 3;
    if unison && !same(words[2], "unison") {
        return Err(Error::unknown("option", words[2], &mut ["unison"].into_iter()));
    }
    Ok(match state.assign(&Name::new(words[0])?, &words[1].into(), None, unison)? {
        0 => state.nobody(words[0]),
        count => format!(
            "Gave {} the tree {}{}.",
            counted(count, "agent"),
            words[1],
            if unison { ", in unison" } else { "" }
        ),
    })
}

fn restore(state: &mut State, words: &[&str]) -> Result<String> {
    if state.audience(words[0]).is_empty() {
        return Ok(state.nobody(words[0]));
    }
    Ok(format!("Restored {}.", counted(state.restore(&Name::new(words[0])?)?, "agent")))
}

fn swarm(state: &mut State, words: &[&str]) -> Result<String> {
    const RADIUS: f64 = 0.02;
    let (count, bounds) = (count(words[0])?, state.environment.bounds);
    let area =
        if bounds.edge == Edge::Open { f64::MAX } else { bounds.size.as_dvec2().element_product() };
    // Rounded down, so that the bugs never cover more than a quarter of the field.
    let fitting = ((0.25 * area / (std::f64::consts::PI * f64::from(count.max(1)))).sqrt() * 1e6)
        .floor()
        / 1e6;
    let mut values = Value::map();
    values.put("/prefabs/bug/body/radius", fitting.min(RADIUS).into());
    values.put("/spawn", decode::to_value(&[Spawn::new("bug".into(), count)]));
    state.set(&values, false)?;
    Ok(format!(
        "Respawned with {} of radius {}.",
        counted(count as usize, "bug"),
        Value::from(fitting.min(RADIUS))
    ))
}

fn groups(state: &mut State, _: &[&str]) -> Result<String> {
    let line = |group: crate::query::GroupInfo| {
        let hive = group.hive.map_or_else(String::new, |hive| {
            let tree = hive.behavior.map_or_else(String::new, |tree| format!(", {tree}"));
            format!(
                "; hive of {}{tree}{}",
                hive.members.len(),
                if hive.unison { " in unison" } else { "" }
            )
        });
        format!("{}: {}{hive}", group.label, counted(group.members.len(), "agent"))
    };
    let lines: Vec<String> = state.group_list().into_iter().map(line).collect();
    Ok(if lines.is_empty() {
        "There are no groups. Try: spawnPrefab yellowDeer 5".into()
    } else {
        lines.join("\n")
    })
}

fn help(_: &mut State, words: &[&str]) -> Result<String> {
    let line =
        |command: &Command| format!("{}{}: {}", command.name, command.arguments, command.help);
    match words {
        [name] => find(name).map(line),
        _ => Ok(COMMANDS.iter().map(line).collect::<Vec<_>>().join("\n")),
    }
}
