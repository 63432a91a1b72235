//! The Proof view: the verdict on the step at the cursor, on all the others, on `@src` against `@tgt`,
//! and on the user's rules. The marks that other parts of the page show come from here too.

mod between;
mod card;
mod findings;
mod marks;
mod queries;

use passwalk_core::playground::proofs::{NamedProof, Verdict};
use passwalk_core::playground::{Move, Outcome, Point};
use yew::prelude::*;

pub use self::between::Between;
use self::card::Card;
pub use self::findings::Provider;
use self::findings::{Findings, MOST_INSTRUCTIONS, Prover, use_prover};
pub use self::marks::{RowMark, StepVerdict};
use self::queries::Job;
pub use self::queries::QUERIES;
use crate::reduce::{Failure, ReduceButton};
use crate::run::sentence;
use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::view::{View, ViewId};
use crate::widgets::{Empty, plain_text, words};

pub const VIEW: View = View {
    id: ViewId::Proof,
    title: "Proof",
    states: &[],
    render: || html! { <ProofView /> },
};

fn show_step(session: &Session, point: Point) {
    session.go(Move::To(point));
    session.show(&VIEW);
}

fn stopped(trouble: &str) -> String {
    sentence(&format!("the prover has stopped: {trouble}"))
}

#[component]
fn ProofView() -> Html {
    let (session, snapshot, prover) = (use_session(), use_snapshot(), use_prover());
    if !snapshot.has_result {
        return html! { <Empty title="There is nothing to prove yet" hint="Once the source can be read, each step is proved for all inputs." /> };
    }
    let is_on = prover.is_on(&snapshot);
    let findings = Some(&*prover).filter(|it| it.are_current(&snapshot));
    html! {
        <div class="proof-view" tabindex="0" role="group" aria-label="Proofs">
            <div class="proof-head">
                <div class="proof-tally">{ tally(&session, &snapshot, findings, is_on) }</div>
                { switch(&prover, is_on) }
            </div>
            if let Some(findings) = findings {
                { cards(findings, |job| matches!(job, Job::Pair(_))) }
                { at_cursor(&snapshot, findings, is_on) }
                { rules(findings) }
            }
        </div>
    }
}

fn switch(prover: &Prover, is_on: bool) -> Html {
    let prover = prover.clone();
    let onchange = move |_| prover.dispatch(Box::new(move |it| it.wish = Some(!is_on)));
    html! {
        <label class="check-switch" title="Prove each step for all inputs, in the background">
            <input type="checkbox" checked={is_on} {onchange} />{ "Prove" }
        </label>
    }
}

/// How many steps have each verdict. Each count leads to the next step that has it.
fn tally(session: &Session, snapshot: &Snapshot, findings: Option<&Findings>, is_on: bool) -> Html {
    let findings = match findings {
        Some(Findings {
            trouble: Some(trouble),
            ..
        }) => return stopped(trouble).into(),
        Some(findings) => findings,
        None if is_on && snapshot.is_out_of_date() => {
            return "Nothing is proved until the source has been read.".into();
        }
        None if is_on => return "Proving…".into(),
        None if snapshot.moment.size <= MOST_INSTRUCTIONS => return "The prover is off.".into(),
        None => {
            return "The prover is off. On a program this large, it takes much time and memory."
                .into();
        }
    };
    // While a lesson's question is open, the steps ahead are secret.
    let order = |point: Point| (point.pass, point.step);
    let here = order(snapshot.moment.point);
    let steps = Vec::from_iter(
        findings
            .steps()
            .filter(|it| snapshot.horizon().is_none() || order(it.0) <= here),
    );
    let count = |verdict: Verdict| {
        let points = Vec::from_iter(
            steps
                .iter()
                .filter(|it| it.1 == Some(verdict))
                .map(|it| it.0),
        );
        let next = *points
            .iter()
            .find(|&&it| order(it) > here)
            .or(points.first())?;
        Some(html! {
            <button key={verdict.to_string()} type="button" title={format!("Go to the next step that is {verdict}")} onclick={session.on(move |it| show_step(it, next))}>
                { words::number(points.len() as u64) }{ " " }{ marks::word(verdict) }
            </button>
        })
    };
    let waiting = steps.iter().filter(|it| it.1.is_none()).count() as u64;
    html! {
        <>
            { for [Verdict::Wrong, Verdict::Proved, Verdict::Bounded, Verdict::Unknown].into_iter().filter_map(count) }
            if waiting > 0 { <span class="hint">{ format!("{} to go", words::counted(waiting, "step")) }</span> }
            if steps.is_empty() { <span class="hint">{ "No step to prove." }</span> }
        </>
    }
}

fn at_cursor(snapshot: &Snapshot, findings: &Findings, is_on: bool) -> Html {
    let moment = &snapshot.moment;
    let hint = match findings.of_step(moment.whole_step) {
        Some(proof) => {
            let title = (moment.point == moment.whole_step)
                .then(|| format!(": {}", plain_text(&moment.title)));
            let name = format!("Step {}{}", moment.step_number, title.unwrap_or_default());
            let failure = Failure::Proof {
                pass: moment.point.pass.unwrap_or(0),
            };
            return html! {
                <Card {name} proof={proof.clone()}>
                    if proof.verdict == Verdict::Wrong { <ReduceButton {failure} view={ViewId::Proof} /> }
                </Card>
            };
        }
        None if findings.steps().next().is_none() => return Html::default(),
        None if moment.point.step.is_none() => {
            "Go to a step to see its verdict. Proved means that for all inputs, the new code does what the old did."
        }
        None if moment.outcome != Outcome::Kept => {
            "This step changed nothing, so there is nothing to prove."
        }
        None if is_on => "Proving this step…",
        None => "This step has not been proved.",
    };
    html! { <p class="hint proof-hint">{ hint }</p> }
}

fn cards(findings: &Findings, is_meant: fn(&Job) -> bool) -> Html {
    let card = |found: &NamedProof| html! { <Card name={found.name.clone()} proof={found.proof.clone()} /> };
    let each = |&job: &Job| match findings.of(job) {
        Some(found) => found.iter().map(card).collect(),
        None => html! { <p class="hint proof-hint">{ "Proving…" }</p> },
    };
    // Only the first that is not there yet says so.
    let jobs = Vec::from_iter(findings.jobs.iter().copied().filter(is_meant));
    let ready = jobs
        .iter()
        .take_while(|&&job| findings.of(job).is_some())
        .count();
    jobs.iter().take(ready + 1).map(each).collect()
}

fn rules(findings: &Findings) -> Html {
    let is_rule = |job: &Job| matches!(job, Job::Rule { .. });
    html! {
        if findings.jobs.iter().any(is_rule) {
            <h2 class="proof-heading">{ "Your rules" }</h2>
            { cards(findings, is_rule) }
        }
    }
}
