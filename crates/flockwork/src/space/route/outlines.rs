//! The outlines that searches have met so far, cut into pieces that a body can walk straight along.
//!
//! This is only a cache. An outline is traced when a ray first lands on it, and nothing that a
//! search is told depends on which were traced before, or in what order.

use super::barriers::{Barriers, EdgeId, Line, Spot};
use super::capsule::is_cap;
use super::tracing::{Run, trace};
use crate::space::obstacles::shape::{LineSegment, Shape};
use glam::DVec2;
use std::collections::BTreeMap;
use std::ops::Range;

/// A ray that lands this little beyond the end of a piece, in `along`, is still on it.
const LANDING_TOLERANCE: f64 = 1e-9;
/// About this many places on each cap have shortcuts.
const SHORTCUTS_PER_CAP: u32 = 6;
/// Only about this many edges of one polygon have shortcuts, which bounds their cost.
const EDGES_WITH_SHORTCUTS: usize = 128;
/// A ray of this length passes every obstacle that there can be.
const LONGEST_RAY: f64 = 1e8;

/// The part of an outline from one of its vertices to the next.
pub struct Piece {
    /// Where it starts.
    pub position: DVec2,
    pub run: Run,
    pub outline: usize,
    shortcuts: Shortcuts,
}

/// Where the two tangents at the start of a piece lead.
#[derive(Clone, Copy)]
enum Shortcuts {
    NotCastYet,
    Cast([Option<Landing>; 2]),
}

/// Where a ray meets an outline.
#[derive(Clone, Copy)]
pub struct Landing {
    pub point: DVec2,
    pub piece: usize,
}

/// What a ray meets.
pub enum RayEnd {
    Nothing,
    Outline(Landing),
    /// An outline that could not be traced.
    Untraceable,
}

#[derive(Default)]
pub struct Outlines {
    pub pieces: Vec<Piece>,
    /// The pieces of each outline, which are in order round it.
    outlines: Vec<Range<usize>>,
    /// The first piece of each run, by the edge and the bits of the `along` that it starts at.
    first_pieces: BTreeMap<(EdgeId, u64), usize>,
    /// The outlines that have been found to lie between some start and its goal.
    fences: Vec<Shape>,
    runs: Vec<Run>,
}

impl Outlines {
    pub fn outline_count(&self) -> usize {
        self.outlines.len()
    }

    /// The piece after one, counter-clockwise round the obstacles.
    pub fn next(&self, piece: usize) -> usize {
        let pieces = &self.outlines[self.pieces[piece].outline];
        if piece + 1 == pieces.end { pieces.start } else { piece + 1 }
    }

    pub fn previous(&self, piece: usize) -> usize {
        let pieces = &self.outlines[self.pieces[piece].outline];
        if piece == pieces.start { pieces.end - 1 } else { piece - 1 }
    }

    /// Whether an outline that was found to be a fence lies between two points. Both must be
    /// outside all capsules.
    pub fn is_fenced_off(&self, from: DVec2, to: DVec2) -> bool {
        let holds = |fence: &Shape, point: DVec2| {
            (point.cmpge(fence.min) & point.cmple(fence.max)).all() && fence.encloses(point)
        };
        self.fences.iter().any(|fence| holds(fence, from) != holds(fence, to))
    }

    pub fn has_fences(&self) -> bool {
        !self.fences.is_empty()
    }

    /// Tells whether an outline lies between two points, and if so keeps it as a fence.
    pub fn try_as_fence(&mut self, outline: usize, from: DVec2, to: DVec2) -> bool {
        let pieces = &self.pieces[self.outlines[outline].clone()];
        let mut start = pieces[pieces.len() - 1].position;
        let mut is_between = false;
        for piece in pieces {
            let chord = LineSegment { start, end: piece.position };
            is_between ^= chord.is_right_of(from) != chord.is_right_of(to);
            start = piece.position;
        }
        if is_between {
            self.fences.push(Shape::new(pieces.iter().map(|piece| piece.position).collect(), 0.0));
        }
        is_between
    }

    /// Casts a ray from a point that is outside all capsules, or on that of `own`.
    pub fn cast(&mut self, ray: &Line, own: Option<EdgeId>, barriers: &Barriers) -> RayEnd {
        let Some((distance, edge)) = barriers.first_entry(ray, own) else { return RayEnd::Nothing };
        let point = ray.origin + ray.dir * distance;
        let spot = Spot { edge, along: barriers.capsule(edge).along_of(point) };
        let piece = self.piece_at(spot).or_else(|| {
            self.add_outline(spot, barriers);
            self.piece_at(spot)
        });
        piece.map_or(RayEnd::Untraceable, |piece| RayEnd::Outline(Landing { point, piece }))
    }

