//! The verdict on each of the function's seeds, or on each width of its loops, under all three targets.

use passwalk_core::playground::vector::TargetRow;
use passwalk_core::playground::{Action, Outcome, Plan, Target};
use yew::prelude::*;

use super::{Vectorizer, VerdictsOf};
use crate::session::{plans, use_session, use_snapshot};
use crate::worker::use_history_query;

const MOST_ROWS: usize = 60;

#[derive(PartialEq, Properties)]
pub struct TargetsProps {
    pub vectorizer: Vectorizer,
    /// Shows only the rows of this block.
    #[prop_or_default]
    pub block: Option<String>,
}

#[component]
pub fn Targets(
    &TargetsProps {
        vectorizer,
        ref block,
    }: &TargetsProps,
) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let pass = snapshot.moment.point.pass;
    let query = snapshot
        .function
        .clone()
        .map(|it| VerdictsOf(vectorizer, it, pass));
    let rows = use_history_query(query).latest;
    let rows = rows.iter().flat_map(|rows| rows.iter());
    let rows = Vec::from_iter(
        rows.filter(|row| block.is_none() || row.block == *block)
            .cloned(),
    );
    if rows.is_empty() {
        return Html::default();
    }
    let (title, refusal) = match vectorizer {
        Vectorizer::Loops => ("Each width under each target", "refused"),
        Vectorizer::Slp => ("Each seed under each target", "not legal"),
    };
    if snapshot.horizon().is_some() {
        return html! {
            <p class="hint">{ "The verdict under each target shows once the lesson's questions are answered." }</p>
        };
    }
    let heading = |&target: &Target| {
        let onclick = session.on(move |session| {
            let mut plan = Plan::clone(&session.snapshot().document.plan);
            plan.target = target;
            session.set_plan(plan, None);
        });
        let pressed = (snapshot.document.plan.target == target).to_string();
        html! { <th scope="col"><button type="button" aria-pressed={pressed} title="Use this target" {onclick}>{ target.to_string().to_uppercase() }</button></th> }
    };
    let place = |index: usize| match vectorizer {
        Vectorizer::Loops => rows[index].block.clone().filter(|_| block.is_none()),
        Vectorizer::Slp => distinction(&rows, index),
    };
    let row = |(index, row): (usize, &TargetRow)| {
        html! {
            <tr>
                <th scope="row">
                    { &row.seed }
                    { place(index).map(|text| html! { <small>{ text }</small> }) }
                </th>
                { for row.verdicts.iter().map(|it| cell(it, refusal)) }
            </tr>
        }
    };
    let mut runs = plans::actions(&snapshot.document.plan)
        .iter()
        .filter_map(Action::as_pass);
    let has_choices = runs
        .any(|run| !run.vetoes.is_empty() || !run.forces.is_empty() || run.stop_after.is_some());
    html! {
        <section>
            <h3>{ title }</h3>
            <table class="targets">
                <thead><tr><td />{ for Target::ALL.iter().map(heading) }</tr></thead>
                <tbody>{ for rows.iter().enumerate().take(MOST_ROWS).map(row) }</tbody>
            </table>
            if rows.len() > MOST_ROWS {
                <p class="hint">{ format!("The first {MOST_ROWS} of {} rows.", rows.len()) }</p>
            }
            if has_choices {
                <p class="hint">{ "These are the vectorizer's own verdicts, with none of its steps vetoed or forced." }</p>
            }
        </section>
    }
}

/// What tells a seed from others that read alike.
fn distinction(rows: &[TargetRow], index: usize) -> Option<String> {
    let TargetRow { seed, block, .. } = &rows[index];
    let is_ambiguous = rows.iter().filter(|it| it.seed == *seed).count() > 1;
    let earlier = rows[..index]
        .iter()
        .filter(|it| (&it.seed, &it.block) == (seed, block));
    let block = block.as_ref().filter(|_| is_ambiguous)?;
    Some(match earlier.count() {
        0 => format!("in {block}"),
        earlier => format!("in {block}, number {}", earlier + 1),
    })
}

fn cell(verdict: &Option<(Outcome, u32, u32)>, refusal: &str) -> Html {
    let costed = |decision: &'static str, scalar: u32, vector: u32| {
        let costs = (scalar + vector > 0).then(|| format!("{scalar} → {vector}"));
        html! { <td><span class={classes!("decision", decision)}>{ decision }</span><small>{ costs }</small></td> }
    };
    match *verdict {
        Some((Outcome::Kept, scalar, vector)) => costed("accept", scalar, vector),
        Some((Outcome::Reverted, scalar, vector)) => costed("revert", scalar, vector),
        Some(_) => html! { <td>{ refusal }</td> },
        None => html! { <td title="Not tried under this target">{ "–" }</td> },
    }
}
