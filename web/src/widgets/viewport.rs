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

/// Follows an element, which must be there from the component's first render to its last.
#[hook]
pub fn use_viewport(node: &NodeRef) -> Viewport {
    let viewport = use_state_eq(Viewport::default);
    let setter = viewport.setter();
    use_effect_with(node.clone(), move |node| {
        let watcher = node
            .cast()
            .and_then(|element| Watcher::new(element, setter));
        move || drop(watcher)
    });
    *viewport
}

struct Watcher {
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
        })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
