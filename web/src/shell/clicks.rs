//! Makes a double click, or a key that is held down, act once.
//!
//! A click often puts another button under the pointer: the next draft's bin, or Allow in place of
//! Veto. So only the first click of a series counts. A button that is meant to be clicked quickly,
//! such as Next step, says so with the class `repeats`.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use crate::browser;

/// What acts on a click. In anything else, a double click may select a word.
const CONTROL: &str = "button, .choice";
const REPEATING: &str = ".repeats, .repeats *";

/// Watches the whole page until the result is dropped.
pub fn guard() -> Vec<EventListener> {
    // The control on which the series began, if on any.
    let first = Rc::new(RefCell::new(None));
    let on_mouse = move |event: &MouseEvent| {
        let control = browser::closest(event, CONTROL);
        match event.detail() {
            // A click that comes from a key or from our own code.
            0 => {}
            1 => drop(first.replace(control)),
            _ if *first.borrow() == control && control.as_ref().is_none_or(repeats) => {}
            _ => swallow(event),
        }
    };
    let on_key = |event: &KeyboardEvent| {
        let presses = matches!(event.key().as_str(), "Enter" | "Delete" | "Backspace");
        let control = browser::closest(event, CONTROL);
        if presses && event.repeat() && control.is_some_and(|it| !repeats(&it)) {
            swallow(event);
        }
    };
    let mouse = ["mousedown", "click"].map(|name| browser::intercept(name, on_mouse.clone()));
    let keys = browser::intercept("keydown", on_key);
    mouse.into_iter().chain([keys]).collect()
}

fn repeats(control: &Element) -> bool {
    control.matches(REPEATING) == Ok(true)
}

fn swallow(event: &Event) {
    event.prevent_default();
    event.stop_immediate_propagation();
}
