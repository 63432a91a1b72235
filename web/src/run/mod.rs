//! The Run view: the program's input, what it does at this step, and the behaviour check's verdict.
//! The counts and verdicts that other views show come from here too.

mod arguments;
mod counts;
mod files;
mod input;
mod monitor;
pub mod numbers;
mod outcome;
mod profiles;
mod queries;
mod reader;
mod tasks;
mod verdict;

use passwalk_core::playground::Plan;
use yew::prelude::*;

pub use counts::{CountsButton, LineCounts, use_counting, use_line_counts};
pub use files::{add_files, is_profile, open_profile};
pub use input::use_run_alone;
pub use monitor::Subject;
pub use numbers::short as short_count;
pub use queries::{QUERIES, count_for_a_slice};
pub use tasks::Provider;
pub use verdict::{RowVerdict, sentence};

use crate::session::{Session, use_snapshot};
use crate::view::{StateFormat, View, ViewId};
use crate::widgets::Empty;

pub const VIEW: View = View {
    id: ViewId::Run,
    title: "Run",
    states: &[StateFormat::of::<bool>(counts::COUNTS_KEY)],
    render: || html! { <RunView /> },
};

#[component]
fn RunView() -> Html {
    let snapshot = use_snapshot();
    if !snapshot.has_result {
        return html! {
            <Empty title="There is nothing to run yet" hint="Once the source can be read, it can be run at any step." />
        };
    }
    html! {
        <div class="run-view">
            <verdict::CheckPanel />
            <input::InputForm key={snapshot.edition} />
            <outcome::Outcome />
            <files::Files />
        </div>
    }
}

/// The program's input is part of the recipe, so a change to it is stored and checked like any other.
fn edit_plan(session: &Session, edit: impl FnOnce(&mut Plan)) {
    let mut plan = Plan::clone(&session.snapshot().document.plan);
    edit(&mut plan);
    session.set_plan(plan, None);
}
