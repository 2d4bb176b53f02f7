//! Loads `.behavior`, `.group` and `.prefab` files.

use crate::agents::groups::Groups;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::json::decode;
use crate::json::name::Name;
use crate::minds::actions::TreeVocabulary;
use crate::scene::library::{AssetKind, LibraryEntry, SourceFile};
use crate::scene::prefab_file;
use crate::state::State;
use flockwork_reader::names::{bare, quoted};
use flockwork_reader::{Params, Value, Warning};

/// What loading a file gave.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Asset {
    /// `behavior`, `group` or `prefab`.
    pub kind: String,
    /// The file's name without its folder and extension.
    pub name: String,
    /// What was odd in it, each starting with its line and column.
    pub warnings: Vec<String>,
}

/// The text of a scene or asset file in UTF-8, UTF-16 or Windows-1252.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    limits::TEXT_BYTES.check_len(bytes.len())?;
    Ok(flockwork_reader::decode(bytes))
}

/// The kind and the name of the asset in a file.
fn identify(path: &str) -> Result<(AssetKind, Name)> {
    let mut file_name = path.rsplit(['/', '\\']).next().unwrap_or(path).trim();
    // Notepad and some browsers add an extension of their own.
    if let Some((stem, added)) = file_name.rsplit_once('.')
        && (added.eq_ignore_ascii_case("txt") || added.eq_ignore_ascii_case("json"))
    {
        file_name = stem;
    }
    let (name, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    let has_extension = |kind: &AssetKind| kind.extension().eq_ignore_ascii_case(extension);
    let Some(kind) = AssetKind::ALL.into_iter().find(has_extension) else {
        let cause = format!("{} does not end in .behavior, .group or .prefab.", quoted(path));
        return Err(Error::invalid(cause));
    };
    Ok((kind, Name::new(name)?))
}

/// Puts a file in the library. Living agents see it after `refresh_agents`.
pub fn load(state: &mut State, path: &str, text: &str) -> Result<Asset> {
    let (kind, name) = identify(path)?;
    let file =
        SourceFile { name: format!("{}.{}", name.as_str(), kind.extension()), text: text.into() };
    let mut warnings = Vec::new();
    let document =
        read(state, kind, &name, text, &mut warnings).map_err(|error| error.in_file(&file.name))?;
    let entry = LibraryEntry::new(kind, name.clone(), document);
    state.library.put(LibraryEntry { file: Some(file), ..entry })?;
    let with_place =
        |Warning { message, at }| format!("line {}, column {}: {message}", at.line, at.column);
    Ok(Asset {
        kind: kind.extension().to_owned(),
        name: name.as_str().to_owned(),
        warnings: warnings.into_iter().map(with_place).collect(),
    })
}

/// The document that the library keeps of a file. A group is registered too.
fn read(
    state: &mut State,
    kind: AssetKind,
    name: &Name,
    text: &str,
    warnings: &mut Vec<Warning>,
) -> Result<Value> {
    limits::TEXT_BYTES.check_len(text.len())?;
    let mut document = decode::parse(text)?;
    match kind {
        AssetKind::Behavior => {
            let vocabulary = TreeVocabulary { custom_actions: state.library.actions.clone() };
            *warnings =
                flockwork_behavior::lint(&document, &vocabulary).map_err(Error::from_problem)?;
        }
        AssetKind::Prefab => document = prefab_file::translate(&document, warnings),
        AssetKind::Group => {
            if !document.members().iter().any(|(key, _)| key.eq_ignore_ascii_case("groupLabel")) {
                let message = "There is no \"groupLabel\", so the file's name is used.".into();
                warnings.push(Warning { message, at: document.at });
                document.put("groupLabel", name.as_str().into());
            }
            register_group(&mut state.groups, &document, warnings)?;
        }
    }
    Ok(document)
}

/// Registers the group that a `.group` file describes.
pub fn register_group(
    groups: &mut Groups,
    document: &Value,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let mut params = Params::new("group", document, warnings);
    let mut read_name = |key| Name::new(params.text(key)?).ok();
    let label = read_name("groupLabel");
    let behavior = read_name("behavior").and_then(|name| Name::new(bare(&name)).ok());
    let needs_hive = params.flag("needsHive");
    params.finish();
    match label {
        Some(label) => groups.register(&label, needs_hive, behavior),
        None => Ok(()),
    }
}
