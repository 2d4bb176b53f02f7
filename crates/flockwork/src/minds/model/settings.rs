//! The parts of a model as scenes write them.

use crate::base::error::{Result, Within};
use crate::base::limits;
use crate::json::formula::Formula;
use crate::json::name::Name;
use crate::json::quantity::{Angle, InSpace, Point, Positive};
use crate::json::quantity::{Number, check_min_max};
use crate::json::skin::Skin;
use crate::json::table::Table;
use crate::minds::rules::selectors::Filter;

settings! {
    /// A neighbourhood that formulas can go over. It needs `radius`, `nearest` or both.
    pub struct Sense {
        /// It senses those whose centres are closer than this. It may be a formula of params.
        pub radius: Option<Formula> = None,
        /// Which agents it senses; all unless given.
        pub filter: Option<Filter> = None,
        /// The whole angle that it sees, in radians, centred on its heading; all round unless given.
        pub field_of_view: Option<Angle> = None,
        /// If given, it senses only the so many nearest.
        pub nearest: Option<u32> = None,
        /// If given, it senses the obstacles of this layer, each at its nearest point, and no agents.
        pub layer: Option<Name> = None,
    }
}

settings! {
    /// Something that may happen once on each tick.
    pub struct Step {
        /// Its name in the inspector.
        pub label: Option<String> = None,
        /// It happens only where this formula is true.
        pub when: Option<Formula> = None,
        /// It happens only by chance, at this rate a second.
        pub rate: Option<Formula> = None,
        /// A sense, or `patch`. The agent asks for the nearest in it, and acts only if it wins that one.
        pub claim: Option<String> = None,
        /// New values for its own vars, or for its `position`.
        pub set: Option<Table<Formula>> = None,
        /// Amounts to add to `patch.NAME` or `world.NAME`.
        pub add: Option<Table<Formula>> = None,
        /// The prefab that the agent turns into.
        #[serde(rename = "become")]
        pub new_prefab: Option<Name> = None,
        /// New agents to make.
        pub spawn: Option<Offspring> = None,
        /// Whether the agent is removed.
        pub die: Option<bool> = None,
        /// What happens to the one that it has claimed.
        pub other: Option<OtherEffects> = None,
    }
}

settings! {
    /// The agents that a step makes. Its formulas are those of the parent.
    pub struct Offspring {
        /// The name of their prefab.
        pub prefab: Name,
        /// Where each is born; at its parent's place unless given.
        pub at: Option<Formula>,
        /// How many, rounded down; 1 unless given.
        pub count: Option<Formula>,
        /// The heading of each, in radians; random unless given.
        pub heading: Option<Formula>,
/// In three dimensions, the pitch of each, in radians. It is 0 if only `heading` is given.
#[serde(skip_serializing_if = "Option::is_none")]
pub pitch: Option<InSpace<Formula>>,
        /// Starting values in place of the prefab's.
        pub vars: Option<Table<Formula>>,
    }
}

settings! {
    /// What a step does to the agent that it has claimed.
    pub struct OtherEffects {
        /// New values for the other's vars, or for its `position`. Bare names are still the claimer's.
        pub set: Option<Table<Formula>> = None,
        /// Amounts to add to the other's vars, on top of whatever is set in this round.
        pub add: Option<Table<Formula>> = None,
        /// The prefab that the other turns into.
        #[serde(rename = "become")]
        pub new_prefab: Option<Name> = None,
        /// Whether the other is removed.
        pub die: Option<bool> = None,
    }
}

settings! {
    /// A grid of square cells on the ground, each with vars of its own.
    pub struct Patches {
        /// The side of a cell.
        pub size: Positive = 1.0,
        /// The lower left corner; that of the bounds unless given.
        pub min: Option<Point> = None,
        /// The upper right corner; that of the bounds unless given.
        pub max: Option<Point> = None,
        /// Each cell's numbers, read as `patch.NAME`, with their starting values.
        pub vars: Table<Formula> = Table::default(),
        /// The steps that each cell takes on a tick.
        pub update: Vec<Step> = [],
        /// How the cells are drawn, under the agents. Later layers go over earlier ones.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub show: Vec<PatchLayer> = [],
    }
}

settings! {
    /// A colour that each cell has more of, the higher a value of it is. It never affects a run.
    pub struct PatchLayer {
        /// A formula of the cell, such as `patch.scent`.
        pub value: Formula,
        /// The colour of a cell whose value is `max` or more.
        pub color: Skin,
        /// A cell with this value or less is clear; 0 unless given.
        #[serde(default)]
        pub min: Number,
        /// The value that gives the full colour; 1 unless given.
        #[serde(default = "default_layer_max")]
        pub max: Number,
        /// What the legend calls it. Without one, the legend leaves it out.
        pub label: Option<String>,
    }
}

fn default_layer_max() -> Number {
    1.0.into()
}

impl Patches {
    pub fn check(&self) -> Result<()> {
        self.vars.check_names().within("vars")?;
        for (key, corner) in [("min", self.min), ("max", self.max)] {
            corner.unwrap_or_default().check_on_ground("Patches lie").within(key)?;
        }
        limits::PATCH_LAYERS.check_len(self.show.len()).within("show")?;
        for (index, layer) in self.show.iter().enumerate() {
            check_min_max(layer.min, layer.max).within_item("show", index)?;
        }
        Ok(())
    }
}

impl Step {
    /// The prefabs that it may make agents of.
    pub fn prefabs(&self) -> impl Iterator<Item = &Name> {
        let of_other = self.other.as_ref().and_then(|other| other.new_prefab.as_ref());
        let of_children = self.spawn.as_ref().map(|spawn| &spawn.prefab);
        [self.new_prefab.as_ref(), of_other, of_children].into_iter().flatten()
    }
}
