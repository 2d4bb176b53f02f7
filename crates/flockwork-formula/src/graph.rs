//! A graph of operations on single numbers. A vector is just two or three of its nodes.
//!
//! An operation that is asked for twice is there once. Each node knows how widely its value varies,
//! so that what is the same for all members, or for all owners, is worked out only once for them.

use std::collections::BTreeMap;

/// A value of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node(pub(crate) u32);

/// The host's own number for something that it supplies.
pub type InputId = u32;
/// The host's own number for a set of members.
pub type SetId = u32;

/// How widely a value varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// It is the same for all owners.
    Uniform,
    /// Each owner has its own.
    Owner,
    /// It differs for each member of an owner's set.
    Member(SetId),
}

/// An operation on one number. `lanes` says just what each does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Unary {
    Abs,
    Floor,
    Round,
    Sign,
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Tanh,
    /// `1 − exp(−a)`, which is the chance of at least one event when `a` are expected.
    Chance,
    /// Turns the bits of a key into a number in [0, 1).
    Roll,
    /// The same in (0, 1], with finer steps near 0, for small chances and for logarithms.
    FineRoll,
}

/// An operation on two numbers. A comparison gives 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `a / b`, or 0 where `b` is 0.
    DivideOrZero,
    Modulo,
    Power,
    Min,
    Max,
    Less,
    LessOrEqual,
    Equal,
    /// The length of `[a, b]`.
    Hypot,
    /// The same and quicker, for an offset between two places. Its square is always finite, and an
    /// offset too short to have a square counts as none.
    Distance,
    /// The angle of `[b, a]`.
    Atan2,
    /// Mixes two keys into a new one. A key is 32 bits that stand in the place of a number.
    Stir,
}

/// A way to make one value of those of all members. With no members, each gives 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fold {
    /// It has no operands.
    Count,
    /// The operands are the components of a term.
    Sum,
    Mean,
    /// The one operand is the term.
    Min,
    Max,
    /// The term of the member that ranks first. The two keys of the rank come before the term.
    Nearest,
}

impl Fold {
    /// How many components its result has, if it has so many operands.
    pub fn component_count(self, operand_count: usize) -> usize {
        match self {
            Self::Count => 1,
            Self::Nearest => operand_count - RANK_KEYS,
            Self::Sum | Self::Mean | Self::Min | Self::Max => operand_count,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operation {
    /// A number, as its bits.
    Constant(u32),
    /// A value from the host. Any operands are its arguments.
    Input(InputId, Level),
    Unary(Unary),
    Binary(Binary),
    /// The second operand where the first is true, and otherwise the third.
    Choose,
    /// Repeats an owner's value for each member of its set.
    Spread(SetId),
    /// It has several results, which are read through [`Operation::Result`].
    Fold(Fold, SetId),
    /// One result of the fold that is its operand: [`SKIPPED_RESULT`], and then each component.
    Result(u32),
}

/// The result of a fold that is 1 where it left out a term that was not finite.
pub(crate) const SKIPPED_RESULT: u32 = 0;
/// A fold has at most this many results.
pub(crate) const MOST_RESULTS: usize = 1 + MOST_COMPONENTS;
pub(crate) const MOST_OPERANDS: usize = RANK_KEYS + MOST_COMPONENTS;
/// A vector has at most this many components.
pub(crate) const MOST_COMPONENTS: usize = 3;
/// The operands of [`Fold::Nearest`] that come before its term.
pub(crate) const RANK_KEYS: usize = 2;

pub(crate) struct Entry {
    pub operation: Operation,
    pub operands: Vec<Node>,
    pub level: Level,
    /// Whether it needs the result of a fold, and so must wait until the sets have been gone through.
    pub is_after_folds: bool,
}

/// The operations of some formulas. Each node comes after its operands.
#[derive(Default)]
pub struct Graph {
    pub(crate) entries: Vec<Entry>,
    known: BTreeMap<(Operation, Vec<Node>), Node>,
    /// The sets whose members all owners share.
    pub(crate) shared_sets: Vec<SetId>,
}

impl Graph {
    pub(crate) fn entry(&self, node: Node) -> &Entry {
        &self.entries[node.0 as usize]
    }

    /// How widely a node's value varies.
    pub fn level(&self, node: Node) -> Level {
        self.entry(node).level
    }

    /// A fixed number.
    pub fn constant(&mut self, number: f32) -> Node {
        self.intern(Operation::Constant(number.to_bits()), Vec::new(), Level::Uniform)
    }

    /// A value that the host supplies.
    pub fn input(&mut self, input: InputId, level: Level) -> Node {
        self.intern(Operation::Input(input, level), Vec::new(), level)
    }

    /// A value that the host looks up by two arguments.
    pub fn lookup(&mut self, input: InputId, arguments: [Node; 2]) -> Node {
        let level = self.widest_level(&arguments);
        self.apply(Operation::Input(input, level), &arguments)
    }

    /// An operation on one number.
    pub fn unary(&mut self, operation: Unary, operand: Node) -> Node {
        self.apply(Operation::Unary(operation), &[operand])
    }

    /// An operation on two numbers.
    pub fn binary(&mut self, operation: Binary, left: Node, right: Node) -> Node {
        // A square is by far the commonest power, and this gives the same bits.
        if operation == Binary::Power && self.is_constant(right, 2.0) {
            return self.binary(Binary::Multiply, left, left);
        }
        self.apply(Operation::Binary(operation), &[left, right])
    }

    /// `test ? if_true : if_false`. Where the test is not a number, nor is the result.
    pub fn choose(&mut self, test: Node, if_true: Node, if_false: Node) -> Node {
        self.apply(Operation::Choose, &[test, if_true, if_false])
    }

    /// Folds the members' values of `operands`. [`Graph::result`] reads what comes of it.
    pub(crate) fn fold(&mut self, fold: Fold, set: SetId, operands: &[Node]) -> Node {
        let operands = operands.iter().map(|&operand| self.spread(operand, set)).collect();
        self.intern(Operation::Fold(fold, set), operands, Level::Member(set))
    }

    pub(crate) fn result(&mut self, fold: Node, index: u32) -> Node {
        self.intern(Operation::Result(index), vec![fold], Level::Owner)
    }

    fn is_constant(&self, node: Node, number: f32) -> bool {
        self.entry(node).operation == Operation::Constant(number.to_bits())
    }

    fn widest_level(&self, nodes: &[Node]) -> Level {
        nodes.iter().map(|&node| self.level(node)).max().unwrap_or(Level::Uniform)
    }

    /// Adds an operation at the level of its most varied operand.
    fn apply(&mut self, operation: Operation, operands: &[Node]) -> Node {
        let level = self.widest_level(operands);
        let mut operands = operands.to_vec();
        if let Level::Member(set) = level {
            for operand in &mut operands {
                if self.level(*operand) == Level::Owner {
                    *operand = self.spread(*operand, set);
                }
            }
        }
        self.intern(operation, operands, level)
    }

    fn spread(&mut self, node: Node, set: SetId) -> Node {
        if self.level(node) == Level::Member(set) {
            return node;
        }
        self.intern(Operation::Spread(set), vec![node], Level::Member(set))
    }

    fn intern(&mut self, operation: Operation, operands: Vec<Node>, level: Level) -> Node {
        let new = Node(self.entries.len() as u32);
        let node = *self.known.entry((operation, operands.clone())).or_insert(new);
        if node == new {
            let is_after_folds = matches!(operation, Operation::Result(_))
                || operands.iter().any(|&operand| self.entry(operand).is_after_folds);
            self.entries.push(Entry { operation, operands, level, is_after_folds });
        }
        node
    }
}
