//! The IR view: one function at the cursor, with the step's changes marked.

mod functions;
mod hand;
mod lines;
mod queries;
mod recurrence;
mod tools;

use passwalk_core::playground::{Lines, Scope};
use web_sys::Element;
use yew::prelude::*;

pub use functions::FunctionMenu;
pub use lines::{Listing, Shared, line};
pub use queries::{LinesInView, QUERIES};
pub use tools::{PinButton, toggle_side_by_side};

use crate::selection::use_selection;
use crate::session::{Run, Session, Snapshot, use_session, use_snapshot};
use crate::view::{Pane, View, ViewId};
use crate::widgets::{Empty, List, use_list, use_scroll};
use crate::worker::use_following_query;
use crate::{examples, source};
use queries::{FindDefinition, VisibleLines};

pub const VIEW: View = View {
    id: ViewId::Ir,
    title: "IR",
    states: &[],
    render: || html! { <IrView /> },
};

pub const LINE_HEIGHT: u32 = 21;

#[component]
fn IrView() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let list = use_list(LINE_HEIGHT);
    let shown_scope = use_mut_ref(|| None);
    let scope = snapshot.scope();
    let selected = use_selection().selected.as_ref().map(|it| it.name.clone());
    let query = list.window().map(|window| VisibleLines {
        selected,
        is_new_scope: shown_scope.borrow().as_ref() != Some(&scope),
        scope,
        window,
        follow: false,
        revision: snapshot.revision,
    });
    let answer = use_following_query(query, |query| query.follow = true);
    shown_scope.replace(answer.as_ref().map(|answer| answer.scope.clone()));
    use_scroll(&list, answer.as_ref().map(|answer| &answer.scroll_to));
    use_scroll_to_selection(&list);
    let hand = hand::use_hand();

    let revision = answer.as_ref().map(|answer| answer.revision.to_string());
    let answer = answer.filter(|_| snapshot.has_result);
    let is_empty = answer
        .as_ref()
        .map_or(!snapshot.has_result, |it| it.lines.total == 0);
    let listing = answer.as_ref().filter(|_| !is_empty).map(|answer| {
        html! { <Listing answer={Shared(answer.clone())} list={list.clone()} hand={hand.clone()} takes_questions={hand.is_none() && snapshot.horizon().is_none()} /> }
    });
    html! {
        <>
            <tools::Tools />
            if hand.is_some() { <hand::CheckpointBar /> }
            <div class="ir-frame">
                <div class="list ir-list" ref={&list.node} tabindex="0" aria-label="IR lines"
                    role="group" data-revision={revision}>
                    { listing }
                    if is_empty { { nothing_to_show(&session, &snapshot) } }
                </div>
                if let Some(answer) = answer { { overview(&answer.lines, &list) } }
                <recurrence::Recurrence />
            </div>
            <hand::Complaints />
            if let Some(hand) = hand {
                <hand::EditPanel {hand} />
            } else if !snapshot.panes_on_screen().contains(&Pane::History) {
                <crate::history::TrailPanel />
            }
        </>
    }
}

/// Brings what is selected in another view into sight.
#[hook]
fn use_scroll_to_selection(list: &List) {
    let session = use_session();
    let selected = use_selection().selected.clone();
    let is_visible = list.window().is_some();
    let list = list.clone();
    use_effect_with((selected, is_visible), move |(selected, _)| {
        let element = list.node.cast::<Element>();
        let is_pointed_at = element.is_some_and(|it| it.matches(":hover") == Ok(true));
        let (Some(selected), Some(window), false) = (selected, list.window(), is_pointed_at) else {
            return;
        };
        let query = FindDefinition {
            scope: session.snapshot().scope(),
            name: selected.name.clone(),
        };
        session.spawn(async move |session| {
            if let Ok(Some(line)) = session.client().ask(&query).await {
                list.scroll_to(window.revealing(line..line + 1).top);
            }
        });
    });
}

/// Marks beside the scroll bar, for changes that may be out of sight.
fn overview(lines: &Lines, list: &List) -> Option<Html> {
    if lines.total * list.row_height <= list.viewport.height {
        return None;
    }
    let mut positions: Vec<_> = lines
        .changed
        .iter()
        .map(|&it| u64::from(it) * 200)
        .collect();
    for position in &mut positions {
        *position /= u64::from(lines.total);
    }
    positions.dedup();
    let mark = |half_percents: u64| {
        html! { <i style={format!("top: {}%", half_percents as f64 / 2.0)} /> }
    };
    Some(html! {
        <div class="overview" aria-hidden="true">{ for positions.into_iter().map(mark) }</div>
    })
}

fn nothing_to_show(session: &Session, snapshot: &Snapshot) -> Html {
    let button = |label, onclick: Callback<MouseEvent>| {
        html! { <button type="button" class="button" {onclick}>{ label }</button> }
    };
    let edit = button("Edit the source", session.on(source::edit));
    match (&snapshot.run, snapshot.scope()) {
        (run, _) if snapshot.is_busy() || *run == Run::Unavailable => Html::default(),
        (Run::Unreadable, _) if !snapshot.has_result => html! {
            <Empty title="The source cannot be read" hint="Its IR appears here once its errors are mended.">
                { edit }
            </Empty>
        },
        (_, Scope::Function(name)) => html! {
            <Empty title={format!("{name} has no body here")} hint="It is made later, or was removed earlier.">
                { button("Show the module", session.on(|session| session.look_at(None))) }
            </Empty>
        },
        _ => html! {
            <Empty title="There is no IR yet" hint="Paste C or LLVM IR anywhere on this page, or drop a file on it.">
                { edit }
                { button("Open an example", session.on(|it| it.open_example(examples::FIRST))) }
            </Empty>
        },
    }
}
