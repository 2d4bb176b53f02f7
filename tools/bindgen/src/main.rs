//! `flockwork-bindgen MODULE FOLDER` writes the JavaScript bindings of a wasm module into a folder.
//!
//! It does the work of the `wasm-bindgen` command, whose package takes several times as long to
//! compile because it also holds a test runner with a web server.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("usage: flockwork-bindgen MODULE FOLDER".into());
    };
    Bindgen::new()
        .input_path(module)
        .out_name("bindings")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(folder)?;
    Ok(())
}
