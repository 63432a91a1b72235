//! The Rollback view: the journal with its open checkpoints, and the audit of a rollback.

mod audit;
mod cases;
mod entry;
mod journal;
mod queries;
mod sabotage;
mod transaction;

use passwalk_core::playground::Action;
use passwalk_core::playground::rollback::Sabotage;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

pub use queries::QUERIES;

use crate::session::{Session, plans, use_view_state};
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
    let part = |label: &'static str, shows_audit: bool| {
        let onclick = on_change.reform(move |_| Settings {
            shows_audit,
            ..settings
        });
        let pressed = (settings.shows_audit == shows_audit).to_string();
        html! { <button type="button" aria-pressed={pressed} {onclick}>{ label }</button> }
    };
    let parts = html! {
        <div class="segments" role="group" aria-label="Part of the Rollback view">
            { part("Journal", false) }{ part("Audit", true) }
        </div>
    };
    match settings.shows_audit {
        true => html! { <audit::AuditPanel {parts} {settings} {on_change} /> },
        false => html! { <journal::JournalPanel {parts} /> },
    }
}

/// Puts the whole pipeline between a save and a rollback.
fn wrap_in_checkpoint(session: &Session) {
    let wrapped = plans::edited(&session.snapshot().document.plan, |actions| {
        actions.insert(0, Action::pass("checkpoint-save"));
        actions.push(Action::pass("checkpoint-rollback"));
    });
    session.set_plan(wrapped, None);
}
