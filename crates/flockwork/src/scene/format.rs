//! The scene: the one document that a world is made from.

use super::builtins;
use super::figure::{Highlight, Plot};
use super::group_settings::GroupSettings;
use super::library::AssetKind;
#[cfg(feature = "schema")]
use super::prefab::Prefab;
use super::presentation::{Button, Frame, LegendEntry, Slider, Stage};
use super::table_files::table_name;
use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits;
use crate::json::formula::Formula;
use crate::json::name::Name;
use crate::json::quantity::{Amount, InSpace, Number, Pitch, Point, Positive, Seconds};
use crate::json::skin::Skin;
use crate::json::table::Table;
use crate::json::{decode, pointer};
use crate::minds::model::settings::{Patches, Step};
use crate::space::bounds::BoundsSettings;
use crate::space::obstacles::settings::ObstacleSettings;
use flockwork_reader::{Data, Value};

/// The newest version of the scene format.
const VERSION: u32 = 1;
const DEFAULT_MAX_AGENTS: u32 = 100_000;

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
        /// 2 for a plane, which is the default, or 3 for space, in which z points up.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schemars(range(min = 2, max = 3)))]
        pub dimensions: Option<u32> = None,
        /// The edges of the world.
        pub bounds: BoundsSettings = BoundsSettings::default(),
        /// Named numbers that formulas can read, and sliders can change.
        #[serde(skip_serializing_if = "Table::is_empty")]
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, f64>"))]
        pub params: Table<Formula> = Table::default(),
        /// Named formulas, which are put in place wherever their names are used.
        #[serde(skip_serializing_if = "Table::is_empty")]
        pub define: Table<Formula> = Table::default(),
        /// The world's own numbers, read as `world.NAME`, with their starting values.
        #[serde(skip_serializing_if = "Table::is_empty")]
        pub vars: Table<Formula> = Table::default(),
        /// The world's own steps, which come after those of the agents and the patches.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub update: Vec<Step> = [],
        /// A grid of cells on the ground.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub patches: Option<Patches> = None,
        /// Named formulas for plots, sweeps and programs. They never affect a run.
        #[serde(skip_serializing_if = "Table::is_empty")]
        pub measures: Table<Formula> = Table::default(),
        /// Steps make no more agents once there are this many; 100,000 unless given.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub max_agents: Option<u32> = None,
        /// Kinds of agent, by name. One with the name of a built-in replaces it.
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, Prefab>"))]
        pub prefabs: Value = Value::map(),
        /// Groups and hives to register before the spawns.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub groups: Vec<GroupSettings> = [],
        /// Whether `loadTestData` counts as having run, so that the group tests work at once.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub test_data: bool = false,
        /// The agents that the scene starts with.
        pub spawn: Vec<Spawn> = [],
        /// Obstacles, and things that agents only sense.
        pub obstacles: Vec<ObstacleSettings> = [],
        /// The texts of `.behavior`, `.group` and `.prefab` files, and of `.csv` and `.tsv` tables, by file name.
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, String>"))]
        pub assets: Value = Value::map(),
        /// The JavaScript source of brains, by name. It runs in a sandbox.
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, String>"))]
        pub brains: Value = Value::map(),
        /// Console lines that run after the spawns.
        pub commands: Vec<String> = [],
        /// Whether it opens, with a warning, though a spawn has too little room, or a spawn, a command
        /// or a prefab is refused. A world's own scene has this if edits have left it so.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub lenient: bool = false,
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
        /// Charts that are shown with the world.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub plots: Vec<Plot> = [],
        /// Arrows and rings on one agent, and on whichever the reader picks.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub highlight: Option<Highlight> = None,
        /// Each agent leaves a trail that is this many simulated seconds long.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub trails: Option<Amount> = None,
        /// Settings that a reader can change.
        pub sliders: Vec<Slider> = [],
        /// Console lines that a reader can run.
        pub buttons: Vec<Button> = [],
        /// Steps that a reader goes through in order.
        pub stages: Vec<Stage> = [],
        /// The index in `stages` of the one that the scene's settings are at.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub stage: Option<u32> = None,
        /// Named sets of settings that a reader picks from.
        pub presets: Vec<Stage> = [],
    }
}

