//! Log lines and the errors of minds, kept until they are read.

use std::collections::VecDeque;

const MOST_LINES: usize = 1000;
const LONGEST_LINE: usize = 1000;

#[derive(Default)]
pub struct MessageLog {
    lines: VecDeque<String>,
    /// The brains and actions whose failure has been told already.
    reported: Vec<(&'static str, String)>,
}

/// `text`, cut to a length that is fit to show.
pub fn clip(text: &str) -> &str {
    text.char_indices().nth(LONGEST_LINE).map_or(text, |(end, _)| &text[..end])
}

impl MessageLog {
    /// Adds a line. When the list is full, the oldest goes.
    pub fn log(&mut self, text: &str) {
        let oldest = if self.lines.len() == MOST_LINES { self.lines.pop_front() } else { None };
        let mut line = oldest.unwrap_or_default();
        line.clear();
        line.push_str(clip(text));
        self.lines.push_back(line);
    }

    /// Tells the first failure of a brain or an action, and none after it.
    pub fn report(&mut self, sort: &'static str, name: &str, id: u32, cause: &str) {
        if !self.reported.iter().any(|told| told.0 == sort && told.1 == name) {
            self.reported.push((sort, name.to_owned()));
            self.log(&format!("The {sort} \"{name}\" failed for agent {id}: {cause}"));
        }
    }

    /// Lets a function that was defined anew be reported again.
    pub fn forgive(&mut self, name: &str) {
        self.reported.retain(|told| told.1 != name);
    }

    pub fn take(&mut self) -> Vec<String> {
        self.lines.drain(..).collect()
    }
}
