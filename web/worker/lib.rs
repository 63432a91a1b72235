//! The worker's entry point.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    passwalk_web::worker::host::start();
}
