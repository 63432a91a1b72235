//! The candidates, each with its sum. The one that is open shows its function and its copies.

use std::rc::Rc;

use passwalk_core::playground::machine::*;
use passwalk_core::playground::{Move, Outcome};
use web_sys::Element;
use yew::prelude::*;

use super::OccurrencesOf;
use crate::assembly::{self, use_syntax};
use crate::selection::use_selection;
use crate::session::{Session, use_session};
use crate::widgets::{Empty, words};
use crate::worker::use_query;

#[derive(PartialEq, Properties)]
pub struct ListProps {
    pub outlining: Rc<Outlining>,
    /// Turns to the page that begins with this candidate.
    #[prop_or_default]
    pub turn: Callback<u32>,
}

#[component]
pub fn Chosen(ListProps { outlining, turn }: &ListProps) -> Html {
    let session = use_session();
    if outlining.total == 0 {
        return html! { <Empty title="No repeat pays" hint="A call takes five bytes, so short or rare repeats cost more than they save. See the rejected ones." /> };
    }
    let rows = outlining.chosen.iter().map(|row| {
        let point = row.point;
        let onclick =
            session.on(move |session| point.into_iter().for_each(|it| session.go(Move::To(it))));
        candidate(row, outlining.current == Some(row.key), onclick)
    });
    let (first, total) = (outlining.first, outlining.total);
    let end = total.min(first + CANDIDATES_ON_A_PAGE);
    let turner = |label: &'static str, to: Option<u32>| {
        html! {
            <button type="button" class="button repeats" disabled={to.is_none()} onclick={turn.reform(move |_| to.unwrap_or(0))}>{ label }</button>
        }
    };
    html! {
        <>
            <p class="outliner-note">{ "Bytes saved = copies × length − calls − function" }</p>
            <ol class="candidates">{ for rows }</ol>
            if total > CANDIDATES_ON_A_PAGE {
                <div class="pages">
                    { turner("Earlier", first.checked_sub(CANDIDATES_ON_A_PAGE)) }
                    { format!("{} to {end} of {}", first + 1, words::number(total)) }
                    { turner("Later", (end < total).then_some(end)) }
                </div>
            }
        </>
    }
}

#[component]
pub fn Rejected(ListProps { outlining, .. }: &ListProps) -> Html {
    let open = use_state(|| None);
    let rows = outlining.rejected.iter().map(|row| {
        let (is_open, key, open) = (*open == Some(row.key), row.key, open.clone());
        candidate(
            row,
            is_open,
            Callback::from(move |_| open.set((!is_open).then_some(key))),
        )
    });
    let barriers = outlining
        .barriers
        .iter()
        .map(|(what, count)| format!("{what} ({})", words::number(*count)));
    let barriers = barriers.collect::<Vec<_>>().join("; ");
    html! {
        <>
            if !barriers.is_empty() {
                <p class="outliner-note">{ format!("No repeat crosses a label, and these never move: {barriers}.") }</p>
            }
            if outlining.rejected.is_empty() { <p class="outliner-note">{ "No repeat was rejected." }</p> }
            <ol class="candidates">{ for rows }</ol>
        </>
    }
}

fn candidate(row: &CandidateRow, is_open: bool, onclick: Callback<MouseEvent>) -> Html {
    let copies = match row.copy_bytes % row.occurrences {
        0 => format!("{} × {}", row.occurrences, row.copy_bytes / row.occurrences),
        _ => format!("{} in {} copies", row.copy_bytes, row.occurrences),
    };
    let saving = i64::from(row.copy_bytes) - i64::from(row.call_bytes + row.body_bytes);
    let is_rejected = row.point.is_none();
    let round = (row.key.round > 0).then(|| format!(", round {}", row.key.round + 1));
    let similar = if row.is_similar { ", similar" } else { "" };
    let detail = format!(
        "{}{similar}{}",
        words::counted(row.instructions, "instruction"),
        round.unwrap_or_default()
    );
    html! {
        <li key={format!("{} {}", row.key.round, row.key.index)} class={classes!(is_open.then_some("open"))}>
            <button type="button" class="candidate" aria-expanded={is_open.to_string()} {onclick}>
                <code class="clipped">{ &row.name }</code>
                <span class="candidate-detail">
                    if row.outcome == Outcome::Vetoed { { words::outcome(row.outcome) } } else { { detail } }
                </span>
                <span class="candidate-sum">
                    { format!("{copies} − {} − {} = ", row.call_bytes, row.body_bytes) }
                    <strong>{ saving.to_string().replace('-', "−") }</strong>
                </span>
                if is_open || is_rejected { <span class="candidate-why">{ &row.why }</span> }
            </button>
            if is_open { <Copies row={row.clone()} /> }
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct CopiesProps {
    row: CandidateRow,
}

#[component]
fn Copies(CopiesProps { row }: &CopiesProps) -> Html {
    let (session, selection, node) = (use_session(), use_selection(), use_node_ref());
    let (syntax, _) = use_syntax();
    let answer = use_query(Some(OccurrencesOf(row.key, syntax)));
    let found = answer.as_deref().and_then(|it| it.as_ref().ok());
    use_effect_with((node.clone(), found.is_some()), |(node, _)| reveal(node));
    let Some(found) = found else {
        return Html::default();
    };
    let lines = |lines: &[AssemblyLine]| -> Html {
        lines
            .iter()
            .map(|it| assembly::line(it, &selection))
            .collect()
    };
    let copy = |copy: &Occurrence| {
        let name = copy.function.clone();
        let is_in_ir = name.starts_with('@');
        let runs = copy.runs.map(|runs| format!("runs: {runs}"));
        html! {
            <section class="occurrence">
                <h4>
                    if is_in_ir {
                        <button type="button" class="link" onclick={session.on(move |it| show_function(it, &name))}>{ &copy.function }</button>
                    } else { { name } }
                    <span>{ runs }</span>
                </h4>
                { lines(&copy.lines) }
            </section>
        }
    };
    let more = row
        .occurrences
        .saturating_sub(found.occurrences.len() as u32);
    html! {
        <div class="occurrences" ref={node}>
            if !found.body.is_empty() {
                <section class="outlined-body"><h4>{ "The function" }</h4>{ lines(&found.body) }</section>
            }
            { for found.occurrences.iter().map(copy) }
            if more > 0 { <p class="outliner-note">{ format!("and {} more", words::number(more)) }</p> }
        </div>
    }
}

/// Scrolls the open candidate to the top of its list.
fn reveal(node: &NodeRef) {
    let item = node.cast::<Element>().and_then(|it| it.parent_element());
    let list = item
        .as_ref()
        .and_then(|it| it.closest(".outliner-part").ok()?);
    if let Some((item, list)) = item.zip(list) {
        let frame = list.get_bounding_client_rect();
        // A presentation enlarges the page, and these rectangles stay in the window's pixels.
        let scale = frame.height() / f64::from(list.client_height());
        let distance = (item.get_bounding_client_rect().top() - frame.top()) / scale;
        if distance < 0.0 || distance > f64::from(list.client_height()) / 2.0 {
            list.set_scroll_top(list.scroll_top() + distance as i32);
        }
    }
}

fn show_function(session: &Session, name: &str) {
    session.look_at(Some(name.to_owned()));
    session.show(&assembly::VIEW);
}
