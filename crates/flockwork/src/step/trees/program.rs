//! A compiled tree, with the documents that it came from.

use super::vocabulary::{Action, Component, TreeVocabulary};
use crate::base::error::{Error, Result};
use crate::json::name::Name;
use crate::scene::library::{AssetKind, Library};
use flockwork_behavior::{FastPaths, Tree};
use flockwork_reader::Value;
use flockwork_reader::names::same;
use std::rc::Rc;

type Source = (Name, Rc<Value>);
/// Documents by name, the tree's own first.
pub type Sources = Vec<Source>;

pub struct CompiledTree {
    pub name: Name,
    /// A snapshot saves these. The library may since have been given a text that does not link.
    pub sources: Sources,
    pub tree: Tree<TreeVocabulary>,
    /// Its tasks are its `move_to` leaves, each given by its distance.
    pub routines: FastPaths<f32>,
}

impl CompiledTree {
    /// Compiles the library's tree of this name.
    pub fn link(name: &str, library: &Library) -> Result<Self> {
        if library.find(AssetKind::Behavior, name).is_none() {
            return Err(Error::unknown("tree", name, &mut library.names(AssetKind::Behavior)));
        }
        Self::build(name, library, &|name| {
            library.find(AssetKind::Behavior, name).map(|it| (it.name, it.document))
        })
    }

    /// Compiles the same documents again, with the library's present actions.
    pub fn relink(sources: &Sources, library: &Library) -> Result<Self> {
        let root = sources.first().map_or("", |source| &source.0);
        Self::build(root, library, &|name| {
            sources.iter().find(|source| same(&source.0, name)).cloned()
        })
    }

    fn build(name: &str, library: &Library, find: &dyn Fn(&str) -> Option<Source>) -> Result<Self> {
        let mut sources = Sources::new();
        let tree = Tree::link(name, &TreeVocabulary(library.actions.clone()), &mut |name| {
            sources.push(find(name)?);
            sources.last().map(|source| (*source.1).clone())
        });
        let tree = tree.map_err(Error::from_problem)?;
        let routines = FastPaths::new(&tree, Component::bit, |action| match *action {
            Action::MoveTo { distance } => Some(distance),
            _ => None,
        });
        Ok(Self { name: sources[0].0.clone(), sources, tree, routines })
    }
}