settings! {
    /// Agents to make: at `at` exactly, in the disc `at`/`radius`, in the box `min`/`max`, or as a `table` says. In three dimensions the disc is a ball.
    pub struct Spawn {
        /// The name of the prefab.
        pub prefab: Name,
        /// How many.
        #[serde(default = "default_count")]
        pub count: u32,
        /// The name of a CSV file among the assets, with a row for each agent, in place of `count` and a place.
        /// Its columns are `x` and `y`, and any of `z`, `heading`, `pitch`, `speed` and the prefab's vars.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub table: Option<Name>,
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
        /// In three dimensions, the angle up from the xy-plane in radians. It is 0 if only `heading` is given.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub pitch: Option<InSpace<Pitch>>,
        /// The speed in units a second; 0 unless given.
        pub speed: Option<Amount>,
        /// The least distance between the centres of any two of them.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub spacing: Option<Amount>,
        /// Starting values of their vars, in place of the prefab's.
        #[serde(default, skip_serializing_if = "Table::is_empty")]
        pub vars: Table<Formula>,
        /// Whether solid agents are put there even if there is no room. The next tick parts them.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub squeeze: bool,
        /// Their group labels, in place of the prefab's.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub groups: Option<Vec<Name>>,
        /// Their colour, in place of the prefab's.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub skin: Option<Skin>,
        /// A mind that is assigned to them: a tree's name, `{ steering }` or `{ brain }`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schemars(with = "Option<serde_json::Value>"))]
        pub mind: Option<Value>,
        /// The label that the tree in `mind` is assigned to, whose agents `flock_move` gathers.
        /// Their hive's, or else their flock, unless given.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub assigned_to: Option<Name>,
        /// The factor on their speed, as a group or a hive sets it; 1 unless given.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub speed_factor: Option<Amount>,
        /// The label of the hive that they are in. If it is in unison, its tree is their mind.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub hive: Option<Name>,
    }
}

fn default_count() -> u32 {
    1
}

impl Spawn {
    /// `count` agents anywhere in the field.
    pub fn new(prefab: Name, count: u32) -> Self {
        Self {
            prefab,
            count,
            table: None,
            at: None,
            radius: None,
            min: None,
            max: None,
            heading: None,
            pitch: None,
            speed: None,
            spacing: None,
            vars: Table::default(),
            squeeze: false,
            groups: None,
            skin: None,
            mind: None,
            assigned_to: None,
            speed_factor: None,
            hive: None,
        }
    }
}

impl Scene {
    /// Reads a scene and checks all that can be checked without making its world.
    pub fn read(document: &Value) -> Result<Self> {
        // A newer scene may have keys that are unknown here, so its version is looked at first.
        if let Some(version) = document.get("version").and_then(Value::number) {
            check_not_newer(version)?;
        }
        let has_z = document.get("dimensions").is_some_and(means_space);
        decode::lenient_in::<Self>(document, has_z)?.checked()
    }

    /// Whether it has three dimensions.
    pub fn has_z(&self) -> bool {
        self.dimensions == Some(3)
    }

    /// The scene with its pointers written as RFC 6901 asks, if it passes [`Scene::check`].
    pub fn checked(mut self) -> Result<Self> {
        for slider in &mut self.sliders {
            slider.upgrade_pointers();
        }
        for stage in self.stages.iter_mut().chain(&mut self.presets) {
            pointer::upgrade_keys(&mut stage.set);
        }
        self.dimensions.take_if(|dimensions| *dimensions == 2);
        self.trails.take_if(|seconds| seconds.precise() == 0.0);
        self.check()?;
        Ok(self)
    }

    /// The scene as a document. An entry that has a table is written with no `count`.
    pub fn to_document(&self) -> Value {
        let mut document = decode::to_value(self);
        if let Some(Value { data: Data::List(entries), .. }) = document.get_mut("spawn") {
            for entry in entries.iter_mut().filter(|entry| entry.get("table").is_some()) {
                entry.take("count");
            }
        }
        document
    }

    /// The scene as a document for pointers to reach into. It also has the settable keys that are not
    /// written while they are unset.
    pub fn with_every_key(&self) -> Value {
        let mut document = self.to_document();
        document.put("dimensions", f64::from(self.dimensions.unwrap_or(2)).into());
        document.put("groups", decode::to_value(&self.groups));
        document.put("testData", Data::Bool(self.test_data).into());
        document.put("stage", decode::to_value(&self.stage));
        for (key, table) in self.tables() {
            document.put(key, decode::to_value(table));
        }
        document.put("update", decode::to_value(&self.update));
        let mut patches_document = decode::to_value(&self.patches);
        if let Some(patches) = &self.patches {
            patches_document.put("show", decode::to_value(&patches.show));
        }
        document.put("patches", patches_document);
        document.put("maxAgents", decode::to_value(&self.max_agents));
        document.put("plots", decode::to_value(&self.plots));
        document.put("highlight", decode::to_value(&self.highlight));
        document.put("trails", self.trails.map_or(0.0, Amount::precise).into());
        document
    }

