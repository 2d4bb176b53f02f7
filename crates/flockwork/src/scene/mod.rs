//! The scene format. The doc comments of settings become the descriptions in the JSON Schema.

pub mod builtins;
pub mod library;
mod prefab;
mod presentation;
mod skin;

pub use prefab::{Prefab, Silhouette};
pub use presentation::Frame;
pub use skin::Skin;

use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits;
use crate::json::decode;
use crate::json::name::Name;
use crate::json::quantity::{Amount, Number, Point, Positive, Seconds};
use crate::space::bounds::BoundsSettings;
use crate::space::obstacles::settings::ObstacleSettings;
use flockwork_reader::Value;
use presentation::{Button, LegendEntry, Slider, Stage};

/// The newest version of the scene format.
const VERSION: u32 = 1;

settings! {
    /// A Flockwork scene. Lengths are in world units, times in seconds and angles in radians.
    pub struct Scene {
        /// Where an editor finds this schema.
        #[serde(rename = "$schema")]
        pub schema: Option<String> = None,
        /// The version of the scene format.
        pub version: u32 = VERSION,
        /// Decides every random roll. Without one, each run picks its own.
        pub seed: Option<u32> = None,
        /// The seconds that one tick simulates.
        pub dt: Seconds = 1.0 / 60.0,
        /// The edges of the world.
        pub bounds: BoundsSettings = BoundsSettings::default(),
        /// Kinds of agent, by name. One with the name of a built-in replaces it.
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, Prefab>"))]
        pub prefabs: Value = Value::map(),
        /// The agents that the scene starts with.
        pub spawn: Vec<Spawn> = [],
        /// Obstacles, and things that agents only sense.
        pub obstacles: Vec<ObstacleSettings> = [],
        /// The texts of `.behavior`, `.group` and `.prefab` files, by file name.
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, String>"))]
        pub assets: Value = Value::map(),
        /// The JavaScript source of brains, by name. It runs in a sandbox.
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, String>"))]
        pub brains: Value = Value::map(),
        /// Console lines that run after the spawns.
        pub commands: Vec<String> = [],
        /// A short name for the scene.
        pub title: Option<String> = None,
        /// One line on what to watch.
        pub caption: Option<String> = None,
        /// The seconds that a page simulates in a real second.
        pub time_scale: Positive = 1.0,
        /// The part of the world that is first in view.
        pub view: Option<Frame> = None,
        /// Whether a page shows the measured ticks and frames a second.
        pub show_rate: bool = false,
        /// Groups to list, each with its colour and count.
        pub legend: Vec<LegendEntry> = [],
        /// Settings that a reader can change.
        pub sliders: Vec<Slider> = [],
        /// Console lines that a reader can run.
        pub buttons: Vec<Button> = [],
        /// Steps that a reader goes through in order.
        pub stages: Vec<Stage> = [],
        /// Named sets of settings that a reader picks from.
        pub presets: Vec<Stage> = [],
    }
}

settings! {
    /// Agents to make: at `at` exactly, in the disc `at`/`radius`, or in the box `min`/`max`.
    pub struct Spawn {
        /// The name of the prefab.
        pub prefab: Name,
        /// How many.
        #[serde(default = "one")]
        pub count: u32,
        /// The point, or the centre of the disc.
        pub at: Option<Point>,
        /// The radius of the disc.
        pub radius: Option<Amount>,
        /// The lower left corner of the box.
        pub min: Option<Point>,
        /// The upper right corner of the box.
        pub max: Option<Point>,
        /// The heading in radians, counter-clockwise from +x. Random unless given.
        pub heading: Option<Number>,
        /// The speed in units a second; 0 unless given.
        pub speed: Option<Amount>,
    }
}

fn one() -> u32 {
    1
}

impl Spawn {
    /// `count` agents anywhere in the field.
    pub fn new(prefab: Name, count: u32) -> Self {
        Self {
            prefab,
            count,
            at: None,
            radius: None,
            min: None,
            max: None,
            heading: None,
            speed: None,
        }
    }
}

impl Scene {
    /// Reads a scene and checks all that can be checked without making its world.
    pub fn read(document: &Value) -> Result<Self> {
        let version = document.get("version").and_then(Value::number);
        if version.is_some_and(|version| version > VERSION.into()) {
            let cause =
                format!("This release reads scenes up to version {VERSION}. Update Flockwork.");
            return Err(Error::new(ErrorCode::Version, cause).within("version"));
        }
        let scene: Self = decode::lenient(document)?;
        if scene.version == 0 {
            return Err(Error::invalid("The first version is 1.").within("version"));
        }
        scene.bounds.check().within("bounds")?;
        limits::OBSTACLES.check_len(scene.obstacles.len()).within("obstacles")?;
        for (key, table) in
            [("prefabs", &scene.prefabs), ("assets", &scene.assets), ("brains", &scene.brains)]
        {
            if !table.is_map() {
                return Err(Error::invalid(format!(
                    "Expected an object, not {}.",
                    table.describe()
                ))
                .within(key));
            }
            limits::NAMED_THINGS.check_len(table.members().len()).within(key)?;
        }
        limits::LIST_ENTRIES.check_len(scene.spawn.len()).within("spawn")?;
        limits::LIST_ENTRIES.check_len(scene.commands.len()).within("commands")?;
        let mut total = 0;
        for (index, spawn) in scene.spawn.iter().enumerate() {
            total += u64::from(spawn.count);
            limits::AGENTS.check(total).within("count").within_item("spawn", index)?;
        }
        scene.check_presentation()?;
        Ok(scene)
    }
}
