//! Terasology's *deltas*: `.prefab` files with which one module changes another module's prefab.
//!
//! A delta is told by its place, `MODULE/deltas/OTHER/prefabs/NAME.prefab`. It is laid over the
//! prefab of its name as it is loaded, and again whenever a file replaces that prefab, so that the
//! files may come in any order. For that, each delta stays in the library as an entry of its own,
//! named by its path. Snapshots and `scene()` carry it there like any other file.

use super::library::{AssetKind, Library, LibraryEntry};
use super::prefab::Prefab;
use flockwork_reader::Value;
use flockwork_reader::names::same;
use std::rc::Rc;

/// The folders of a module that hold files. The innermost one in a path says what a file is.
const MODULE_FOLDERS: [&str; 3] = ["assets", "overrides", DELTAS_FOLDER];
const DELTAS_FOLDER: &str = "deltas";

/// If a prefab in these folders is a delta, the path that tells it from other deltas of its name.
/// That is its module's folder and `deltas`, with a slash after each.
pub fn delta_folder(folders: &[&str]) -> Option<String> {
    let is_module_folder =
        |folder: &&str| MODULE_FOLDERS.iter().any(|known| known.eq_ignore_ascii_case(folder));
    let innermost = folders.iter().rposition(is_module_folder)?;
    if !folders[innermost].eq_ignore_ascii_case(DELTAS_FOLDER) {
        return None;
    }
    Some(match folders[..innermost].last() {
        Some(&module) if !matches!(module, "" | ".") => format!("{module}/{DELTAS_FOLDER}/"),
        _ => format!("{DELTAS_FOLDER}/"),
    })
}

/// The name of the prefab that `entry` changes, if it is a delta. No other file keeps its folder.
pub fn target_of(entry: &LibraryEntry) -> Option<&str> {
    let (_, file_name) = entry.file.as_ref()?.name.rsplit_once('/')?;
    file_name.strip_suffix(".prefab")
}

/// Lays one delta over a prefab, field by field, as a child is laid over its parent.
pub fn apply(prefab: &mut LibraryEntry, delta: &Value) {
    Prefab::inherit(Rc::make_mut(&mut prefab.document), delta);
}

/// Lays all the library's deltas for a prefab over it, in the order in which they first came.
pub fn apply_all(prefab: &mut LibraryEntry, library: &Library) {
    for entry in library.entries_of(AssetKind::Prefab) {
        if target_of(entry).is_some_and(|target| same(target, &prefab.name)) {
            apply(prefab, &entry.document);
        }
    }
}
