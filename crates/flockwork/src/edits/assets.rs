//! Loads `.behavior`, `.group` and `.prefab` files, and tables.

use crate::agents::groups::Groups;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::json::decode;
use crate::json::name::Name;
use crate::minds::actions::TreeVocabulary;
use crate::scene::library::{AssetKind, Library, LibraryEntry, SourceFile};
use crate::scene::table_file::{TableUse, read_table};
use crate::scene::table_files::table_name;
use crate::scene::{prefab_delta, prefab_file};
use crate::state::State;
use flockwork_behavior::{lint, normalize};
use flockwork_reader::names::quoted;
use flockwork_reader::{Params, Position, Value, Warning};

/// The key of a `.group` file that holds its label.
const LABEL_KEY: &str = "groupLabel";

/// A file that has been put in the library.
pub struct LoadedFile {
    pub contents: Contents,
    pub name: Name,
    pub warnings: Vec<Warning>,
}

pub enum Contents {
    Document(AssetKind),
    Table { row_count: usize, prefabs: Vec<String> },
}

/// The text of a scene, a recording or an asset in UTF-8, UTF-16 or Windows-1252.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    Ok(flockwork_reader::decode(bytes))
}

/// Like [`decode_text`], but a file that is too large for an asset is refused unread.
pub fn decode_asset(bytes: &[u8]) -> Result<String> {
    limits::TEXT_BYTES.check_len(bytes.len())?;
    decode_text(bytes)
}

/// What a file's path says of it.
struct AssetPath {
    kind: AssetKind,
    name: Name,
    /// The folder of a prefab that is a delta.
    delta_folder: Option<String>,
}

