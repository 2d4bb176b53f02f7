//! Joins files into one tree by expanding their lookups.
//!
//! The linker walks the main file depth first, and appends a [`Node`] to the tree for each node
//! that it meets. At a `lookup` it walks the named file in the same way, as the lookup's only
//! child. A file is compiled once, however often it is looked up.
//!
//! On the way down it works out what the interpreter must know of each node's ancestors: the
//! nearest guard, and whether the node can be resumed without a descent from the root.

use crate::compile::CompiledFile;
use crate::fingerprint;
use crate::tree::{MAX_NODES, NO_GUARD, Node, Op, ROOT, ResumeInfo, Tree};
use crate::vocabulary::Vocabulary;
use flockwork_reader::names::{bare, quoted};
use flockwork_reader::{MAX_DEPTH, Position, Problem, ProblemKind, Value};
use std::collections::{BTreeMap, BTreeSet};

/// A message names at most this many missing trees, so that it stays readable.
const MAX_MISSING_NAMED: usize = 20;

impl<V: Vocabulary> Tree<V> {
    /// Compiles the tree called `name`. `find` gives the document of a file, and is asked only once
    /// for each name. A problem is placed at the lookup in the main file that leads to it.
    pub fn link(
        name: &str,
        vocabulary: &V,
        find: &mut dyn FnMut(&str) -> Option<Value>,
    ) -> Result<Self, Problem> {
        let mut linker = Linker {
            vocabulary,
            find,
            tree: Tree { defs: Vec::new(), nodes: Vec::new(), fingerprint: fingerprint::EMPTY },
            files: Vec::new(),
            file_by_name: BTreeMap::new(),
            asked_for: BTreeSet::new(),
            file_stack: Vec::new(),
            missing: Vec::new(),
            main_lookup_at: Position::default(),
            first_missing_at: None,
        };
        linker.expand_file(name, Ancestry::OF_ROOT)?;
        if !linker.missing.is_empty() {
            return Err(linker.missing_trees_problem(name));
        }
        Ok(linker.tree)
    }
}

/// A file whose definitions have been added to the tree.
struct LoadedFile {
    name: String,
    /// The index in the tree's `defs` of the file's first node. The others follow it.
    first_def: u32,
    /// For each node of the file, the index in the file just past its last descendant.
    ends: Vec<u32>,
}

/// What a node inherits from the nodes above it. [`Node`] describes the fields that it shares.
#[derive(Clone, Copy)]
struct Ancestry {
    parent: u32,
    guard_child: u32,
    resume: Option<ResumeInfo>,
    /// How many nodes are above it.
    depth: usize,
}

impl Ancestry {
    const OF_ROOT: Self = Self {
        parent: ROOT,
        guard_child: NO_GUARD,
        resume: Some(ResumeInfo { active_ancestors: 0, preempting_guard: NO_GUARD }),
        depth: 0,
    };

    /// The ancestry of the first child of `node`, given the node's own and what it does.
    fn below<V: Vocabulary>(self, node: u32, op: &Op<V>) -> Self {
        let mut below = Self { parent: node, depth: self.depth + 1, ..self };
        match op {
            // These only pass a tick on to their running child, and have no entry in the cursor.
            Op::Series { .. } | Op::Dynamic | Op::Lookup(_) => {}
            // This has an entry, which does not change while the child is running.
            Op::Each => {
                if let Some(resume) = &mut below.resume {
                    resume.active_ancestors += 1;
                }
            }
            Op::Guard(_) => {
                below.guard_child = node + 1;
                below.resume = None;
            }
            // Below any other node, every tick takes the full descent.
            _ => below.resume = None,
        }
        below
    }

    /// Accounts for an earlier child of a `dynamic`, which is tried first on every tick. The later
    /// children can still be resumed directly if it is a guard, since a guard is quickly tested.
    fn add_preempting_sibling<V: Vocabulary>(&mut self, sibling: u32, op: &Op<V>) {
        if !matches!(op, Op::Guard(_)) {
            self.resume = None;
        } else if let Some(resume) = &mut self.resume {
            resume.preempting_guard = sibling;
        }
    }
}

struct Linker<'a, V: Vocabulary> {
    vocabulary: &'a V,
    find: &'a mut dyn FnMut(&str) -> Option<Value>,
    tree: Tree<V>,
    /// The files that have been found so far. The first is the main one.
    files: Vec<LoadedFile>,
    /// For each name that has been found, bare and in lower case, the index in `files`.
    file_by_name: BTreeMap<String, usize>,
    /// The names that have been asked for, in the same form, whether they were found or not.
    asked_for: BTreeSet<String>,
    /// The indexes of the files that are being expanded, outermost first.
    file_stack: Vec<usize>,
    /// The names that had no file. Linking goes on past them, so that one message can list them.
    missing: Vec<String>,
    /// Where the main file has the lookup that was met last.
    main_lookup_at: Position,
    /// Where it has the lookup that led to the first of the `missing` names.
    first_missing_at: Option<Position>,
}

