//! The history pane: the tree of branches, and the passes and steps of the current one.

mod branches;
mod row;
mod trail;

use passwalk_core::playground::filter::StepFilter;
use passwalk_core::playground::trails::{self, Topic, Trail};
use passwalk_core::playground::{Move, Point, RowQuery, Rows, Snapshot, rows};
use serde::{Deserialize, Serialize};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub use trail::TrailPanel;

use crate::session::{Session, use_session, use_snapshot};
use crate::view::Pane;
use crate::widgets::{Empty, Icon, IconButton, ScrollTo, Window, use_list, use_scroll};
use crate::worker::use_following_query;

const ROW_HEIGHT: u32 = 26;

crate::queries! {
    VisibleRows => RowsInView, visible_rows;
    Topic => Trail, |snapshot, topic| trails::of(snapshot, &topic);
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VisibleRows {
    window: Window,
    filter: StepFilter,
    collapsed: Vec<u32>,
    /// Moves the window to the cursor's row.
    follow: bool,
}

#[derive(Serialize, Deserialize)]
pub struct RowsInView {
    rows: Rows,
    scroll_to: ScrollTo,
}

fn visible_rows(snapshot: Snapshot, query: VisibleRows) -> RowsInView {
    let mut row_query = RowQuery::default();
    row_query.filter = query.filter;
    row_query.collapsed = query.collapsed;
    let mut rows_in = |window: Window| {
        (row_query.first, row_query.count) = (window.first(), window.count());
        rows::of(snapshot, &row_query)
    };
    let mut rows = rows_in(query.window);
    let mut window = query.window.within(rows.total);
    if let Some(current) = rows.current.filter(|_| query.follow) {
        window = window.revealing(current..current + 1).within(rows.total);
    }
    if window != query.window {
        rows = rows_in(window);
    }
    let scroll_to = ScrollTo::new(query.follow.then_some(window.top));
    RowsInView { rows, scroll_to }
}

#[component]
pub fn History() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let filter = snapshot.filter();
    let collapsed = use_state_eq(Vec::new);
    let list = use_list(ROW_HEIGHT);

    let set_collapsed = collapsed.setter();
    use_effect_with(snapshot.edition, move |_| set_collapsed.set(Vec::new()));
    let query = list.window().map(|window| VisibleRows {
        window,
        filter: filter.clone(),
        collapsed: (*collapsed).clone(),
        follow: false,
    });
    let answer = use_following_query(query, |query| query.follow = true);
    use_scroll(&list, answer.as_ref().map(|answer| &answer.scroll_to));

    let context = row::Context {
        go: session.callback(|session, point: Point| session.go(Move::To(point))),
        toggle: toggling(&collapsed),
        collapsed: &collapsed,
        is_veiled: snapshot.horizon().is_some(),
        snapshot: &snapshot,
        session: &session,
    };
    let rows = answer.as_ref().filter(|_| snapshot.has_result);
    let rows = rows.map(|answer| &answer.rows);
    let is_fruitless = filter.is_on() && rows.is_some() && snapshot.shown_steps.total == 0;
    let content = rows.filter(|_| !is_fruitless);
    let content = content.map(|rows| list.rows(rows.total, rows.first, row::draw(rows, &context)));
    let clear = session.on(|session| session.edit_filter(|it| *it = StepFilter::default()));
    html! {
        <>
            <div class="pane-head">
                <h2>{ "History" }</h2>
                { filter_field(&session, &filter.words) }
                { lock_button(&session, &filter) }
            </div>
            <branches::Branches />
            if let Some(function) = &filter.function {
                <p class="history-lock clipped">{ "Only the steps in " }<code>{ function }</code></p>
            }
            <div class="list history-list result" ref={&list.node}>
                { content }
                if is_fruitless {
                    <Empty title="No step matches" hint="Each word must be in the step’s title, reason, pass, function, opcodes or outcome, such as “missed”.">
                        <button type="button" class="button" onclick={clear}>
                            { "Clear the filter" }
                        </button>
                    </Empty>
                }
            </div>
            if snapshot.panes_on_screen().contains(&Pane::History) { <TrailPanel /> }
        </>
    }
}

fn lock_button(session: &Session, filter: &StepFilter) -> Html {
    let disabled = filter.function.is_none() && session.snapshot().function.is_none();
    html! {
        <IconButton icon={Icon::LOCK} label="Lock onto this function" shortcut="L" {disabled}
            pressed={filter.function.is_some()} onclick={session.on(Session::toggle_lock)} />
    }
}

fn toggling(collapsed: &UseStateHandle<Vec<u32>>) -> Callback<u32> {
    let collapsed = collapsed.clone();
    Callback::from(move |pass| {
        let mut passes = (*collapsed).clone();
        match passes.contains(&pass) {
            true => passes.retain(|&it| it != pass),
            false => passes.push(pass),
        }
        collapsed.set(passes);
    })
}

fn filter_field(session: &Session, words: &str) -> Html {
    let oninput = session.callback(|session, event: InputEvent| {
        let words = event.target_unchecked_into::<HtmlInputElement>().value();
        session.edit_filter(|filter| filter.words = words);
    });
    // Enter hands the arrow keys back to the page.
    let onkeydown = |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | "Escape") {
            let _ = event.target_unchecked_into::<HtmlInputElement>().blur();
        }
    };
    html! {
        <input class="field" type="search" placeholder="Filter steps" aria-label="Filter steps"
            spellcheck="false" autocapitalize="off" value={words.to_owned()} {oninput} {onkeydown} />
    }
}
