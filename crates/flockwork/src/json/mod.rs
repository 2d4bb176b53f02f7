//! Reads typed settings from JSON documents, with errors that name the cause and the place.
//!
//! Text becomes a `Value` through the lenient reader, and a `Value` becomes settings through
//! [`decode`]. The types of [`quantity`] and [`name`] check their own ranges as they are read.

#[macro_use]
mod macros;

pub mod decode;
mod deserializer;
pub mod formula;
pub mod key_order;
pub mod name;
pub mod pointer;
pub mod quantity;
pub mod skin;
pub mod table;
