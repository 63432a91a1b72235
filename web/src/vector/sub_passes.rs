//! The vectorizer's own pipeline, as text.

use passwalk_core::playground::Plan;
use passwalk_core::playground::vector::SUB_PASSES_OPTION;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::session::{Session, use_session, use_snapshot};

#[component]
pub fn SubPasses() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (option, default) = SUB_PASSES_OPTION;
    let chosen = snapshot.document.plan.options.get(option).cloned();
    let field = use_node_ref();
    // The field is set only when the option changes, so that drawing again never undoes typing.
    use_effect_with((field.clone(), chosen.clone()), move |(field, chosen)| {
        if let Some(field) = field.cast::<HtmlInputElement>() {
            field.set_value(chosen.as_deref().unwrap_or(default));
        }
    });
    let onchange = session.callback(|session, event: Event| {
        set(
            session,
            &event.target_unchecked_into::<HtmlInputElement>().value(),
        )
    });
    html! {
        <section>
            <h3>
                <label for="sub-passes">{ "Sub-passes" }</label>
                if chosen.is_some() {
                    <button type="button" class="link" onclick={session.on(|session| set(session, ""))}>{ "Reset" }</button>
                }
            </h3>
            <input id="sub-passes" class="field" ref={field} spellcheck="false" {onchange} />
        </section>
    }
}

/// Nothing, or the default, takes the option out.
fn set(session: &Session, text: &str) {
    let (option, default) = SUB_PASSES_OPTION;
    let mut plan = Plan::clone(&session.snapshot().document.plan);
    match text.trim() {
        text if text.is_empty() || text == default => plan.options.remove(option),
        text => plan.options.insert(option.to_owned(), text.to_owned()),
    };
    session.set_plan(plan, None);
}
