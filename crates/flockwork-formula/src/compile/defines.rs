//! Named formulas, which are put in place wherever their names are used.

use crate::error::{Error, ErrorKind, Result};
use crate::syntax::parser::parse;
use crate::syntax::{MOST_DEPTH, MOST_TERMS, TermKind, Tree, too_deep, too_large};

/// Named formulas that have been read, and found to be of a finite and allowed size.
#[derive(Default)]
pub struct Defines {
    /// In the order of their names.
    list: Vec<(String, Tree)>,
}

impl Defines {
    /// Reads pairs of a name and a formula. They must come in the order of their names.
    pub fn new(texts: &mut dyn Iterator<Item = (&str, String)>) -> Result<Self> {
        let mut defines = Self::default();
        for (name, text) in texts {
            let tree = parse(&text).map_err(|error| error.in_define(name))?;
            defines.list.push((name.to_owned(), tree));
        }
        let mut sizes = vec![None; defines.list.len()];
        for index in 0..defines.list.len() {
            defines.measure(index, &mut Vec::new(), &mut sizes)?;
        }
        Ok(defines)
    }

    /// The names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Tree> {
        let (_, tree) = &self.list[self.index_of(name)?];
        Some(tree)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.list.binary_search_by(|(known, _)| known.as_str().cmp(name)).ok()
    }

    /// The terms of a define with those of the others put in. `path` has the defines that led to it.
    /// Each is measured once, so one that doubles at each level is refused as quickly as any other.
    fn measure(
        &self,
        index: usize,
        path: &mut Vec<usize>,
        sizes: &mut [Option<usize>],
    ) -> Result<usize> {
        if let Some(size) = sizes[index] {
            return Ok(size);
        }
        let (name, tree) = &self.list[index];
        path.push(index);
        let mut size = 0;
        for term in &tree.terms {
            let refuse = |error: Error| Err(error.at(term.column).in_define(name));
            size += 1;
            if let TermKind::Name(used) = &term.kind
                && let Some(used) = self.index_of(used)
            {
                if let Some(start) = path.iter().position(|&earlier| earlier == used) {
                    return refuse(self.circle(&path[start..]));
                }
                if path.len() == MOST_DEPTH {
                    return refuse(too_deep());
                }
                size += self.measure(used, path, sizes)?;
            }
            if size > MOST_TERMS {
                return refuse(too_large());
            }
        }
        path.pop();
        sizes[index] = Some(size);
        Ok(size)
    }

    fn circle(&self, ring: &[usize]) -> Error {
        let names: Vec<&str> =
            ring.iter().chain(&ring[..1]).map(|&index| self.list[index].0.as_str()).collect();
        Error::new(ErrorKind::Circular, format!("The defines are circular: {}.", names.join(" → ")))
    }
}
