//! The answers of a world as JSON values.
//!
//! In a browser they come through the exported methods, as JavaScript gets them. Natively there are
//! no JavaScript values, so they come from the simulation that those methods wrap.

#[cfg(target_arch = "wasm32")]
pub use in_browser::*;
#[cfg(not(target_arch = "wasm32"))]
pub use native::*;

#[cfg(target_arch = "wasm32")]
mod in_browser {
    use flockwork_wasm::RawWorld;
    use serde_json::Value;
    use serde_wasm_bindgen::from_value;

    pub fn apply(raw: &mut RawWorld, edit: &str) -> Value {
        from_value(raw.apply(edit).unwrap()).unwrap()
    }

    pub fn inspect(raw: &RawWorld, id: u32) -> Value {
        from_value(raw.inspect(id).unwrap()).unwrap()
    }

    pub fn groups(raw: &RawWorld) -> Value {
        from_value(raw.groups()).unwrap()
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use flockwork_wasm::RawWorld;
    use serde_json::{Value, to_value};

    pub fn apply(raw: &mut RawWorld, edit: &str) -> Value {
        to_value(flockwork::boundary::apply(&mut raw.world, edit).unwrap()).unwrap()
    }

    pub fn inspect(raw: &RawWorld, id: u32) -> Value {
        to_value(raw.world.inspect(id).unwrap()).unwrap()
    }

    pub fn groups(raw: &RawWorld) -> Value {
        to_value(raw.world.groups()).unwrap()
    }
}
