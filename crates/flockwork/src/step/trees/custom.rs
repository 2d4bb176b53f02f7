//! Runs the leaves that users define, in Rust or through the host.

use super::context::TreeContext;
use crate::agents::agent_state::Blackboard;
use crate::base::random::RandomStream;
use crate::json::decode;
use crate::json::quantity::Point;
use crate::minds::brain::{Me, Tools};
use crate::minds::functions::Outcome;
use crate::step::host_format::{ToolValues, pack_me};
use flockwork_behavior::Status;
use flockwork_reader::Value;
use glam::Vec2;

/// One tick of a user's action.
pub struct CustomCall<'a> {
    pub name: &'a str,
    /// The node's parameters, as JSON.
    pub params: &'a str,
    /// Each agent rolls from a copy of this.
    pub stream: RandomStream,
}

/// What the host is sent.
#[derive(serde::Serialize)]
struct HostRequest<'a> {
    setting: ToolValues,
    me: &'a [f64],
    prefab: &'a str,
    memory: &'a str,
    params: &'a str,
    /// It is left out in a world that has no vars.
    #[serde(skip_serializing_if = "Option::is_none")]
    vars: Option<Vec<(&'a str, f64)>>,
    /// Its z and its pitch, in three dimensions.
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<[f64; 2]>,
}

/// What an action gave.
struct ActionResult {
    outcome: Outcome,
    /// The target that it set, if any.
    target: Option<Vec2>,
}

impl CustomCall<'_> {
    /// Runs the action for one agent. Whatever goes wrong in it is a failure.
    pub fn run(&self, context: &mut TreeContext, slot: usize) -> Status {
        let columns = &context.agents.columns;
        let state = &mut context.agents.states[slot];
        let archetype = context.archetypes.compiled_of(columns, slot);
        let mut me = Me::new(columns, slot, state, &archetype.body, archetype.radius);
        let blackboard = &mut state.blackboard;
        let mut stream = self.stream.clone();

        let result = if let Some(action) = context.functions.actions.native(self.name) {
            let mut tools = Tools::new(context.environment, stream);
            let act = |me: &mut Me| action(me, self.params, &mut tools);
            let outcome = me.call_with_memory(&mut blackboard.number_memory, act);
            outcome.map(|outcome| ActionResult { outcome, target: tools.target })
        } else if let Some(host) = &mut context.functions.host {
            let request = HostRequest {
                setting: ToolValues::new(context.environment, context.bounds_settings),
                // The prefab goes by name here, so the index of the archetype is not read.
                me: &pack_me(&me, 0, stream.bits()),
                prefab: &archetype.prefab,
                memory: &blackboard.json_memory,
                params: self.params,
                height: columns.has_z.then_some([me.z.into(), me.pitch.into()]),
                vars: (!columns.vars.is_empty())
                    .then(|| me.vars.iter().map(|(name, value)| (name, value.into())).collect()),
            };
            read_host_reply(&host.act(self.name, &decode::to_json(&request)), blackboard)
        } else {
            return Status::Failure;
        };

        match result {
            Ok(ActionResult { outcome, target }) => {
                if let Some(target) = target {
                    context.agent(slot).set_target(target);
                }
                match outcome {
                    Outcome::Success => Status::Success,
                    Outcome::Failure => Status::Failure,
                    Outcome::Running => Status::Running,
                }
            }
            Err(cause) => {
                context.messages.report_action(self.name, columns.id[slot], &cause);
                Status::Failure
            }
        }
    }
}

/// Reads `{ status, target, memory }` or `{ error }`, and keeps the memory in `blackboard`.
fn read_host_reply(json: &str, blackboard: &mut Blackboard) -> Result<ActionResult, String> {
    let reply = decode::parse(json).unwrap_or_default();
    let text = |key| reply.get(key).and_then(Value::text);
    if let Some(memory) = text("memory") {
        blackboard.json_memory = memory.to_owned();
    }
    let outcome = match text("status") {
        Some("success") => Outcome::Success,
        Some("failure") => Outcome::Failure,
        Some("running") => Outcome::Running,
        _ => return Err(text("error").unwrap_or("It gave no result.").to_owned()),
    };
    let target = reply.get("target").and_then(|target| decode::strict(target).ok());
    Ok(ActionResult { outcome, target: target.map(Point::get) })
}
