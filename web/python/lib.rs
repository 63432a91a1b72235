//! The Python engine's entry points. Each instance of this module is one interpreter, so a script
//! that crashes it takes nothing else along. `web/src/worker/python.rs` has the other end.

#![cfg(target_family = "wasm")]

use std::alloc::System;
use std::cell::RefCell;

use js_sys::Function;
use passwalk_python::{Failure, Interpreter, Metered, Order};
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: Metered<System> = Metered {
    inner: System,
    give_up: || wasm_bindgen::throw_str(&Failure::out_of_memory().message),
};

thread_local!(static PYTHON: RefCell<Box<dyn Interpreter>> = RefCell::new(passwalk_python::start()));

#[wasm_bindgen]
pub fn outline(script: &str) -> Result<String, JsError> {
    let result = PYTHON.with_borrow_mut(|python| python.outline(script));
    Ok(serde_json::to_string(&result)?)
}

#[wasm_bindgen]
pub fn obey(order: &str, host: &Function) -> Result<String, JsError> {
    let order: Order = serde_json::from_str(order)?;
    let mut host = |request: &str| {
        let reply = host.call1(&JsValue::NULL, &request.into());
        reply.ok().and_then(|it| it.as_string()).unwrap_throw()
    };
    let result = PYTHON.with_borrow_mut(|python| python.obey(&order, &mut host));
    Ok(serde_json::to_string(&result)?)
}
