//! Tests of whole trees, written in the small vocabulary of `toy`.

mod fast_paths;
mod linking;
mod normalizing;
mod running;
mod toy;
