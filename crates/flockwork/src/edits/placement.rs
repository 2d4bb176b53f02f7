//! Finds places for new agents that need room: solid ones, and those of a spawn with a `spacing`.

use super::region::Region;
use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::math::{GOLDEN_ANGLE, direction};
use crate::base::memory;
use crate::base::random::RandomStream;
use crate::base::shared::Shared;
use crate::json::quantity::SMALLEST_POSITIVE;
use crate::space::bounds::Bounds;
use crate::space::disc_hash::{Disc, DiscHash};
use crate::space::terrain::Terrain;
use crate::state::State;
use crate::state::occupancy::{Occupancy, Residents};
use crate::step::collision::clearance::{clearance, rounding_error};
use glam::Vec2;

/// An agent that misses this often has found the region full.
pub(super) const MOST_TRIES: u32 = 400;
/// Once a region has been widened, an agent tries only this often before it is widened again. A miss
/// no longer refuses the spawn then, so there is no need to make sure that the region is full.
pub(super) const MOST_TRIES_WHEN_WIDENED: u32 = 24;
/// Above this many, the estimate of how many would fit is good enough to refuse a spawn untried.
const TRUSTED_ESTIMATE: usize = 5000;
/// The estimate may be a little low, so a count must pass it by one part in this many to be refused.
const ESTIMATE_SLACK_ONE_IN: usize = 8;
/// Bodies that are meant to touch may overlap by rounding, but by no more than this share of a radius.
const MOST_ROUNDED_OVERLAP: f32 = 1e-4;

/// Agents that are to be placed.
#[derive(Clone, Copy)]
pub struct SpacedSpawn<'a> {
    pub radius: f32,
    /// The least distance between any two of them, which may be 0.
    pub spacing: f32,
    /// Whether those who cannot all stand on a single point stand round it, as all but bugs do.
    pub gathers: bool,
    /// Whether those who find the region full may stand beyond it.
    pub may_overflow: bool,
    /// Whether each takes the first place that it is offered, with room or without.
    pub squeezes: bool,
    pub count: usize,
    /// The rolls of each, by its index.
    pub streams: &'a dyn Fn(usize) -> RandomStream,
}

pub struct PlacedSolids {
    pub places: Vec<Vec2>,
    /// It holds them already, and so may be kept once they have been added to the world.
    pub occupancy: Shared<Occupancy>,
}

/// Offers places to one agent after another.
struct Search<'a> {
    bounds: &'a Bounds,
    body_radius: f32,
    region: Region,
    /// While they stand in a spiral round the region's one point: how far along it they have come.
    spiral_steps: Option<f32>,
    may_widen: bool,
    is_widened: bool,
}

impl Search<'_> {
    fn next_place(&mut self, stream: &mut RandomStream) -> Vec2 {
        let (Some(steps), Region::Point(center)) = (&mut self.spiral_steps, self.region) else {
            return self.region.sample(self.bounds, stream);
        };
        let distance = steps.sqrt() * self.body_radius;
        *steps += 1.0;
        self.bounds.confine_if_wrapped(center + direction(*steps * GOLDEN_ANGLE) * distance)
    }

    fn find(
        &mut self,
        stream: &mut RandomStream,
        has_room: &mut dyn FnMut(Vec2) -> bool,
    ) -> Option<Vec2> {
        loop {
            let wider =
                self.region.widened(self.bounds, self.body_radius).filter(|_| self.may_widen);
            let tries = if self.is_widened && wider.is_some() {
                MOST_TRIES_WHEN_WIDENED
            } else {
                MOST_TRIES
            };
            let found = (0..tries).map(|_| self.next_place(stream)).find(|&place| has_room(place));
            if found.is_some() {
                return found;
            }
            self.region = wider?;
            self.is_widened = true;
        }
    }
}

pub(super) fn no_room(spawn: &SpacedSpawn, would_fit: usize) -> Error {
    let manner = if spawn.spacing > 0.0 { "at that spacing" } else { "without overlap" };
    let cause = format!(
        "There is no room there for {} {manner}: about {would_fit} would fit.",
        spawn.count
    );
    Error::new(ErrorCode::NoRoom, cause).within("count")
}

/// Refuses, untried, a large spawn of clearly more than the `estimate` of how many would fit.
pub(super) fn check_estimate(spawn: &SpacedSpawn, estimate: usize) -> Result<()> {
    let is_too_many =
        estimate > TRUSTED_ESTIMATE && spawn.count > estimate + estimate / ESTIMATE_SLACK_ONE_IN;
    if is_too_many && !spawn.may_overflow && !spawn.squeezes {
        return Err(no_room(spawn, estimate));
    }
    Ok(())
}

