//! What reads a state. None of it changes how a run goes on.

pub mod hash;
pub mod inspect;
pub mod inspection;
pub mod listing;
pub mod metrics;
pub mod settings;
mod steering_view;
pub mod warnings;
