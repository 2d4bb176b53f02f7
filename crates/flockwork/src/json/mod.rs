//! Reads typed settings from JSON documents, with errors that name the cause and the place.

#[macro_use]
mod macros;

pub mod decode;
pub mod pointer;
pub mod quantity;
