//! Small services of the browser.

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo_timers::future::TimeoutFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    Blob, BlobPropertyBag, Document, Element, Event, File, FileList, HtmlAnchorElement,
    HtmlElement, Url, Window,
};
use yew::NodeRef;

pub fn window() -> Window {
    web_sys::window().expect("the page has a window")
}

pub fn document() -> Document {
    window().document().expect("the page has a document")
}

/// Milliseconds since some moment in the past. Works in the worker too.
pub fn now() -> f64 {
    js_sys::Date::now()
}

/// Whether the text reached the clipboard, which only pages from HTTPS or loopback may use.
pub async fn copy_text(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

/// Whether the event happened in an element that matches the CSS selector.
pub fn happened_in(event: &Event, selector: &str) -> bool {
    closest(event, selector).is_some()
}

/// The innermost element around the event that matches the CSS selector.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest(selector).ok()?
}

pub fn focus(node: &NodeRef) {
    if let Some(element) = node.cast::<HtmlElement>() {
        // It fails only for an element that cannot have the focus.
        let _ = element.focus();
    }
}

/// Scrolls as little as it can to show what the CSS selector finds in an element.
pub fn reveal(parent: &NodeRef, selector: &str) {
    let parent = parent.cast::<Element>();
    if let Some(Ok(Some(found))) = parent.map(|parent| parent.query_selector(selector)) {
        let options = web_sys::ScrollIntoViewOptions::new();
        options.set_block(web_sys::ScrollLogicalPosition::Nearest);
        found.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// Focuses what the CSS selector finds, once the changes made so far have been drawn.
pub fn focus_once_drawn(selector: String) {
    once_drawn(move || {
        let found = document().query_selector(&selector).ok().flatten();
        found.is_some_and(|element| {
            let _ = element.unchecked_ref::<HtmlElement>().focus();
            document().active_element() == Some(element)
        })
    });
}

/// Makes an attempt that needs the changes made so far to be drawn, and that says if it worked.
///
/// A timer alone would lose keys, since the browser puts input before timers. So the first attempt
/// is a microtask, right behind Yew's. The timer is for when Yew pauses in the middle of its work.
pub fn once_drawn(attempt: impl Fn() -> bool + 'static) {
    spawn_local(async move {
        if !attempt() {
            TimeoutFuture::new(0).await;
            attempt();
        }
    });
}

/// Listens on the window until the result is dropped. The listener may prevent the default.
pub fn listen<E: JsCast>(name: &'static str, listener: impl Fn(&E) + 'static) -> EventListener {
    listen_in(EventListenerPhase::Bubble, name, listener)
}

/// Like [`listen`], but hears of the event before its target does.
pub fn intercept<E: JsCast>(name: &'static str, listener: impl Fn(&E) + 'static) -> EventListener {
    listen_in(EventListenerPhase::Capture, name, listener)
}

fn listen_in<E: JsCast>(
    phase: EventListenerPhase,
    name: &'static str,
    listener: impl Fn(&E) + 'static,
) -> EventListener {
    let passive = false;
    let options = EventListenerOptions { phase, passive };
    EventListener::new_with_options(&window(), name, options, move |event| {
        listener(event.unchecked_ref());
    })
}

pub fn files_of(list: Option<FileList>) -> Vec<File> {
    Vec::from_iter((0..).map_while(|index| list.as_ref()?.get(index)))
}

/// `None` where the browser refuses it.
pub fn local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

pub fn to_json(value: &impl Serialize) -> String {
    let value = value.serialize(&Serializer::json_compatible());
    let text = js_sys::JSON::stringify(&value.unwrap_or_default());
    text.ok().and_then(|it| it.as_string()).unwrap_or_default()
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_wasm_bindgen::from_value(js_sys::JSON::parse(text).ok()?).ok()
}

/// Offers the text as a download.
pub fn save_file(name: &str, media_type: &str, text: &str) {
    // None of these calls fails in a live document.
    let _ = try_save_file(name, media_type, text.as_bytes());
}

/// Offers the bytes as a download.
pub fn save_bytes(name: &str, bytes: &[u8]) {
    let _ = try_save_file(name, "application/octet-stream", bytes);
}

fn try_save_file(name: &str, media_type: &str, bytes: &[u8]) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(bytes));
    let blob = Blob::new_with_u8_array_sequence_and_options(&parts, &options)?;
    let address = Url::create_object_url_with_blob(&blob)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    // A browser may read the address only after the user has chosen a folder.
    gloo_timers::callback::Timeout::new(60_000, move || drop(Url::revoke_object_url(&address)))
        .forget();
    Ok(())
}

pub fn matches_media(query: &str) -> bool {
    matches!(window().match_media(query), Ok(Some(list)) if list.matches())
}
