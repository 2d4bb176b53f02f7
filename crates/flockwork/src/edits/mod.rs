//! Every change from outside is an edit: a JSON object with an `op`, applied between ticks,
//! whole or not at all. Recordings hold edits as they were given, so their shapes never change.

mod assets;
mod console;
mod group_tests;
mod membership;
mod population;
mod setup;

pub use assets::Asset;
pub use console::{COMMANDS, is_question};

use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::decode;
use crate::json::name::Name;
use crate::json::quantity::{Amount, Point};
use crate::scene::format::Spawn;
use crate::scene::skin::Skin;
use crate::space::obstacles::Obstacle;
use crate::state::State;
use flockwork_reader::{Data, Value};
use serde::de::DeserializeOwned;

/// The arguments of an edit.
struct Args<'a>(&'a Value);

impl Args<'_> {
    /// An absent argument reads as `null`.
    fn value(&self, key: &str) -> &Value {
        static NULL: Value =
            Value { data: Data::Null, at: flockwork_reader::Position { line: 0, column: 0 } };
        self.0.get(key).unwrap_or(&NULL)
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        decode::strict(self.value(key)).within(key)
    }

    fn slots(&self, state: &State) -> Result<Vec<usize>> {
        let ids: Vec<u32> = self.get("ids")?;
        let mut is_listed = vec![false; state.agents.columns.len()];
        for (index, &id) in ids.iter().enumerate() {
            is_listed[state.agents.columns.slot_of(id).within_item("ids", index)?] = true;
        }
        Ok(state.agents.columns.in_id_order().filter(|&slot| is_listed[slot]).collect())
    }
}

type Apply = fn(&mut State, &Args) -> Result<Value>;

fn nothing<T>(_: T) -> Value {
    Value::default()
}

fn number(count: usize) -> Value {
    (count as f64).into()
}

