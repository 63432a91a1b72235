//! The Rust side of `web/glue/editor.ts`.

use passwalk_core::playground::own_passes::ApiEntry;
use passwalk_core::playground::{Diagnostic, Language, Place, SourceFile};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::Callback;

use super::mapping::Marks;
use crate::selection::{Entity, Pointing, Selection};
use crate::session::Typist;

#[wasm_bindgen(js_namespace = passwalkGlue)]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    type Glue;
    #[wasm_bindgen(constructor, js_class = Editor)]
    fn new(parent: &Element, on_edit: &OnEdit, on_point: &OnPoint, on_line: &OnLine) -> Glue;
    #[wasm_bindgen(method, js_class = Editor)]
    fn load(this: &Glue, edition: f64, file: usize, name: &str, text: &str);
    #[wasm_bindgen(method, js_class = Editor)]
    fn flush(this: &Glue);
    #[wasm_bindgen(method, js_class = Editor, js_name = showDiagnostics)]
    fn show_diagnostics(this: &Glue, diagnostics: JsValue);
    #[wasm_bindgen(method, js_class = Editor, js_name = showSelection)]
    fn show_selection(this: &Glue, selection: JsValue);
    #[wasm_bindgen(method, js_class = Editor, js_name = setLanguage)]
    fn set_language(this: &Glue, grammar: &str);
    #[wasm_bindgen(method, js_class = Editor, js_name = showMarks)]
    fn show_marks(this: &Glue, marks: JsValue);
    #[wasm_bindgen(method, js_class = Editor, js_name = goTo)]
    fn go_to(this: &Glue, place: JsValue) -> bool;
    #[wasm_bindgen(method, js_class = Editor)]
    fn destroy(this: &Glue);
    #[wasm_bindgen(js_name = setScriptApi)]
    fn give_api(entries: JsValue);
}

/// Takes the edition, the file, and its text.
type OnEdit = Closure<dyn Fn(f64, usize, String)>;
/// Takes whether it was a click, the function, and the name.
type OnPoint = Closure<dyn Fn(bool, Option<String>, Option<String>)>;
/// For C. Takes whether it was a click, the file, and the line.
type OnLine = Closure<dyn Fn(bool, usize, Option<u32>)>;

pub struct Editor {
    glue: Glue,
    _callbacks: (OnEdit, OnPoint, OnLine),
}

impl Editor {
    /// `on_edit` gets the edition, the file and its text after each pause in typing.
    pub fn new(
        parent: &Element,
        on_edit: Callback<(u64, usize, String)>,
        on_point: Callback<Pointing>,
        on_pick_line: Callback<u32>,
    ) -> Self {
        let on_hover = on_point.clone();
        let on_line = OnLine::new(move |is_click, file, line: Option<u32>| match line {
            Some(line) if is_click => on_pick_line.emit(line),
            _ => on_hover.emit(Pointing::HoverSource(line.map(|line| (file, line)))),
        });
        let on_edit =
            OnEdit::new(move |edition, file, text| on_edit.emit((edition as u64, file, text)));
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
            glue: Glue::new(parent, &on_edit, &on_point, &on_line),
            _callbacks: (on_edit, on_point, on_line),
        }
    }

    /// Shows the file with this index. If it is showing already, the cursor and the undo history stay.
    pub fn load(&self, edition: u64, index: usize, file: &SourceFile) {
        self.glue
            .load(edition as f64, index, &file.name, &file.text);
    }

    pub fn show_diagnostics(&self, diagnostics: &[Diagnostic]) {
        self.glue.show_diagnostics(to_js(diagnostics));
    }

    pub fn show_selection(&self, selection: &Selection) {
        self.glue.show_selection(to_js(selection));
    }

    pub fn set_language(&self, language: Language) {
        self.glue.set_language(match language {
            Language::Ir => "ir",
            Language::Rules => "rules",
            Language::Python => "python",
            _ => "c",
        });
    }

    pub fn show_marks(&self, marks: &Marks) {
        self.glue.show_marks(to_js(marks));
    }

    /// Puts the cursor at the end of the place, and takes the keyboard. Fails if another file is in the editor.
    pub fn go_to(&self, place: Place) -> bool {
        self.glue.go_to(to_js(&place))
    }
}

/// For completion and help in scripts.
pub fn set_script_api(entries: &[ApiEntry]) {
    give_api(to_js(entries));
}

impl Typist for Editor {
    fn finish(&self) {
        self.glue.flush();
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
