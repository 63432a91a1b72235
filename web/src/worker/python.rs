//! The worker's use of the Python engine, which is a WebAssembly module of its own (`web/python`).
//!
//! Most visits never need it. So the worker starts without it, notices when a request has wanted it,
//! and serves that request again once the page has sent it.

use std::cell::RefCell;

use passwalk_core::playground::own_passes::python::{Failure, Host, Interpreter, Order, Outline};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What `downloadPython` in `web/glue/code.ts` gives.
    pub type Download;
    #[wasm_bindgen(method, getter)]
    fn script(this: &Download) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn module(this: &Download) -> JsValue;

    #[wasm_bindgen(catch, js_name = importScripts)]
    fn import_script(address: &str) -> Result<(), JsValue>;
    /// The script defines this.
    #[wasm_bindgen(catch, js_name = startPython)]
    fn start_python(module: &JsValue) -> Result<Instance, JsValue>;

    type Instance;
    #[wasm_bindgen(method, catch)]
    fn outline(this: &Instance, script: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn obey(
        this: &Instance,
        order: &str,
        host: &mut dyn FnMut(String) -> String,
    ) -> Result<String, JsValue>;
}

#[derive(Default)]
enum Engine {
    #[default]
    Absent,
    Wanted,
    Here(JsValue),
    /// Until the requests that waited for it have been told so.
    Unavailable,
}

thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());

pub fn is_wanted() -> bool {
    ENGINE.with_borrow(|engine| matches!(engine, Engine::Wanted))
}

/// Takes what the page has sent, for the requests that `serve_waiting` serves and all later ones.
/// After a failed download, the next request that wants the engine asks for it anew.
pub fn receive(download: &Download, serve_waiting: impl FnOnce()) {
    let is_here = download
        .script()
        .is_some_and(|it| import_script(&it).is_ok());
    ENGINE.set(if is_here {
        Engine::Here(download.module())
    } else {
        Engine::Unavailable
    });
    serve_waiting();
    if !is_here {
        ENGINE.take();
    }
}

pub fn start() -> Box<dyn Interpreter> {
    Box::new(Remote(ENGINE.with_borrow_mut(|engine| {
        if let Engine::Here(module) = engine {
            return start_python(module).map_err(crash);
        } else if let Engine::Absent = engine {
            *engine = Engine::Wanted;
        }
        let message = "Python could not be downloaded; check the connection, and then edit the script or reload";
        Err(Failure::new("ConnectionError", message))
    })))
}

struct Remote(Result<Instance, Failure>);

impl Remote {
    fn call<T: DeserializeOwned>(
        &mut self,
        call: impl FnOnce(&Instance) -> Result<String, JsValue>,
    ) -> Result<T, Failure> {
        let answer = call(self.0.as_ref().map_err(Failure::clone)?).map_err(crash);
        let answer = answer.inspect_err(|crash| self.0 = Err(crash.clone()))?;
        serde_json::from_str(&answer).expect("both ends are of one release")
    }
}

impl Interpreter for Remote {
    fn outline(&mut self, script: &str) -> Result<Outline, Failure> {
        self.call(|instance| instance.outline(script))
    }

    fn obey(&mut self, order: &Order, host: Host) -> Result<(), Failure> {
        let order = serde_json::to_string(order).expect("it is plain data");
        self.call(|instance| instance.obey(&order, &mut |request| host(&request)))
    }
}

/// The module has run out of memory or of stack, and cannot be used again.
fn crash(error: JsValue) -> Failure {
    let cause = error
        .dyn_into()
        .map(|it: js_sys::Error| String::from(it.message()));
    Failure::new(
        "SystemError",
        format!("Python has stopped: {}", cause.unwrap_or_default()),
    )
}
