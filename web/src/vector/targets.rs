//! The verdict on each of the function's seeds, under all three targets.

use passwalk_core::playground::vector::TargetRow;
use passwalk_core::playground::{Outcome, Plan, Target};
use yew::prelude::*;

use super::VerdictsOf;
use crate::session::{use_session, use_snapshot};
use crate::worker::use_query;

#[component]
pub fn Targets() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let rows = use_query(snapshot.function.clone().map(VerdictsOf));
    let Some(rows) = rows.filter(|rows| !rows.is_empty()) else {
        return Html::default();
    };
    let heading = |&target: &Target| {
        let onclick = session.on(move |session| {
            let mut plan = Plan::clone(&session.snapshot().document.plan);
            plan.target = target;
            session.set_plan(plan, None);
        });
        let pressed = (snapshot.document.plan.target == target).to_string();
        html! { <th scope="col"><button type="button" aria-pressed={pressed} title="Use this target" {onclick}>{ target.to_string().to_uppercase() }</button></th> }
    };
    let row = |row: &TargetRow| {
        html! {
            <tr><th scope="row">{ row.title.trim_start_matches("vectorize ") }</th>{ for row.verdicts.iter().map(cell) }</tr>
        }
    };
    html! {
        <section>
            <h3>{ "Under each target" }</h3>
            <table class="targets">
                <thead><tr><td />{ for Target::ALL.iter().map(heading) }</tr></thead>
                <tbody>{ for rows.iter().map(row) }</tbody>
            </table>
        </section>
    }
}

fn cell(verdict: &Option<(Outcome, u32, u32)>) -> Html {
    let costed = |decision: &'static str, scalar: u32, vector: u32| {
        html! { <td><span class={classes!("decision", decision)}>{ decision }</span><small>{ format!("{scalar} → {vector}") }</small></td> }
    };
    match *verdict {
        Some((Outcome::Kept, scalar, vector)) => costed("accept", scalar, vector),
        Some((Outcome::Reverted, scalar, vector)) => costed("revert", scalar, vector),
        Some(_) => html! { <td>{ "not legal" }</td> },
        None => html! { <td title="Not tried under this target">{ "–" }</td> },
    }
}
