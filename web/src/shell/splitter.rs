//! The handle between two panes.

use web_sys::Element;
use yew::prelude::*;

use crate::session::{Preferences, Session, use_session, use_snapshot};

/// Limits and steps, in percent of the page's width.
const NARROWEST: f64 = 12.0;
const NARROWEST_MIDDLE: f64 = 24.0;
const KEY_STEP: f64 = 2.0;

/// Which outer pane a handle sizes.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Left,
    Right,
}

impl Edge {
    /// How far across the page the handle stands.
    fn position(self, preferences: &Preferences) -> f64 {
        match self {
            Self::Left => preferences.history_width,
            Self::Right => 100.0 - preferences.right_width,
        }
    }

    fn move_to(self, session: &Session, position: f64) {
        session.prefer(|it| {
            let (width, wanted, other) = match self {
                Self::Left => (&mut it.history_width, position, it.right_width),
                Self::Right => (&mut it.right_width, 100.0 - position, it.history_width),
            };
            *width = wanted.min(100.0 - other - NARROWEST_MIDDLE).max(NARROWEST);
        });
    }
}

#[derive(PartialEq, Properties)]
pub struct SplitterProps {
    pub edge: Edge,
    pub label: AttrValue,
}

#[component]
pub fn Splitter(props: &SplitterProps) -> Html {
    let (session, edge) = (use_session(), props.edge);
    let position = edge.position(&use_snapshot().preferences);
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        let handle: Element = event.target_unchecked_into();
        // It fails only for a pointer that has gone already.
        let _ = handle.set_pointer_capture(event.pointer_id());
    };
    let onpointermove = session.callback(move |session, event: PointerEvent| {
        let handle: Element = event.target_unchecked_into();
        if handle.has_pointer_capture(event.pointer_id())
            && let (Some(panes), Some(before)) =
                (handle.parent_element(), handle.previous_element_sibling())
        {
            // The pane before the handle begins here when the history is open and has its own width.
            let origin = match edge {
                Edge::Left => 0.0,
                Edge::Right => session.snapshot().preferences.history_width,
            };
            let start = before.get_bounding_client_rect().left();
            let end = panes.get_bounding_client_rect().right();
            let share = (f64::from(event.client_x()) - start) / (end - start);
            edge.move_to(session, origin + share * (100.0 - origin));
        }
    });
    let onkeydown = session.callback(move |session, event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowLeft" => edge.move_to(session, position - KEY_STEP),
            "ArrowRight" => edge.move_to(session, position + KEY_STEP),
            _ => return,
        }
        event.prevent_default();
    });
    let usual = edge.position(&Preferences::default());
    let ondblclick = session.on(move |session| edge.move_to(session, usual));
    html! {
        <div class="splitter" role="separator" tabindex="0" aria-orientation="vertical"
            aria-label={&props.label} aria-valuenow={position.round().to_string()}
            {onpointerdown} {onpointermove} {onkeydown} {ondblclick} />
    }
}
