//! Runs the leaves that users define, in Rust or through the host.

use super::context::TreeContext;
use super::hosted::Description;
use crate::agents::agent_state::Blackboard;
use crate::base::random::RandomStream;
use crate::minds::brain::{Me, Tools};
use crate::minds::functions::Outcome;
use crate::minds::host::{ActionCall, ActionReply, ActionSite};
use crate::step::host_format::ToolValues;
use flockwork_behavior::Status;
use glam::{DVec2, Vec2};

/// One tick of a user's action.
pub struct CustomCall<'a> {
    /// The index of its leaf.
    pub leaf: u32,
    pub name: &'a str,
    /// The node's parameters, as JSON.
    pub params: &'a str,
    /// Each agent rolls from a copy of this.
    pub stream: RandomStream,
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
            let site = ActionSite { archetype: columns.archetype[slot], leaf: self.leaf };
            context.hosted.introduce(&mut **host, site, || {
                let setting = ToolValues::new(context.environment, context.bounds_settings);
                Description::new(self, &archetype.prefab, setting, columns)
            });
            let numbers = context.hosted.pack(&me, columns, slot, stream.bits());
            let reply = host.act(&ActionCall { site, numbers, memory: &blackboard.json_memory });
            reply.map(|reply| take_reply(reply, blackboard))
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

/// Keeps the memory of a host's reply in `blackboard`, and gives the rest.
fn take_reply(reply: ActionReply, blackboard: &mut Blackboard) -> ActionResult {
    if let Some(memory) = reply.memory {
        blackboard.json_memory = memory;
    }
    // Adding zero turns −0 into 0. Stored runs depend on that, since their targets came as JSON.
    let target = reply.target.map(|target| (DVec2::from_array(target) + 0.0).as_vec2());
    ActionResult { outcome: reply.outcome, target }
}
