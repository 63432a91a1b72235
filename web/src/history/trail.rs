//! The panel that follows a value, an instruction or a line of C through the pipeline. It stands
//! under the history, or under the IR when the history is not on the screen.

use passwalk_core::playground::trails::{Topic, Trail};
use passwalk_core::playground::{Move, Point, Row, Token};
use yew::prelude::*;

use crate::selection::{Pointing, use_selection};
use crate::session::{Session, use_session, use_snapshot};
use crate::widgets::{Icon, IconButton, hoverable_tokens, plain_text, words};
use crate::worker::use_history_query;

#[component]
pub fn TrailPanel() -> Html {
    let (session, selection) = (use_session(), use_selection());
    let snapshot = use_snapshot();
    let cursor = snapshot.moment.point;
    // The steps ahead would give away the answer to a lesson's question.
    let is_veiled = snapshot.horizon().is_some();
    let answer = use_history_query(selection.topic.clone().filter(|_| !is_veiled));
    let Some(topic) = selection.topic.as_ref().filter(|_| !is_veiled) else {
        return Html::default();
    };
    let trail = answer.latest.as_deref().filter(|_| answer.is_current);
    let (label, heading, function) = match topic {
        Topic::Value(function, name) => (
            format!("History of {name}"),
            html! { <>{ "History of " }<code>{ name }</code></> },
            Some(function),
        ),
        Topic::Instruction(_, spot) => {
            let code = trail.map(|it| hoverable_tokens(&it.instruction, Some(&spot.function)));
            (
                "History of an instruction".into(),
                html! { <code>{ code }</code> },
                Some(&spot.function),
            )
        }
        Topic::Line(_, line) => (
            format!("History of line {line}"),
            html! { { format!("History of line {line}") } },
            None,
        ),
        _ => return Html::default(),
    };
    let painter = Painter {
        session: &session,
        cursor,
        function: function.map(String::as_str),
    };
    let pointer = selection.dispatcher();
    html! {
        <aside class="trail" aria-label={label}>
            <div class="trail-head">
                <h3 class="clipped">{ heading }</h3>
                <IconButton icon={Icon::CLOSE} label="Let go of the selection" shortcut="Esc"
                    onclick={move |_| pointer.dispatch(Pointing::Select(None))} />
            </div>
            <div class="trail-body" tabindex="0">{ trail.map(|it| painter.trail(it)) }</div>
        </aside>
    }
}

struct Painter<'a> {
    session: &'a Session,
    cursor: Point,
    function: Option<&'a str>,
}

impl Painter<'_> {
    fn trail(&self, trail: &Trail) -> Html {
        let refusal = |(row, why): &(Row, Vec<Token>)| {
            html! { <li>{ self.step(row) }<p>{ hoverable_tokens(why, self.function) }</p></li> }
        };
        let remnant = |(function, code): &(String, Vec<Token>)| {
            html! { <li><code>{ hoverable_tokens(code, Some(function)) }</code><span>{ function }</span></li> }
        };
        html! {
            <>
                if !trail.fate.is_empty() {
                    <p class="trail-fate">{ hoverable_tokens(&trail.fate, self.function) }</p>
                }
                if !trail.refusals.is_empty() {
                    <h4>{ "Why passes left it alone" }</h4>
                    <ol class="trail-refusals">{ for trail.refusals.iter().map(refusal) }</ol>
                }
                if trail.steps.is_empty() {
                    <p>{ "No step of this pipeline makes, changes or erases it." }</p>
                } else {
                    <h4>{ "Steps that touch it" }</h4>
                    <ol class="trail-steps">{ for trail.steps.iter().map(|row| html! { <li>{ self.step(row) }</li> }) }</ol>
                }
                if trail.left_off > 0 { <p>{ format!("And {} more.", words::number(trail.left_off)) }</p> }
                if !trail.remains.is_empty() {
                    <h4>{ "What is left at the end" }</h4>
                    <ol class="trail-remains">{ for trail.remains.iter().map(remnant) }</ol>
                }
            </>
        }
    }

    fn step(&self, row: &Row) -> Html {
        let (point, cursor) = (row.point, self.cursor);
        let is_ahead = (point.pass, point.step) > (cursor.pass, cursor.step.or(Some(u32::MAX)));
        html! {
            <button type="button" class={classes!("row", "step", is_ahead.then_some("ahead"))}
                aria-current={(point == cursor).then_some("step")}
                onclick={self.session.on(move |session| session.go(Move::To(point)))}>
                <span class="row-pass">{ &row.pass }</span>
                <span class="row-title" title={plain_text(&row.title)}>{ hoverable_tokens(&row.title, row.function.as_deref()) }</span>
                { words::outcome(row.outcome) }
            </button>
        }
    }
}
