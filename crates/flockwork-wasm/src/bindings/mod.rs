//! The types and functions that JavaScript calls. Each is a thin wrapper round plain Rust.

pub mod stamper;
