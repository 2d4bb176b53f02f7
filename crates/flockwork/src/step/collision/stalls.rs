//! Keeps track of the walkers that others hold up, and runs their attempts to get free.
//!
//! A *stall* begins when another agent takes nearly all of a walker's step. Most end at once, and
//! have changed nothing. If one outlasts the walker's patience, and the walker is in a jam that it
//! can undo, it makes an *attempt*: it may first go some way aside, then it goes ahead, and all the
//! while it has the right of way. After a few attempts that gain no ground it makes no more, so a
//! crowd that has nowhere to go comes to rest.

use super::attempts::{AHEAD_IN_RADII, MOST_ATTEMPTS, begin_attempt};
use super::broad_phase::BroadPhase;
use super::contact::{CollisionContext, ContactBody};
use super::destination::tree_destination;
use super::jams::Surrounded;
use super::narrow_phase::NarrowPhase;
use super::right_of_way::{EXPECTED_TOUCHING, shuffle_length, step_along_terrain};
use crate::agents::agent_state::{AgentState, Stall};
use crate::agents::columns::Columns;
use crate::agents::storage::{AgentStates, Agents};
use crate::base::math::unit_or_zero;
use crate::bodies::Body;
use crate::minds::actions::Action;
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::compiled_archetype::CompiledArchetype;
use glam::Vec2;

/// A walker does nothing about a stall for this many seconds. A tree's walk fails within two, so one
/// that then rests or goes elsewhere is never affected.
const PATIENCE: f32 = 2.25;
/// One whose tree picks targets at random waits this long. It may try the same target a few times,
/// but it nearly always gets free by itself.
const LONG_PATIENCE: f32 = 15.0;
/// A walker that covers under this share of its wanted way is held up.
const LEAST_PROGRESS: f32 = 0.1;
/// One whose step is this many radii or more never counts as held up. It loses most of nearly every
/// step to some neighbour, and may cross a whole crowd all the same.
const LONGEST_WALKING_STEP_IN_RADII: f32 = 32.0;
/// A patient walker is free once it has covered [`LEAST_PROGRESS`] of the distance that it wanted to
/// go, counted over at most this many seconds. A tree's `move_to` asks for the same share over a whole
/// second. This is shorter, so that a walker whose tree sees progress is never taken to be stalled.
const LONGEST_RECKONING: f32 = 0.8;
/// While it is patient, it presses on only if it keeps this share of its first speed and direction.
const STEADY_SHARE: f32 = 0.7;
/// A stall ends when the walker has not pressed on for this many seconds, and more than one tick.
/// A tree whose walk fails stands for a tick before it tries again.
const LONGEST_SLACK: f32 = 0.5;
/// A walker that is out of patience looks for a jam about once in this many seconds. Its id says on
/// which tick, so that a crowd's cost is spread out.
const LOOK_PERIOD: f32 = 0.25;
/// It has got free when it has gained this many radii.
const FREEING_GAIN_IN_RADII: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct StalledWalker {
    id: u32,
    pub slot: u32,
    /// The step that its mind wants on this tick.
    pub wanted_step: Vec2,
    is_impatient: bool,
}

/// Working memory. It lists the agents whose state has a [`Stall`], so that a tick need not look at
/// the others.
#[derive(Default)]
pub struct Stalls {
    walkers: Vec<StalledWalker>,
    /// The tick that `walkers` is right for. On any other, the list is made again from the states.
    tick: Option<u64>,
    /// The slots of those who make an attempt on this tick. The lower id has priority, and is first.
    leaders: Vec<usize>,
    touching: Vec<u32>,
}

impl Stalls {
    pub fn walkers(&self) -> &[StalledWalker] {
        &self.walkers
    }

    pub fn leaders(&self) -> &[usize] {
        &self.leaders
    }