/// Each edit's name, its arguments, and what it does.
const EDITS: &[(&str, &str, Apply)] = &[
    ("spawn", "prefab count at radius min max heading speed", |state, args| {
        let mut spawn = args.0.clone();
        spawn.take("op");
        let ids = state.spawn(&decode::strict::<Spawn>(&spawn)?)?;
        Ok(decode::to_value(&[ids.start, ids.end]))
    }),
    ("remove", "ids", |state, args| state.remove(&args.slots(state)?).map(nothing)),
    ("addObstacle", "obstacle", |state, args| {
        let id = state.environment.obstacles.add(decode::strict(args.value("obstacle"))?)?;
        state.may_overlap = true;
        Ok(f64::from(id).into())
    }),
    ("moveObstacle", "id at", |state, args| {
        let (id, obstacles) = (args.get("id")?, &mut state.environment.obstacles);
        let index = obstacles.index_of(id).within("id")?;
        let moved =
            Obstacle::new(id, obstacles.list()[index].original.clone(), Some(args.get("at")?));
        obstacles.list_mut()[index] = moved.within("at")?;
        state.may_overlap = true;
        Ok(Value::default())
    }),
    ("removeObstacle", "id", |state, args| {
        let index = state.environment.obstacles.index_of(args.get("id")?).within("id")?;
        Ok(nothing(state.environment.obstacles.list_mut().remove(index)))
    }),
    ("set", "values", |state, args| {
        state.all_or_nothing(&|state| state.set(args.value("values"), true).map(nothing))
    }),
    ("command", "line", |state, args| {
        let line: String = args.get("line")?;
        let run = |state: &mut State| state.command(&line).map(|reply| reply.as_str().into());
        if is_question(&line) { run(state) } else { state.all_or_nothing(&run) }
    }),
    ("defineGroup", "groupLabel needsHive behavior", |state, args| {
        let behavior: Option<Name> = args.get("behavior")?;
        if let Some(name) = &behavior {
            crate::step::trees::CompiledTree::link(name, &state.library).within("behavior")?;
        }
        let needs_hive = args.get::<Option<bool>>("needsHive")?.unwrap_or(false);
        state.groups.register(&args.get("groupLabel")?, needs_hive, behavior).map(nothing)
    }),
    ("tag", "ids label", |state, args| {
        state.tag(&args.slots(state)?, &args.get("label")?).map(nothing)
    }),
    ("untag", "ids label", |state, args| {
        state.untag(&args.slots(state)?, &args.get("label")?).map(nothing)
    }),
    ("join", "label ids", |state, args| {
        state.join(&args.get("label")?, &args.slots(state)?).map(nothing)
    }),
    ("leave", "ids", |state, args| state.leave(&args.slots(state)?).map(nothing)),
    ("assign", "label mind skin unison", |state, args| {
        let (label, skin): (Name, Option<Skin>) = (args.get("label")?, args.get("skin")?);
        let unison = args.get::<Option<bool>>("unison")?.unwrap_or(false);
        state.all_or_nothing(&|state| {
            state.assign(&label, args.value("mind"), skin.as_ref(), unison).map(number)
        })
    }),
    ("restore", "label", |state, args| state.restore(&args.get("label")?).map(number)),
    ("setSpeed", "label factor", |state, args| {
        state.set_speed(&args.get("label")?, args.get("factor")?).map(number)
    }),
    ("loadAsset", "file text", |state, args| {
        let (file, text): (String, String) = (args.get("file")?, args.get("text")?);
        state.all_or_nothing(&|state| {
            let loaded = state.load_asset(&file, &text)?;
            state.refresh(None).map(|()| decode::to_value(&loaded))
        })
    }),
    ("defineAction", "name", |state, args| {
        let name = args.get("name")?;
        state.all_or_nothing(&|state| {
            state.define_action(&name).and_then(|()| state.refresh(None)).map(nothing)
        })
    }),
    ("defineBrain", "name source", |state, args| {
        state
            .library
            .put_brain(args.get("name")?, args.get::<Option<String>>("source")?.as_deref())
            .map(nothing)
    }),
    ("stopBrain", "name reason", |state, args| {
        let (name, reason): (Name, String) = (args.get("name")?, args.get("reason")?);
        let brain = state.library.brains.iter_mut().find(|brain| brain.name == name);
        brain.ok_or_else(|| Error::unknown("brain", &name, &mut std::iter::empty()))?.stopped =
            Some(reason);
        Ok(Value::default())
    }),
    ("setPlayer", "at", |state, args| {
        let (at, player) =
            (args.get::<Option<Point>>("at")?.map(Point::get), &mut state.environment.player);
        (player.last_position, player.is_present) = (at.or(player.last_position), at.is_some());
        Ok(Value::default())
    }),
    ("hit", "id damage", |state, args| {
        let slot = state.agents.columns.slot_of(args.get("id")?).within("id")?;
        state
            .hit(slot, args.get::<Option<Amount>>("damage")?.map_or(10.0, Amount::get))
            .map(nothing)
    }),
];

/// The name of an edit's operation.
pub fn op(edit: &Value) -> &str {
    edit.get("op").and_then(Value::text).unwrap_or_default()
}

/// Refuses what is not an edit in any world.
pub fn check(edit: &Value) -> Result<usize> {
    let unknown =
        || Error::unknown("edit", op(edit), &mut EDITS.iter().map(|known| known.0)).within("op");
    let index = EDITS.iter().position(|known| known.0 == op(edit)).ok_or_else(unknown)?;
    let keys = EDITS[index].1.split(' ');
    match edit
        .members()
        .iter()
        .find(|(key, _)| key != "op" && !keys.clone().any(|known| known == key))
    {
        Some((key, _)) => Err(Error::unknown_key(key, &mut keys.clone())),
        None => Ok(index),
    }
}

impl State {
    /// Applies an edit and returns its reply.
    pub fn apply(&mut self, edit: &Value) -> Result<Value> {
        EDITS[check(edit)?].2(self, &Args(edit))
    }

    /// For an edit of several steps, any of which may fail: it works on a copy.
    fn all_or_nothing(&mut self, edit: &dyn Fn(&mut Self) -> Result<Value>) -> Result<Value> {
        let mut next = self.clone();
        let reply = edit(&mut next)?;
        *self = next;
        Ok(reply)
    }

    fn define_action(&mut self, name: &Name) -> Result<()> {
        limits::NAMED_THINGS.check_len(self.library.actions.len() + 1)?;
        crate::json::name::add_name(&mut self.library.actions, name);
        Ok(())
    }
}
