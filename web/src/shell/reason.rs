//! What happened at the cursor and why, with the buttons that start a branch from there.

use passwalk_core::playground::{Fork, Moment, Outcome, Token};
use yew::prelude::*;

use crate::selection::Entity;
use crate::session::{Session, Snapshot, use_session, use_snapshot};
use crate::source;
use crate::widgets::{Icon, tokens, words};

#[component]
pub fn Reason() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let moment = &snapshot.moment;
    let text = match moment.point.pass {
        _ if !snapshot.has_result => Html::default(),
        None => invitation(moment),
        Some(_) => explanation(
            moment,
            moment
                .site
                .map(|it| source::link_to(&session, &snapshot, it)),
        ),
    };
    html! {
        <div class="reason">
            <div class="reason-text" aria-live="polite">{ text }</div>
            <div class="reason-actions">
                if snapshot.embed.is_some() {
                    <crate::share::OpenInFull />
                } else {
                    { fork_buttons(&session, &snapshot) }
                }
            </div>
        </div>
    }
}

fn invitation(moment: &Moment) -> Html {
    let hint = match moment.step_count {
        0 => html! { "The pipeline takes no step here. Add a pass to it, above." },
        _ => {
            html! { <>{ "Press " }<kbd>{ "→" }</kbd>{ " to see the first rewrite, and why it is made." }</> }
        }
    };
    html! {
        <>
            <div class="reason-head"><h2>{ "The input, before any pass" }</h2></div>
            <p class="why">{ hint }</p>
        </>
    }
}

/// `site` leads to the line of the user's pass that took the step.
fn explanation(moment: &Moment, site: Option<Html>) -> Html {
    let function = moment.function.as_deref();
    let sentence = |words: &[Token]| tokens(words, |name| Entity::new(function, name));
    let growth = i64::from(moment.size) - i64::from(moment.size_before);
    html! {
        <>
            <div class="reason-head">
                if moment.point.step.is_some() {
                    <span class="reason-pass">{ &moment.pass }</span>
                }
                <h2>{ sentence(&moment.title) }</h2>
                { words::outcome(moment.outcome) }
                { words::growth(growth) }
                <crate::proof::StepVerdict />
                { site }
                <span class="reason-extent">{ extent(moment) }</span>
            </div>
            <p class="why">{ sentence(&moment.why) }</p>
        </>
    }
}

/// What this did to the cost, how much of the journal it is, and how many checkpoints are open.
fn extent(moment: &Moment) -> String {
    let cost = match moment.cost_growth {
        0 => None,
        ..0 => Some(format!(
            "cost −{}",
            words::number(moment.cost_growth.unsigned_abs())
        )),
        _ => Some(format!(
            "cost +{}",
            words::number(moment.cost_growth.unsigned_abs())
        )),
    };
    let changes = match (moment.point.change, moment.changes) {
        (Some(index), count) => Some(format!("change {} of {count}", index + 1)),
        (None, 0) => None,
        (None, count) => Some(words::counted(count, "change")),
    };
    let checkpoints = words::counted(moment.checkpoints, "open checkpoint");
    let checkpoints = (moment.checkpoints > 0).then_some(checkpoints);
    Vec::from_iter([cost, changes, checkpoints].into_iter().flatten()).join(" · ")
}

fn fork_buttons(session: &Session, snapshot: &Snapshot) -> Html {
    let moment = &snapshot.moment;
    let button = |fork, icon: Icon, label, title| {
        let onclick = session.on(move |session| session.fork(fork));
        let disabled = !(snapshot.can_branch() && moment.forks.contains(&fork));
        html! {
            <button type="button" class="button" {title} {disabled} {onclick}>
                { icon.draw() }{ label }
            </button>
        }
    };
    let verdict = match (moment.forks.contains(&Fork::Force), moment.outcome) {
        (true, Outcome::Vetoed) => button(Fork::Force, Icon::CHECK, "Allow", ALLOW),
        (true, _) => button(Fork::Force, Icon::CHECK, "Force", FORCE),
        (false, _) => button(Fork::Veto, Icon::BAN, "Veto", VETO),
    };
    let roll_back = button(Fork::RollBack, Icon::UNDO, "Roll back to here", ROLL_BACK);
    html! { <>{ roll_back }{ verdict }</> }
}

const ROLL_BACK: &str = "Start a branch that ends here, to run other passes on. The rest is kept.";
const VETO: &str = "Start a branch in which this step is refused and the pipeline carries on";
const FORCE: &str = "Start a branch in which this step is kept, whatever it costs";
const ALLOW: &str = "Lift the veto on this step";
