//! What the user's run did: its ending, its output, its fault, and where its instructions went.

use gloo_timers::future::TimeoutFuture;
use passwalk_core::playground::run::{FaultReport, RunEnding, Spot};
use passwalk_core::playground::weights::FunctionCount;
use passwalk_core::playground::{Move, Point};
use web_sys::Element;
use yew::prelude::*;

use super::files::download;
use super::monitor::{Subject, UserRun, use_monitor};
use super::queries::{Fetch, Tail};
use super::verdict::sentence;
use crate::ir;
use crate::selection::{Entity, Pointing, SelectionHandle, use_selection};
use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::widgets::Icon;
use crate::widgets::words;
use crate::worker::queries::Go;

const MOST_FUNCTIONS_LISTED: usize = 12;

#[component]
pub fn Outcome() -> Html {
    let (session, snapshot, selection) = (use_session(), use_snapshot(), use_selection());
    let results = use_monitor().results;
    let Some(run) = results
        .run
        .as_ref()
        .filter(|run| run.edition == snapshot.edition)
    else {
        return html! {
            <p class="run-hint">{ "A run takes the IR as it is at this step. The behaviour check and the counts use the same input." }</p>
        };
    };
    let answer = &run.answer;
    let guide = Guide {
        session: session.clone(),
        selection,
        point: (run.subject == Subject::of(&snapshot)).then_some(run.point),
    };
    let (class, icon, text) = status(answer.ending.as_ref(), results.is_running);
    html! {
        <section class="outcome" aria-label="The run">
            <div class={classes!("run-status", class)}>
                { icon.draw() }<b>{ text }</b>
                <span class="run-executed">{ words::counted(answer.instructions, "instruction") }</span>
                if results.is_running { <progress aria-label="Running" /> }
                { provenance(run, &snapshot) }
            </div>
            { answer.ending.as_ref().map(|ending| details(ending, &guide)) }
            { output(&session, "Standard output", &answer.stdout, Fetch::Stdout) }
            { output(&session, "Standard error", &answer.stderr, Fetch::Stderr) }
            { busiest(&session, &answer.functions) }
        </section>
    }
}

fn status(ending: Option<&RunEnding>, is_running: bool) -> (&'static str, Icon, String) {
    match ending {
        None if is_running => ("running", Icon::PLAY, "Running".into()),
        None => ("stopped", Icon::PAUSE, "Stopped".into()),
        Some(RunEnding::Exited(0)) => ("ended", Icon::CHECK, "Exit status 0".into()),
        Some(RunEnding::Exited(status)) => ("stopped", Icon::INFO, format!("Exit status {status}")),
        Some(RunEnding::Returned(_)) => ("ended", Icon::CHECK, "Returned".into()),
        Some(RunEnding::Fault(_)) => ("faulted", Icon::ALERT, "Fault".into()),
        Some(RunEnding::FuelSpent) => ("stopped", Icon::PAUSE, "Fuel spent".into()),
        Some(_) => ("stopped", Icon::ALERT, "Cannot run".into()),
    }
}

/// Says so if the page has moved on since the run began.
fn provenance(run: &UserRun, snapshot: &Snapshot) -> Option<Html> {
    let text = match run.step_number {
        _ if run.subject != Subject::of(snapshot) => "out of date".to_owned(),
        _ if run.point == snapshot.moment.point => return None,
        0 => "from the input".to_owned(),
        number => format!("from step {number}"),
    };
    Some(html! { <span class="badge" title="Run again to see this step">{ text }</span> })
}

fn details(ending: &RunEnding, guide: &Guide) -> Html {
    match ending {
        RunEnding::Fault(fault) | RunEnding::CannotRun(fault) => fault_details(fault, guide),
        RunEnding::Returned(returned) => {
            let value = Some(returned.value.clone()).filter(|value| !value.is_empty());
            let arrays = returned
                .arrays
                .iter()
                .map(|(name, held)| format!("{name} = {held}"));
            let text = Vec::from_iter(value.into_iter().chain(arrays)).join("\n");
            html! { if !text.is_empty() { <pre class="run-output returned">{ text }</pre> } }
        }
        _ => Html::default(),
    }
}

fn fault_details(fault: &FaultReport, guide: &Guide) -> Html {
    let calls = fault.stack.chunk_by(PartialEq::eq);
    let calls = calls.map(|same| guide.button(&same[0], same.len()));
    let note = |(note, spot): &(String, Spot)| {
        html! { <><p class="run-note">{ sentence(note) }</p>{ guide.button(spot, 1) }</> }
    };
    let left_off = words::counted(fault.calls_left_off as u64, "earlier call");
    html! {
        <div class="fault">
            <p class="fault-message">{ sentence(&fault.error.message) }</p>
            { for calls }
            if fault.calls_left_off > 0 { <p class="run-note">{ format!("…and {left_off}.") }</p> }
            { for fault.notes.iter().map(note) }
        </div>
    }
}

