//! The boundary between `www/api` and the simulation. It holds no rules of its own.
//!
//! `bindings` has what JavaScript calls, `sprites` the pixel buffer that crowds are drawn into, and
//! `heap` the allocator. Imports run only from the first to the other two.

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!(
    "The wasm build needs `-C target-feature=+simd128`. A RUSTFLAGS variable overrides \
     .cargo/config.toml: unset it, or add the flag to it."
);

mod bindings;
mod heap;
mod sprites;

pub use bindings::answer::Refusal;
pub use bindings::creation::RawCreation;
pub use bindings::host::Functions;
pub use bindings::projector::RawProjector;
pub use bindings::replay::RawReplay;
pub use bindings::stamper::Stamper;
pub use bindings::world::RawWorld;
