//! A compiled behaviour tree, with the documents that it came from.

use crate::base::error::{Error, Result, Within};
use crate::json::name::Name;
use crate::minds::actions::{Action, TreeVocabulary};
use crate::minds::components::Component;
use crate::scene::library::{AssetKind, Library};
use crate::scene::prefab::Prefab;
use flockwork_behavior::{FastPaths, Tree};
use flockwork_reader::names::same;
use flockwork_reader::{Position, Value};
use std::rc::Rc;

pub struct CompiledTree {
    pub name: Name,
    /// Its own document, and then those that it looks up. A snapshot saves these, because the
    /// library may since have been given a text that does not link.
    pub sources: Vec<TreeSource>,
    pub tree: Tree<TreeVocabulary>,
    /// Tells the ticks that only go on with a sleep or a `move_to`, without running the tree. Each
    /// `move_to` is known by its `distance`.
    pub fast_paths: FastPaths<f32>,
    /// Whether any leaf has a formula, which each archetype that runs the tree compiles for itself.
    pub has_formulas: bool,
}

#[derive(Clone)]
pub struct TreeSource {
    pub name: Name,
    pub document: Rc<Value>,
}

/// Checks that a prefab's mind exists, and compiles its tree if it has one.
pub fn compile_own_tree(prefab: &Prefab, library: &Library) -> Result<Option<CompiledTree>> {
    if let Some(brain) = &prefab.brain {
        library.check_brain(brain).within("brain")?;
    }
    let Some(tree) = &prefab.behavior else { return Ok(None) };
    CompiledTree::link(tree, library).map(Some).within("behavior")
}

impl CompiledTree {
    /// Compiles the library's tree of this name.
    pub fn link(name: &str, library: &Library) -> Result<Self> {
        // A line of the tree's file would be taken for a line of the scene that names the tree.
        Self::link_with_places(name, library)
            .map_err(|error| error.at_position(Position::default()))
    }

    /// Like [`CompiledTree::link`], but an error has the line and column in the tree's own file.
    pub fn link_with_places(name: &str, library: &Library) -> Result<Self> {
        if library.find(AssetKind::Behavior, name).is_none() {
            return Err(Error::unknown("tree", name, &mut library.names(AssetKind::Behavior)));
        }
        Self::compile(name, library, &|name| {
            let entry = library.find(AssetKind::Behavior, name)?;
            Some(TreeSource { name: entry.name, document: entry.document })
        })
    }

    /// Compiles the same documents again, with the library's present actions.
    pub fn relink(sources: &[TreeSource], library: &Library) -> Result<Self> {
        let name = sources.first().map_or("", |source| &source.name);
        Self::compile(name, library, &|name| {
            sources.iter().find(|source| same(&source.name, name)).cloned()
        })
    }

    fn compile(
        name: &str,
        library: &Library,
        find: &dyn Fn(&str) -> Option<TreeSource>,
    ) -> Result<Self> {
        let vocabulary = library.vocabulary();
        let mut sources = Vec::new();
        let mut find_and_keep = |name: &str| {
            let source = find(name)?;
            let document = Value::clone(&source.document);
            sources.push(source);
            Some(document)
        };
        let tree =
            Tree::link(name, &vocabulary, &mut find_and_keep).map_err(Error::from_problem)?;
        let fast_paths = FastPaths::new(&tree, Component::bit, |action| match *action {
            Action::MoveTo { distance } => Some(distance),
            _ => None,
        });
        let has_formulas = tree.actions().any(|(_, action)| match action {
            Action::Steer { steering, .. } => steering.has_formulas(),
            _ => matches!(action, Action::Check(_)),
        });
        Ok(Self { name: sources[0].name.clone(), sources, tree, fast_paths, has_formulas })
    }
}
