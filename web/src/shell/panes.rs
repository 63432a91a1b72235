//! The three panes. A narrow screen shows one of them, under one row of tabs for all three.

use web_sys::Element;
use yew::prelude::*;

use super::splitter::{Edge, Splitter};
use super::tabs::{NarrowHead, PaneHead};
use crate::history::History;
use crate::lesson::LessonPanel;
use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::view::{Pane, Side, ViewId};
use crate::{browser, source};

#[component]
pub fn Panes() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (editor, place_of_editor) = use_editor_anywhere();
    let on_screen = snapshot.panes_on_screen();
    let [has_history, has_middle, has_right] = Pane::ALL.map(|pane| on_screen.contains(&pane));
    let preferences = &snapshot.preferences;
    let (history, right) = (preferences.history_width, preferences.right_width);
    let middle = 100.0 - history - right;
    let widths = format!("--history-width: {history}%; --middle: {middle}; --right: {right}");
    let class = classes!(
        "panes",
        (on_screen.len() == 1).then_some("single"),
        snapshot.is_out_of_date().then_some("out-of-date")
    );
    let side = |side| side_pane(&session, &snapshot, side, &place_of_editor);
    html! {
        <>
            if snapshot.window.is_narrow { <NarrowHead /> }
            <main {class} style={widths}>
                if snapshot.all_panes().contains(&Pane::History) {
                    // It is only ever hidden, so that it keeps its filter and its folds.
                    <section class="pane history-pane" aria-label="History" hidden={!has_history}>
                        <LessonPanel />
                        <History />
                    </section>
                }
                if has_history && (has_middle || has_right) {
                    <Splitter edge={Edge::Left} label="Width of the history" />
                }
                if has_middle { { side(Side::Middle) } }
                if has_middle && has_right {
                    <Splitter edge={Edge::Right} label="Width of the right pane" />
                }
                if has_right { { side(Side::Right) } }
                { editor }
            </main>
        </>
    }
}

/// The Source view, and the reference for the element that is to show it. The view is drawn once
/// and then moved about, so that the editor keeps its undo history.
#[hook]
fn use_editor_anywhere() -> (Html, NodeRef) {
    let host = use_memo((), |()| {
        let host = browser::document().create_element("div");
        let host = host.expect("div is an element's name");
        host.set_class_name("source-host");
        host
    });
    let place = use_node_ref();
    let (moved, target) = (host.clone(), place.clone());
    use_effect(move || {
        let target = target.cast::<Element>();
        if let Some(target) = target.filter(|it| moved.parent_element().as_ref() != Some(it)) {
            // It fails only for an element that would come to hold itself.
            let _ = target.append_child(&moved);
        }
    });
    let view = create_portal((source::VIEW.render)(), Element::clone(&host));
    (view, place)
}

fn side_pane(session: &Session, snapshot: &Snapshot, side: Side, editor: &NodeRef) -> Html {
    let (name, label) = match side {
        Side::Middle => ("middle-pane", "Middle pane"),
        Side::Right => ("right-pane", "Right pane"),
    };
    let view = snapshot.layout.view_on(side).view();
    let is_editing = view.id == ViewId::Source;
    let is_pinned = snapshot.side_with_pinned_source() == Some(side);
    // The first side keeps the editor while no side shows it, since a hidden one keeps its place.
    let is_keeper = !snapshot.shows_source() && snapshot.sides_on_screen().next() == Some(side);
    let is_front = snapshot.layout.front == side.pane();
    let touch = move |session: &Session| session.arrange(|layout| layout.touch(side));
    html! {
        <section class={classes!("pane", name, is_front.then_some("front"))} aria-label={label}
            onpointerdown={session.on(touch)} onfocusin={session.on(touch)}>
            if !snapshot.window.is_narrow { <PaneHead {side} /> }
            if is_editing || is_pinned || is_keeper {
                <div class={classes!("view", "source-view", is_pinned.then_some("pinned"))} ref={editor}
                    role="tabpanel" aria-label={source::VIEW.title} hidden={is_keeper} />
            }
            if !is_editing {
                <div class="view result" key={view.id.name()} role="tabpanel" aria-label={view.title}>
                    { (view.render)() }
                </div>
            }
        </section>
    }
}