/// Leads from an instruction of the run to its line.
#[derive(Clone)]
struct Guide {
    session: Session,
    selection: SelectionHandle,
    /// Where the run began, if that is still part of the history.
    point: Option<Point>,
}

impl Guide {
    fn button(&self, spot: &Spot, repeats: usize) -> Html {
        let (guide, target) = (self.clone(), spot.clone());
        html! {
            <button type="button" class="fault-spot" title="Show this line in the IR"
                disabled={self.point.is_none()} onclick={move |_| guide.lead_to(&target)}>
                <code class="tok-global">{ &spot.function }</code>
                <code class="clipped">{ &spot.instruction }</code>
                if repeats > 1 { <span class="run-note">{ format!("×{repeats}") }</span> }
            </button>
        }
    }

    /// An instruction with no result cannot be selected, so its block is.
    fn lead_to(&self, spot: &Spot) {
        let name = spot.value.as_ref().unwrap_or(&spot.block);
        let entity = Entity {
            source: spot.place,
            ..Entity::new(Some(&spot.function), name)
        };
        let (guide, function) = (self.clone(), spot.function.clone());
        self.session.spawn(async move |session| {
            if let Some(point) = guide
                .point
                .filter(|&point| point != session.snapshot().moment.point)
            {
                session.go(Move::To(point));
                // Arriving turns to the step's function, so it must come first. The move is sent
                // once this task yields, and requests are answered in order.
                TimeoutFuture::new(0).await;
                let (moves, scope) = (Vec::new(), session.snapshot().scope());
                let _ = session
                    .client()
                    .ask(&Go {
                        filter: Default::default(),
                        moves,
                        scope,
                        horizon: None,
                    })
                    .await;
            }
            session.look_at(Some(function));
            session.show(&ir::VIEW);
            guide.selection.dispatch(Pointing::Select(Some(entity)));
        });
    }
}

fn output(session: &Session, title: &'static str, tail: &Tail, whole: Fetch) -> Option<Html> {
    if tail.text.is_empty() {
        return None;
    }
    let left_out = words::counted(tail.bytes_left_out as u64, "byte");
    Some(html! {
        <div>
            <h3 class="run-heading">{ title }</h3>
            if tail.bytes_left_out > 0 {
                <p class="run-note">
                    { format!("The first {left_out} are not shown. ") }
                    <button type="button" class="link" onclick={download(session, "output.txt", whole)}>{ "Download it all" }</button>
                </p>
            }
            <Terminal {title} text={tail.text.clone()} />
        </div>
    })
}

#[derive(PartialEq, Properties)]
struct TerminalProps {
    title: &'static str,
    text: AttrValue,
}

/// Keeps the end of the text in view as it grows.
#[component]
fn Terminal(props: &TerminalProps) -> Html {
    let node = use_node_ref();
    let scrolled = node.clone();
    use_effect_with(props.text.clone(), move |_| {
        if let Some(element) = scrolled.cast::<Element>() {
            element.set_scroll_top(element.scroll_height());
        }
    });
    html! {
        <pre class="run-output" ref={node} tabindex="0" role="group" aria-label={props.title}>{ &props.text }</pre>
    }
}

fn busiest(session: &Session, functions: &[FunctionCount]) -> Option<Html> {
    let most = functions.first()?.instructions.max(1);
    let row = |function: &FunctionCount| {
        let name = function.name.clone();
        let heat = format!(
            "--heat: {:.0}%",
            100.0 * function.instructions as f64 / most as f64
        );
        html! {
            <tr>
                <td>
                    <button type="button" class="tok-global clipped" title="Show this function"
                        onclick={session.on(move |session| session.look_at(Some(name.clone())))}>
                        { &function.name }
                    </button>
                </td>
                <td>{ words::number(function.calls) }</td>
                <td class="heated" style={heat}>{ words::number(function.instructions) }</td>
            </tr>
        }
    };
    let unlisted = functions.len().saturating_sub(MOST_FUNCTIONS_LISTED) as u64;
    Some(html! {
        <div>
            <table class="run-functions">
                <thead class="run-heading">
                    <tr><th>{ "Function" }</th><th>{ "Calls" }</th><th>{ "Instructions" }</th></tr>
                </thead>
                <tbody>{ for functions.iter().take(MOST_FUNCTIONS_LISTED).map(row) }</tbody>
            </table>
            if unlisted > 0 { <p class="run-note">{ format!("…and {}.", words::counted(unlisted, "quieter function")) }</p> }
        </div>
    })
}
