//! A banner for what the pipeline asks for and does not get, such as a veto that meets no step.

use std::rc::Rc;

use passwalk_core::playground::{Diagnostic, Plan, Snapshot, warnings};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::session::{Notice, Session, use_session, use_snapshot};
use crate::widgets::{Icon, words};
use crate::worker::use_history_query;

/// More would push the program off the screen.
const MOST_SHOWN: usize = 2;

/// The answer also says whether any are about vetoes or forces.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct BranchWarnings;

pub fn of_branch(snapshot: Snapshot) -> (Vec<Diagnostic>, bool) {
    let has_lapsed = warnings::without_lapsed_choices(snapshot).is_some();
    (warnings::all(snapshot), has_lapsed)
}

#[derive(Serialize, Deserialize)]
pub struct WithoutLapsedChoices;

#[component]
pub fn Warnings() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let answer = use_history_query(Some(BranchWarnings)).latest;
    let Some((warnings, has_lapsed)) = answer.as_deref().filter(|it| !it.0.is_empty()) else {
        return Html::default();
    };
    let sentence =
        |warning: &Diagnostic| html! { <>{ words::message(&warning.message) }{ " " }</> };
    let more = warnings.len().saturating_sub(MOST_SHOWN);
    html! {
        <div class="banner warning">
            { Icon::ALERT.draw() }
            <p>
                { for warnings.iter().take(MOST_SHOWN).map(sentence) }
                if more > 0 { { format!("And {more} more like these.") } }
            </p>
            if *has_lapsed {
                <button type="button" class="button" disabled={!snapshot.can_branch()}
                    title="Take what no longer applies out of this branch"
                    onclick={session.on(|it| it.spawn(remove_lapsed))}>{ "Remove" }</button>
            }
        </div>
    }
}

async fn remove_lapsed(session: Session) {
    let plan_now = |session: &Session| Rc::clone(&session.snapshot().document.plan);
    let before = plan_now(&session);
    if let Ok(Some(plan)) = session.ask(&WithoutLapsedChoices).await
        && plan_now(&session) == before
    {
        session.set_plan(plan, None);
        let after = plan_now(&session);
        let undo = session.on(move |session| {
            if plan_now(session) == after {
                session.set_plan(Plan::clone(&before), None);
            }
        });
        session.notify(Notice::undoable("Removed what no longer applies.", undo));
    }
}
