//! Runs programs, an operation at a time over whole columns. The cost of choosing the operation is
//! then paid once for hundreds of values.
//!
//! Four owners make a *batch*, with one in each SIMD lane. In a pass over a set, a batch has one
//! *row* for each member that any of the four has, and a mask tells which lanes that is.

pub mod column;
pub mod exact_sum;
mod folds;
pub mod machine;
mod operations;
mod shared_folds;
mod sums;
