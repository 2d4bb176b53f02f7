//! A silhouette as dabs of ink, at each size that it may be stamped at.
//!
//! In perspective every agent has a size and a slant of its own, so no atlas could hold them all.
//! Dabs can be moved by any transform, and their ink adds up to the silhouette's area however small
//! it is drawn. That is what makes a flock darken where it is dense, or shows its wings.

/// A mask is this many pixels square. `www/render/space/masks.js` paints as many.
pub const MASK_SIDE: usize = 32;

/// A silhouette gets a cell for each pixel across it, less this many. The smallest then have one
/// dab, which is as wide as they are.
const CELLS_SAVED: f32 = 1.5;

/// The part of a silhouette that lies in one cell of a grid. Lengths are in radii.
#[derive(Clone, Copy, Default)]
pub struct Dab {
    /// Its centroid, forward of the agent and to the left.
    pub forward: f32,
    pub left: f32,
    pub area: f32,
}

pub struct Mask {
    /// The mask reaches this many radii to each side of the agent.
    reach: f32,
    /// The dabs for a grid that is 1 cell across, then 2, and so on.
    grids: Vec<Vec<Dab>>,
}

impl Mask {
    /// From the opacity of each pixel, row by row, of a figure that faces along the rows.
    pub fn new(alphas: &[u8], reach: f32) -> Self {
        let mut grids = Vec::new();
        for cells_across in 1..=MASK_SIDE {
            grids.push(cut_into_dabs(alphas, reach, cells_across));
        }
        Self { reach, grids }
    }

    /// The area of the whole silhouette, in square radii.
    #[inline(always)]
    pub fn area(&self) -> f32 {
        self.grids[0].first().map_or(0.0, |dab| dab.area)
    }

    /// The dabs for an agent whose radius is so many pixels. They are about a pixel apart.
    #[inline(always)]
    pub fn dabs(&self, radius: f32) -> &[Dab] {
        let cells_across = (2.0 * self.reach * radius - CELLS_SAVED) as usize;
        &self.grids[cells_across.clamp(1, MASK_SIDE) - 1]
    }
}

fn cut_into_dabs(alphas: &[u8], reach: f32, cells_across: usize) -> Vec<Dab> {
    let pixel_side = 2.0 * reach / MASK_SIDE as f32;
    let middle_of = |pixel: usize| (pixel as f32 + 0.5) * pixel_side - reach;
    let cell_of = |pixel: usize| pixel * cells_across / MASK_SIDE;
    let mut dabs = vec![Dab::default(); cells_across * cells_across];
    for (pixel, &alpha) in alphas.iter().take(MASK_SIDE * MASK_SIDE).enumerate() {
        let row = pixel / MASK_SIDE;
        let column = pixel % MASK_SIDE;
        let area = f32::from(alpha) / f32::from(u8::MAX) * pixel_side * pixel_side;
        let dab = &mut dabs[cell_of(row) * cells_across + cell_of(column)];
        dab.forward += middle_of(column) * area;
        dab.left += middle_of(row) * area;
        dab.area += area;
    }
    dabs.retain_mut(|dab| {
        dab.forward /= dab.area;
        dab.left /= dab.area;
        dab.area > 0.0
    });
    dabs
}
