//! Plans a stalled walker's attempt to get free: how far it goes aside, and then how far ahead.

use super::jams::Jam;
use crate::agents::agent_state::Stall;
use glam::Vec2;

/// The first detour round an idle agent goes this many times the sum of the two radii aside.
const FIRST_DETOUR: f32 = 1.5;
/// A detour then goes this many times that sum ahead, and as far again as it went aside.
const PASSING_DISTANCE: f32 = 1.5;
/// Among walkers that give way, this many attempts go straight ahead before any goes aside.
const STRAIGHT_ATTEMPTS: u8 = 2;
/// Such an attempt goes this many radii ahead, which takes it past three bodies.
pub const AHEAD_IN_RADII: f32 = 6.0;
/// The first of them to go aside goes this many radii, which is the width of one body.
const FIRST_SIDESTEP_IN_RADII: f32 = 2.0;
/// It then goes further ahead by this many times the way aside: it has to come back to its
/// line, and still have the right of way when it gets there.
const AHEAD_PER_SIDESTEP: f32 = 2.0;
/// Attempts go to either side in turn, and twice as far each time round. So the last of this many
/// gets round a row of about eight.
pub const MOST_ATTEMPTS: u8 = 8;

/// Sets a walker of this radius on its next attempt to get out of a jam, if there is one to make.
pub fn begin_attempt(stall: &mut Stall, jam: Jam, radius: f32) {
    match jam {
        Jam::Wedge { course, side, radii } => {
            stall.course = course;
            stall.aside = detour(stall.attempts) * side * FIRST_DETOUR * radii;
            stall.ahead = PASSING_DISTANCE * radii + stall.aside.abs();
        }
        // A crowd that does not make room for a straight attempt has nowhere to go.
        Jam::Queue if stall.attempts >= STRAIGHT_ATTEMPTS => return,
        Jam::Arch | Jam::Queue | Jam::Plug | Jam::Counterflow => {
            let detours = stall.attempts.checked_sub(STRAIGHT_ATTEMPTS);
            stall.course = Vec2::ZERO;
            stall.aside = detours.map_or(0.0, detour) * FIRST_SIDESTEP_IN_RADII * radius;
            stall.ahead = AHEAD_IN_RADII * radius + AHEAD_PER_SIDESTEP * stall.aside.abs();
        }
    }
    stall.attempts += 1;
}

/// How far aside the detour of this number goes, in units of the first: 1, −1, 2, −2, 4 and so on.
fn detour(number: u8) -> f32 {
    let side = if number.is_multiple_of(2) { 1.0 } else { -1.0 };
    side * f32::from(1u8 << (number / 2))
}
