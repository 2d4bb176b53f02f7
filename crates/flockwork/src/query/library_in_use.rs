//! The library as the living agents know it.
//!
//! When a loaded file makes a tree or a prefab unusable, its agents carry on with what they had. A
//! scene that is to spawn them again must hold that, and not the file.

use crate::base::error::Result;
use crate::json::decode;
use crate::scene::library::{AssetKind, Library, LibraryEntry, SourceFile};
use crate::scene::prefab::Prefab;
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::state::compiled_tree::{CompiledTree, TreeSource};

/// A copy of the library, in which whatever agents have kept takes the place of its successor.
pub fn library_in_use(state: &State) -> Result<Library> {
    let mut library = state.library.clone();
    // Putting one text back may break a tree that was whole, and so call for a second round.
    for _ in 0..state.archetypes.trees().len() {
        let mut trees = state.archetypes.trees().iter();
        let is_broken = |tree: &CompiledTree| CompiledTree::link(&tree.name, &library).is_err();
        let Some(broken) = trees.find(|tree| is_broken(tree)) else { break };
        for source in &broken.sources {
            put_back_tree(&mut library, source)?;
        }
    }
    // Likewise, putting a prefab back changes its children.
    for _ in 0..state.archetypes.len() {
        let mut archetypes = state.archetypes.iter();
        let Some(stale) = archetypes.find(|archetype| !is_current(archetype, &library)) else {
            break;
        };
        let document = decode::to_value(&without_parent(&stale.settings));
        library.put(LibraryEntry::new(AssetKind::Prefab, stale.prefab.clone(), document))?;
    }
    Ok(library)
}

fn put_back_tree(library: &mut Library, TreeSource { name, document }: &TreeSource) -> Result<()> {
    let kind = AssetKind::Behavior;
    if library.find(kind, name).is_some_and(|entry| entry.document == *document) {
        return Ok(());
    }
    let file_name = format!("{}.{}", name.as_str(), kind.extension());
    let file = Some(SourceFile { name: file_name, text: document.to_string().into() });
    library.put(LibraryEntry { kind, name: name.clone(), document: document.clone(), file })
}

/// Whether the library's prefab gives the settings that an archetype has.
fn is_current(archetype: &Archetype, library: &Library) -> bool {
    let prefab = library.prefab(&archetype.prefab);
    prefab
        .is_ok_and(|prefab| without_parent(&prefab.settings) == without_parent(&archetype.settings))
}

/// Settings that have their parents merged in need no parent.
fn without_parent(settings: &Prefab) -> Prefab {
    Prefab { parent: None, ..settings.clone() }
}
