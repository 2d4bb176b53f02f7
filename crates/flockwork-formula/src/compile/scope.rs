//! What the host tells the compiler about names.

use super::Value;
use crate::error::Result;
use crate::graph::{Graph, Node, SetId};

/// An argument that names something, in place of having a value: `near`, `patch.scent` or `'sick'`.
pub struct Word {
    /// Without any quotes.
    pub text: String,
    /// Whether it was in quotes.
    pub is_quoted: bool,
    /// Where it is in the formula.
    pub column: u32,
}

/// Something that `sum` and its kin can go over.
#[derive(Clone, Copy)]
pub struct Set {
    /// The host's number for it.
    pub id: SetId,
    /// Whether all owners have the same members. Their terms then must not depend on the owner.
    pub is_shared: bool,
}

/// The names that a formula may use where it stands. `over` is the set whose members the part in
/// question is worked out for, if it is within a `sum` or the like.
pub trait Scope {
    /// The value of a name, or of two with a dot between them. It is `None` if there is none such.
    fn value(
        &mut self,
        name: &str,
        over: Option<SetId>,
        graph: &mut Graph,
    ) -> Result<Option<Value>>;

    /// Whether vectors have a z.
    fn has_z(&self) -> bool;

    /// Whether a name is one that only three dimensions have. It is asked only to word an error.
    fn needs_z(&self, _name: &str) -> bool {
        false
    }

    /// Whether a name only leads to others, as `other` does in `other.speed`.
    fn is_namespace(&self, name: &str) -> bool;

    /// Every name that [`Scope::value`] knows, for suggestions.
    fn names(&self, over: Option<SetId>) -> Vec<String>;

    /// The set that a word names.
    fn set(&mut self, word: &Word) -> Result<Set>;

    /// The two keys that put members in order for `nearest`. They are compared by their bits.
    fn rank(&mut self, set: SetId, graph: &mut Graph) -> Result<[Node; 2]>;

    /// A key for the roll that has this number within the formula.
    fn dice_key(&mut self, roll: u32, over: Option<SetId>, graph: &mut Graph) -> Result<Node>;

    /// The host's own functions, each with how many of its first arguments are [`Word`]s.
    fn functions(&self) -> &'static [(&'static str, usize)];

    /// The result of one of those functions.
    fn call(
        &mut self,
        name: &str,
        words: &[Word],
        values: &[Value],
        over: Option<SetId>,
        graph: &mut Graph,
    ) -> Result<Value>;
}