    /// Finds the stalled walkers, and changes the goals of those who are making an attempt.
    #[inline(never)]
    pub fn begin(
        &mut self,
        agents: &mut Agents,
        archetypes: &ArchetypeTable,
        environment: &Environment,
        goals: &mut [Vec2],
    ) {
        let Agents { columns, states, .. } = agents;
        if self.tick.replace(environment.tick + 1) != Some(environment.tick) {
            self.list_anew(columns, states);
        }
        self.walkers.reserve(goals.len().saturating_sub(self.walkers.len()));
        self.leaders.clear();
        self.leaders.reserve(goals.len());
        self.touching.clear();
        self.touching.reserve(EXPECTED_TOUCHING);
        self.walkers.retain_mut(|walker| {
            // Since the last tick it may have been moved in storage, removed, or given another body.
            let is_in_place = columns.id.get(walker.slot as usize) == Some(&walker.id);
            let slot =
                if is_in_place { Some(walker.slot as usize) } else { columns.find(walker.id) };
            let Some(slot) = slot else { return false };
            let Some(state) = states.get_mut(slot) else { return false };
            let archetype = archetypes.compiled_of(columns, slot);
            let has_other_plans = state.stall.is_some_and(|stall| {
                stall.destination.distance(destination_of(state)) > archetype.radius
            });
            if has_other_plans || !matches!(archetype.body, Body::Walker(_)) {
                state.stall = None;
            }
            let Some(stall) = &state.stall else { return false };

            let position = columns.position(slot);
            walker.slot = slot as u32;
            walker.wanted_step = goals[slot] - position;
            walker.is_impatient = stall.is_impatient;
            if stall.ahead > 0.0 && presses_on(stall, walker.wanted_step / environment.dt) {
                let way = if stall.course == Vec2::ZERO {
                    unit_or_zero(walker.wanted_step)
                } else {
                    stall.course
                };
                let direction =
                    if stall.aside == 0.0 { way } else { way.perp() * stall.aside.signum() };
                let length =
                    shuffle_length(walker.wanted_step, archetype.radius, &environment.bounds);
                let terrain = environment.terrain(archetype.radius);
                goals[slot] = step_along_terrain(&terrain, position, direction * length);
                state.moved = goals[slot] - position;
                self.leaders.push(slot);
            }
            true
        });
        columns.sort_by_id(&mut self.leaders);
    }

    /// Lets those who are out of patience go first, where only one of two may go.
    pub fn set_urgencies(&self, narrow_phase: &mut NarrowPhase) {
        for walker in self.walkers.iter().filter(|walker| walker.is_impatient) {
            if let Some(index) = narrow_phase.find_body(walker.slot as usize) {
                narrow_phase.bodies[index].urgency = u32::MAX - walker.id;
            }
        }
    }

    /// Begins a stall for a walker whose step was disturbed, if it was held up.
    #[inline(always)]
    pub fn watch(
        &mut self,
        body: &ContactBody,
        state: &mut AgentState,
        columns: &Columns,
        dt: f32,
    ) {
        let wanted_step = body.wanted_step();
        if body.is_hindered()
            && is_held_up(state.moved, wanted_step, body.radius)
            && state.stall.is_none()
        {
            state.stall = Some(Stall {
                wanted: wanted_step / dt,
                destination: destination_of(state),
                ..Stall::default()
            });
            let id = columns.id[body.slot as usize];
            self.walkers.push(StalledWalker {
                id,
                slot: body.slot,
                wanted_step,
                is_impatient: false,
            });
        }
    }

    /// Takes stock of how each stalled walker has fared. Positions must still be those that the tick
    /// began with.
    #[inline(never)]
    pub fn end(
        &mut self,
        broad_phase: &BroadPhase,
        narrow_phase: &NarrowPhase,
        agents: &mut Agents,
        archetypes: &ArchetypeTable,
        environment: &Environment,
    ) {
        let Agents { columns, states, .. } = agents;
        let context = CollisionContext { columns, archetypes, environment };
        // Walkers look at their neighbours' clocks, so all look before any clock goes on.
        for walker in &self.walkers {
            look_round(walker, broad_phase, narrow_phase, states, &context, &mut self.touching);
        }
        self.walkers.retain(|walker| {
            let slot = walker.slot as usize;
            let state = &mut states[slot];
            let archetype = archetypes.compiled_of(columns, slot);
            let body = narrow_phase.find_body(slot).map(|index| &narrow_phase.bodies[index]);
            // An attempt waits while its walker gives way to another's.
            let is_overruled = body.is_some_and(|body| body.gives_way);
            let length = shuffle_length(walker.wanted_step, archetype.radius, &environment.bounds);
            let step = TakenStep {
                wanted: walker.wanted_step,
                moved: state.moved,
                attempted: if is_overruled { 0.0 } else { length },
            };
            state.stall =
                state.stall.and_then(|stall| advanced(stall, &step, archetype, environment.dt));
            state.stall.is_some()
        });
    }

    fn list_anew(&mut self, columns: &Columns, states: &AgentStates) {
        self.walkers.clear();
        for (slot, &id) in (0..).zip(&columns.id) {
            if states.get(slot as usize).is_some_and(|state| state.stall.is_some()) {
                self.walkers.push(StalledWalker { id, slot, ..StalledWalker::default() });
            }
        }
    }
}

/// Whether an archetype's tree picks targets at random.
fn roams(archetype: &CompiledArchetype) -> bool {
    let Some(mind) = archetype.tree_mind() else { return false };
    let mut actions = mind.tree.tree.actions();
    actions.any(|(_, action)| matches!(action, Action::TargetNearby { .. } | Action::TargetAway))
}

/// What a stall keeps of a tree's destination. It only serves to notice a change.
fn destination_of(state: &AgentState) -> Vec2 {
    tree_destination(&state.blackboard).unwrap_or_default()
}

