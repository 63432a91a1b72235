//! The menu that chooses the processor whose costs the passes weigh.

use passwalk_core::playground::{Plan, Target};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::session::{use_session, use_snapshot};

#[component]
pub fn TargetMenu() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let current = snapshot.document.plan.target;
    let select = use_node_ref();
    // Once the user has chosen, a browser no longer heeds the options' `selected` attributes.
    use_effect_with((select.clone(), current), |(select, current)| {
        if let Some(select) = select.cast::<HtmlSelectElement>() {
            select.set_value(&current.to_string());
        }
    });
    let onchange = session.callback(|session, event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        let mut targets = Target::ALL.iter();
        if let Some(&target) = targets.find(|target| target.to_string() == select.value()) {
            let mut plan = Plan::clone(&session.snapshot().document.plan);
            plan.target = target;
            session.set_plan(plan, None);
        }
    });
    let option = |target: &Target| {
        let name = target.to_string();
        html! { <option value={name.clone()}>{ name.to_uppercase() }</option> }
    };
    html! {
        <select class="button target-menu" ref={select} {onchange} aria-label="Target"
            title="The target: the instruction set and its costs">
            { for Target::ALL.iter().map(option) }
        </select>
    }
}
