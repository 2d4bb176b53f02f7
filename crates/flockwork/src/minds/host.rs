//! The *host* runs brains and actions that are written in another language. In a browser or in
//! Node it is `www/api/host/host.js`.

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

/// Runs brains and actions that are written in another language.
pub trait Host {
    /// Fills in two controls for each agent, and in three dimensions then a `climb` for each.
    /// Returns a JSON list with
    /// `[index, memory, error, remark]` for each agent whose memory changed, whose brain failed, or
    /// whose answer was odd. The error is the reason that the whole brain had to be stopped.
    fn think(&mut self, call: &BrainCall, controls: &mut [f64]) -> Result<String, String>;

    /// Runs an action for one agent. The request and the reply are JSON.
    fn act(&mut self, name: &str, request: &str) -> String;
}
