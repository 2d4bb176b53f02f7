//! Joins files into one tree by expanding their lookups.

use crate::compile::Fragment;
use crate::tree::{Node, Op, Shortcut};
use crate::{MAX_NODES, Tree, Vocabulary};
use flockwork_reader::names::{bare, quoted, same};
use flockwork_reader::{MAX_DEPTH, Position, Problem, ProblemKind, Value};

/// A compiled file, whose steps start at `first` in the tree's list.
struct File {
    name: String,
    first: u32,
    ends: Vec<u32>,
}

struct Linker<'a, V: Vocabulary> {
    vocabulary: &'a V,
    find: &'a mut dyn FnMut(&str) -> Option<Value>,
    tree: Tree<V>,
    files: Vec<File>,
    /// The index in `files` of each name asked for, sorted by name; `MISSING` if there is no such file.
    indexes: Vec<(String, u32)>,
    /// The files being expanded, outermost first.
    open: Vec<u32>,
    missing: Vec<String>,
}

const MISSING: u32 = u32::MAX;

impl<V: Vocabulary> Tree<V> {
    /// Compiles the tree called `name`. `find` gives a file's document, and is asked once a name.
    pub fn link(
        name: &str,
        vocabulary: &V,
        find: &mut dyn FnMut(&str) -> Option<Value>,
    ) -> Result<Self, Problem> {
        let mut linker = Linker {
            vocabulary,
            find,
            tree: Tree { steps: Vec::new(), nodes: Vec::new(), fingerprint: 0x811C_9DC5 },
            files: Vec::new(),
            indexes: Vec::new(),
            open: Vec::new(),
            missing: Vec::new(),
        };
        linker.expand_file(
            name,
            Node { step: 0, end: 0, parent: 0, guard: 0, shortcut: Some(Shortcut::default()) },
            0,
        )?;
        if linker.missing.is_empty() {
            return Ok(linker.tree);
        }
        let names: Vec<String> = linker.missing.iter().take(20).map(|name| quoted(name)).collect();
        let message = match linker.files.is_empty() {
            true => format!("There is no tree {}.", quoted(name)),
            false => {
                format!("The tree {} looks up missing trees: {}.", quoted(name), names.join(", "))
            }
        };
        Err(Problem::new(ProblemKind::Missing, message, Position::default()))
    }
}

impl<V: Vocabulary> Linker<'_, V> {
    fn file(&mut self, name: &str) -> Result<u32, Problem> {
        let key = bare(name).to_ascii_lowercase();
        let position = match self.indexes.binary_search_by(|known| known.0.cmp(&key)) {
            Ok(position) => return Ok(self.indexes[position].1),
            Err(position) => position,
        };
        let mut index = MISSING;
        if let Some(document) = (self.find)(name) {
            let Fragment { steps, ends, .. } = Fragment::compile(&document, self.vocabulary)?;
            // FNV-1a over compact JSON, so that layout and comments do not count.
            for byte in document.to_string().bytes() {
                self.tree.fingerprint =
                    (self.tree.fingerprint ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            }
            index = self.files.len() as u32;
            let first = self.tree.steps.len() as u32;
            self.files.push(File { name: bare(name).to_owned(), first, ends });
            self.tree.steps.extend(steps);
        } else {
            self.missing.push(bare(name).to_owned());
        }
        self.indexes.insert(position, (key, index));
        Ok(index)
    }

    fn expand_file(&mut self, name: &str, above: Node, depth: usize) -> Result<(), Problem> {
        let file = self.file(name)?;
        if file == MISSING {
            return Ok(());
        }
        if self.open.contains(&file) {
            let names = self.open.iter().map(|&open| self.files[open as usize].name.as_str());
            let ring: Vec<&str> =
                names.skip_while(|open| !same(open, name)).chain([bare(name)]).collect();
            let message = format!("The lookups are circular: {}.", ring.join(" → "));
            return Err(Problem::new(ProblemKind::Circular, message, Position::default()));
        }
        self.open.push(file);
        self.expand(file as usize, 0, above, depth)?;
        self.open.pop();
        Ok(())
    }

    /// Copies node `local` of `file` and all below it. `above` holds its parent and guard.
    fn expand(
        &mut self,
        file: usize,
        local: u32,
        above: Node,
        depth: usize,
    ) -> Result<(), Problem> {
        let index = self.tree.nodes.len();
        if index == MAX_NODES || depth == MAX_DEPTH {
            let message = format!(
                "With its lookups expanded, the tree {} has more than {MAX_NODES} nodes or {MAX_DEPTH} levels.",
                quoted(&self.files[0].name)
            );
            return Err(Problem::new(ProblemKind::Limit, message, Position::default()));
        }
        let step = self.files[file].first + local;
        self.tree.nodes.push(Node { step, ..above });
        let mut below = Node { parent: index as u32, ..above };
        let op = &self.tree.steps[step as usize].op;
        let is_dynamic = matches!(op, Op::Dynamic);
        match op {
            Op::Chain(_) | Op::Dynamic => {}
            Op::Lookup(name) => self.expand_file(&name.clone(), below, depth + 1)?,
            Op::Each => {
                below.shortcut = above.shortcut.map(|it| Shortcut { frames: it.frames + 1, ..it })
            }
            Op::Guard(_) => (below.guard, below.shortcut) = (index as u32 + 1, None),
            _ => below.shortcut = None,
        }
        let mut child = local + 1;
        while child < self.files[file].ends[local as usize] {
            let rival = self.tree.nodes.len() as u32;
            self.expand(file, child, below, depth + 1)?;
            if is_dynamic {
                let is_guard = matches!(
                    self.tree.steps[(self.files[file].first + child) as usize].op,
                    Op::Guard(_)
                );
                below.shortcut =
                    below.shortcut.filter(|_| is_guard).map(|it| Shortcut { rival, ..it });
            }
            child = self.files[file].ends[child as usize];
        }
        self.tree.nodes[index].end = self.tree.nodes.len() as u32;
        Ok(())
    }
}
