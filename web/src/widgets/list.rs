//! Long lists, of which only the rows near the visible ones are fetched and drawn.

use std::cell::Cell;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use web_sys::Element;
use yew::prelude::*;

use super::{Viewport, use_viewport};

/// Rows fetched on each side of the visible ones, so that a notch of the mouse wheel finds them drawn.
/// A jump draws them all anew, so each one more makes it slower.
const MARGIN: u32 = 6;

/// The visible part of a list, in rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub top: u32,
    pub height: u32,
}

impl Window {
    /// The first row to fetch.
    pub fn first(self) -> u32 {
        self.top.saturating_sub(MARGIN)
    }

    /// How many rows to fetch.
    pub fn count(self) -> u32 {
        self.height + 2 * MARGIN
    }

    /// The window, moved only if it must be, so that the rows are in view. If they do not all
    /// fit, the first of them are.
    pub fn revealing(self, rows: Range<u32>) -> Self {
        let room = self.height.saturating_sub(2).max(1);
        let length = (rows.end - rows.start).min(room);
        if self.top <= rows.start && rows.start + length <= self.top + self.height {
            return self;
        }
        let above = self.height.saturating_sub(length).div_ceil(3);
        Self {
            top: rows.start.saturating_sub(above),
            ..self
        }
    }

    /// The window, moved up if it reaches past the end of the list.
    pub fn within(self, total: u32) -> Self {
        Self {
            top: self.top.min(total.saturating_sub(self.height)),
            ..self
        }
    }
}

/// The worker's wish that a list scroll to a row. It is granted once.
#[derive(Serialize, Deserialize)]
pub struct ScrollTo(Cell<Option<u32>>);

impl ScrollTo {
    pub fn new(top: Option<u32>) -> Self {
        Self(Cell::new(top))
    }
}

/// Scrolls the list as an answer wishes, once that answer has been drawn.
#[hook]
pub fn use_scroll(list: &List, wish: Option<&ScrollTo>) {
    let top = wish.and_then(|wish| wish.0.take());
    let pending = use_mut_ref(|| None);
    if top.is_some() {
        pending.replace(top);
    }
    let list = list.clone();
    use_effect(move || {
        if let Some(top) = pending.take() {
            list.scroll_to(top);
        }
    });
}

/// A scrolling element whose rows all have one height.
#[derive(Clone, PartialEq)]
pub struct List {
    pub node: NodeRef,
    pub viewport: Viewport,
    pub row_height: u32,
}

#[hook]
pub fn use_list(row_height: u32) -> List {
    let node = use_node_ref();
    let viewport = use_viewport(&node);
    List {
        node,
        viewport,
        row_height,
    }
}

impl List {
    /// `None` until the element has been measured, and while it is hidden.
    pub fn window(&self) -> Option<Window> {
        (self.viewport.height > 0).then_some(Window {
            top: self.viewport.top.div_ceil(self.row_height),
            height: (self.viewport.height / self.row_height).saturating_sub(1),
        })
    }

    pub fn scroll_to(&self, top: u32) {
        let Some(element) = self.node.cast::<Element>() else {
            return;
        };
        if self.window().is_some_and(|window| window.top != top) {
            element.set_scroll_top(i32::try_from(top * self.row_height).unwrap_or(i32::MAX));
            // The browser would say so only at the next frame, after the next step has been asked.
            let _ = Event::new("scroll").and_then(|event| element.dispatch_event(&event));
        }
    }

    /// Places the drawn rows, which begin at `first`, in a space as tall as the whole list.
    pub fn rows(&self, total: u32, first: u32, rows: Html) -> Html {
        let row = self.row_height;
        let space = format!("--row: {row}px; height: {}px", (total + 1) * row);
        let offset = format!("top: {}px", first * row);
        html! {
            <div class="list-space" style={space}>
                <div class="list-rows" style={offset}>{ rows }</div>
            </div>
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Window = Window {
        top: 100,
        height: 30,
    };

    #[test]
    fn stays_still_for_rows_in_view() {
        assert_eq!(WINDOW.revealing(100..101), WINDOW);
        assert_eq!(WINDOW.revealing(120..130), WINDOW);
    }

    #[test]
    fn moves_for_rows_out_of_view() {
        assert_eq!(WINDOW.revealing(500..501).top, 490);
        assert_eq!(WINDOW.revealing(3..4).top, 0);
        assert_eq!(WINDOW.revealing(125..900).top, 124);
    }
}
