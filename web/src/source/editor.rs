//! The Rust side of `web/glue/editor.ts`.

use passwalk_core::playground::{Diagnostic, Place};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::Callback;

use crate::selection::{Entity, Pointing, Selection};

#[wasm_bindgen(js_namespace = passwalkGlue)]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    type Glue;
    #[wasm_bindgen(constructor, js_class = Editor)]
    fn new(parent: &Element, on_edit: &OnEdit, on_point: &OnPoint) -> Glue;
    #[wasm_bindgen(method, js_class = Editor)]
    fn load(this: &Glue, file: usize, text: &str);
    #[wasm_bindgen(method, js_class = Editor, js_name = showDiagnostics)]
    fn show_diagnostics(this: &Glue, diagnostics: JsValue);
    #[wasm_bindgen(method, js_class = Editor, js_name = showSelection)]
    fn show_selection(this: &Glue, selection: JsValue);
    #[wasm_bindgen(method, js_class = Editor, js_name = goTo)]
    fn go_to(this: &Glue, place: JsValue);
    #[wasm_bindgen(method, js_class = Editor)]
    fn destroy(this: &Glue);
}

type OnEdit = Closure<dyn Fn(String)>;
/// Takes whether it was a click, the function, and the name.
type OnPoint = Closure<dyn Fn(bool, Option<String>, Option<String>)>;

pub struct Editor {
    glue: Glue,
    _callbacks: (OnEdit, OnPoint),
}

impl Editor {
    /// `on_edit` gets the text after each pause in typing.
    pub fn new(parent: &Element, on_edit: Callback<String>, on_point: Callback<Pointing>) -> Self {
        let on_edit = OnEdit::new(move |text| on_edit.emit(text));
        let on_point = OnPoint::new(
            move |is_click, function: Option<String>, name: Option<String>| {
                let entity = name.map(|name| Entity::new(function.as_deref(), &name));
                on_point.emit(match is_click {
                    true => Pointing::Select(entity),
                    false => Pointing::Hover(entity),
                });
            },
        );
        Self {
            glue: Glue::new(parent, &on_edit, &on_point),
            _callbacks: (on_edit, on_point),
        }
    }

    /// Starts afresh with the text of this file, and with nothing to undo.
    pub fn load(&self, file: usize, text: &str) {
        self.glue.load(file, text);
    }

    pub fn show_diagnostics(&self, diagnostics: &[Diagnostic]) {
        self.glue.show_diagnostics(to_js(diagnostics));
    }

    pub fn show_selection(&self, selection: &Selection) {
        self.glue.show_selection(to_js(selection));
    }

    pub fn go_to(&self, place: Place) {
        self.glue.go_to(to_js(&place));
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.glue.destroy();
    }
}

fn to_js<T: Serialize + ?Sized>(value: &T) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_default()
}