impl<V: Vocabulary> Linker<'_, V> {
    /// Returns the index in `files` of the file called `name`, and compiles it on first use.
    fn load_file(&mut self, name: &str) -> Result<Option<usize>, Problem> {
        let key = bare(name).to_ascii_lowercase();
        if !self.asked_for.insert(key.clone()) {
            return Ok(self.file_by_name.get(&key).copied());
        }
        let Some(document) = (self.find)(name) else {
            self.missing.push(bare(name).to_owned());
            self.first_missing_at.get_or_insert(self.main_lookup_at);
            return Ok(None);
        };
        let file = self.add_file(name, &document)?;
        self.file_by_name.insert(key, file);
        Ok(Some(file))
    }

    /// Compiles a file, adds its definitions to the tree, and returns its index in `files`.
    fn add_file(&mut self, name: &str, document: &Value) -> Result<usize, Problem> {
        let CompiledFile { defs, ends, .. } = CompiledFile::compile(document, self.vocabulary)?;
        // Snapshots hold fingerprints, so the order in which files get here must not change.
        self.tree.fingerprint = fingerprint::extend(self.tree.fingerprint, document);
        let first_def = self.tree.defs.len() as u32;
        self.tree.defs.extend(defs);
        self.files.push(LoadedFile { name: bare(name).to_owned(), first_def, ends });
        Ok(self.files.len() - 1)
    }

    /// Appends all the nodes of the file called `name` to the tree.
    fn expand_file(&mut self, name: &str, ancestry: Ancestry) -> Result<(), Problem> {
        let Some(file) = self.load_file(name)? else { return Ok(()) };
        if let Some(start) = self.file_stack.iter().position(|&outer| outer == file) {
            return Err(self.circular_problem(&self.file_stack[start..], name));
        }
        self.file_stack.push(file);
        self.expand_node(file, ROOT, ancestry)?;
        self.file_stack.pop();
        Ok(())
    }

    /// Appends one node of `file` to the tree, and then all its descendants.
    fn expand_node(
        &mut self,
        file: usize,
        index_in_file: u32,
        ancestry: Ancestry,
    ) -> Result<(), Problem> {
        if self.tree.nodes.len() == MAX_NODES || ancestry.depth == MAX_DEPTH {
            return Err(self.too_large_problem());
        }
        let node = self.tree.nodes.len() as u32;
        self.tree.nodes.push(Node {
            def: self.files[file].first_def + index_in_file,
            // The end is filled in once the descendants have been added.
            end: 0,
            parent: ancestry.parent,
            guard_child: ancestry.guard_child,
            resume: ancestry.resume,
        });

        let op = &self.tree.def_of(node).op;
        let is_dynamic = matches!(op, Op::Dynamic);
        let mut child_ancestry = ancestry.below(node, op);
        if let Op::Lookup(name) = op {
            let name = name.clone();
            if self.file_stack.len() == 1 {
                self.main_lookup_at = self.tree.def_of(node).at;
            }
            self.expand_file(&name, child_ancestry)?;
        }

        let end_in_file = self.files[file].ends[index_in_file as usize];
        let mut child_in_file = index_in_file + 1;
        while child_in_file < end_in_file {
            let child = self.tree.nodes.len() as u32;
            self.expand_node(file, child_in_file, child_ancestry)?;
            if is_dynamic {
                child_ancestry.add_preempting_sibling(child, &self.tree.def_of(child).op);
            }
            child_in_file = self.files[file].ends[child_in_file as usize];
        }
        self.tree.nodes[node as usize].end = self.tree.nodes.len() as u32;
        Ok(())
    }

    /// `cycle` holds files that each look up the next. The last looks up the first, as `name`.
    fn circular_problem(&self, cycle: &[usize], name: &str) -> Problem {
        let mut names: Vec<&str> = Vec::new();
        for &file in cycle {
            names.push(&self.files[file].name);
        }
        names.push(bare(name));
        let message = format!("The lookups are circular: {}.", names.join(" → "));
        Problem::new(ProblemKind::Circular, message, self.main_lookup_at)
    }

    fn too_large_problem(&self) -> Problem {
        let message = format!(
            "With its lookups expanded, the tree {} has more than {MAX_NODES} nodes or \
             {MAX_DEPTH} levels.",
            quoted(&self.files[0].name)
        );
        Problem::new(ProblemKind::Limit, message, Position::default())
    }

    fn missing_trees_problem(&self, main_name: &str) -> Problem {
        let message = if self.files.is_empty() {
            format!("There is no tree {}.", quoted(main_name))
        } else {
            let names: Vec<String> =
                self.missing.iter().take(MAX_MISSING_NAMED).map(|name| quoted(name)).collect();
            format!("The tree {} looks up missing trees: {}.", quoted(main_name), names.join(", "))
        };
        Problem::new(ProblemKind::Missing, message, self.first_missing_at.unwrap_or_default())
    }
}
