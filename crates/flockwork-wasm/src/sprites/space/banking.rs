//! Works out how far each agent leans into its turn, from how its heading changes between frames.
//!
//! The simulation keeps no such angle, and never sees this one. An agent's *lean* is the tangent of
//! its bank angle, and is positive in a turn to the left.

use super::lanes::load;
use crate::sprites::atlas::LANES;
use flockwork::boundary::splat;

/// The lean of a turn of one radian a second. A real bird's is its speed over gravity, which is
/// about this many seconds for a starling.
pub const LEAN_PER_TURN_RATE: f32 = 1.1;
/// This is a bank of about 70 degrees.
const MAX_LEAN: f32 = 2.75;
/// A roll takes about this long, which also smooths out the noise in a heading.
const ROLL_SECONDS: f32 = 0.15;
/// After a longer time than this, the change of a heading says nothing of the present turn.
const MAX_UNSEEN_SECONDS: f32 = 1.0;
/// Multiplying by this spreads consecutive ids over a table. It is 2³² over the golden ratio.
const ID_SCATTER: u32 = 0x9e37_79b9;

/// Each column is by slot, as of the last frame, and is padded to whole batches.
#[derive(Default)]
pub struct Banking {
    ids: Vec<u32>,
    dir_x: Vec<f32>,
    dir_y: Vec<f32>,
    leans: Vec<f32>,
    /// The world's time in the last frame.
    time: f64,
}

impl Banking {
    pub fn leans(&self) -> &[f32] {
        &self.leans
    }

    /// Takes in the headings that the agents have at `time`.
    pub fn update(&mut self, ids: &[u32], dir_x: &[f32], dir_y: &[f32], time: f64) {
        if ids != self.ids {
            self.follow_slots(ids);
        }
        let seconds = (time - self.time) as f32;
        self.time = time;
        if seconds == 0.0 {
            return;
        }
        let is_known = seconds > 0.0 && seconds <= MAX_UNSEEN_SECONDS;
        let lean_per_sine = splat(if is_known { LEAN_PER_TURN_RATE / seconds } else { 0.0 });
        let share = splat(if is_known { seconds / (seconds + ROLL_SECONDS) } else { 1.0 });

        for first in (0..self.leans.len()).step_by(LANES) {
            let x = load(dir_x, first);
            let y = load(dir_y, first);
            let sine_of_turn = load(&self.dir_x, first) * y - load(&self.dir_y, first) * x;
            let wanted = sine_of_turn * lean_per_sine;
            let wanted = wanted.fast_min(splat(MAX_LEAN)).fast_max(splat(-MAX_LEAN));
            let lean = load(&self.leans, first);
            let lean = lean + (wanted - lean) * share;
            self.leans[first..first + LANES].copy_from_slice(lean.as_array());
            self.dir_x[first..first + LANES].copy_from_slice(x.as_array());
            self.dir_y[first..first + LANES].copy_from_slice(y.as_array());
        }
    }

    /// Moves what is known of each agent to its new slot. A newcomer has no heading to have turned
    /// from, and so begins level.
    #[cold]
    fn follow_slots(&mut self, ids: &[u32]) {
        // This is a hash table of the old slots by id, with linear probing. It is at most half full.
        const VACANT: u32 = u32::MAX;
        let size = (2 * self.ids.len()).next_power_of_two();
        let mut table = vec![VACANT; size];
        let place_of = |table: &[u32], id: u32| {
            let mut place = id.wrapping_mul(ID_SCATTER) as usize & (size - 1);
            while table[place] != VACANT && self.ids[table[place] as usize] != id {
                place = (place + 1) & (size - 1);
            }
            place
        };
        for (slot, &id) in self.ids.iter().enumerate() {
            let place = place_of(&table, id);
            table[place] = slot as u32;
        }
        let old_slots: Vec<u32> = ids.iter().map(|&id| table[place_of(&table, id)]).collect();

        for column in [&mut self.dir_x, &mut self.dir_y, &mut self.leans] {
            let mut moved = vec![0.0; ids.len().next_multiple_of(LANES)];
            for (value, &old_slot) in moved.iter_mut().zip(&old_slots) {
                *value = column.get(old_slot as usize).copied().unwrap_or_default();
            }
            *column = moved;
        }
        self.ids = ids.to_vec();
    }
}
