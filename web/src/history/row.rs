//! The rows of the history list.

use passwalk_core::playground::{Point, Row, Rows};
use yew::prelude::*;

use crate::session::{Session, Snapshot, plans};
use crate::widgets::{Icon, IconButton, hoverable_tokens, plain_text, words};

pub struct Context<'a> {
    pub session: &'a Session,
    pub snapshot: &'a Snapshot,
    pub collapsed: &'a [u32],
    /// A lesson has an open question, so the steps ahead are hidden.
    pub is_veiled: bool,
    pub go: Callback<Point>,
    /// Hides or shows the steps of a pass.
    pub toggle: Callback<u32>,
}

pub fn draw(rows: &Rows, context: &Context) -> Html {
    let numbered = (rows.first..).zip(&rows.rows);
    numbered
        .map(|(index, row)| draw_row(row, index, rows.current == Some(index), context))
        .collect()
}

fn draw_row(row: &Row, index: u32, is_current: bool, context: &Context) -> Html {
    let kind = if row.depth == 0 { "pass" } else { "step" };
    let class = classes!("row", kind, row.ahead.then_some("ahead"));
    if row.ahead && row.depth > 0 && context.is_veiled {
        return html! {
            <div {class} key={index} style={format!("--depth: {}", row.depth)} title="The lesson shows this step later">
                <span class="row-mark" /><span class="row-veil" />
            </div>
        };
    }
    let point = row.point;
    let function = row.function.as_deref();
    // The function is worth its room only where it is not the one on show.
    let elsewhere = function.filter(|&it| Some(it) != context.snapshot.function.as_deref());
    let elsewhere = elsewhere.filter(|_| row.depth == 1);
    let tooltip = match function {
        Some(function) => format!("{}, in {function}", plain_text(&row.title)),
        None => plain_text(&row.title),
    };
    html! {
        <div {class} key={index} style={format!("--depth: {}", row.depth)}
            aria-current={is_current.then_some("step")} onclick={context.go.reform(move |_| point)}>
            { twisty(row, context) }
            <span class="row-words" title={tooltip}>
                <span class="row-title">{ hoverable_tokens(&row.title, function) }</span>
                if let Some(function) = elsewhere { <span class="row-function">{ function }</span> }
            </span>
            { fork_button(row, context) }
            { words::outcome(row.outcome) }
            if row.depth == 0 && point.pass.is_some() {
                <span class="row-steps">{ words::counted(row.children, "step") }</span>
            }
            <span class="row-growth">{ words::growth(row.growth.into()) }</span>
            <crate::proof::RowMark {point} />
            <crate::run::RowVerdict {point} />
        </div>
    }
}

fn twisty(row: &Row, context: &Context) -> Html {
    let Some(pass) = row
        .point
        .pass
        .filter(|_| row.depth == 0 && row.children > 0)
    else {
        return html! { <span class="row-mark" /> };
    };
    let (icon, verb) = match context.collapsed.contains(&pass) {
        true => (Icon::RIGHT, "Show"),
        false => (Icon::DOWN, "Hide"),
    };
    let label = format!("{verb} the steps of {}", plain_text(&row.title));
    let onclick = context.toggle.reform(move |event: MouseEvent| {
        event.stop_propagation();
        pass
    });
    html! { <IconButton class="twisty" {icon} {label} {onclick} /> }
}

/// Marks a pass at which other branches part from this one, and goes round them.
fn fork_button(row: &Row, context: &Context) -> Option<Html> {
    let plan = &context.snapshot.document.plan;
    let later = row.forks.iter().find(|&&branch| branch > plan.current);
    let next = *later.or(row.forks.first())?;
    let title = format!("Switch to the branch “{}”", plans::label(plan, next));
    let onclick = context.session.callback(move |session, event: MouseEvent| {
        event.stop_propagation();
        session.switch_branch(next);
    });
    Some(html! {
        <button type="button" class="row-fork" aria-label={title.clone()} {title} {onclick}>
            { Icon::BRANCH.draw() }{ row.forks.len() }
        </button>
    })
}
