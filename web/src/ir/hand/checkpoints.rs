//! The transaction around hand edits, and what the verifier says about them.

use passwalk_core::playground::{Diagnostic, HandEdit, Move};
use yew::prelude::*;

use crate::session::{Notice, Session, plans, use_session, use_snapshot};
use crate::widgets::{Icon, words};

#[component]
pub fn CheckpointBar() -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let open = snapshot.moment.checkpoints;
    let button = |edit: HandEdit, label: &'static str, title: &'static str| {
        let disabled = !snapshot.can_branch() || (edit != HandEdit::Save && open == 0);
        let onclick = session.on(move |session| make(session, edit.clone()));
        html! { <button type="button" class="button" {title} {disabled} {onclick}>{ label }</button> }
    };
    let can_undo = plans::ends_by_hand(&snapshot.document.plan);
    html! {
        <div class="hand-bar" role="group" aria-label="Checkpoints">
            { button(HandEdit::Save, "Save", "Open a checkpoint here") }
            { button(HandEdit::Rollback, "Rollback", "Undo everything since the last checkpoint") }
            { button(HandEdit::Accept, "Accept", "Close the last checkpoint, and keep its changes") }
            <span class="hint clipped">{ words::counted(open, "open checkpoint") }</span>
            <button type="button" class="button" title="Take the last edit out of the history"
                disabled={!can_undo} onclick={session.on(undo)}>{ Icon::UNDO.draw() }{ "Undo edit" }</button>
        </div>
    }
}

fn make(session: &Session, edit: HandEdit) {
    session.spawn(async move |session| {
        if let Err(refusal) = session.edit_by_hand(&edit).await {
            session.notify(Notice::error(format!("Nothing was changed: {refusal}.")));
        }
    });
}

fn undo(session: &Session) {
    let plan = plans::edited(&session.snapshot().document.plan, |actions| {
        drop(actions.pop())
    });
    session.set_plan(plan, Some(Move::End));
}

#[component]
pub fn Complaints() -> Html {
    let snapshot = use_snapshot();
    let complaints = &snapshot.moment.complaints;
    let draw = |complaint: &Diagnostic| {
        html! {
            <li class="error">
                { Icon::ALERT.draw() }<p><b>{ "invalid IR: " }</b>{ words::message(&complaint.message) }</p>
            </li>
        }
    };
    html! {
        <ul class="problems" aria-label="The verifier's complaints" aria-live="polite">
            { for complaints.iter().map(draw) }
            if !complaints.is_empty() {
                <li>{ Icon::INFO.draw() }<p>{ "Passes wait until this is mended or rolled back." }</p></li>
            }
        </ul>
    }
}
