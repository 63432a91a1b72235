//! Drafts in the browser's database.
//!
//! Each document that the user changes or brings is a draft of its own, so opening another never
//! overwrites one. A draft is two records: its files, which may be megabytes, and the rest, which
//! is rewritten as the cursor moves.

use std::rc::Rc;

use passwalk_core::playground::{Plan, Point, SourceFile};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::screen::Screen;
use super::{Snapshot, ViewState};
use crate::browser;

/// Drafts of another version are neither listed nor touched.
const VERSION: u32 = 1;

#[wasm_bindgen(js_namespace = passwalkGlue)]
extern "C" {
    #[wasm_bindgen(js_name = listDrafts)]
    fn list_drafts() -> js_sys::Promise;
    #[wasm_bindgen(js_name = loadDraftFiles)]
    fn load_draft_files(id: &str) -> js_sys::Promise;
    #[wasm_bindgen(js_name = storeDraft)]
    fn store_draft(id: &str, draft: JsValue, files: JsValue) -> js_sys::Promise;
    #[wasm_bindgen(js_name = deleteDraft)]
    fn delete_draft(id: &str) -> js_sys::Promise;
}

/// All of a draft but its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    version: u32,
    pub id: String,
    pub title: String,
    /// Milliseconds since 1970.
    pub saved_at: f64,
    pub plan: Rc<Plan>,
    pub point: Point,
    #[serde(default)]
    pub view: Rc<ViewState>,
}

impl Draft {
    pub(super) fn new(id: &str, snapshot: &Snapshot) -> Self {
        let document = &snapshot.document;
        Self {
            version: VERSION,
            id: id.to_owned(),
            title: document.title.clone(),
            saved_at: browser::now(),
            plan: document.plan.clone(),
            point: snapshot.moment.point,
            view: Rc::new(Screen::with_view_states(snapshot)),
        }
    }
}

/// An id that no other tab will choose.
pub fn new_id() -> String {
    let salt = js_sys::Math::random() * 1e9;
    format!("{}-{}", browser::now() as u64, salt as u32)
}

/// Newest first.
pub async fn list() -> Vec<Draft> {
    let records = JsFuture::from(list_drafts()).await;
    let records = records.map_or_else(|_| js_sys::Array::new(), JsValue::unchecked_into);
    let mut drafts: Vec<Draft> = records
        .iter()
        .filter_map(|record| serde_wasm_bindgen::from_value(record).ok())
        .filter(|draft: &Draft| draft.version == VERSION)
        .collect();
    drafts.sort_by(|a, b| b.saved_at.total_cmp(&a.saved_at));
    drafts
}

pub async fn load_files(id: &str) -> Option<Rc<[SourceFile]>> {
    let record = JsFuture::from(load_draft_files(id)).await.ok()?;
    serde_wasm_bindgen::from_value(record).ok()
}

/// Begins to write at once, as the page may be closing. Without `files`, the stored ones stay.
pub fn store(draft: &Draft, files: Option<&[SourceFile]>) -> JsFuture {
    let serializer = Serializer::json_compatible();
    let record = draft.serialize(&serializer).unwrap_or_default();
    let files = files.serialize(&serializer).unwrap_or_default();
    store_draft(&draft.id, record, files).into()
}

pub fn delete(id: &str) -> JsFuture {
    delete_draft(id).into()
}