fn identify(path: &str) -> Result<AssetPath> {
    let mut folders: Vec<&str> = path.split(['/', '\\']).map(str::trim).collect();
    let mut file_name = folders.pop().unwrap_or(path);
    // Notepad and some browsers add an extension of their own.
    if let Some((stem, added)) = file_name.rsplit_once('.')
        && (added.eq_ignore_ascii_case("txt") || added.eq_ignore_ascii_case("json"))
    {
        file_name = stem;
    }
    let (name, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    let has_extension = |kind: &AssetKind| kind.extension().eq_ignore_ascii_case(extension);
    let Some(kind) = AssetKind::ALL.into_iter().find(has_extension) else {
        let cause =
            format!("{} does not end in .behavior, .group, .prefab, .csv or .tsv.", quoted(path));
        return Err(Error::invalid(cause));
    };
    let delta_folder = prefab_delta::delta_folder(&folders).filter(|_| kind == AssetKind::Prefab);
    Ok(AssetPath { kind, name: Name::new(name)?, delta_folder })
}

/// Puts a file in the library. Living agents see it after `refresh_agents`.
pub fn load(state: &mut State, path: &str, text: &str) -> Result<LoadedFile> {
    if let Some(name) = table_name(path) {
        let contents = load_table(state, path, text)?;
        return Ok(LoadedFile { contents, name: Name::new(name)?, warnings: Vec::new() });
    }
    let path = identify(path)?;
    let folder = path.delta_folder.as_deref().unwrap_or_default();
    let file_name = format!("{folder}{}.{}", path.name.as_str(), path.kind.extension());
    let mut warnings = Vec::new();
    let document =
        read(state, &path, text, &mut warnings).map_err(|error| error.in_file(&file_name))?;
    let mut entry = LibraryEntry::new(path.kind, path.name.clone(), document);
    entry.file = Some(SourceFile { name: file_name.clone(), text: text.into() });

    if path.delta_folder.is_some() {
        entry.name = Name::new(&file_name)?;
        put_delta(&mut state.library, &path.name, entry, &mut warnings)?;
    } else {
        if path.kind == AssetKind::Prefab {
            prefab_delta::apply_all(&mut entry, &state.library);
        }
        state.library.put(entry)?;
    }
    Ok(LoadedFile { contents: Contents::Document(path.kind), name: path.name, warnings })
}

/// Each spawn reads the table again for its own prefab, and logs the notes that come of that.
fn load_table(state: &mut State, path: &str, text: &str) -> Result<Contents> {
    let usage = TableUse { has_z: state.library.has_z, ..TableUse::default() };
    let table = read_table(path, text, &usage)?;
    let old_tables = state.library.tables.clone();
    state.library.tables.put(path, text)?;

    // An entry whose table now has other rows no longer stands for the agents that it made.
    let has_changed = |name: &str| {
        let [old, new] = [&old_tables, &state.library.tables]
            .map(|tables| tables.find(name).ok().map(|file| &file.text));
        old != new
    };
    let mut spawned = state.scene.spawn.iter().take(state.spawned_ids.ends.len());
    if let Some(index) = spawned.position(|entry| entry.table.as_deref().is_some_and(has_changed)) {
        state.spawned_ids.forget_from(index);
    }
    Ok(Contents::Table { row_count: table.rows.len(), prefabs: table.prefabs })
}

/// Refuses any tree with a node that fails only for want of a z, for a world that has just lost it.
pub fn check_trees_in_plane(library: &Library) -> Result<()> {
    let in_plane = library.vocabulary();
    let in_space = TreeVocabulary { has_z: true, ..library.vocabulary() };
    for entry in library.entries_of(AssetKind::Behavior) {
        let warnings_in_space = lint(&entry.document, &in_space).unwrap_or_default();
        let warnings = lint(&entry.document, &in_plane).unwrap_or_default();
        if let Some(new) = warnings.iter().find(|warning| !warnings_in_space.contains(warning)) {
            let tree = quoted(&entry.name);
            let cause = format!("The tree {tree} needs three dimensions. {}", new.message);
            return Err(Error::invalid(cause));
        }
    }
    Ok(())
}

/// The document that the library keeps of a file. A group is registered too.
fn read(
    state: &mut State,
    path: &AssetPath,
    text: &str,
    warnings: &mut Vec<Warning>,
) -> Result<Value> {
    limits::TEXT_BYTES.check_len(text.len())?;
    let mut document = decode::parse(text)?;
    match path.kind {
        AssetKind::Behavior => {
            let vocabulary = state.library.vocabulary();
            normalize(&mut document, &vocabulary, warnings);
            warnings.extend(lint(&document, &vocabulary).map_err(Error::from_problem)?);
        }
        AssetKind::Prefab if path.delta_folder.is_some() => {
            document = prefab_file::translate_fields(&document, warnings);
        }
        AssetKind::Prefab => document = prefab_file::translate(&document, warnings),
        AssetKind::Group => {
            supply_label(&mut document, &path.name, warnings);
            register_group(&mut state.groups, &document, warnings)?;
        }
    }
    Ok(document)
}

/// Keeps a delta in the library, and lays it over the prefab called `target`.
fn put_delta(
    library: &mut Library,
    target: &Name,
    delta: LibraryEntry,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let fields = delta.document.clone();
    let is_reloaded = library.find(AssetKind::Prefab, &delta.name).is_some();
    library.put(delta)?;
    let Some(mut prefab) = library.find(AssetKind::Prefab, target) else {
        let message = format!(
            "This is a delta, but there is no prefab {} yet. Until its file is loaded, the delta \
             stands for the whole prefab.",
            quoted(target)
        );
        warnings.push(Warning { message, at: Position { line: 1, column: 1 } });
        let whole = prefab_file::with_defaults(Value::clone(&fields));
        return library.put(LibraryEntry::new(AssetKind::Prefab, target.clone(), whole));
    };
    if is_reloaded && let Some(file) = &prefab.file {
        // Starting again from the prefab's file takes out what the delta's earlier text had set.
        let original = prefab_file::translate(&decode::parse(&file.text)?, &mut Vec::new());
        prefab.document = original.into();
        prefab_delta::apply_all(&mut prefab, library);
    } else {
        prefab_delta::apply(&mut prefab, &fields);
    }
    library.put(prefab)
}

/// Gives a `.group` file its own name as its label, unless it has a label that can be used.
fn supply_label(document: &mut Value, file_name: &Name, warnings: &mut Vec<Warning>) {
    let is_label = |key: &str| key.eq_ignore_ascii_case(LABEL_KEY);
    let Some((key, label)) = document.members().iter().rfind(|(key, _)| is_label(key)) else {
        let message = format!("There is no \"{LABEL_KEY}\", so the file's name is used.");
        warnings.push(Warning { message, at: document.at });
        document.put(LABEL_KEY, file_name.as_str().into());
        return;
    };
    if label.text().is_none_or(|text| Name::new(text).is_err()) {
        let given = label.describe();
        let message = format!("\"{LABEL_KEY}\" cannot be {given}, so the file's name is used.");
        warnings.push(Warning { message, at: label.at });
        let key = key.clone();
        document.put(&key, file_name.as_str().into());
    }
}

/// Registers the group that a `.group` file describes.
pub fn register_group(
    groups: &mut Groups,
    document: &Value,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let mut params = Params::new("group", document, warnings);
    let label = params.text(LABEL_KEY).and_then(|label| Name::new(label).ok());
    let behavior = prefab_file::read_asset_name(&mut params, "behavior");
    let needs_hive = params.flag("needsHive");
    params.finish();
    match label {
        Some(label) => groups.register(&label, needs_hive, behavior),
        // A loaded file always has a label, but a document in a snapshot may lack one.
        None => Ok(()),
    }
}
