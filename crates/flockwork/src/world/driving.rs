//! The calls with which a game moves single agents, and asks about them.

use super::World;
use super::edit_calls::{object, point};
use crate::base::error::{Error, Result, Within};
use crate::json::decode;
use crate::json::quantity::Point;
use crate::query::near::near;
use crate::save::recording::Origin;
use flockwork_reader::Value;

/// What [`World::set_agent`] changes. The default changes nothing.
#[derive(Clone, Debug)]
#[must_use]
pub struct AgentChange(Value);

impl Default for AgentChange {
    fn default() -> Self {
        Self(Value::map())
    }
}

impl AgentChange {
    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.put(key, value.into());
        self
    }

    /// Puts it at a point, which needs room if it is solid. In three dimensions, a point with no z
    /// keeps its height.
    pub fn at<const AXES: usize>(self, at: [f64; AXES]) -> Self {
        self.with("at", point(at))
    }

    /// Turns it to this angle in the xy-plane.
    pub fn heading(self, heading: f64) -> Self {
        self.with("heading", heading)
    }

    /// Tilts it to this angle up from the xy-plane, in three dimensions.
    pub fn pitch(self, pitch: f64) -> Self {
        self.with("pitch", pitch)
    }

    /// Sets the speed that it has now.
    pub fn speed(self, speed: f64) -> Self {
        self.with("speed", speed)
    }

    /// Sets the factor on its speeds, in place of any that its group was given.
    pub fn speed_factor(self, factor: f64) -> Self {
        self.with("speedFactor", factor)
    }

    /// Gives it this colour.
    pub fn skin(self, skin: &str) -> Self {
        self.with("skin", skin)
    }

    /// Sets one of its vars.
    pub fn var(mut self, name: &str, value: f64) -> Self {
        let mut vars = self.0.take("vars").unwrap_or_default();
        vars.put(name, value.into());
        self.with("vars", vars)
    }
}

/// The JSON of an edit of one agent. `arguments` is an object of all but its id.
fn edit_of_agent(op: &str, id: u32, mut arguments: Value) -> Value {
    arguments.put("op", op.into());
    arguments.put("id", f64::from(id).into());
    arguments
}

impl World {
    /// Changes one agent in place. It keeps its id, its mind and its health.
    pub fn set_agent(&mut self, id: u32, change: AgentChange) -> Result<()> {
        self.apply_json(&edit_of_agent("setAgent", id, change.0))?;
        Ok(())
    }

    /// Has a wanted velocity stand in for an agent's mind, until [`World::stop_driving`]. In three
    /// dimensions it may have a z.
    pub fn drive<const AXES: usize>(&mut self, id: u32, velocity: [f64; AXES]) -> Result<()> {
        self.apply_json(&edit_of_agent("drive", id, object("velocity", point(velocity))))?;
        Ok(())
    }

    /// Gives a driven agent back to its mind.
    pub fn stop_driving(&mut self, id: u32) -> Result<()> {
        self.apply_json(&edit_of_agent("drive", id, Value::map()))?;
        Ok(())
    }

    /// Whether the agent with this id lives.
    pub fn has(&self, id: u32) -> bool {
        self.state.agents.columns.find(id).is_some()
    }

    /// The ids of the agents whose centres are at most `radius` from a point, nearest first and then
    /// by id. With a `group`, only those that carry that label. The point has two numbers or three.
    pub fn near(
        &self,
        at: impl AsRef<[f64]>,
        radius: f64,
        group: Option<&str>,
    ) -> Result<Vec<u32>> {
        let at: Point = decode::strict_in(&point(at), self.state.has_z()).within("at")?;
        if radius.is_nan() || radius < 0.0 {
            return Err(Error::invalid("Expected at least 0.").within("radius"));
        }
        Ok(near(&self.state, at.get_xyz(), radius, group))
    }

    /// Runs so many ticks, and calls `on_tick` after each. That may edit the world.
    pub fn step_with(&mut self, ticks: u64, mut on_tick: impl FnMut(&mut Self)) {
        for _ in 0..ticks {
            self.step(1);
            on_tick(self);
        }
    }

    /// Forgets the run so far, and keeps no edits from now on, so that a long game's memory stays flat.
    /// [`World::recording`] then starts at the tick on which it is called.
    pub fn stop_recording(&mut self) {
        self.origin = Origin::Forgotten;
        self.journal.turn_off();
    }
}
