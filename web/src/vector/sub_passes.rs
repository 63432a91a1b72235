//! The vectorizer's own pipeline, as text.

use passwalk_core::playground::Plan;
use passwalk_core::playground::vector::SUB_PASSES_OPTION;
use yew::prelude::*;

use crate::session::{Session, use_session, use_snapshot, use_typing};

#[component]
pub fn SubPasses() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let (option, default) = SUB_PASSES_OPTION;
    let chosen = snapshot.document.plan.options.get(option).cloned();
    let typing = use_typing(session.callback(|session, text: String| set(session, &text)));
    let stored = || chosen.clone().unwrap_or(default.to_owned()).into();
    let value = typing.text().unwrap_or_else(stored);
    html! {
        <section>
            <h3>
                <label for="sub-passes">{ "Sub-passes" }</label>
                if chosen.is_some() {
                    <button type="button" class="link" onclick={session.on(|session| set(session, ""))}>{ "Reset" }</button>
                }
            </h3>
            <input id="sub-passes" class="field" spellcheck="false" {value}
                oninput={typing.on_input()} onchange={typing.on_finish()} onblur={typing.on_finish()} />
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
