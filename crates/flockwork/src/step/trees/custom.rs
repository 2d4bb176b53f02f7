//! Leaves that users define.

use super::troupe::Stage;
use crate::base::random::RandomStream;
use crate::json::decode;
use crate::json::quantity::Point;
use crate::minds::functions::Outcome;
use crate::step::brains::{Me, Setting, Tools, pack_me};
use flockwork_behavior::Status;
use flockwork_reader::Value;

#[derive(serde::Serialize)]
struct Request<'a> {
    setting: Setting<'a>,
    me: &'a [f64],
    prefab: &'a str,
    memory: &'a str,
    params: &'a str,
}

impl Stage<'_> {
    /// Runs the user's action for one agent. Whatever goes wrong in it is a failure.
    pub fn run_custom(
        &mut self,
        slot: usize,
        (name, params): (&str, &str),
        mut stream: RandomStream,
    ) -> Status {
        let (columns, life) = (&self.agents.columns, &mut self.agents.states[slot]);
        let role = &self.archetypes.compiled[columns.archetype[slot] as usize];
        let mut me = Me::of(columns, slot, role, life);
        let own = self.functions.actions.iter_mut().find(|(known, _)| known == name);
        let (outcome, target) = match (own, &mut self.functions.host) {
            (Some((_, Some(action))), _) => {
                let mut tools = Tools::new(self.environment, stream);
                let outcome = me.remembering(&mut life.blackboard.number_memory, |me| {
                    action(me, params, &mut tools)
                });
                (outcome, tools.target)
            }
            (_, Some(host)) => {
                let request = Request {
                    setting: Setting::of(self.environment, self.scene),
                    me: &pack_me(&me, 0, stream.bits()),
                    prefab: &role.prefab,
                    memory: &life.blackboard.json_memory,
                    params,
                };
                let reply =
                    decode::parse(&host.act(name, &decode::to_json(&request))).unwrap_or_default();
                let text = |key| reply.get(key).and_then(Value::text);
                if let Some(memory) = text("memory") {
                    life.blackboard.json_memory = memory.to_owned();
                }
                let outcome = match text("status") {
                    Some("success") => Ok(Outcome::Success),
                    Some("failure") => Ok(Outcome::Failure),
                    Some("running") => Ok(Outcome::Running),
                    _ => Err(text("error").unwrap_or("It gave no result.").to_owned()),
                };
                (
                    outcome,
                    reply.get("target").and_then(|it| decode::strict(it).ok()).map(Point::get),
                )
            }
            _ => (Ok(Outcome::Failure), None),
        };
        match outcome {
            Ok(outcome) => {
                life.blackboard.target = target.or(life.blackboard.target);
                if outcome == Outcome::Running {
                    Status::Running
                } else {
                    (outcome == Outcome::Success).into()
                }
            }
            Err(cause) => {
                self.messages.report_failure("action", name, columns.id[slot], &cause);
                Status::Failure
            }
        }
    }
}
