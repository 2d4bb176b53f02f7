//! The *host* runs brains and actions that are written in another language. In a browser or in
//! Node it is `www/api/host/host.js`.

use super::functions::Outcome;

/// One tick's work for a brain of the host's. `step/brains/host_batch.rs` gives the layout.
pub struct BrainCall<'a> {
    /// The brain's name.
    pub name: &'a str,
    /// Its source text, if it runs in the sandbox.
    pub source: Option<&'a str>,
    /// What its agents sense.
    pub numbers: &'a [f64],
    /// The names and memories that go with the numbers, as JSON.
    pub text: &'a str,
}

/// A leaf of a tree, as the agents of one archetype run it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ActionSite {
    /// The index of the archetype.
    pub archetype: u32,
    /// The index of the leaf in its tree.
    pub leaf: u32,
}

/// One agent's turn at an action of the host's. `step/trees/hosted.rs` gives the layout.
pub struct ActionCall<'a> {
    /// It has been described on this tick.
    pub site: ActionSite,
    /// The agent's own fields.
    pub numbers: &'a [f64],
    /// Its memory as JSON. It is empty if the memory is.
    pub memory: &'a str,
}

/// What an action of the host's has done.
pub struct ActionReply {
    /// How it has fared.
    pub outcome: Outcome,
    /// The x and y of the target that it has set, if any.
    pub target: Option<[f64; 2]>,
    /// The agent's memory, if that has changed.
    pub memory: Option<String>,
}

/// Runs brains and actions that are written in another language.
pub trait Host {
    /// Fills in two controls for each agent, and in three dimensions then a `climb` for each.
    /// Returns a JSON list with
    /// `[index, memory, error, remark]` for each agent whose memory changed, whose brain failed, or
    /// whose answer was odd. The error is the reason that the whole brain had to be stopped.
    fn think(&mut self, call: &BrainCall, controls: &mut [f64]) -> Result<String, String>;

    /// Takes all that the calls at a site have in common on this tick, as JSON.
    fn describe(&mut self, site: ActionSite, description: &str);

    /// Runs an action for one agent. The error says why it has failed.
    fn act(&mut self, call: &ActionCall) -> Result<ActionReply, String>;
}
