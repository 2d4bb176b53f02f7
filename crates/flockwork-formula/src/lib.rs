//! A small language of formulas, with the same bits on every platform.
//!
//! A formula is worked out for many *owners* at once. It may add something up over a *set* of
//! *members*, which each owner may have its own of. This crate knows nothing of what those are. Its
//! host says what names mean through a [`Scope`], and supplies their values through a [`Source`].
//!
//! A formula goes through four stages:
//!
//! 1. `syntax` reads its text into a tree.
//! 2. A [`Compiler`] checks its types, puts [`Defines`] in, and adds it to a [`Graph`] of operations
//!    on single numbers. Formulas in one graph share whatever they have in common.
//! 3. The graph is put in order as a [`Program`].
//! 4. A [`Machine`] runs that, one operation at a time over a whole column of SIMD lanes.
//!
//! This is an inner part of `flockwork`, and its interface may change in any release.

#![forbid(unsafe_code)]

mod compile;
mod error;
mod graph;
mod lanes;
mod program;
mod run;
mod syntax;

pub use compile::defines::Defines;
pub use compile::functions::function_names;
pub use compile::scope::{Scope, Set, Word};
pub use compile::{Compiled, Compiler, Type, Value};
pub use error::{Error, ErrorKind, Result};
pub use graph::{Binary, Graph, InputId, Level, Node, SetId, Unary};
pub use lanes::splat;
pub use program::{Location, Program};
pub use run::column::{BATCHES_PER_GROUP, Column, Group, Lanes};
pub use run::exact_sum::ExactSum;
pub use run::machine::{Load, Machine, Members, Source};
pub use syntax::parser::check_syntax;
pub use syntax::tokens::is_name;
