//! The scenes, prefabs and assets that every world can use. They live in this crate's `scenes/`.
//!
//! Prefabs, trees and groups are frozen, because users' scenes inherit from them. Scenes may be
//! retuned, because a recording carries its own copy.

pub struct Builtin {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($folder:literal, $suffix:literal: $($name:literal),+ $(,)?) => {
        &[$(Builtin {
            name: $name,
            text: include_str!(concat!("../../scenes/", $folder, $name, $suffix)),
        }),+]
    };
}

pub const SCENES: &[Builtin] = files!("", ".json":
    "three-flocks", "flock-steps", "deer", "meadow", "swarm", "menagerie", "predator",
    "murmuration", "vicsek", "couzin", "epidemic", "ecosystem", "ants", "swarmalators", "door",
    "fireflies", "lanes", "leaders", "couzin-3d", "three-flocks-3d", "starlings",
);

pub const TREES: &[Builtin] = files!("assets/", ".behavior":
    "still", "doRandomMove", "stray", "flee", "critter", "run", "flock",
);

pub const GROUPS: &[Builtin] = files!("assets/", ".group": "magenta");

pub const PREFABS: &[Builtin] = files!("prefabs/", ".json":
    "orangeBird", "blueBird", "greenBird", "bird", "greenDeer", "cyanDeer", "magentaDeer",
    "yellowDeer", "blackDeer", "steelDeer", "deer", "bug",
);
