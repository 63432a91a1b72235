//! How the shelf is laid out in the browser's database. `docs/formats.md` lists the records.
//!
//! A page that is closing can still write, but does not live to read first. So a change is stored
//! in two steps. It is *posted* to an inbox, where it can overwrite nothing. Then any tab *settles*
//! the inbox: in one transaction it reads the shelf, applies the changes, and writes it back.

use serde::{Deserialize, Serialize};

use super::outbox::Parcel;
use super::records::{self, Batch};
use super::{Change, Conflict, Draft, Revision, Shelf, Work, version1};

// The number is the format's version. A page of another version never touches these keys.
const DRAFTS: &str = "2/draft/";
const WORKS: &str = "2/work/";
const INBOX: &str = "2/inbox/";

#[derive(Serialize, Deserialize)]
struct Posted {
    key: String,
    change: Change,
}

pub struct Settled {
    pub shelf: Shelf,
    pub conflicts: Vec<Conflict>,
    /// Other tabs should look.
    pub has_news: bool,
}

fn work_key(revision: &Revision) -> String {
    format!("{WORKS}{}", revision.name())
}

pub async fn read_work(revision: &Revision) -> Result<Option<Work>, String> {
    records::read(&work_key(revision)).await
}

/// Begins at once. `tab` is a name that no other tab has.
pub fn post(tab: &str, parcel: Parcel) -> impl Future<Output = Result<(), String>> + use<> {
    let mut batch = Batch::default();
    if let Some((revision, work)) = parcel.change.saved().zip(parcel.work) {
        batch.put(&work_key(revision), &work);
        version1::note_import(&mut batch, &parcel.change, &work);
    }
    let posted = Posted {
        key: format!("{INBOX}{tab}/{:012}", parcel.number),
        change: parcel.change,
    };
    batch.put(&posted.key, &posted);
    batch.write()
}

/// Applies the inbox to the shelf, and then these changes.
pub async fn settle(unposted: Vec<Change>, now: f64) -> Result<Settled, String> {
    let decide = move |drafts: Vec<Draft>, inbox: Vec<Posted>| {
        let mut batch = Batch::default();
        let mut changes = Vec::new();
        for Posted { key, change } in inbox {
            batch.delete(key);
            changes.push(change);
        }
        changes.extend(unposted);

        let before = Shelf(drafts);
        let mut shelf = before.clone();
        let conflicts = changes.iter().filter_map(|it| shelf.apply(it)).collect();
        shelf.expire(now);
        write_difference(&mut batch, &before, &changes, &shelf);
        let settled = Settled {
            has_news: shelf.has_news_since(&before),
            shelf,
            conflicts,
        };
        (batch, settled)
    };
    records::revise([DRAFTS, INBOX], decide).await
}

fn write_difference(batch: &mut Batch, before: &Shelf, changes: &[Change], after: &Shelf) {
    for draft in &after.0 {
        if before.get(&draft.id) != Some(draft) {
            batch.put(&format!("{DRAFTS}{}", draft.id), draft);
        }
    }
    for erased in before.0.iter().filter(|it| after.get(&it.id).is_none()) {
        batch.delete(format!("{DRAFTS}{}", erased.id));
        version1::erase(batch, &erased.id);
    }
    let stored = before.0.iter().map(|draft| &draft.revision);
    for revision in stored.chain(changes.iter().filter_map(Change::saved)) {
        if after.0.iter().all(|draft| draft.revision != *revision) {
            batch.delete(work_key(revision));
        }
    }
}
