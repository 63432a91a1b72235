//! The head of the Compare view: what the two points are, their figures, and where they part.

use passwalk_core::playground::{Comparison, Move, Pin, Row, Side};
use yew::prelude::*;

use super::queries::{Compared, Executed};
use crate::session::{Session, plans, use_session};
use crate::widgets::hoverable_tokens;
use crate::widgets::words::number;
use crate::widgets::words::{self, counted};
use crate::worker::use_query;

#[derive(PartialEq, Properties)]
pub struct SummaryProps {
    pub pin: Option<Pin>,
    pub pin_here: Callback<MouseEvent>,
}

#[component]
pub fn Summary(props: &SummaryProps) -> Html {
    let session = use_session();
    let answer = use_query(props.pin.map(Compared));
    let executed = use_executed(props.pin);
    let Some(Some(Comparison {
        sides: [pinned, here],
        shared_steps,
        differ_within_step,
        ..
    })) = answer.as_deref()
    else {
        return Html::default();
    };
    let pin = pinned.pin;
    let link = |label: &'static str, onclick: Callback<MouseEvent>| html! { <button type="button" class="link" {onclick}>{ label }</button> };
    let parting = match (&pinned.parting, &here.parting) {
        _ if *differ_within_step => "They are two moments of the same step.".to_owned(),
        (None, None) => "The same steps lead to both.".to_owned(),
        (None, Some(_)) => "The pin is on the way here.".to_owned(),
        (Some(_), None) => "This point is on the way to the pin.".to_owned(),
        _ if *shared_steps == 0 => "They part at once.".to_owned(),
        _ => format!(
            "They share {}, and then part.",
            counted(*shared_steps, "step")
        ),
    };
    html! {
        <div class="compared">
            <section>
                <h3>{ "Pinned" }{ link("Go there", session.on(move |session| go_to(session, pin))) }</h3>
                { side(&session, pinned, executed[0]) }
            </section>
            <section>
                <h3>{ "Here" }{ link("Pin this instead", props.pin_here.clone()) }</h3>
                { side(&session, here, executed[1]) }
            </section>
            <p class="compared-parting">{ parting }</p>
            { parting_step(&session, pinned) }
            { parting_step(&session, here) }
        </div>
    }
}

/// How many instructions the program runs on each side, once that is known.
#[hook]
fn use_executed(pin: Option<Pin>) -> [Option<u64>; 2] {
    let round = use_state(|| 0);
    let answer = use_query(pin.map(|pin| Executed { pin, round: *round }));
    let unfinished = answer
        .as_ref()
        .filter(|answer| answer.is_none())
        .map(std::rc::Rc::as_ptr);
    use_effect_with(unfinished, move |unfinished| {
        if unfinished.is_some() {
            round.set(*round + 1);
        }
    });
    answer.and_then(|answer| *answer).unwrap_or_default()
}

fn go_to(session: &Session, pin: Pin) {
    let mut plan = (*session.snapshot().document.plan).clone();
    plan.current = pin.branch;
    session.set_plan(plan, Some(Move::To(pin.point)));
}

fn side(session: &Session, side: &Side, executed: Option<u64>) -> Html {
    let plan = session.snapshot().document.plan.clone();
    let branch = (plan.branches.len() > 1)
        .then(|| format!(", on “{}”", plans::label(&plan, side.pin.branch)));
    let place = format!("{}{}", side.title, branch.unwrap_or_default());
    let figure = |label: &'static str, value: Option<u64>| {
        let shown = value.map_or("–".to_owned(), number);
        html! { <div><dd>{ shown }</dd><dt>{ label }</dt></div> }
    };
    html! {
        <>
            <p title={place.clone()}>{ place }</p>
            <dl>
                { figure("instructions", Some(side.size.into())) }
                { figure("cost", Some(side.cost)) }
                { figure("executed", executed) }
            </dl>
        </>
    }
}

fn parting_step(session: &Session, side: &Side) -> Html {
    let Some((
        pass,
        Row {
            point,
            title,
            function,
            outcome,
            ..
        },
    )) = &side.parting
    else {
        return html! { <p class="compared-step">{ "No further step." }</p> };
    };
    let pin = Pin::new(side.pin.branch, *point);
    html! {
        <button type="button" class="compared-step" onclick={session.on(move |session| go_to(session, pin))}>
            <span>{ pass }{ ": " }{ hoverable_tokens(title, function.as_deref()) }</span>{ words::outcome(*outcome) }
        </button>
    }
}
