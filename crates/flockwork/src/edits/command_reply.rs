//! What the console answers.

use serde::Serialize;

/// The reply to a console line.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CommandReply {
    /// What happened, in words for a person.
    pub text: String,
    /// How many agents the command reached. It is `None` for a command that is not about agents.
    pub agents: Option<u32>,
    /// Whether the line only asked, and so was not recorded.
    pub(crate) is_question: bool,
}

impl CommandReply {
    /// For a command that spawned, destroyed or changed so many agents.
    pub(crate) fn reached(count: usize, text: String) -> Self {
        Self { text, agents: Some(count as u32), is_question: false }
    }

    /// For a command that is not about agents.
    pub(crate) fn plain(text: String) -> Self {
        Self { text, agents: None, is_question: false }
    }
}
