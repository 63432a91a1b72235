//! What the Rollback view asks the worker.

use std::rc::Rc;

use passwalk_core::playground::file_audit::{self, FileAudit};
use passwalk_core::playground::rollback::{
    self, Audit, JournalWindow, RollbackInfo, Sabotage, Transaction,
};
use passwalk_core::playground::{Diagnostic, Snapshot, SourceFile};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::session::{use_session, use_snapshot};
use crate::widgets::{ScrollTo, Window};
use crate::worker::Query;

crate::queries! {
    VisibleEntries => EntriesInView, visible_entries;
    OpenTransaction => Transaction, |snapshot, _| rollback::transaction(snapshot);
    Rollbacks => Vec<RollbackInfo>, |snapshot, _| rollback::rollbacks(snapshot);
    AuditOf => Option<Audit>, |snapshot, query| rollback::audit(snapshot, query.rollback, query.sabotage);
}

crate::queries! {
    RARE_QUERIES through with_host:
    AuditFiles => Result<FileAudit, Vec<Diagnostic>>, |_, query| file_audit::of(&query.0);
}

/// At the save, and after the revert.
#[derive(Serialize, Deserialize)]
pub struct AuditFiles(pub [SourceFile; 2]);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VisibleEntries {
    pub window: Window,
    /// Moves the window to the cursor.
    pub follow: bool,
    /// The list ends at the cursor, since what follows would answer a lesson's question.
    pub hides_future: bool,
}

#[derive(Serialize, Deserialize)]
pub struct EntriesInView {
    pub journal: JournalWindow,
    pub scroll_to: ScrollTo,
}

fn visible_entries(snapshot: Snapshot, query: VisibleEntries) -> EntriesInView {
    let outline = rollback::journal(snapshot, 0, 0);
    let newest = outline.applied.saturating_sub(1);
    let window = if query.follow {
        query.window.revealing(newest..newest + 1)
    } else {
        query.window
    };
    let total = if query.hides_future {
        outline.applied
    } else {
        outline.total
    };
    let window = window.within(total);
    EntriesInView {
        journal: rollback::journal(snapshot, window.first(), window.count()),
        scroll_to: ScrollTo::new(query.follow.then_some(window.top)),
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OpenTransaction;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rollbacks;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AuditOf {
    pub rollback: u32,
    pub sabotage: Option<Sabotage>,
}

/// The answer to a query about the whole branch. It is asked again when the history changes, and
/// not when the cursor moves: an audit of a large rollback takes too long for that.
#[hook]
pub fn use_branch_query<Q>(query: Q) -> Option<Rc<Q::Answer>>
where
    Q: Query + Clone + PartialEq,
{
    let (session, snapshot) = (use_session(), use_snapshot());
    let answer = use_state(|| None);
    let deliver = answer.setter();
    let is_settled = !snapshot.is_busy();
    let history = (snapshot.edition, snapshot.document.plan.clone(), is_settled);
    use_effect_with((query, history), move |(query, _)| {
        let query = query.clone();
        session.spawn(async move |session| {
            if is_settled && let Ok(found) = session.client().ask(&query).await {
                deliver.set(Some(Rc::new(found)));
            }
        });
    });
    (*answer).clone()
}
