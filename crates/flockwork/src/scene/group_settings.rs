//! How a scene writes the registration of a group.

use crate::agents::groups::Group;
use crate::json::name::Name;

settings! {
    /// A registered group. It takes the place of what a `.group` file says of the same label.
    pub struct GroupSettings {
        /// Its label.
        pub label: Name,
        /// The tree that it is registered with, which the group tests assign.
        pub behavior: Option<Name>,
        /// Its hive, if it has one.
        pub hive: Option<HiveSettings>,
        /// Whether it is not registered after all, though a `.group` file has its label.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub removed: bool,
    }
}

settings! {
    /// A hive. Agents are put in it by the `hive` of their spawn.
    pub struct HiveSettings {
        /// The tree that it last passed on, or that it runs in unison.
        pub behavior: Option<Name> = None,
        /// Whether it runs that tree once for all of its members.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub unison: bool = false,
    }
}

impl GroupSettings {
    /// The settings that register a group as it now stands.
    pub fn of(group: &Group) -> Self {
        let hive = group.hive.as_ref();
        Self {
            label: group.label.clone(),
            behavior: group.behavior.clone(),
            hive: hive
                .map(|hive| HiveSettings { behavior: hive.behavior.clone(), unison: hive.unison }),
            removed: false,
        }
    }

    /// The settings that take back a file's registration of a label.
    pub fn removal(label: &Name) -> Self {
        Self { label: label.clone(), behavior: None, hive: None, removed: true }
    }
}
