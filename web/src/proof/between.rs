//! For the Compare view: a proof of one point against another, on request.

use passwalk_core::playground::Pin;
use passwalk_core::playground::proofs::{NamedProof, Verdict};
use yew::prelude::*;

use super::card::Card;
use super::findings::use_prover;
use super::marks;
use super::queries::Job;
use crate::session::use_snapshot;
use crate::widgets::words;

#[derive(PartialEq, Properties)]
pub struct BetweenProps {
    pub pin: Pin,
    pub here: Pin,
}

#[component]
pub fn Between(props: &BetweenProps) -> Html {
    let (snapshot, prover) = (use_snapshot(), use_prover());
    let jobs = [[props.pin, props.here], [props.here, props.pin]].map(Job::Between);
    let button = |job: Job, label: &'static str| {
        let prover = prover.clone();
        let onclick = move |_| {
            prover.dispatch(Box::new(move |it| {
                (it.wish, it.asked) = (Some(true), Some(job))
            }))
        };
        html! { <button type="button" class="link" {onclick}>{ label }</button> }
    };
    let asked = prover.asked.filter(|job| jobs.contains(job));
    let outcome = asked.map(|job| match prover.of(job).filter(|_| prover.are_current(&snapshot)) {
        Some(found) => verdicts(found),
        None => html! { <p>{ prover.trouble.as_deref().map_or("Proving…".to_owned(), super::stopped) }</p> },
    });
    html! {
        <div class="proof-between">
            <p>
                { button(jobs[0], "Prove that here refines the pin") }{ ", or " }{ button(jobs[1], "the other way round") }
            </p>
            <div role="status">{ outcome }</div>
        </div>
    }
}

fn verdicts(found: &[NamedProof]) -> Html {
    let mut open = Vec::from_iter(
        found
            .iter()
            .filter(|it| it.proof.verdict != Verdict::Proved),
    );
    open.sort_by_key(|it| std::cmp::Reverse(it.proof.verdict));
    let proved = (found.len() - open.len()) as u64;
    html! {
        <>
            if proved > 0 || found.is_empty() {
                <p>{ marks::word(Verdict::Proved) }{ format!(" {} of {}", words::number(proved), words::counted(found.len() as u64, "changed global")) }</p>
            }
            { for open.iter().map(|it| html! { <Card name={it.name.clone()} proof={it.proof.clone()} /> }) }
        </>
    }
}
