//! What a body can run into, other than another body.

/// An obstacle, or the walls.
#[derive(Clone, Copy)]
pub enum Barrier {
    /// The obstacle with this id.
    Obstacle(u32),
    /// All the walls count as one.
    Walls,
}
