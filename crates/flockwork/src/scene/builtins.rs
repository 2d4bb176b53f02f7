//! The scenes, prefabs and assets that every world can use. They live in `scenes/`.

macro_rules! files {
    ($folder:literal, $suffix:literal: $($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/", $folder, $name, $suffix)))),+]
    };
}

pub const SCENES: &[(&str, &str)] = files!("", ".json":
    "three-flocks", "flock-steps", "deer", "meadow", "swarm", "menagerie", "predator", "murmuration", "vicsek", "couzin",
);

pub const TREES: &[(&str, &str)] = files!("assets/", ".behavior":
    "still", "doRandomMove", "stray", "flee", "critter", "run", "flock",
);

pub const GROUPS: &[(&str, &str)] = files!("assets/", ".group": "magenta");

pub const PREFABS: &[(&str, &str)] = files!("prefabs/", ".json":
    "orangeBird", "blueBird", "greenBird", "bird", "greenDeer", "cyanDeer", "magentaDeer",
    "yellowDeer", "blackDeer", "steelDeer", "deer", "bug",
);
