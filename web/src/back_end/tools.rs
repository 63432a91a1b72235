//! Above the Back end view: the allocator, the scheduler, and the number of registers.

use passwalk_core::playground::machine::{REGISTER_COUNTS, REGISTERS_OPTION};
use passwalk_core::playground::{Action, Plan};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::session::{Session, plans};

const SCHEDULER: &str = "machine-scheduler";

/// The name on each button, and its pass.
const ALLOCATORS: [(&str, &str); 3] = [
    ("Colouring", "regalloc<coloring>"),
    ("Linear scan", "regalloc<linear-scan>"),
    ("regalloc2", "regalloc"),
];

pub fn bar(session: &Session, plan: &Plan, compares: bool, compare: Callback<MouseEvent>) -> Html {
    let actions = plans::actions(plan);
    let has = |pass: &str| actions.iter().any(|it| name(it) == pass);
    let button = |label: &'static str, is_pressed: bool, onclick| {
        html! { <button type="button" aria-pressed={is_pressed.to_string()} {onclick}>{ label }</button> }
    };
    let choices = ALLOCATORS.into_iter().chain([("Schedule", SCHEDULER)]);
    let choices = choices.map(|(label, pass)| {
        let is_pressed = has(pass) || (pass == "regalloc" && has("codegen"));
        button(label, is_pressed, session.on(move |it| choose(it, pass)))
    });
    let [fewest, most] = REGISTER_COUNTS.map(|it| it.to_string());
    let count = plan.options.get(REGISTERS_OPTION).unwrap_or(&most).clone();
    let onchange = session.callback(|session, event: Event| {
        let count = event.target_unchecked_into::<HtmlInputElement>().value();
        let mut plan = Plan::clone(&session.snapshot().document.plan);
        plan.options.insert(REGISTERS_OPTION.to_owned(), count);
        session.set_plan(plan, None);
    });
    html! {
        <div class="assembly-tools back-end-tools" key="tools">
            <div class="choices" role="group" aria-label="Passes">{ choices.collect::<Html>() }</div>
            <div class="choices">{ button("Compare", compares, compare) }</div>
            <label for="registers">{ format!("Registers: {count}") }</label>
            <input id="registers" type="range" min={fewest} max={most} value={count} {onchange} />
        </div>
    }
}

fn name(action: &Action) -> &str {
    action.as_pass().map_or("", |run| &run.name)
}

/// Spells the back end out, with this allocator in it, or with the scheduler put in or taken out.
fn choose(session: &Session, pass: &str) {
    let plan = plans::edited(&session.snapshot().document.plan, |actions| {
        let stage = |action: &Action| {
            let stages = ["codegen", "x86-isel", SCHEDULER, "regalloc", "prologepilog"];
            stages
                .iter()
                .position(|it| name(action).split('<').next() == Some(it))
        };
        let is_later = |it: &Action| stage(it).is_some() || name(it) == "machine-outliner";
        let place = actions.iter().position(is_later).unwrap_or(actions.len());
        let defaults = ["x86-isel", "regalloc", "prologepilog"].map(Action::pass);
        let [first, allocator, last] = defaults;
        let mut wanted = [None, Some(first), None, Some(allocator), Some(last)];
        for action in actions.extract_if(.., |it| stage(it).is_some()) {
            let index = stage(&action).unwrap_or_default();
            wanted[index] = Some(action).filter(|_| index > 0);
        }
        match pass {
            SCHEDULER => wanted[2] = wanted[2].is_none().then(|| Action::pass(pass)),
            _ => wanted[3] = Some(Action::pass(pass)),
        }
        actions.splice(place..place, wanted.into_iter().flatten());
    });
    session.set_plan(plan, None);
}
