//! The Rollback view: the journal with its open checkpoints, and the audit of a rollback.

mod audit;
mod cases;
mod entry;
mod files;
mod journal;
mod queries;
mod sabotage;
mod transaction;

use passwalk_core::playground::Action;
use passwalk_core::playground::rollback::Sabotage;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

pub use queries::{QUERIES, RARE_QUERIES};

use crate::session::{Session, ViewState, plans, use_view_state};
use crate::view::{StateFormat, View, ViewId};

pub const VIEW: View = View {
    id: ViewId::Rollback,
    title: "Rollback",
    states: &[StateFormat::of::<Settings>(SETTINGS_KEY)],
    render: || html! { <RollbackView /> },
};

/// How the view is set. Links and drafts store this.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    shows_audit: bool,
    /// The audit is of two files, and not of a rollback on the branch.
    shows_files: bool,
    /// Which of the branch's rollbacks is audited.
    rollback: u32,
    sabotage: Option<Sabotage>,
}

const SETTINGS_KEY: &str = "rollback";

#[component]
fn RollbackView() -> Html {
    let (settings, store) = use_view_state::<Settings>(SETTINGS_KEY);
    let settings = settings.unwrap_or_default();
    let on_change = store.reform(Some);
    let shown = [
        settings.shows_audit,
        settings.shows_audit && settings.shows_files,
    ];
    let part = |label: &'static str, [shows_audit, shows_files]: [bool; 2]| {
        let onclick = on_change.reform(move |_| Settings {
            shows_audit,
            shows_files,
            ..settings
        });
        let pressed = (shown == [shows_audit, shows_files]).to_string();
        html! { <button type="button" aria-pressed={pressed} {onclick}>{ label }</button> }
    };
    let parts = html! {
        <div class="segments" role="group" aria-label="Part of the Rollback view">
            { part("Journal", [false, false]) }{ part("Audit", [true, false]) }{ part("Two files", [true, true]) }
        </div>
    };
    match shown {
        [true, true] => html! { <files::FilesPanel {parts} /> },
        [true, false] => html! { <audit::AuditPanel {parts} {settings} {on_change} /> },
        [false, _] => html! { <journal::JournalPanel {parts} /> },
    }
}

/// Has a link open with this audit.
pub fn show_audit_in(view: &mut ViewState, rollback: u32, sabotage: Option<Sabotage>) {
    let settings = Settings {
        shows_audit: true,
        shows_files: false,
        rollback,
        sabotage,
    };
    view.insert(SETTINGS_KEY.to_owned(), crate::browser::to_json(&settings));
}

/// Puts the whole pipeline between a save and a rollback.
fn wrap_in_checkpoint(session: &Session) {
    let wrapped = plans::edited(&session.snapshot().document.plan, |actions| {
        actions.insert(0, Action::pass("checkpoint-save"));
        actions.push(Action::pass("checkpoint-rollback"));
    });
    session.set_plan(wrapped, None);
}
