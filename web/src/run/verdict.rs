//! The behaviour check's verdict: in full in the Run view, and as marks in the history.

use passwalk_core::playground::Point;
use passwalk_core::playground::check::{CheckReport, Conduct, Verdict, WrongStep};
use web_sys::MouseEvent;
use yew::prelude::*;

use super::monitor::{Subject, use_check, use_monitor};
use super::numbers;
use super::tasks::show_wrong_step;
use crate::reduce::{Failure, ReduceButton};
use crate::session::{Session, use_session, use_snapshot};
use crate::view::ViewId;
use crate::widgets::Icon;
use crate::widgets::words;

const DOTS: Icon = Icon("M3.5 8v.1M8 8v.1M12.5 8v.1");

/// The verdict's class and its icon.
fn look(verdict: Verdict) -> (&'static str, Icon) {
    match verdict {
        Verdict::Checking => ("checking", DOTS),
        Verdict::Same => ("same", Icon::CHECK),
        Verdict::Differs => ("differs", Icon::CLOSE),
        Verdict::OriginalFaults => ("faults", Icon::ALERT),
        _ => ("unchecked", Icon::MINUS),
    }
}

/// A phrase of the core's, made to stand alone.
pub fn sentence(phrase: &str) -> String {
    let mut characters = phrase.trim_end_matches('.').chars();
    let first = characters.next().map(|first| first.to_ascii_uppercase());
    first.into_iter().chain(characters).chain(['.']).collect()
}

#[component]
pub fn CheckPanel() -> Html {
    let (session, snapshot, monitor) = (use_session(), use_snapshot(), use_monitor());
    let report = use_check();
    let is_off = monitor.results.skips_check;
    let (verdict, text) = match &report {
        _ if is_off => (
            Verdict::NotChecked,
            "The behaviour check is off.".to_owned(),
        ),
        _ if monitor.results.fatal == Some(Subject::of(&snapshot)) => (
            Verdict::NotChecked,
            "Not checked: the run stopped the compiler.".to_owned(),
        ),
        Some(report) => (report.verdict, headline(report)),
        None if snapshot.is_out_of_date() => (
            Verdict::NotChecked,
            "Not checked: the source has not been read.".to_owned(),
        ),
        None => (Verdict::Checking, "Checking each pass…".to_owned()),
    };
    let (class, icon) = look(verdict);
    let wrong_step = report
        .as_ref()
        .and_then(|report| report.wrong_step.as_ref());
    let remarks = report.iter().flat_map(|report| &report.remarks);
    let remark =
        |remark: &String| html! { <p class="run-note check-remark">{ sentence(remark) }</p> };
    html! {
        <section class={classes!("check", class)} aria-label="Behaviour check">
            <div class="check-head">
                { icon.draw() }
                <p class="check-summary">{ text }</p>
                if wrong_step.is_some() { <ReduceButton failure={Failure::Check} view={ViewId::Run} /> }
                <label class="check-switch" title="Run the program after each pass, and compare">
                    <input type="checkbox" checked={!is_off}
                        onchange={monitor.on(|results| results.skips_check = !results.skips_check)} />
                    { "Check" }
                </label>
            </div>
            { wrong_step.map(|step| comparison(&session, step)) }
            { for remarks.map(remark) }
        </section>
    }
}

fn headline(report: &CheckReport) -> String {
    match (&report.wrong_step, report.verdict) {
        (Some(step), _) => format!("{} changes the behaviour.", step.pass),
        (_, Verdict::Checking) => format!(
            "Checking each pass… {} into a run.",
            words::counted(report.progress, "instruction")
        ),
        (_, Verdict::Same) => "Same on this input after the passes.".to_owned(),
        _ => sentence(&report.summary),
    }
}

fn comparison(session: &Session, step: &WrongStep) -> Html {
    let point = step.point;
    let place = step
        .function
        .as_ref()
        .map(|function| format!(" in {function}"));
    let label = format!(
        "Step {}: {}{}",
        step.number,
        step.title,
        place.unwrap_or_default()
    );
    html! {
        <>
            <button type="button" class="link check-step" title="Go to this step"
                onclick={session.on(move |session| show_wrong_step(session, point))}>
                { label }
            </button>
            <div class="conducts">
                { conduct("Before this step", &step.before, &step.stream) }
                { conduct("After it", &step.after, &step.stream) }
            </div>
        </>
    }
}

fn conduct(when: &str, conduct: &Conduct, stream: &str) -> Html {
    let line = |(number, text): &(u32, String)| {
        let differs = conduct.differing_line == Some(*number);
        html! {
            <div class={classes!(differs.then_some("differing"))} data-line={number.to_string()}>{ text }</div>
        }
    };
    html! {
        <div class="conduct">
            <p><b>{ when }</b>{ format!(" the program {}", conduct.ending) }</p>
            if !conduct.lines.is_empty() {
                <div class="conduct-lines" role="group" aria-label={sentence(stream)} title={sentence(stream)}>
                    { for conduct.lines.iter().map(line) }
                </div>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct RowVerdictProps {
    pub point: Point,
}

/// For a row of the history: the input's or a pass's executed instructions and verdict, or the mark
/// of the wrong step.
#[component]
pub fn RowVerdict(props: &RowVerdictProps) -> Html {
    let (session, point) = (use_session(), props.point);
    let Some(report) = use_check() else {
        return Html::default();
    };
    let checked = point.pass.and_then(|pass| report.passes.get(pass as usize));
    let wrong_point = checked.and_then(|checked| checked.wrong_since);
    if point.step.is_some() {
        return html! {
            if wrong_point == Some(point) {
                <span class="badge wrong" title="This step changes the behaviour">{ "wrong" }</span>
            }
        };
    }
    let Some((executed, verdict, summary)) = standing(&report, point.pass) else {
        return Html::default();
    };
    let onclick = session.callback(move |session, event: MouseEvent| match wrong_point {
        Some(wrong_point) => {
            event.stop_propagation();
            show_wrong_step(session, wrong_point);
        }
        None => session.show(&super::VIEW),
    });
    let count = executed.map(|count| format!("Executes {}.", words::counted(count, "instruction")));
    let title = Vec::from_iter(count.into_iter().chain(summary)).join(" ");
    let (class, icon) = verdict.map(look).unzip();
    html! {
        <button type="button" class={classes!("row-verdict", class)} tabindex="-1"
            {title} {onclick}>
            if point.pass.is_none() && executed.is_some() { <span>{ "executes" }</span> }
            <span class="row-executed">{ executed.map(numbers::short) }</span>
            { icon.unwrap_or(Icon("")).draw() }
        </button>
    }
}

/// The instructions executed after a pass, or by the input, and what the check says of that row.
fn standing(
    report: &CheckReport,
    pass: Option<u32>,
) -> Option<(Option<u64>, Option<Verdict>, Option<String>)> {
    match (pass, report.executed_at_start) {
        (None, Some(executed)) => Some((Some(executed), None, None)),
        (None, None) => Some((None, Some(report.verdict), Some(headline(report)))),
        (Some(pass), _) => {
            let checked = report.passes.get(pass as usize)?;
            Some((
                checked.executed,
                Some(checked.verdict),
                Some(sentence(&checked.summary)),
            ))
        }
    }
}
