//! A prefab: the settings that a kind of agent shares, and how a child overrides its parent.

use super::color_by::ColorBy;
use crate::base::error::{Error, Result, Within};
use crate::base::limits::{self, LARGEST_NUMBER};
use crate::bodies::settings::BodySettings;
use crate::json::decode;
use crate::json::formula::Formula;
use crate::json::name::Name;
use crate::json::quantity::{Amount, Positive};
use crate::json::skin::Skin;
use crate::json::table::Table;
use crate::minds::model::settings::{Sense, Step};
use crate::minds::steering::settings::Steering;
use flockwork_reader::{Data, Value};

settings! {
    /// A kind of agent. Its mind is at most one of `steering`, `behavior` and `brain`.
    pub struct Prefab {
        /// The prefab that this one overrides field by field.
        pub parent: Option<Name> = None,
        /// How it moves.
        pub body: BodySettings = BodySettings::Bird(Default::default()),
        /// Its colour: `#rrggbb`, `rgb(…)`, `hsl(…)`, a CSS colour name, or `steel`.
        pub skin: Skin = "white",
        /// What it is drawn as. Unless given, a bird is a swallow, a walker a deer, and a bug a bug.
        pub silhouette: Option<Silhouette> = None,
        /// Colours each agent by a value of its own, in place of its skin.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub color_by: Option<ColorBy> = None,
        /// Its group labels. The first is its flock.
        pub groups: Vec<Name> = [],
        /// Each agent's own numbers, with their values at birth.
        #[serde(skip_serializing_if = "Table::is_empty")]
        pub vars: Table<Formula> = Table::default(),
        /// Named neighbourhoods that its formulas can go over.
        #[serde(skip_serializing_if = "Table::is_empty")]
        pub senses: Table<Sense> = Table::default(),
        /// The steps that each agent takes on a tick.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub update: Vec<Step> = [],
        /// A mind of weighted steering rules.
        pub steering: Option<Steering> = None,
        /// A mind that runs the behaviour tree of this name.
        pub behavior: Option<Name> = None,
        /// A mind that runs the brain of this name.
        pub brain: Option<Name> = None,
        /// How far a brain senses; 10 body radii unless given.
        pub sensor_radius: Option<Positive> = None,
        /// The damage that removes it.
        pub health: Positive = 50.0,
        /// Makes it flee when it is hit, if its tree handles `Fleeing`.
        pub flee_on_hit: Option<FleeOnHit> = None,
        /// Makes it go after the player when it is hit, if its tree handles `AttackOnHit`.
        pub attack_on_hit: Option<AttackOnHit> = None,
        /// Lets its tree notice the player.
        pub find_nearby_players: Option<FindNearbyPlayers> = None,
        /// Lets its tree test how far it is from where it spawned.
        pub territory_distance: Option<bool> = None,
    }
}

settings! {
    /// The shape that an agent is drawn with. Any body may have any.
    #[derive(Copy)]
    pub enum Silhouette { Swallow, Gull, Dart, Hawk, Dot, Arrow, Person, Ant, Fish, Sheep, Wolf, Deer, Bug, None }
}

settings! {
    /// Flight after a hit.
    pub struct FleeOnHit {
        /// It stops fleeing this far from the instigator.
        pub min_distance: Amount = 5.0,
    }
}

settings! {
    /// Attack after a hit.
    pub struct AttackOnHit {
        /// It gives up this far from the player. If given, it replaces the node's `maxDistance`.
        pub max_distance: Option<Amount> = None,
    }
}

settings! {
    /// Noticing the player.
    pub struct FindNearbyPlayers {
        /// It notices the player within this distance.
        pub search_radius: Amount = 10.0,
    }
}

