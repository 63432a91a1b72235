//! The size and scroll position of an element, for views that draw only what is visible.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

/// In CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Viewport {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

impl Viewport {
    fn of(element: &Element) -> Self {
        // Elastic scrolling goes below zero.
        let pixels = |value: i32| value.max(0).unsigned_abs();
        Self {
            left: pixels(element.scroll_left()),
            top: pixels(element.scroll_top()),
            width: pixels(element.client_width()),
            height: pixels(element.client_height()),
        }
    }
}

/// Follows whichever element the reference names.
#[hook]
pub fn use_viewport(node: &NodeRef) -> Viewport {
    let viewport = use_state_eq(Viewport::default);
    let watcher = use_mut_ref(|| None::<Watcher>);
    let (node, setter) = (node.clone(), viewport.setter());
    // Yew may give the reference another element in any render, when its siblings change.
    use_effect(move || {
        let element = node.cast::<Element>();
        if watcher.borrow().as_ref().map(|it| &it.element) != element.as_ref() {
            watcher.replace(element.and_then(|element| Watcher::new(element, setter)));
        }
    });
    *viewport
}

struct Watcher {
    element: Element,
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _on_scroll: EventListener,
}

impl Watcher {
    fn new(element: Element, setter: UseStateSetter<Viewport>) -> Option<Self> {
        let measured = element.clone();
        let measure = move || setter.set(Viewport::of(&measured));
        let on_resize = Closure::<dyn Fn()>::new(measure.clone());
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        Some(Self {
            observer,
            _on_resize: on_resize,
            _on_scroll: EventListener::new(&element, "scroll", move |_| measure()),
            element,
        })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// The font size in pixels where the given element is put, or 0 until that is known. The element is
/// a hidden ruler, which changes its length with the font, and so can be watched.
#[hook]
pub fn use_text_size() -> (f64, Html) {
    const LENGTH_IN_EMS: u32 = 100;
    let ruler = use_node_ref();
    let size = f64::from(use_viewport(&ruler).width) / f64::from(LENGTH_IN_EMS);
    let style = format!(
        "position: fixed; top: 0; right: 100%; width: {LENGTH_IN_EMS}em; height: 1px; visibility: hidden"
    );
    (size, html! { <div ref={ruler} {style} /> })
}
