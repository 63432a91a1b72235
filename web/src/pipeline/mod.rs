//! The pipeline bar: the current branch's passes, as chips or as the text that `opt` takes.

mod chips;
mod target;
mod text;

use passwalk_core::playground::{Action, Move, PassInfo};
use yew::prelude::*;

pub use target::TargetMenu;

use crate::session::{Session, plans, use_session, use_snapshot};
use crate::widgets::{Choice, Icon, IconButton, Menu, Picker};

#[component]
pub fn PipelineBar() -> Html {
    let is_text = use_state_eq(|| false);
    let toggle = {
        let is_text = is_text.clone();
        Callback::from(move |()| is_text.set(!*is_text))
    };
    let face = html! { <>{ Icon::PLUS.draw() }{ "Add pass" }</> };
    html! {
        <div class="pipeline" role="group" aria-label="Pipeline">
            if *is_text {
                <text::PipelineText on_done={&toggle} />
            } else {
                <chips::Chips />
            }
            <div class="pipeline-tools">
                if !*is_text {
                    <Menu {face} label="Add a pass to the end of the pipeline" class="pass-menu">
                        <Passes />
                    </Menu>
                }
                <IconButton icon={Icon::TEXT} label="Edit the pipeline as text" pressed={*is_text}
                    onclick={toggle.reform(|_| ())} />
            </div>
        </div>
    }
}

#[component]
fn Passes() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let choice = |pass: &PassInfo| {
        let name = pass.name.clone();
        Choice {
            group: pass.family.clone(),
            title: pass.name.clone(),
            detail: pass.summary.clone(),
            pick: session.on(move |session| add(session, &name)),
            ..Choice::default()
        }
    };
    let choices: Vec<_> = snapshot.passes.iter().map(choice).collect();
    html! { <Picker placeholder="Find a pass" {choices} /> }
}

/// Appends the pass, and shows the result. A change to the IR would drop the machine code, so a
/// pass that makes any goes before the back end.
fn add(session: &Session, name: &str) {
    const MACHINE: &str = "Machine code";
    let snapshot = session.snapshot();
    let is_of = |family: &str, name: &str| {
        let mut passes = snapshot.passes.iter();
        passes.any(|pass| pass.name == name && pass.family == family)
    };
    let changes_ir = !is_of(MACHINE, name) && !is_of("Utilities", name);
    let must_follow = |action: &&Action| {
        changes_ir
            && action
                .as_pass()
                .is_some_and(|run| is_of(MACHINE, &run.name))
    };
    let plan = plans::edited(&snapshot.document.plan, |actions| {
        let back_end = actions.iter().rev().take_while(must_follow).count();
        actions.insert(actions.len() - back_end, Action::pass(name));
    });
    session.set_plan(plan, Some(Move::End));
}