    /// Where a ray with no end lands, if anywhere.
    pub fn land(
        &mut self,
        origin: DVec2,
        dir: DVec2,
        own: Option<EdgeId>,
        barriers: &Barriers,
    ) -> Option<Landing> {
        match self.cast(&Line { origin, dir, least: 0.0, most: LONGEST_RAY }, own, barriers) {
            RayEnd::Outline(landing) => Some(landing),
            RayEnd::Nothing | RayEnd::Untraceable => None,
        }
    }

    /// Where the tangents at the start of a piece land, if it is one of those that have shortcuts.
    pub fn shortcuts(&mut self, piece: usize, barriers: &Barriers) -> [Option<Landing>; 2] {
        let Piece { position, run, shortcuts, .. } = self.pieces[piece];
        if let Shortcuts::Cast(landings) = shortcuts {
            return landings;
        }
        let Spot { edge, along } = run.start;
        let tangent = barriers.capsule(edge).normal_at(along).perp();
        let landings =
            [tangent, -tangent].map(|dir| self.land(position, dir, Some(edge), barriers));
        self.pieces[piece].shortcuts = Shortcuts::Cast(landings);
        landings
    }

    fn piece_at(&self, spot: Spot) -> Option<usize> {
        let latest = (spot.edge, (spot.along + LANDING_TOLERANCE).to_bits());
        let (_, &first) = self.first_pieces.range((spot.edge, 0)..=latest).next_back()?;
        let mut piece = first;
        while self.pieces[piece].run.end + LANDING_TOLERANCE < spot.along {
            let end = Spot { along: self.pieces[piece].run.end, ..spot };
            piece = self.next(piece);
            if self.pieces[piece].run.start != end {
                return None;
            }
        }
        Some(piece)
    }

    fn add_outline(&mut self, through: Spot, barriers: &Barriers) {
        let mut runs = std::mem::take(&mut self.runs);
        let key = |run: &Run| (run.start.edge, run.start.along.to_bits());
        if trace(through, barriers, &mut runs)
            && !runs.iter().take(2).any(|run| self.first_pieces.contains_key(&key(run)))
        {
            let first = self.pieces.len();
            let mut last_edge = runs[runs.len() - 1].start.edge;
            for run in &runs {
                let first_of_run = self.pieces.len();
                self.add_pieces(run, run.start.edge != last_edge, barriers);
                if self.pieces.len() > first_of_run {
                    self.first_pieces.insert(key(run), first_of_run);
                }
                last_edge = run.start.edge;
            }
            self.outlines.push(first..self.pieces.len());
        }
        self.runs = runs;
    }

    /// Cuts a run into pieces. It starts in a nook if the run before it is on another capsule.
    fn add_pieces(&mut self, run: &Run, starts_in_nook: bool, barriers: &Barriers) {
        let Spot { edge, mut along } = run.start;
        let capsule = barriers.capsule(edge);
        if !is_cap(along) && capsule.length == 0.0 {
            return;
        }
        let steps = if is_cap(along) { barriers.steps_per_cap(edge, &capsule) } else { 1 };
        let steps_per_shortcut = (steps / SHORTCUTS_PER_CAP).max(1);
        let is_sampled = barriers.is_sampled(edge, EDGES_WITH_SHORTCUTS);
        let stretch = along.floor();
        let mut step = ((along - stretch) * f64::from(steps)) as u32;
        loop {
            let is_in_nook = starts_in_nook && along == run.start.along;
            let has_shortcuts =
                is_sampled && !is_in_nook && step.is_multiple_of(steps_per_shortcut);
            step += 1;
            let end = run.end.min(stretch + f64::from(step) / f64::from(steps));
            self.pieces.push(Piece {
                position: capsule.point_at(along),
                run: Run { start: Spot { edge, along }, end },
                outline: self.outlines.len(),
                shortcuts: if has_shortcuts {
                    Shortcuts::NotCastYet
                } else {
                    Shortcuts::Cast([None; 2])
                },
            });
            if end == run.end {
                return;
            }
            along = end;
        }
    }
}
