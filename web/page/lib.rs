//! The page's entry point. It links none of the compiler, which is why it is a crate of its own.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    passwalk_web::shell::start();
}
