//! The parts of a scene that only a page uses. They never affect a run.

use super::Scene;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::name::Name;
use crate::json::pointer;
use crate::json::quantity::{Number, Point, Positive, check_rectangle};
use flockwork_reader::Value;

settings! {
    /// A rectangle of the world.
    pub struct Frame {
        /// The lower left corner.
        pub min: Point,
        /// The upper right corner.
        pub max: Point,
        /// Whether the view drifts along with the agents' mean position.
        #[serde(default)]
        pub follow: bool,
    }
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

impl Scene {
    pub(super) fn check_presentation(&self) -> Result<()> {
        if let Some(view) = &self.view {
            check_rectangle(view.min, view.max).within("view")?;
        }
        for (key, length) in [
            ("legend", self.legend.len()),
            ("sliders", self.sliders.len()),
            ("buttons", self.buttons.len()),
            ("stages", self.stages.len()),
            ("presets", self.presets.len()),
        ] {
            limits::LIST_ENTRIES.check_len(length).within(key)?;
        }
        for (index, slider) in self.sliders.iter().enumerate() {
            pointer::split(&slider.pointer).within("pointer").within_item("sliders", index)?;
            if slider.max.precise() <= slider.min.precise() {
                let error = Error::invalid("\"max\" must be above \"min\".").within("max");
                return Err(error).within_item("sliders", index);
            }
        }
        for (key, stages) in [("stages", &self.stages), ("presets", &self.presets)] {
            for (index, stage) in stages.iter().enumerate() {
                stage.check().within("set").within_item(key, index)?;
            }
        }
        Ok(())
    }
}

impl Stage {
    fn check(&self) -> Result<()> {
        if !self.set.is_map() {
            return Err(Error::invalid("Expected an object of values by JSON Pointer."));
        }
        self.set.members().iter().try_for_each(|(key, _)| pointer::split(key).map(drop).within(key))
    }
}
