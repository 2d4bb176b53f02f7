//! How names are matched, and how a misspelt one is answered.
//!
//! A name in a file may carry a module prefix, as in `Behaviors:stray`, and may be in any letter
//! case. Neither counts when names are compared. For a name that matches nothing, [`suggest`] finds
//! the known name that the fewest typing mistakes would explain.

/// A quoted name is cut after this many characters, so that it cannot swamp its message.
const MAX_QUOTED_CHARS: usize = 60;

/// An edit distance takes time in the product of two lengths, so only this many characters of a
/// name are compared.
const MAX_COMPARED_CHARS: usize = 40;
/// Only this many known names are compared, which bounds the time that one suggestion takes.
const MAX_CANDIDATES: usize = 2000;
/// With more known names than this, a list of them all is too long to help.
const MAX_LISTED_CHOICES: usize = 16;

/// A typed name that is part of a known one counts as no more than this many mistakes, so that
/// `wander` finds `wander_around`.
const SUBSTRING_COST: usize = 2;
/// A typed name of fewer bytes than this is part of too many names for that to mean anything.
const MIN_SUBSTRING_LEN: usize = 3;

/// `name` without its module prefix: `Behaviors:stray` gives `stray`.
pub fn bare(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name).trim()
}

/// Whether two names are equal, ignoring letter case and module prefixes.
pub fn same(a: &str, b: &str) -> bool {
    bare(a).eq_ignore_ascii_case(bare(b))
}

/// `name` in quotes, cut short if it would swamp a message.
pub fn quoted(name: &str) -> String {
    match name.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("\"{}…\"", &name[..end]),
        None => format!("\"{name}\""),
    }
}

/// A sentence, with a leading space, that offers the known name nearest to `name`.
/// It is empty when no name is known.
pub fn suggest(name: &str, known: &mut dyn Iterator<Item = &str>) -> String {
    let typed = comparable(bare(name));
    let known: Vec<&str> = known.take(MAX_CANDIDATES).collect();
    let Some(nearest) = known.iter().min_by_key(|candidate| Distance::between(&typed, candidate))
    else {
        return String::new();
    };
    // A name is taken for a misspelling if about half of it is right.
    let is_misspelling = Distance::between(&typed, nearest).cost <= typed.len().div_ceil(2);
    if is_misspelling {
        format!(" Did you mean {}?", quoted(nearest))
    } else if known.len() <= MAX_LISTED_CHOICES {
        format!(" The choices are: {}.", known.join(", "))
    } else {
        format!(" The nearest known name is {}.", quoted(nearest))
    }
}

/// How far a typed name is from a known one. Distances are ordered by `cost`, and then by `edits`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    /// The number of edits, capped at [`SUBSTRING_COST`] if the known name contains the typed one.
    cost: usize,
    /// How many insertions, deletions, replacements and swaps turn one name into the other.
    edits: usize,
}

impl Distance {
    /// `typed` must have been through [`comparable`] already.
    fn between(typed: &str, known: &str) -> Self {
        let known = comparable(known);
        let edits = strsim::osa_distance(typed, &known);
        let is_substring = typed.len() >= MIN_SUBSTRING_LEN && known.contains(typed);
        let cost = if is_substring { edits.min(SUBSTRING_COST) } else { edits };
        Self { cost, edits }
    }
}

/// The form in which names are compared for a suggestion: clipped, and in lower case.
fn comparable(name: &str) -> String {
    let clipped: String = name.chars().take(MAX_COMPARED_CHARS).collect();
    clipped.to_ascii_lowercase()
}
