//! Sees a world of three dimensions in perspective.
//!
//! Each frame projects every agent once. The stamps here, and the renderer's paths, picking and
//! overlays, all read that one result.
//!
//! - `lens` maps points and directions of the world onto the canvas.
//! - `looks` says how large each look is, and how it turns toward the eye.
//! - `banking` remembers how each agent has been turning, which the simulation does not.
//! - `solids` finds the obstacle, if any, that stands between the eye and a point.
//! - `projection` works out where each agent is on the canvas, and how it lies there.
//! - `depth_order` lists those in view from far to near.
//! - `mask` turns a silhouette into dabs of ink, and `ink` lays those into a pixel buffer.
//! - `crowd` chooses how finely each agent of a crowd is stamped, and who is painted instead.
//! - `projector` owns all of that, and runs it over a world's agents.

mod banking;
mod crowd;
mod depth_order;
mod ink;
mod lanes;
pub mod lens;
pub mod looks;
mod mask;
pub mod projection;
pub mod projector;
pub mod solids;
#[cfg(test)]
mod tests;