/// The least distance from another body at which one may be put on a place that the user has chosen.
pub(super) fn touching_distance(
    radius: f32,
    other_radius: f32,
    place: Vec2,
    bounds: &Bounds,
) -> f32 {
    radius + other_radius - rounding_error(place, bounds).min(MOST_ROUNDED_OVERLAP * radius)
}

/// The ground, as solid agents of one size are put on it one after another.
pub struct Ground<'a> {
    radius: f32,
    terrain: Terrain<'a>,
    residents: Residents<'a>,
    occupancy: Shared<Occupancy>,
}

impl<'a> Ground<'a> {
    /// It takes the state's occupancy, which no longer holds once a place has been taken.
    pub fn new(state: &'a mut State, radius: f32) -> Self {
        let State { environment, archetypes, agents, occupancy: kept, .. } = state;
        let residents =
            Residents { columns: &agents.columns, archetypes, bounds: &environment.bounds };
        let occupancy = kept.take().unwrap_or_else(|| Occupancy::new(residents).into());
        Self { radius, terrain: environment.terrain(radius), residents, occupancy }
    }

    /// Takes a place if it has room, and tells whether it had.
    pub fn take(&mut self, place: Vec2) -> bool {
        let Self { radius, residents, .. } = *self;
        self.take_at_distance(place, &|other| clearance(radius + other, place, residents.bounds))
    }

    /// Like [`Ground::take`], but it may touch others, as in a grid whose spacing is the diameter.
    pub fn take_touching(&mut self, place: Vec2) -> bool {
        let Self { radius, residents, .. } = *self;
        self.take_at_distance(place, &|other| {
            touching_distance(radius, other, place, residents.bounds)
        })
    }

    /// `needed` gives the distance to keep from a body of some radius.
    fn take_at_distance(&mut self, place: Vec2, needed: &dyn Fn(f32) -> f32) -> bool {
        self.terrain.is_free(place)
            && self.occupancy.is_clear(place, self.residents, needed, &|_| true)
            && self.squeeze_in(place)
    }

    /// Takes a place, with room or without.
    fn squeeze_in(&mut self, place: Vec2) -> bool {
        self.occupancy.place(place, self.radius);
        true
    }

    pub fn into_occupancy(self) -> Shared<Occupancy> {
        self.occupancy
    }
}

pub fn place_solids(state: &mut State, region: Region, spawn: SpacedSpawn) -> Result<PlacedSolids> {
    let SpacedSpawn { radius, spacing, squeezes, .. } = spawn;
    let bounds = state.environment.bounds;
    let mut ground = Ground::new(state, radius);
    let mut take_place =
        |place| if squeezes { ground.squeeze_in(place) } else { ground.take(place) };
    let spawn = SpacedSpawn { radius: radius.max(spacing / 2.0), ..spawn };
    let places = find_places(&bounds, region, spawn, &mut take_place)?;
    Ok(PlacedSolids { places, occupancy: ground.into_occupancy() })
}

/// Birds keep their distance only from each other.
pub fn place_birds(bounds: &Bounds, region: Region, spawn: SpacedSpawn) -> Result<Vec<Vec2>> {
    let radius = (spawn.spacing / 2.0).max(SMALLEST_POSITIVE as f32);
    find_places(bounds, region, SpacedSpawn { radius, ..spawn }, &mut |_| true)
}

/// `take_place` is offered each place that keeps the spacing, and tells whether it has taken it.
fn find_places(
    bounds: &Bounds,
    region: Region,
    spawn: SpacedSpawn,
    take_place: &mut dyn FnMut(Vec2) -> bool,
) -> Result<Vec<Vec2>> {
    let SpacedSpawn { radius, spacing, gathers, may_overflow, squeezes, count, streams } = spawn;
    check_estimate(&spawn, region.estimate_capacity(bounds, radius))?;
    let is_spiral = gathers && !squeezes && matches!(region, Region::Point(_));
    let mut search = Search {
        bounds,
        body_radius: radius,
        region,
        spiral_steps: is_spiral.then_some(0.0),
        may_widen: may_overflow || is_spiral,
        is_widened: false,
    };

    let mut places = Vec::new();
    memory::reserve(&mut places, count).within("count")?;
    let mut siblings = DiscHash::default();
    for index in 0..count {
        let mut has_room = |place: Vec2| {
            let is_apart =
                |sibling: &Disc| bounds.offset(place, sibling.center).length() >= spacing;
            siblings.all_near(place, bounds, &|_| spacing, &mut &is_apart) && take_place(place)
        };
        let place = search.find(&mut streams(index), &mut has_room);
        // A tenth fewer than fitted this time are likely to fit with any seed.
        let place = place.ok_or_else(|| no_room(&spawn, index - index / 10))?;
        if spacing > 0.0 && !squeezes {
            siblings.insert(Disc { center: place, radius, slot: None });
        }
        places.push(place);
    }
    Ok(places)
}
