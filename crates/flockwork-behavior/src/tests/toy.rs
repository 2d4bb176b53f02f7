//! A vocabulary of two actions, two components and two fields, and an agent that performs it.

use crate::condition::{Components, Condition, FieldValue};
use crate::run::Actor;
use crate::status::Status;
use crate::tree::Tree;
use crate::vocabulary::Vocabulary;
use flockwork_reader::{Params, Problem, Value, read};

/// The bits of the components.
pub const HUNGRY: u32 = 1;
pub const SCARED: u32 = 2;

pub struct Toy;

/// `work` runs for `ticks` ticks and succeeds on the last of them. `fumble` fails on it.
#[derive(Clone, Copy)]
pub struct Action {
    ticks: u32,
    succeeds: bool,
}

#[derive(Clone, Copy)]
pub enum Field {
    Health,
    Items,
}

impl Vocabulary for Toy {
    type Action = Action;
    type Component = u32;
    type Field = Field;
    const COMPONENTS: &[(&str, u32)] = &[("Hungry", HUNGRY), ("Scared", SCARED)];
    const FIELDS: &[(&str, Field)] = &[("health", Field::Health), ("items", Field::Items)];
    const EACH: &str = "each";
    const OLD_NAMES: &[(&str, &str)] = &[("WorkNode", "work"), ("FumbleNode", "fumble")];

    fn custom(&self, _name: &str, _params: &Value) -> Option<Action> {
        None
    }

    fn action(&self, name: &str, params: &mut Params) -> Option<Action> {
        if !self.names().contains(&name) {
            return None;
        }
        let ticks = params.amount("ticks").unwrap_or(1.0) as u32;
        Some(Action { ticks, succeeds: name == "work" })
    }

    fn names(&self) -> Vec<&str> {
        vec!["work", "fumble"]
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Agent {
    pub components: u32,
    pub health: Option<f32>,
    /// How many items are left for `each`.
    pub items: u32,
    /// Every line that it has logged and every tick of an action, in order.
    pub events: Vec<String>,
}

impl Agent {
    /// Performs one tick of `action`, and counts it in `ticks_done`.
    pub fn perform(&mut self, action: Action, ticks_done: &mut u32) -> Status {
        *ticks_done += 1;
        self.events.push(format!("{ticks_done}/{}", action.ticks));
        if *ticks_done < action.ticks { Status::Running } else { action.succeeds.into() }
    }
}

impl Components<Toy> for Agent {
    fn has(&self, component: u32) -> bool {
        self.components & component != 0
    }

    fn read(&self, field: Field) -> FieldValue {
        match field {
            Field::Health => self.health.map_or(FieldValue::Null, FieldValue::Number),
            Field::Items => FieldValue::List(self.items),
        }
    }
}

impl Actor<Toy> for Agent {
    fn act(&mut self, _index: u32, action: &Action, memo: &mut u32) -> Status {
        self.perform(*action, memo)
    }

    fn holds(&mut self, condition: &Condition<Toy>) -> bool {
        condition.holds(self)
    }

    fn advance(&mut self) -> bool {
        let has_item = self.has_more();
        self.items = self.items.saturating_sub(1);
        has_item
    }

    fn has_more(&self) -> bool {
        self.items > 0
    }

    fn log(&mut self, line: &str) {
        self.events.push(line.to_owned());
    }
}

/// Links the file called `main`, out of a list of names and texts.
pub fn link(files: &[(&str, &str)]) -> Result<Tree<Toy>, Problem> {
    Tree::link("main", &Toy, &mut |wanted| {
        let (_, text) = files.iter().find(|(name, _)| *name == wanted)?;
        Some(read(text).unwrap())
    })
}

/// Compiles a tree that has no lookups.
pub fn tree(text: &str) -> Tree<Toy> {
    link(&[("main", text)]).unwrap()
}