    fn tables(&self) -> [(&'static str, &Table<Formula>); 4] {
        [
            ("params", &self.params),
            ("define", &self.define),
            ("vars", &self.vars),
            ("measures", &self.measures),
        ]
    }

    /// Whether it has any part of a model outside its prefabs.
    pub fn has_model(&self) -> bool {
        self.tables().iter().any(|(_, table)| !table.is_empty())
            || !self.update.is_empty()
            || self.patches.is_some()
    }

    /// The number of agents at which births stop.
    pub fn max_agents(&self) -> usize {
        self.max_agents.unwrap_or(DEFAULT_MAX_AGENTS) as usize
    }

    fn check_model(&self) -> Result<()> {
        self.params.check_names().within("params")?;
        for (name, value) in self.params.iter() {
            if value.number().is_none() {
                let cause = "A param is a plain number. A formula goes under \"define\".";
                return Err(Error::invalid(cause).within(name).within("params"));
            }
        }
        self.define.check_names().within("define")?;
        self.vars.check_names().within("vars")?;
        if let Some(patches) = &self.patches {
            patches.check().within("patches")?;
        }
        limits::TABLE_ENTRIES.check_len(self.measures.len()).within("measures")?;
        for name in self.measures.names() {
            Name::new(name).within(name).within("measures")?;
        }
        limits::AGENTS.check_len(self.max_agents()).within("maxAgents")
    }

    /// Checks what the types of the fields cannot.
    fn check(&self) -> Result<()> {
        check_not_newer(self.version.into())?;
        if self.version == 0 {
            return Err(Error::invalid("The first version is 1.").within("version"));
        }
        if self.dimensions.is_some() && !self.has_z() {
            return Err(Error::invalid("A world has 2 dimensions or 3.").within("dimensions"));
        }
        self.bounds.check().within("bounds")?;
        limits::OBSTACLES.check_len(self.obstacles.len()).within("obstacles")?;
        check_table(&self.prefabs, &[AssetKind::Prefab]).within("prefabs")?;
        check_assets(&self.assets).within("assets")?;
        check_table(&self.brains, &[]).within("brains")?;
        limits::LIST_ENTRIES.check_len(self.groups.len()).within("groups")?;
        limits::LIST_ENTRIES.check_len(self.spawn.len()).within("spawn")?;
        limits::LIST_ENTRIES.check_len(self.commands.len()).within("commands")?;
        let mut total = 0;
        for (index, spawn) in self.spawn.iter().enumerate() {
            total += u64::from(spawn.count);
            limits::AGENTS.check(total).within("count").within_item("spawn", index)?;
        }
        self.check_model()?;
        self.check_presentation()
    }

    fn check_presentation(&self) -> Result<()> {
        if let Some(view) = &self.view {
            view.check().within("view")?;
        }
        limits::LIST_ENTRIES.check_len(self.legend.len()).within("legend")?;
        limits::LIST_ENTRIES.check_len(self.sliders.len()).within("sliders")?;
        limits::LIST_ENTRIES.check_len(self.buttons.len()).within("buttons")?;
        limits::LIST_ENTRIES.check_len(self.stages.len()).within("stages")?;
        limits::LIST_ENTRIES.check_len(self.presets.len()).within("presets")?;
        limits::PLOTS.check_len(self.plots.len()).within("plots")?;
        for (index, plot) in self.plots.iter().enumerate() {
            plot.check(&self.measures).within_item("plots", index)?;
        }
        for (index, slider) in self.sliders.iter().enumerate() {
            slider.check().within_item("sliders", index)?;
        }
        for (key, stages) in [("stages", &self.stages), ("presets", &self.presets)] {
            for (index, stage) in stages.iter().enumerate() {
                stage.check().within_item(key, index)?;
            }
        }
        Ok(())
    }
}

/// Whether points may have a z beside this value of `dimensions`. They may beside a wrong one, so that
/// the value itself is what gets refused.
pub fn means_space(dimensions: &Value) -> bool {
    !dimensions.is_null() && dimensions.number() != Some(2.0)
}

fn check_not_newer(version: f64) -> Result<()> {
    if version > VERSION.into() {
        let cause = format!("This release reads scenes up to version {VERSION}. Update Flockwork.");
        return Err(Error::new(ErrorCode::Version, cause).within("version"));
    }
    Ok(())
}

/// Checks an object of prefabs, assets or brains by name. It may hold all that a library does of
/// these `kinds`, and the library counts each kind exactly as it is filled.
fn check_table(table: &Value, kinds: &[AssetKind]) -> Result<()> {
    AssetKind::check_total(kinds, members_of(table)?.len())
}

fn check_assets(assets: &Value) -> Result<()> {
    let files = members_of(assets)?;
    let table_count = files.iter().filter(|(path, _)| table_name(path).is_some()).count();
    limits::TABLE_FILES.check_len(table_count)?;
    AssetKind::check_total(&AssetKind::ALL, files.len() - table_count)
}

fn members_of(table: &Value) -> Result<&[(String, Value)]> {
    if !table.is_map() {
        return Err(Error::invalid(format!("Expected an object, not {}.", table.describe())));
    }
    Ok(table.members())
}

/// The names of the built-in scenes.
pub fn scenes() -> impl Iterator<Item = &'static str> {
    builtins::SCENES.iter().map(|scene| scene.name)
}

/// Parses a scene's text, or the built-in scene that the text names.
pub fn parse_scene(name_or_text: &str) -> Result<Value> {
    let name = name_or_text.trim();
    if name.is_empty() || name_or_text.contains(['{', '[', '\n']) {
        return decode::parse(name_or_text);
    }
    limits::TEXT_BYTES.check_len(name.len())?;
    match builtins::SCENES.iter().find(|scene| scene.name.eq_ignore_ascii_case(name)) {
        Some(scene) => decode::parse(scene.text),
        None => Err(Error::unknown("built-in scene", name_or_text, &mut scenes())),
    }
}