/// The keys that give a prefab a mind. It has at most one of them.
const MIND_KEYS: [&str; 3] = ["steering", "behavior", "brain"];
/// The settings of a body that only a bird has.
const BIRD_KEYS: [&str; 3] = ["minSpeed", "maxSpeed", "maxTurnRate"];
/// The keys of a prefab whose members have names of the user's choosing.
const TABLE_KEYS: [&str; 2] = ["vars", "senses"];
/// How far a brain senses unless the prefab says, in body radii.
const DEFAULT_SENSOR_RADII: f64 = 10.0;
/// No object of settings has this many keys. One that does is about to be refused, so it is not
/// worth merging, which costs the square of the count.
const MOST_MERGED_KEYS: usize = 64;

impl Prefab {
    /// Reads a prefab whose parents have been merged in.
    pub fn read(mut document: Value, has_z: bool) -> Result<Self> {
        Self::default_to_bird(&mut document);
        let prefab: Self = decode::lenient_in(&document, has_z)?;
        prefab.body.check().within("body")?;
        limits::LABELS.check_len(prefab.groups.len()).within("groups")?;
        prefab.vars.check_names().within("vars")?;
        prefab.senses.check_names().within("senses")?;
        if let Some(steering) = &prefab.steering {
            steering.check().within("steering")?;
        }
        if let Some(color_by) = &prefab.color_by {
            color_by.check().within("colorBy")?;
        }
        if let Some(second) = mind_keys(&document).nth(1) {
            let cause = "A prefab has only one of \"steering\", \"behavior\" and \"brain\".";
            return Err(Error::invalid(cause).within(second));
        }
        Ok(prefab)
    }

    /// Lays `child` over `parent`. Naming a mind drops the parent's other kind of mind.
    pub fn inherit(parent: &mut Value, child: &Value) {
        if let Some(key) = mind_keys(child).next() {
            Self::drop_other_minds(parent, key);
        }
        // A body with no type passes its radius on to one of any type, but not a bird's speeds.
        let is_birds_key = |(key, _): &(String, Value)| BIRD_KEYS.contains(&key.as_str());
        if parent.get("body").is_some_and(|body| body.members().iter().any(is_birds_key)) {
            Self::default_to_bird(parent);
        }
        let tables = TABLE_KEYS.map(|key| parent.take(key));
        overlay(parent, child);
        for (key, inherited) in TABLE_KEYS.into_iter().zip(tables) {
            if let Some(inherited) = inherited {
                parent.put(key, overlay_table(inherited, child.get(key)));
            }
        }
    }

    /// Whether it has any part of a model.
    pub fn has_model(&self) -> bool {
        let has_tables = !self.vars.is_empty() || !self.senses.is_empty();
        has_tables
            || !self.update.is_empty()
            || self.color_by.is_some()
            || self.body.speed_factor().is_some()
            || self.steering.as_ref().is_some_and(Steering::has_formulas)
    }

    /// False only if a prefab's own document gives no part of a model. It is far quicker than reading it.
    pub fn may_add_model(document: &Value) -> bool {
        let rules = document.get("steering").and_then(|steering| steering.get("rules"));
        let has_formula = |rule: &Value| {
            rule.get("type").and_then(Value::text) == Some("formula")
                || rule.get("weight").is_some_and(|weight| weight.text().is_some())
        };
        ["vars", "senses", "update", "colorBy"].iter().any(|key| document.get(key).is_some())
            || document.get("body").is_some_and(|body| body.get("speedFactor").is_some())
            || rules.is_some_and(|rules| rules.items().iter().any(has_formula))
    }

    /// The prefab as a document for pointers to reach into. It also has the keys that are not written
    /// while they are unset.
    pub fn with_every_key(&self) -> Value {
        let mut document = decode::to_value(self);
        document.put("vars", decode::to_value(&self.vars));
        document.put("senses", decode::to_value(&self.senses));
        document.put("update", decode::to_value(&self.update));
        document.put("colorBy", decode::to_value(&self.color_by));
        if let Some(body) = document.get_mut("body") {
            body.put("speedFactor", decode::to_value(&self.body.speed_factor()));
        }
        document
    }

