//! The pipeline bar: the current branch's passes, as chips or as the text that `opt` takes.

mod chips;
mod new_pass;
mod standing;
mod target;
mod text;
mod warnings;

use passwalk_core::playground::warnings::without_lapsed_choices;
use passwalk_core::playground::{Diagnostic, Move, PassInfo, Plan, Standing, catalog};
use yew::prelude::*;

pub use new_pass::start_script;

pub use standing::use_stand_in;
pub use target::TargetMenu;
pub use warnings::Warnings;

use crate::session::{Session, plans, use_session, use_snapshot};
use crate::widgets::{Choice, Icon, IconButton, Menu, Picker};

crate::queries! {
    standing::StandingOf => Standing, |snapshot, query| catalog::standing_of(snapshot, &query.0);
    warnings::BranchWarnings => (Vec<Diagnostic>, bool), |snapshot, _| warnings::of_branch(snapshot);
    warnings::WithoutLapsedChoices => Option<Plan>, |snapshot, _| without_lapsed_choices(snapshot);
}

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
            pick: session.on(move |session| add_pass(session, &name, Some(Move::End))),
            ..Choice::default()
        }
    };
    let passes = snapshot.passes.iter().map(choice);
    let choices: Vec<_> = passes.chain(new_pass::choices(&session)).collect();
    html! { <Picker placeholder="Find a pass" {choices} /> }
}

/// Adds a pass to the current branch, and then makes the move, if one is given.
pub fn add_pass(session: &Session, name: &str, landing: Option<Move>) {
    let snapshot = session.snapshot();
    let plan = plans::with_pass(&snapshot.document.plan, &snapshot.passes, name);
    session.set_plan(plan, landing);
}
