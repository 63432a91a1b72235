//! Turns dragging, pinching and the wheel into moves of the camera.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// A press that moves less than this many pixels is a click.
const DRAG_THRESHOLD: f64 = 4.0;
/// For wheels that count in lines.
const PIXELS_PER_LINE: f64 = 20.0;
const WHEEL_PIXELS_TO_DOUBLE: f64 = 100.0;
/// A mouse wheel's notch is many times a touchpad's, and would zoom too far at once.
const MOST_WHEEL_PIXELS: f64 = 30.0;

/// In pixels from the element's top left corner.
#[derive(Clone, Copy)]
pub struct Gesture {
    pub pan: [f64; 2],
    pub zoom: f64,
    pub pivot: [f64; 2],
}

/// Reports gestures on an element, which must be there from the component's first render.
#[hook]
pub fn use_gestures(node: &NodeRef, report: Callback<Gesture>) {
    let pointers = use_mut_ref(Pointers::default);
    use_effect_with((node.clone(), report), move |(node, report)| {
        let listen = |kind: &'static str| {
            let element: Element = node.cast()?;
            let (surface, pointers, report) = (element.clone(), pointers.clone(), report.clone());
            let handle = move |event: &Event| {
                let gesture = match event.dyn_ref::<WheelEvent>() {
                    Some(event) => Some(wheel(&surface, event)),
                    None => pointers
                        .borrow_mut()
                        .follow(&surface, event.unchecked_ref()),
                };
                gesture.into_iter().for_each(|gesture| report.emit(gesture));
            };
            let options = EventListenerOptions::enable_prevent_default();
            Some(EventListener::new_with_options(
                &element, kind, options, handle,
            ))
        };
        let kinds = [
            "wheel",
            "pointerdown",
            "pointermove",
            "pointerup",
            "pointercancel",
        ];
        let listeners = kinds.map(listen);
        move || drop(listeners)
    });
}

/// The wheel pans. With Ctrl it zooms, which is also how browsers report a pinch on a touchpad.
fn wheel(surface: &Element, event: &WheelEvent) -> Gesture {
    event.prevent_default();
    let in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
    let unit = if in_pixels { 1.0 } else { PIXELS_PER_LINE };
    let [x, y] = [event.delta_x(), event.delta_y()].map(|delta| -delta * unit);
    let (pan, zoom) = if event.ctrl_key() || event.meta_key() {
        let pixels = y.clamp(-MOST_WHEEL_PIXELS, MOST_WHEEL_PIXELS);
        ([0.0; 2], (pixels / WHEEL_PIXELS_TO_DOUBLE).exp2())
    } else if event.shift_key() {
        ([x + y, 0.0], 1.0)
    } else {
        ([x, y], 1.0)
    };
    let pivot = position(surface, event);
    Gesture { pan, zoom, pivot }
}

fn position(surface: &Element, event: &MouseEvent) -> [f64; 2] {
    let frame = surface.get_bounding_client_rect();
    // A presentation enlarges the page, and the pointer's pixels stay those of the window.
    let scale = frame.width() / f64::from(surface.client_width());
    [
        (f64::from(event.client_x()) - frame.left()) / scale,
        (f64::from(event.client_y()) - frame.top()) / scale,
    ]
}

#[derive(Default)]
struct Pointers {
    /// The id and last position of each pointer that is down.
    down: Vec<(i32, [f64; 2])>,
    dragging: bool,
}

impl Pointers {
    fn follow(&mut self, surface: &Element, event: &PointerEvent) -> Option<Gesture> {
        let id = event.pointer_id();
        match event.type_().as_str() {
            "pointermove" if event.buttons() != 0 => return self.drag(surface, event),
            "pointerdown" if event.button() == 0 => {
                self.down.retain(|&(other, _)| other != id);
                self.down.push((id, position(surface, event)));
            }
            _ => self.down.retain(|&(other, _)| other != id),
        }
        self.dragging = false;
        None
    }

    fn drag(&mut self, surface: &Element, event: &PointerEvent) -> Option<Gesture> {
        let id = event.pointer_id();
        let index = self.down.iter().position(|&(other, _)| other == id)?;
        let (from, to) = (self.down[index].1, position(surface, event));
        if !self.dragging && distance(from, to) < DRAG_THRESHOLD {
            return None;
        }
        // Capturing also aims the click that ends a drag at the surface, so it selects nothing.
        let _ = surface.set_pointer_capture(id);
        self.dragging = true;
        self.down[index].1 = to;

        let share = self.down.len() as f64;
        let pan = [0, 1].map(|axis| (to[axis] - from[axis]) / share);
        let (zoom, pivot) = match self.down.iter().find(|&&(other, _)| other != id) {
            Some(&(_, other)) => (
                distance(to, other).max(1.0) / distance(from, other).max(1.0),
                [0, 1].map(|axis| f64::midpoint(to[axis], other[axis])),
            ),
            None => (1.0, to),
        };
        Some(Gesture { pan, zoom, pivot })
    }
}

fn distance(one: [f64; 2], other: [f64; 2]) -> f64 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}
