//! What the host has noticed about one call of a brain, beyond its controls and its memory.

use flockwork_reader::names::{quoted, suggest};
use flockwork_reader::{Position, Value};

/// The words for a `climb` from any other body.
pub const CANNOT_CLIMB: &str = "\"climb\", which only a bird in three dimensions can do.";

/// For a call that failed, this is `{ line, column }`. For one whose answer was odd, it is
/// `{ problem, key }`, as `www/api/host/brain-runner.js` describes.
pub struct Remark(pub Value);

impl Remark {
    /// Where in its source the brain threw.
    pub fn place(&self) -> Option<Position> {
        let number = |key| self.0.get(key).and_then(Value::number).map(|number| number as u32);
        Some(Position { line: number("line")?, column: number("column")? })
    }

    /// What the brain returned, in words.
    pub fn odd_answer(&self, has_z: bool) -> String {
        let text = |key| self.0.get(key).and_then(Value::text).unwrap_or_default();
        let key = quoted(text("key"));
        match text("problem") {
            "unknownKey" if text("key") == "climb" => CANNOT_CLIMB.into(),
            "unknownKey" => {
                let mut controls = ["accel", "turn"].into_iter().chain(has_z.then_some("climb"));
                let hint = suggest(text("key"), &mut controls);
                format!("the unknown key {key}.{hint}")
            }
            "notANumber" => format!("no finite number for {key}, which counts as 0."),
            "promise" => "a promise. A brain must answer within the tick.".into(),
            "nothing" => "nothing. Return an object such as { accel: 1, turn: 0 }.".into(),
            _ => "neither \"accel\" nor \"turn\". Return an object such as { accel: 1, turn: 0 }."
                .into(),
        }
    }
}
