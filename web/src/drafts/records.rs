//! The Rust side of `web/glue/records.ts`. An error is the browser's reason.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Promise};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(js_namespace = passwalkGlue)]
extern "C" {
    #[wasm_bindgen(js_name = readRecord)]
    fn read_record(key: &str) -> Promise;
    #[wasm_bindgen(js_name = listRecords)]
    fn list_records(prefix: &str) -> Promise;
    #[wasm_bindgen(js_name = writeRecords)]
    fn write_records(batch: JsValue) -> Promise;
    #[wasm_bindgen(js_name = reviseRecords)]
    fn revise_records(prefixes: Array, decide: &Closure<dyn FnMut(Array) -> JsValue>) -> Promise;
    #[wasm_bindgen(js_name = watchRecords)]
    fn watch_records(listener: JsValue);
    #[wasm_bindgen(js_name = tellOtherTabs)]
    pub fn tell_other_tabs();
}

/// Writes that happen together or not at all.
#[derive(Default, Serialize)]
pub struct Batch {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    puts: Array,
    deletions: Vec<String>,
}

impl Batch {
    pub fn put(&mut self, key: &str, record: &impl Serialize) {
        self.puts.push(&Array::of2(&key.into(), &to_js(record)));
    }

    pub fn delete(&mut self, key: String) {
        self.deletions.push(key);
    }

    /// Begins at once, as the page may be closing.
    pub fn write(self) -> impl Future<Output = Result<(), String>> {
        let written = outcome(write_records(to_js(&self)));
        async { written.await.map(drop) }
    }
}

/// `None` if there is no such record, or it is not a `T`.
pub async fn read<T: DeserializeOwned>(key: &str) -> Result<Option<T>, String> {
    let record = outcome(read_record(key)).await?;
    Ok(serde_wasm_bindgen::from_value(record).ok())
}

/// The records whose keys have this prefix, in the order of the keys.
pub async fn list<T: DeserializeOwned>(prefix: &str) -> Result<Vec<T>, String> {
    outcome(list_records(prefix)).await.map(readable)
}

/// Reads the records under two prefixes and writes what `decide` makes of them. No other tab can
/// write in between.
pub async fn revise<A: DeserializeOwned, B: DeserializeOwned, T: 'static>(
    [a, b]: [&str; 2],
    decide: impl FnOnce(Vec<A>, Vec<B>) -> (Batch, T) + 'static,
) -> Result<T, String> {
    let result = Rc::new(RefCell::new(None));
    let decided = result.clone();
    let decide = Closure::once(move |found: Array| {
        let (batch, value) = decide(readable(found.get(0)), readable(found.get(1)));
        decided.replace(Some(value));
        to_js(&batch)
    });
    outcome(revise_records(Array::of2(&a.into(), &b.into()), &decide)).await?;
    Ok(result.take().expect("nothing is written undecided"))
}

/// Calls the listener whenever another tab says that it has changed something.
pub fn watch(listener: impl Fn() + 'static) {
    watch_records(Closure::<dyn Fn()>::new(listener).into_js_value());
}

fn outcome(promise: Promise) -> impl Future<Output = Result<JsValue, String>> {
    let future = JsFuture::from(promise);
    let cause = |error: JsValue| match error.dyn_into::<js_sys::Error>() {
        Ok(error) => error.to_string().into(),
        Err(_) => "no reason was given".to_owned(),
    };
    async move { future.await.map_err(cause) }
}

/// A record that cannot be read is neither listed nor touched.
fn readable<T: DeserializeOwned>(records: JsValue) -> Vec<T> {
    let records = records.unchecked_into::<Array>().into_iter();
    let read = |record| serde_wasm_bindgen::from_value(record).ok();
    records.filter_map(read).collect()
}

fn to_js(value: &impl Serialize) -> JsValue {
    let value = value.serialize(&Serializer::json_compatible());
    value.expect("a record is plain data")
}
