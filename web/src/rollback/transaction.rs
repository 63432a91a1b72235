//! The open checkpoints, and the erased things that wait for them to close.

use passwalk_core::playground::Move;
use passwalk_core::playground::rollback::JournalEntry;
use yew::prelude::*;

use super::entry;
use super::queries::OpenTransaction;
use crate::session::{Session, use_session};
use crate::widgets::words::{counted, number};
use crate::worker::use_query;

#[component]
pub fn TransactionPanel() -> Html {
    let session = use_session();
    let open = use_query(Some(OpenTransaction)).unwrap_or_default();
    let checkpoints = open
        .checkpoints
        .iter()
        .enumerate()
        .rev()
        .map(|(index, (save, age))| {
            let label = html! { <><b>{ index + 1 }</b>{ counted(*age, "change") }</> };
            item(&session, save, label)
        });
    let detached = open
        .detached
        .iter()
        .map(|erasure| item(&session, erasure, entry::code(erasure, &erasure.subject)));
    let unlisted = open.detached_count - open.detached.len() as u32;
    let nothing = |words: &'static str| html! { <li class="none">{ words }</li> };
    html! {
        <div class="transaction">
            <section class="checkpoints">
                <h3>{ "Checkpoints" }</h3>
                <ol>
                    { for checkpoints }
                    if open.checkpoints.is_empty() { { nothing("None is open.") } }
                </ol>
            </section>
            <section class="detached">
                <h3>{ "Detached" }<span>{ number(open.detached_count) }</span></h3>
                <ol>
                    { for detached }
                    if unlisted > 0 { <li class="none">{ format!("and {} more", number(unlisted)) }</li> }
                    if open.detached.is_empty() {
                        { nothing("What is erased inside a checkpoint waits here, until it is restored or accepted.") }
                    }
                </ol>
            </section>
        </div>
    }
}

fn item(session: &Session, entry: &JournalEntry, label: Html) -> Html {
    let point = entry.point;
    let onclick = session.on(move |session| session.go(Move::To(point)));
    html! { <li><button type="button" title={entry.step.clone()} {onclick}>{ label }</button></li> }
}
