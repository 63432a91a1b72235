//! The Console view: what scripts have printed, each line beside its step.

use passwalk_core::playground::Move;
use passwalk_core::playground::console::{self, ConsoleLine, ConsoleReport, Timing, Tone};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::view::{View, ViewId};
use crate::widgets::{Empty, words};
use crate::worker::use_query;
use crate::{browser, pipeline, source};

pub const VIEW: View = View {
    id: ViewId::Console,
    title: "Console",
    states: &[],
    render: || html! { <ConsoleView /> },
};

crate::queries! {
    Printed => ConsoleReport, |snapshot, _| console::of(snapshot);
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Printed;

#[component]
fn ConsoleView() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (report, holder) = (use_query(Some(Printed)), use_node_ref());
    use_effect_with((holder.clone(), report.clone()), |(holder, _)| {
        browser::reveal(holder, "li:not(.later):not(:has(+ :not(.later)))");
    });
    let Some(report) = report else {
        return Html::default();
    };
    if report.lines.is_empty() {
        return empty(&session, &snapshot);
    }
    // What is printed later could give away the answer to a lesson's question.
    let is_shown =
        |line: &&ConsoleLine| line.timing != Timing::Later || snapshot.horizon().is_none();
    let left_out = |count: u32, class: Option<&'static str>| {
        let text = format!(
            "{} more. Step towards them to read them.",
            words::counted(count, "line")
        );
        (count > 0).then(|| html! { <li class={classes!("console-gap", class)}>{ text }</li> })
    };
    let previous = std::iter::once(None).chain(report.lines.iter().map(Some));
    let with_previous = report.lines.iter().take_while(is_shown).zip(previous);
    html! {
    <ol class="console" ref={holder} tabindex="0" aria-label="What scripts printed">
               { left_out(report.left_out_before, None) }
               { for with_previous.map(|(it, previous)| line(it, previous, &session, &snapshot)) }
               { left_out(report.left_out_after, Some("later")) }
           </ol>
       }
}

/// Its step is named only if `previous` has another.
fn line(
    line: &ConsoleLine,
    previous: Option<&ConsoleLine>,
    session: &Session,
    snapshot: &Snapshot,
) -> Html {
    let class = classes!(
        (line.tone == Tone::Error).then_some("error"),
        (line.timing == Timing::Now).then_some("now"),
        (line.timing == Timing::Later).then_some("later"),
    );
    let point = line.point;
    let site = line.site.map(|place| {
        html! {
            <button type="button" class="link" title={source::line_of(snapshot, place)}
                onclick={session.on(move |session| source::go_to(session, place))}>
                { format!("line {}", place.line) }
            </button>
        }
    });
    html! {
        <li {class}>
            <span class="console-step">
                if previous.is_none_or(|it| it.point != point) {
                    <button type="button" class="link" title="Go to where this was printed"
                        onclick={session.on(move |session| session.go(Move::To(point)))}>
                        { format!("step {}", line.step_number) }
                    </button>
                }
            </span>
            <samp>{ &line.text }</samp>
            { site }
        </li>
    }
}

fn empty(session: &Session, snapshot: &Snapshot) -> Html {
    let has_script = snapshot.has_script();
    let hint = "What a pass in Python prints appears here beside its step, and so does the traceback of an exception.";
    html! {
        <Empty title="Nothing has been printed" {hint}>
            if !has_script {
                <button type="button" class="button" onclick={session.on(pipeline::start_script)}>
                    { "Write a pass in Python" }
                </button>
            }
        </Empty>
    }
}
