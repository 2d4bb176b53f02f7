//! How names are matched, and how a misspelt one is answered.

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
    match name.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", &name[..end]),
        None => format!("\"{name}\""),
    }
}

/// A sentence, with a leading space, that offers the known name nearest to `name`.
/// It is empty when no name is known.
pub fn suggest(name: &str, known: &mut dyn Iterator<Item = &str>) -> String {
    let clip = |text: &str| text.chars().take(40).collect::<String>().to_ascii_lowercase();
    let typed = clip(bare(name));
    let known: Vec<&str> = known.take(2000).collect();
    let cost = |candidate: &&&str| {
        let candidate = clip(candidate);
        let edits = strsim::osa_distance(&typed, &candidate);
        let is_part = typed.len() > 2 && candidate.contains(&typed);
        (if is_part { edits.min(2) } else { edits }, edits)
    };
    match known.iter().min_by_key(cost) {
        None => String::new(),
        Some(best) if cost(&best).0 <= typed.len().div_ceil(2) => {
            format!(" Did you mean {}?", quoted(best))
        }
        Some(_) if known.len() <= 16 => format!(" The choices are: {}.", known.join(", ")),
        Some(best) => format!(" The nearest known name is {}.", quoted(best)),
    }
}
