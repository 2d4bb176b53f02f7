//! Log lines and the errors of minds, kept until they are read.

use std::collections::{BTreeSet, VecDeque};

const MOST_LINES: usize = 1000;
/// In characters.
const LONGEST_LINE: usize = 1000;

#[derive(Default)]
pub struct MessageLog {
    lines: VecDeque<String>,
    reported: Vec<FailedFunction>,
    warnings: BTreeSet<String>,
}

/// A brain or an action whose failure has been logged already.
struct FailedFunction {
    /// "brain" or "action".
    kind: &'static str,
    name: String,
}

/// `text`, cut to a length that is fit to show.
pub fn clip(text: &str) -> &str {
    match text.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => &text[..end],
        None => text,
    }
}

impl MessageLog {
    /// Adds a line. When the log is full, the oldest line goes.
    pub fn log(&mut self, text: &str) {
        // The oldest line's buffer is reused, so a tree that logs on every tick does not allocate.
        let oldest = if self.lines.len() == MOST_LINES { self.lines.pop_front() } else { None };
        let mut line = oldest.unwrap_or_default();
        line.clear();
        line.push_str(clip(text));
        self.lines.push_back(line);
    }

    /// Logs a warning, unless it has been given before. A slider would repeat it on every tick.
    pub fn warn_once(&mut self, text: &str) {
        if self.warnings.insert(text.to_owned()) {
            self.log(text);
        }
    }

    /// Logs the first failure of a brain or an action. Later ones would only flood the log.
    pub fn report_failure(&mut self, kind: &'static str, name: &str, agent_id: u32, cause: &str) {
        if self.reported.iter().any(|failed| failed.kind == kind && failed.name == name) {
            return;
        }
        self.reported.push(FailedFunction { kind, name: name.to_owned() });
        self.log(&format!("The {kind} \"{name}\" failed for agent {agent_id}: {cause}"));
    }

    /// Lets a function that was defined anew be reported again.
    pub fn forget_failures(&mut self, name: &str) {
        self.reported.retain(|failed| failed.name != name);
    }

    /// Returns the lines and empties the log.
    pub fn take(&mut self) -> Vec<String> {
        self.lines.drain(..).collect()
    }
}
