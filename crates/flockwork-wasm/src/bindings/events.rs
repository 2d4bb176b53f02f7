//! A world's events, for JavaScript. They cross as one array of numbers, which `www/api/events.js`
//! turns into objects. That is many times quicker than making each object from here.

use super::world::RawWorld;
use flockwork::Event;
use wasm_bindgen::prelude::*;

/// In place of the id of an agent or an obstacle, which both start at 1: there is none.
const NO_ID: u32 = 0;

/// The numbers that stand for an event.
fn row(event: &Event) -> [f64; 6] {
    [
        f64::from(event.kind as u8),
        event.tick as f64,
        event.id.into(),
        event.other.unwrap_or(NO_ID).into(),
        event.obstacle.unwrap_or(NO_ID).into(),
        event.wall.into(),
    ]
}

/// Events.
#[wasm_bindgen]
impl RawWorld {
    /// Starts keeping events.
    #[wasm_bindgen(js_name = keepEvents)]
    pub fn keep_events(&mut self) {
        self.world.keep_events(true);
    }

    /// Takes the events, if they are kept: how many were dropped, and then a row for each.
    pub fn events(&mut self) -> Option<Vec<f64>> {
        let events = self.world.events().ok()?;
        let mut numbers = vec![events.dropped as f64];
        for event in &events.list {
            numbers.extend_from_slice(&row(event));
        }
        Some(numbers)
    }
}
