//! Calls the actions that are written in the host's language. `www/api/host/action-runner.js` answers.
//!
//! A leaf's result decides what its tree does next on the same tick, so each agent has a call of its
//! own. To keep that cheap, only numbers cross with it: those of `me`, then its z and pitch, and then
//! each var of the world, with NaN for any that it lacks. All text crosses once a tick, beforehand.

use super::custom::CustomCall;
use crate::agents::columns::Columns;
use crate::json::decode;
use crate::minds::brain::Me;
use crate::minds::host::{ActionSite, Host};
use crate::step::host_format::{ToolValues, pack_me};
use serde::Serialize;

/// What the calls at one site have in common.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description<'a> {
    name: &'a str,
    params: &'a str,
    prefab: &'a str,
    setting: ToolValues,
    var_names: Vec<&'a str>,
    has_z: bool,
}

impl<'a> Description<'a> {
    pub fn new(
        call: &CustomCall<'a>,
        prefab: &'a str,
        setting: ToolValues,
        columns: &'a Columns,
    ) -> Self {
        let var_names = columns.vars.iter().map(|variable| variable.name.as_str()).collect();
        Self {
            name: call.name,
            params: call.params,
            prefab,
            setting,
            var_names,
            has_z: columns.has_z,
        }
    }
}

/// Working memory for the host's actions.
#[derive(Default)]
pub struct HostedActions {
    /// The sites that the host has been told of on this tick, in order.
    described: Vec<ActionSite>,
    numbers: Vec<f64>,
}

impl HostedActions {
    /// Time has passed since the last tick, and an edit may have changed any tree or archetype.
    pub fn begin_tick(&mut self) {
        self.described.clear();
    }

    /// Describes a site to the host, unless that has been done on this tick.
    pub fn introduce<'a>(
        &mut self,
        host: &mut dyn Host,
        site: ActionSite,
        describe: impl FnOnce() -> Description<'a>,
    ) {
        if let Err(index) = self.described.binary_search(&site) {
            self.described.insert(index, site);
            host.describe(site, &decode::to_json(&describe()));
        }
    }

    /// The numbers of one agent's call. `seed` starts `tools.random`.
    pub fn pack(&mut self, me: &Me, columns: &Columns, slot: usize, seed: u32) -> &[f64] {
        self.numbers.clear();
        self.numbers.extend_from_slice(&pack_me(me, columns.archetype[slot], seed));
        self.numbers.push(me.z.into());
        self.numbers.push(me.pitch.into());
        self.numbers.extend(columns.vars.iter().map(|variable| f64::from(variable.values[slot])));
        &self.numbers
    }
}
