//! The three panes and their tabs. A narrow screen shows one pane, under one row of all the tabs.

use yew::prelude::*;

use super::splitter::{Side, Splitter};
use crate::history::History;
use crate::ir::FunctionMenu;
use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::view::{Pane, View};
use crate::{VIEWS, source};

#[component]
pub fn Panes() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let panes = [None, Some(Pane::Middle), Some(Pane::Right)];
    let [has_history, has_middle, has_right] = panes.map(|pane| snapshot.has_pane(pane));
    let mut candidates = [snapshot.tabs.front, Some(Pane::Middle), Some(Pane::Right)].into_iter();
    let front = candidates.find(|&pane| snapshot.has_pane(pane)).flatten();
    let widths = format!(
        "--history-width: {}%; --right-width: {}%",
        snapshot.preferences.history_width, snapshot.preferences.right_width
    );
    let class = classes!("panes", snapshot.is_out_of_date().then_some("out-of-date"));
    let pane_class = |name, pane| classes!("pane", name, (front == pane).then_some("front"));
    let narrow_tabs = VIEWS
        .iter()
        .filter(|view| snapshot.has_pane(Some(view.id.pane())));
    let narrow_tabs = narrow_tabs.map(|view| {
        let is_front = snapshot.tabs.shows(view) && front == Some(view.id.pane());
        view_tab(&session, view, is_front)
    });
    let first_tab = match snapshot.lesson {
        Some(_) => "Lesson",
        None => "History",
    };
    html! {
        <>
            <nav class="narrow-views" aria-label="Views">
                <div class="tabs narrow-tabs" role="tablist">
                    if has_history {
                        { tab(first_tab, front.is_none(), session.on(Session::show_history)) }
                    }
                    { for narrow_tabs }
                </div>
            </nav>
            <main {class} style={widths}>
                if has_history {
                    <section class={pane_class("history-pane", None)} aria-label="History">
                        <crate::lesson::LessonPanel />
                        <History />
                    </section>
                }
                if has_history && (has_middle || has_right) {
                    <Splitter side={Side::Left} label="Width of the history" />
                }
                if has_middle {
                    <section class={pane_class("middle-pane", Some(Pane::Middle))} aria-label="Program">
                        { middle_pane(&session, &snapshot) }
                    </section>
                }
                if has_middle && has_right {
                    <Splitter side={Side::Right} label="Width of the graphs" />
                }
                if has_right {
                    <section class={pane_class("right-pane", Some(Pane::Right))} aria-label="Graphs">
                        <div class="pane-head">{ tabs(&session, &snapshot, Pane::Right) }</div>
                        { shown_view(&snapshot, Pane::Right) }
                    </section>
                }
            </main>
        </>
    }
}

/// The source is only ever hidden, so that the editor keeps its undo history and its place.
fn middle_pane(session: &Session, snapshot: &Snapshot) -> Html {
    let is_editing = snapshot.tabs.shows(&source::VIEW);
    let is_pinned = snapshot.pins_source() && !is_editing;
    html! {
        <>
            <div class="pane-head">
                { tabs(session, snapshot, Pane::Middle) }
                if !is_editing { <FunctionMenu /> }
            </div>
            <div class={classes!("view", "source-view", is_pinned.then_some("pinned"))}
                role="tabpanel" aria-label={source::VIEW.title} hidden={!is_editing && !is_pinned}>
                { (source::VIEW.render)() }
            </div>
            if !is_editing { { shown_view(snapshot, Pane::Middle) } }
        </>
    }
}

fn shown_view(snapshot: &Snapshot, pane: Pane) -> Html {
    let shown = pane.views().filter(|view| snapshot.tabs.shows(view.id));
    let draw = |view: &View| {
        html! {
            <div class="view result" key={view.title} role="tabpanel" aria-label={view.title}>
                { (view.render)() }
            </div>
        }
    };
    shown.map(draw).collect()
}

fn tabs(session: &Session, snapshot: &Snapshot, pane: Pane) -> Html {
    let tabs = pane.views();
    let tabs = tabs.map(|view| view_tab(session, view, snapshot.tabs.shows(view)));
    html! { <div class="tabs" role="tablist">{ for tabs }</div> }
}

fn view_tab(session: &Session, view: &'static View, is_shown: bool) -> Html {
    tab(view.title, is_shown, session.on(move |it| it.show(view)))
}

fn tab(title: &'static str, is_shown: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="tab" role="tab" aria-selected={is_shown.to_string()} {onclick}>
            { title }
        </button>
    }
}
