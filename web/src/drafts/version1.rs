//! Importing the drafts that release 0.1 stores.
//!
//! A tab of that release may still be open, and it overwrites its records without looking. So they
//! are only read, and each state found in them is saved like another tab's work: over the last
//! import if nobody has changed that, and else as a copy.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use passwalk_core::playground::{Plan, Point};
use serde::{Deserialize, Serialize};

use super::records::{self, Batch};
use super::{Change, Draft, Revision, ViewState, Work};
use crate::browser;

const DRAFTS: &str = "draft/";
const FILES: &str = "files/";
const IMPORTS: &str = "2/import/";
/// With a draft's id, the name of the writer of its imports.
const WRITER: &str = "version1-";
/// The view state that changes with the cursor.
const SCREEN: &str = "page";

#[derive(Deserialize)]
struct Record {
    id: String,
    title: String,
    saved_at: f64,
    plan: Rc<Plan>,
    point: Point,
    #[serde(default)]
    view: Rc<ViewState>,
}

/// What a record held when it was last looked at.
#[derive(Serialize, Deserialize)]
struct Import {
    id: String,
    saved_at: f64,
    digest: String,
}

impl Import {
    fn of(draft: &Draft, work: &Work) -> Self {
        let mut view = ViewState::clone(&draft.view);
        view.remove(SCREEN);
        // If a later release hashes otherwise, the worst outcome is a needless copy.
        let mut hasher = DefaultHasher::new();
        (browser::to_json(work), view).hash(&mut hasher);
        Self {
            id: draft.id.clone(),
            saved_at: draft.used_at,
            digest: format!("{:x}", hasher.finish()),
        }
    }

    fn put_in(&self, batch: &mut Batch) {
        batch.put(&format!("{IMPORTS}{}", self.id), self);
    }
}

/// A save for each draft that is new, or has changed in more than its cursor.
pub async fn changed() -> Result<Vec<(Change, Work)>, String> {
    let imports: Vec<Import> = records::list(IMPORTS).await?;
    let mut saves = Vec::new();
    for record in records::list::<Record>(DRAFTS).await? {
        let last = imports.iter().find(|import| import.id == record.id);
        if last.is_some_and(|last| last.saved_at == record.saved_at) {
            continue;
        }
        let Some(files) = records::read(&format!("{FILES}{}", record.id)).await? else {
            continue;
        };
        let work = Work {
            files,
            plan: record.plan,
            scratch: Rc::default(),
        };
        let draft = Draft {
            revision: Revision {
                writer: format!("{WRITER}{}", record.id),
                count: record.saved_at as u64,
            },
            id: record.id,
            title: record.title,
            used_at: record.saved_at,
            deleted_at: None,
            point: record.point,
            view: record.view,
        };
        match last.map(|last| (last, Import::of(&draft, &work))) {
            Some((last, now)) if last.digest == now.digest => {
                let mut batch = Batch::default();
                now.put_in(&mut batch);
                // If this is refused, the files are merely read again next time.
                let _ = batch.write().await;
            }
            _ => saves.push((Change::Save { draft, base: None }, work)),
        }
    }
    Ok(saves)
}

/// If the change is an import, sees to it that it is not made again once the batch is written.
pub fn note_import(batch: &mut Batch, change: &Change, work: &Work) {
    if let Change::Save { draft, .. } = change
        && draft.revision.writer.starts_with(WRITER)
    {
        Import::of(draft, work).put_in(batch);
    }
}

pub fn erase(batch: &mut Batch, id: &str) {
    for prefix in [DRAFTS, FILES, IMPORTS] {
        batch.delete(format!("{prefix}{id}"));
    }
}