#[inline(always)]
fn is_held_up(moved: Vec2, wanted_step: Vec2, radius: f32) -> bool {
    let length_squared = wanted_step.length_squared();
    let longest = LONGEST_WALKING_STEP_IN_RADII * radius;
    moved.dot(wanted_step) < LEAST_PROGRESS * length_squared && length_squared < longest * longest
}

/// Whether a walker that wants this velocity is still trying to get past what held it up.
fn presses_on(stall: &Stall, wanted: Vec2) -> bool {
    if stall.is_impatient {
        // Attempts take it to places from which its target lies in another direction.
        return wanted.length() > LEAST_PROGRESS * stall.wanted.length();
    }
    let speed = wanted.length().max(stall.wanted.length());
    wanted.dot(unit_or_zero(stall.wanted)) > STEADY_SHARE * speed
}

/// Begins an attempt for a walker that is in a jam, or lengthens one that is making way against a
/// stream. It changes no clock.
fn look_round(
    walker: &StalledWalker,
    broad_phase: &BroadPhase,
    narrow_phase: &NarrowPhase,
    states: &mut AgentStates,
    context: &CollisionContext,
    touching: &mut Vec<u32>,
) {
    let slot = walker.slot as usize;
    let dt = context.environment.dt;
    let Some(mut stall) = states[slot].stall else { return };
    if !stall.is_impatient || !presses_on(&stall, walker.wanted_step / dt) {
        return;
    }
    let Some(index) = narrow_phase.find_body(slot) else { return };
    let body = &narrow_phase.bodies[index];
    let is_making_way = stall.ahead > 0.0 && stall.attempts == 0 && stall.gained > 0.0;
    let is_time_to_look = stall.ahead == 0.0
        && stall.attempts < MOST_ATTEMPTS
        && (context.environment.tick + u64::from(walker.id))
            .is_multiple_of((LOOK_PERIOD / dt) as u64 + 1)
        && body.is_hindered()
        && !body.gives_way;
    if !is_making_way && !is_time_to_look {
        return;
    }

    narrow_phase.find_touching(index, context, touching);
    let way = unit_or_zero(walker.wanted_step);
    let bodies = &narrow_phase.bodies;
    let surrounded =
        Surrounded { walker: body, way, bodies, touching, broad_phase, states, context };
    if is_making_way {
        let has_just_gained =
            stall.gained + states[slot].moved.dot(way) > FREEING_GAIN_IN_RADII * body.radius;
        if has_just_gained && surrounded.meets_counterflow() {
            stall.ahead = AHEAD_IN_RADII * body.radius;
        }
    } else if let Some(jam) = surrounded.jam() {
        begin_attempt(&mut stall, jam, body.radius);
    }
    states[slot].stall = Some(stall);
}

/// What a stalled walker did on one tick.
struct TakenStep {
    wanted: Vec2,
    moved: Vec2,
    /// How much of an attempt this tick uses up, if it is making one.
    attempted: f32,
}

/// A stall one tick later, unless it is over.
fn advanced(
    mut stall: Stall,
    step: &TakenStep,
    archetype: &CompiledArchetype,
    dt: f32,
) -> Option<Stall> {
    let wanted = step.wanted / dt;
    if !presses_on(&stall, wanted) {
        let is_over = stall.slack_seconds > 0.0 && stall.slack_seconds + dt > LONGEST_SLACK;
        stall.slack_seconds += dt;
        return (!is_over).then_some(stall);
    }
    stall.slack_seconds = 0.0;
    stall.gained += step.moved.dot(unit_or_zero(wanted));
    stall.seconds += dt;
    if !stall.is_impatient {
        stall.is_impatient =
            stall.seconds >= LONG_PATIENCE || (stall.seconds >= PATIENCE && !roams(archetype));
        // It may have been held up while it was still gathering speed.
        stall.wanted = unit_or_zero(stall.wanted) * stall.wanted.length().max(wanted.length());
        let seconds = stall.seconds.min(LONGEST_RECKONING);
        let is_free = stall.gained > LEAST_PROGRESS * stall.wanted.length() * seconds;
        return (!is_free).then_some(stall);
    }

    let is_free = stall.gained > FREEING_GAIN_IN_RADII * archetype.radius;
    if stall.ahead == 0.0 {
        return (!is_free).then_some(stall);
    }
    // An attempt that has worked runs on to its end, which takes the walker well clear.
    if is_free {
        stall.gained = 0.0;
        stall.attempts = 0;
    }
    if stall.aside != 0.0 {
        stall.aside = (stall.aside.abs() - step.attempted).max(0.0).copysign(stall.aside);
    } else {
        stall.ahead = (stall.ahead - step.attempted).max(0.0);
    }
    (stall.ahead > 0.0 || stall.attempts > 0).then_some(stall)
}
