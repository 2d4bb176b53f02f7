//! What reads a state. None of it changes how a run goes on.

pub mod census;
pub mod hash;
pub mod inspect;
pub mod inspection;
pub mod levels;
pub mod library_in_use;
pub mod listing;
pub mod measures;
pub mod metrics;
mod model_view;
pub mod near;
pub mod settings;
pub mod spawn_entries;
mod steering_view;
pub mod warnings;
