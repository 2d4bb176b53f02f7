//! The parts of a scene that only a page uses. They never affect a run.

use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::json::name::Name;
use crate::json::pointer;
use crate::json::quantity::{
    InSpace, Number, Pitch, Point, Positive, check_min_max, check_rectangle,
};
use flockwork_reader::{Data, MAX_DEPTH, Value};

settings! {
    /// A rectangle of the world. In three dimensions it is a box, with the side that it is seen from.
    pub struct Frame {
        /// The lower left corner.
        pub min: Point,
        /// The upper right corner.
        pub max: Point,
        /// Whether the view drifts along with the agents' mean position.
        #[serde(default)]
        pub follow: bool,
        /// In three dimensions, how far the eye has gone round anticlockwise, in radians. At 0 it looks along +y. It is 0.45 unless given.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub yaw: Option<InSpace<Number>>,
        /// In three dimensions, how far the eye looks down, in radians. It is 0.4 unless given.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub pitch: Option<InSpace<Pitch>>,
        /// In three dimensions, a sky over ground at z = 0, in place of a ruled floor.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub sky: Option<InSpace<Sky>>,
    }
}

settings! {
    /// A landscape to see a world in.
    #[derive(Copy)]
    pub enum Sky { Dusk }
}

settings! {
    /// A line of the legend.
    pub struct LegendEntry {
        /// The group whose members are counted.
        pub group: Name,
        /// What to call it; the group's label unless given.
        pub label: Option<String>,
        /// A few words about it.
        pub note: Option<String>,
    }
}

settings! {
    /// A slider for one number of the scene.
    pub struct Slider {
        /// What the reader sees.
        pub label: String,
        /// The JSON Pointer of the setting.
        pub pointer: String,
        /// Further settings that take the same value.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub also: Vec<String>,
        /// The lowest value.
        pub min: Number,
        /// The highest value.
        pub max: Number,
        /// The size of a step; about a hundredth of the range unless given.
        pub step: Option<Positive>,
    }
}

settings! {
    /// A button that runs a console line.
    pub struct Button {
        /// What the reader sees.
        pub label: String,
        /// The console line.
        pub command: String,
        /// One line on what to watch for after pressing it.
        pub caption: Option<String>,
    }
}

settings! {
    /// Settings that are applied together.
    pub struct Stage {
        /// A short name.
        pub label: Option<String> = None,
        /// One line on what to watch.
        pub caption: String = "",
        /// Values by JSON Pointer.
        #[cfg_attr(feature = "schema", schemars(with = "serde_json::Map<String, serde_json::Value>"))]
        pub set: Value = Value::map(),
    }
}

impl Frame {
    pub fn check(&self) -> Result<()> {
        check_rectangle(self.min, self.max)?;
        // A box of no height is a piece of the ground, which is a fine thing to look at.
        if self.max.precise_xyz().z < self.min.precise_xyz().z {
            return Err(Error::invalid("\"max\" must not be below \"min\" in z.").within("max"));
        }
        Ok(())
    }
}

impl Slider {
    pub fn upgrade_pointers(&mut self) {
        for path in std::iter::once(&mut self.pointer).chain(&mut self.also) {
            *path = pointer::upgrade(path);
        }
    }

    pub fn check(&self) -> Result<()> {
        pointer::split(&self.pointer).within("pointer")?;
        check_min_max(self.min, self.max)
    }
}

impl Stage {
    pub fn check(&self) -> Result<()> {
        if !self.set.is_map() {
            let cause = "Expected an object of values by JSON Pointer.";
            return Err(Error::invalid(cause).within("set"));
        }
        for (key, _) in self.set.members() {
            pointer::split(key).within(key).within("set")?;
        }
        // An edit could otherwise nest a scene deeper than it can be read.
        if is_deeper_than(&self.set, MAX_DEPTH - LEVELS_ABOVE_SET) {
            let cause = format!("The scene's nesting is deeper than {MAX_DEPTH} levels.");
            return Err(Error::new(ErrorCode::Limit, cause).within("set"));
        }
        Ok(())
    }
}

/// A stage's `set` lies within the stage, a list and the scene.
const LEVELS_ABOVE_SET: usize = 3;

fn is_deeper_than(value: &Value, levels: usize) -> bool {
    let is_too_deep = |part| is_deeper_than(part, levels - 1);
    match &value.data {
        Data::List(items) => levels == 0 || items.iter().any(is_too_deep),
        Data::Map(members) => levels == 0 || members.iter().any(|(_, part)| is_too_deep(part)),
        _ => false,
    }
}
