//! Holds the source to its layers, which `docs/architecture.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

/// The folders of `flockwork`, from the lowest up. One may import only from earlier rows.
const CORE_LAYERS: &[&[&str]] = &[
    &["base"],
    &["json"],
    &["space"],
    &["agents"],
    &["neighbors", "bodies"],
    &["minds"],
    &["scene"],
    &["state"],
    &["step"],
    &["edits", "query"],
    &["save"],
    &["world"],
];

const WASM_LAYERS: &[&[&str]] = &[&["heap", "sprites"], &["bindings"]];

struct SourceFile {
    /// Its folders below `src`, and then its own name.
    path: Vec<String>,
    /// Its text without comments.
    code: String,
}

impl SourceFile {
    fn new(path: &str, text: &str) -> Self {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code = lines.collect::<Vec<_>>().join("\n");
        Self { path: path.split('/').map(str::to_owned).collect(), code }
    }

    fn name(&self) -> String {
        self.path.join("/")
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.code.split(|c: char| !c.is_alphanumeric() && c != '_')
    }

    /// What follows the crate's root in each path that reaches it, by `crate::` or by `super::`.
    fn items_at_root(&self) -> Vec<&str> {
        let is_folder_root = self.path.last().is_some_and(|name| name == "mod.rs");
        let depth = self.path.len() - usize::from(is_folder_root);
        let mut items = Vec::new();
        for prefix in ["crate::".to_owned(), "super::".repeat(depth)] {
            for (start, _) in self.code.match_indices(&prefix) {
                let rest = &self.code[start + prefix.len()..];
                items.extend(rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
            }
        }
        items
    }
}

fn read_sources(crate_name: &str) -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(crate_name).join("src");
    let mut files = Vec::new();
    let mut folders: Vec<PathBuf> = vec![root.clone()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
                files.push(SourceFile::new(&name, &fs::read_to_string(&path).unwrap()));
            }
        }
    }
    assert!(files.len() > 5, "the sources of {crate_name} were not found");
    files
}

/// Says how each of the files breaks the layers.
fn breaches(files: &[SourceFile], layers: &[&[&str]]) -> Vec<String> {
    let level = |folder: &str| layers.iter().position(|row| row.contains(&folder));
    let mut breaches = Vec::new();
    for file in files.iter().filter(|file| file.name() != "lib.rs") {
        let folder = file.path[0].as_str();
        let Some(own_level) = level(folder) else {
            breaches.push(format!("{} is in no layer", file.name()));
            continue;
        };
        // An item that is no folder comes through `lib.rs`, which hides the layer that owns it.
        for item in file.items_at_root() {
            if item != folder && level(item).is_none_or(|level| level >= own_level) {
                breaches.push(format!("{} imports crate::{item}", file.name()));
            }
        }
    }
    breaches
}

#[test]
fn the_core_imports_only_downward() {
    assert_eq!(breaches(&read_sources("flockwork"), CORE_LAYERS), [""; 0]);
}

#[test]
fn the_wasm_crate_imports_only_downward() {
    assert_eq!(breaches(&read_sources("flockwork-wasm"), WASM_LAYERS), [""; 0]);
}

#[test]
fn every_way_round_the_layers_is_noticed() {
    let is_refused = |path, text| !breaches(&[SourceFile::new(path, text)], CORE_LAYERS).is_empty();
    assert!(is_refused("space/route.rs", "use crate::state::State;"));
    assert!(is_refused("space/route.rs", "let tick = crate::step::tick();"));
    assert!(is_refused("space/route.rs", "use super::super::state::State;"));
    assert!(is_refused("space/mod.rs", "use super::state::State;"));
    assert!(is_refused("space/route.rs", "use crate::{base::math, state::State};"));
    assert!(is_refused("space/route.rs", "use crate::Error;"));
    assert!(is_refused("edits/console.rs", "use crate::query::hash;"));
    assert!(is_refused("stray.rs", ""));
    assert!(!is_refused("space/route.rs", "use crate::base::math;\nuse super::bounds;"));
    assert!(!is_refused("space/route.rs", "/// See [`crate::World`]."));
}

#[test]
fn of_the_systems_only_the_pipeline_sees_the_whole_state() {
    for file in read_sources("flockwork") {
        if file.path[0] == "step" && file.name() != "step/pipeline.rs" {
            assert!(!file.words().any(|word| word == "State"), "{}", file.name());
        }
    }
}

#[test]
fn the_state_has_methods_only_where_it_is_declared() {
    let files = read_sources("flockwork");
    let with_methods = files.iter().filter(|file| file.code.contains("impl State "));
    assert_eq!(with_methods.map(SourceFile::name).collect::<Vec<_>>(), ["state/mod.rs"]);
}

#[test]
fn a_frozen_format_uses_none_of_the_live_types() {
    let files = read_sources("flockwork");
    let is_frozen = |file: &&SourceFile| file.name().starts_with("save/v");
    let frozen: Vec<&SourceFile> = files.iter().filter(is_frozen).collect();
    assert!(!frozen.is_empty());
    for file in frozen {
        // A version may use the structs of an earlier one.
        let code = file.code.replace("super::v", "");
        for ours in ["crate::", "super::", "flockwork_"] {
            assert!(!code.contains(ours), "{} uses {ours}", file.name());
        }
    }
}
