//! A verdict in short: as a mark in the history, and as a word beside the step's reason.

use passwalk_core::playground::Point;
use passwalk_core::playground::proofs::Verdict;
use yew::prelude::*;

use super::findings::use_findings;
use crate::run::sentence;
use crate::session::{use_session, use_snapshot};
use crate::widgets::Icon;

/// None of them is a tick, which means "the same on this input".
fn icon(verdict: Verdict) -> Icon {
    match verdict {
        Verdict::Proved => Icon("M3.5 3 8 13.5 12.5 3M5.3 7h5.4"),
        Verdict::Bounded => Icon("M12 2.5 4 6.3l8 3.7M4 13.2h8"),
        Verdict::Unknown => Icon::HELP,
        Verdict::Wrong => Icon::ALERT,
    }
}

pub fn word(verdict: Verdict) -> Html {
    html! { <span class={classes!("proof-word", verdict.to_string())}>{ icon(verdict).draw() }{ verdict.to_string() }</span> }
}

#[derive(PartialEq, Properties)]
pub struct MarkProps {
    pub point: Point,
}

/// For a row of the history. A pass has a mark only if one of its steps is wrong.
#[component]
pub fn RowMark(props: &MarkProps) -> Html {
    let (session, findings) = (use_session(), use_findings());
    let Some(findings) = findings else {
        return Html::default();
    };
    let is_wrong_here = |&(point, verdict): &(Point, _)| {
        point.pass == props.point.pass && verdict == Some(Verdict::Wrong)
    };
    let point = props
        .point
        .step
        .map(|_| props.point)
        .or_else(|| Some(findings.steps().find(is_wrong_here)?.0));
    let Some((point, proof)) = point.and_then(|it| Some((it, findings.of_step(it)?))) else {
        return Html::default();
    };
    let title = sentence(&format!("{}: {}", proof.verdict, proof.reason));
    let onclick = session.callback(move |session, event: MouseEvent| {
        event.stop_propagation();
        super::show_step(session, point);
    });
    html! {
        <button type="button" class={classes!("proof-mark", proof.verdict.to_string())} tabindex="-1"
            aria-label={title.clone()} {title} {onclick}>
            { icon(proof.verdict).draw() }
        </button>
    }
}

/// The verdict on the step at the cursor.
#[component]
pub fn StepVerdict() -> Html {
    let (session, snapshot, findings) = (use_session(), use_snapshot(), use_findings());
    let proof = findings
        .as_ref()
        .and_then(|it| it.of_step(snapshot.moment.whole_step));
    let button = proof.map(|proof| {
        html! {
            <button type="button" class="proof-verdict" title={sentence(&proof.reason)}
                onclick={session.on(|session| session.show(&super::VIEW))}>
                { word(proof.verdict) }
            </button>
        }
    });
    button.unwrap_or_default()
}
