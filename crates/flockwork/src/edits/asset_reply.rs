//! What loading a file has done to a world.

use super::assets::{Contents, LoadedFile};
use crate::base::error::{Error, Result, Within};
use crate::json::pointer;
use crate::scene::library::{AssetKind, Library};
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::state::compiled_tree::{CompiledTree, TreeSource, compile_own_tree};
use flockwork_reader::names::same;
use flockwork_reader::{Position, Warning};
use serde::{Deserialize, Serialize};

/// What loading a file gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Asset {
    /// `behavior`, `group`, `prefab` or `table`.
    pub kind: String,
    /// The file's name without its folder and extension.
    pub name: String,
    /// What was odd in it, each starting with its line and column.
    pub warnings: Vec<String>,
    /// The same warnings, with their places as fields.
    #[serde(default)]
    pub problems: Vec<AssetProblem>,
    /// How many living agents run this text of a tree, directly or through a lookup, or are of this
    /// prefab or its children. It is 0 for a group or a table.
    #[serde(default)]
    pub agents: u32,
    /// Why the tree or the prefab cannot be used as things stand. Another file may yet mend that.
    pub unusable: Option<AssetProblem>,
    /// For a table, how many of its rows stand for agents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u32>,
    /// For a table, the different names in its `prefab` column.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prefabs: Vec<String>,
}

/// Something that is odd or wrong in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AssetProblem {
    /// What it is, without the place.
    pub message: String,
    /// Its line, from 1, if it has a place in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Its column, from 1, if it has a place in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
}

impl AssetProblem {
    fn of_error(error: &Error) -> Self {
        Self { message: error.reason().to_owned(), line: error.line(), column: error.column() }
    }

    fn of_warning(warning: &Warning) -> Self {
        Self::of_error(&Error::invalid(&warning.message).at_position(warning.at))
    }
}

/// A warning as one line of text, which starts with its place.
pub fn with_place(Warning { message, at }: &Warning) -> String {
    format!("line {}, column {}: {message}", at.line, at.column)
}

/// The reply for a file that has been loaded, and that living agents have been brought up to date with.
pub fn reply(state: &State, LoadedFile { contents, name, warnings }: LoadedFile) -> Asset {
    let asset = Asset {
        kind: "table".to_owned(),
        name: name.as_str().to_owned(),
        warnings: warnings.iter().map(with_place).collect(),
        problems: warnings.iter().map(AssetProblem::of_warning).collect(),
        agents: 0,
        unusable: None,
        rows: None,
        prefabs: Vec::new(),
    };
    let kind = match contents {
        Contents::Document(kind) => kind,
        Contents::Table { row_count, prefabs } => {
            return Asset { rows: Some(row_count as u32), prefabs, ..asset };
        }
    };
    let library = &state.library;
    let unusable = library.peek(|| match kind {
        AssetKind::Behavior => {
            let linked = CompiledTree::link_with_places(&name, library);
            linked.as_ref().err().map(AssetProblem::of_error)
        }
        AssetKind::Prefab => why_prefab_is_unusable(library, &name),
        AssetKind::Group => None,
    });
    let agents = library.peek(|| match kind {
        AssetKind::Behavior => count_runners(state, &name),
        AssetKind::Prefab => {
            state.count_where(&|archetype| library.descends_from(&archetype.prefab, &name))
        }
        AssetKind::Group => 0,
    });
    Asset { kind: kind.extension().to_owned(), agents: agents as u32, unusable, ..asset }
}

/// How many agents run the library's present text of a tree. Those that had to keep an earlier text
/// do not count.
fn count_runners(state: &State, name: &str) -> usize {
    let Some(entry) = state.library.find(AssetKind::Behavior, name) else { return 0 };
    let is_this_text =
        |source: &TreeSource| same(&source.name, name) && source.document == entry.document;
    let trees = state.archetypes.trees().iter();
    let users: Vec<&str> = trees
        .filter(|tree| tree.sources.iter().any(is_this_text))
        .map(|tree| tree.name.as_str())
        .collect();
    state.count_where(&|archetype: &Archetype| {
        let running = archetype.running_tree(&state.groups);
        running.is_some_and(|running| users.iter().any(|user| same(user, running)))
    })
}

/// Refuses a prefab as a spawn would.
fn check_prefab(library: &Library, name: &str) -> Result<()> {
    let prefab = library.prefab(name)?;
    compile_own_tree(&prefab.settings, library).within(name).within("prefabs")?;
    Ok(())
}

fn why_prefab_is_unusable(library: &Library, name: &str) -> Option<AssetProblem> {
    let error = check_prefab(library, name).err()?;
    let entry = library.find(AssetKind::Prefab, name)?;
    let keys = pointer::keys_of(&error);
    // A fault that the prefab does not write itself has come to it from its parent.
    let own_field = match &keys[..] {
        [_, author, field, ..] if same(author, name) => entry.document.get(field),
        _ => None,
    };
    let culprit = own_field.or_else(|| entry.document.get("parent"));
    let at = culprit.map_or(Position::default(), |value| value.at);
    Some(AssetProblem::of_error(&error.at_position(at)))
}
