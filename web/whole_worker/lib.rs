//! The entry point of the whole worker, which takes the first one's place when that falls short.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    passwalk_web::worker::host::start_whole();
}