    /// The prefab as a document that means the same when it is laid over `parent`. So it has a `null`
    /// for each part of the parent's model that it has dropped.
    pub fn written_over(&self, parent: &Self) -> Value {
        let mut document = decode::to_value(self);
        let dropped_vars = parent.vars.names().filter(|name| self.vars.get(name).is_none());
        let dropped_senses = parent.senses.names().filter(|name| self.senses.get(name).is_none());
        let has_dropped_factor =
            parent.body.speed_factor().is_some() && self.body.speed_factor().is_none();
        let dropped = dropped_vars
            .map(|name| ("vars", name))
            .chain(dropped_senses.map(|name| ("senses", name)));
        for (key, name) in dropped.chain(has_dropped_factor.then_some(("body", "speedFactor"))) {
            let mut object = document.take(key).unwrap_or_default();
            object.put(name, Value::default());
            document.put(key, object);
        }
        if self.color_by.is_none() && parent.color_by.is_some() {
            document.put("colorBy", Value::default());
        }
        if self.update.is_empty() && !parent.update.is_empty() {
            document.put("update", Data::List(Vec::new()).into());
        }
        document
    }

    /// Gives a body that names no type the default one.
    fn default_to_bird(document: &mut Value) {
        if let Some(body) = document.get_mut("body")
            && body.is_map()
            && body.get("type").is_none()
        {
            body.put("type", "bird".into());
        }
    }

    /// If `key` names a kind of mind, removes the other kinds from `document`.
    pub fn drop_other_minds(document: &mut Value, key: &str) {
        if MIND_KEYS.contains(&key) {
            for other in MIND_KEYS.into_iter().filter(|&other| other != key) {
                document.take(other);
            }
        }
    }

    /// The same, with the defaults that follow from other settings written out.
    pub fn filled(mut self) -> Self {
        if let Some(steering) = &mut self.steering {
            steering.avoidance_radius = Some(steering.avoidance_radius());
        }
        let default = self.default_sensor_radius().min(LARGEST_NUMBER);
        self.sensor_radius.get_or_insert(default.into());
        self
    }

    /// The radius of its body, if that collides. A bird's does not.
    pub fn solid_radius(&self) -> Option<f32> {
        (!matches!(self.body, BodySettings::Bird(_))).then(|| self.body.radius().get())
    }

    /// How far its brain senses.
    pub fn sensor_range(&self) -> f32 {
        self.sensor_radius.map_or(self.default_sensor_radius(), Positive::precise) as f32
    }

    fn default_sensor_radius(&self) -> f64 {
        DEFAULT_SENSOR_RADII * self.body.radius().precise()
    }
}

/// The kinds of mind that a document gives.
fn mind_keys(document: &Value) -> impl Iterator<Item = &'static str> {
    MIND_KEYS.into_iter().filter(|key| document.get(key).is_some_and(|value| !value.is_null()))
}

/// Objects merge, unless the child gives another `type`. Lists and plain values are replaced.
fn overlay(parent: &mut Value, child: &Value) {
    let changes_type = match (child.get("type"), parent.get("type")) {
        (Some(new), Some(old)) => new != old,
        _ => false,
    };
    let are_objects = parent.is_map() && child.is_map();
    if !are_objects || changes_type || child.members().len() > MOST_MERGED_KEYS {
        parent.clone_from(child);
        return;
    }
    for (key, value) in child.members() {
        match parent.get_mut(key) {
            Some(inherited) => overlay(inherited, value),
            None => parent.put(key, value.clone()),
        }
    }
}

/// Like [`overlay`], for an object in which no key is special, not even `type`.
fn overlay_table(mut parent: Value, child: Option<&Value>) -> Value {
    let Some(child) = child else { return parent };
    if !parent.is_map() || !child.is_map() || !limits::TABLE_ENTRIES.allows(child.members().len()) {
        return child.clone();
    }
    for (name, value) in child.members() {
        match parent.get_mut(name) {
            Some(inherited) => overlay(inherited, value),
            None => parent.put(name, value.clone()),
        }
    }
    parent
}
