//! The history pane: the tree of branches, and the passes and steps of the current one.

mod branches;
mod row;

use passwalk_core::playground::{Move, Point, RowQuery, Rows, Snapshot, rows};
use serde::{Deserialize, Serialize};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::session::{use_session, use_snapshot};
use crate::widgets::{Empty, ScrollTo, Window, use_list, use_scroll};
use crate::worker::use_following_query;

const ROW_HEIGHT: u32 = 26;

crate::queries! {
    VisibleRows => RowsInView, visible_rows;
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VisibleRows {
    window: Window,
    filter: String,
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
    let filter = use_state_eq(String::new);
    let collapsed = use_state_eq(Vec::new);
    let list = use_list(ROW_HEIGHT);

    let (set_filter, set_collapsed) = (filter.setter(), collapsed.setter());
    use_effect_with(snapshot.edition, move |_| {
        set_filter.set(String::new());
        set_collapsed.set(Vec::new());
    });
    let query = list.window().map(|window| VisibleRows {
        window,
        filter: (*filter).clone(),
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
    let is_fruitless =
        !filter.is_empty() && collapsed.is_empty() && rows.is_some_and(finds_no_step);
    let content = rows.filter(|_| !is_fruitless);
    let content = content.map(|rows| list.rows(rows.total, rows.first, row::draw(rows, &context)));
    let clear = filter.setter();
    html! {
        <>
            <div class="pane-head">
                <h2>{ "History" }</h2>
                { filter_field(&filter) }
            </div>
            <branches::Branches />
            <div class="list history-list result" ref={&list.node}>
                { content }
                if is_fruitless {
                    <Empty title="No step matches" hint="The filter looks at titles, rules, functions and outcomes, such as “missed”.">
                        <button type="button" class="button" onclick={move |_| clear.set(String::new())}>
                            { "Clear the filter" }
                        </button>
                    </Empty>
                }
            </div>
        </>
    }
}

/// Whether the whole list is in view, and holds only the input and passes.
fn finds_no_step(rows: &Rows) -> bool {
    let is_whole = rows.rows.len() == rows.total as usize;
    is_whole && rows.rows.iter().all(|row| row.depth == 0)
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

fn filter_field(filter: &UseStateHandle<String>) -> Html {
    let setter = filter.setter();
    let oninput = move |event: InputEvent| {
        setter.set(event.target_unchecked_into::<HtmlInputElement>().value());
    };
    // Enter hands the arrow keys back to the page.
    let onkeydown = |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | "Escape") {
            let _ = event.target_unchecked_into::<HtmlInputElement>().blur();
        }
    };
    html! {
        <input class="field" type="search" placeholder="Filter steps" aria-label="Filter steps"
            spellcheck="false" autocapitalize="off" value={(**filter).clone()} {oninput} {onkeydown} />
    }
}
