//! Gets a panic's message out to JavaScript.
//!
//! A panic ends in a trap, which JavaScript sees only as "unreachable". So the message is handed
//! over just before, and `www/api/error.js` puts it in the error that the trap becomes.

use crate::heap;
use js_sys::Function;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local! {
    /// A panic hook must be shareable between threads, and a JavaScript function is not.
    static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// From now on, `listener` is called with the message and the place of each panic.
///
/// This must be the first call into the module. Holding the listener makes `wasm-bindgen` allocate
/// its table of JavaScript values, which has to be in no arena.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: Function) {
    LISTENER.set(Some(listener));
    std::panic::set_hook(Box::new(|panic| {
        if let Some(listener) = LISTENER.with_borrow(Clone::clone) {
            // A shared block can be had even when memory is full.
            let message = heap::shared(|| panic.to_string());
            // The trap follows whatever the listener does, so its own failure has nowhere to go.
            _ = listener.call1(&JsValue::NULL, &message.into());
        }
    }));
}
