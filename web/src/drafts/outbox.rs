//! The changes of this tab that are not yet known to be on the stored shelf.
//!
//! They count as made. So while the database is stalled, full or refused, drafts go on working
//! from memory, and nothing is lost by opening another.

use std::rc::Rc;

use super::{Change, Revision, Shelf, Work};

#[derive(Clone, Debug)]
pub struct Parcel {
    /// Grows in the order in which the changes were made.
    pub number: u64,
    pub change: Change,
    /// What a save stores.
    pub work: Option<Rc<Work>>,
    progress: Progress,
}

#[derive(Clone, Debug, PartialEq)]
enum Progress {
    Posting,
    Posted,
    /// With the browser's reason.
    Refused(String),
}

#[derive(Debug, Default)]
pub struct Outbox {
    parcels: Vec<Parcel>,
    count: u64,
}

impl Outbox {
    /// Gives what must be posted.
    pub fn add(&mut self, change: Change, work: Option<Rc<Work>>) -> Parcel {
        let is_outdated = |earlier: &Change| match (&change, earlier) {
            (Change::Save { draft, .. }, Change::Save { draft: old, .. }) => {
                old.revision.writer == draft.revision.writer
                    && old.revision.count <= draft.revision.count
            }
            (Change::Erase { id }, _) => earlier.saved().is_some() && earlier.draft_id() == id,
            _ => false,
        };
        self.parcels.retain(|it| !is_outdated(&it.change));
        self.count += 1;
        let parcel = Parcel {
            number: self.count,
            change,
            work,
            progress: Progress::Posting,
        };
        self.parcels.push(parcel.clone());
        parcel
    }

    /// Takes note of how posting a parcel ended.
    pub fn posted(&mut self, number: u64, ending: Result<(), String>) {
        if let Some(parcel) = self.parcels.iter_mut().find(|it| it.number == number) {
            parcel.progress = ending.map_or_else(Progress::Refused, |()| Progress::Posted);
        }
    }

    /// Refused changes that bring no work. They can go straight to the shelf, so that a database
    /// that is too full for the request to erase a draft still erases it.
    pub fn refused_without_work(&self) -> Vec<Change> {
        let refused = self.refused().filter(|(it, _)| it.work.is_none());
        refused.map(|(it, _)| it.change.clone()).collect()
    }

    /// The shelf now has all that was posted. A refused save stays, and so does what came after it
    /// for the same draft, which would else be applied out of order.
    pub fn settled(&mut self) {
        let mut held: Vec<(String, Progress)> = Vec::new();
        self.parcels.retain_mut(|parcel| {
            let id = parcel.change.draft_id();
            if parcel.progress == Progress::Posting {
                return true;
            }
            if parcel.progress != Progress::Posted && parcel.work.is_some() {
                held.push((id.to_owned(), parcel.progress.clone()));
            }
            let hold = held.iter().find(|(held, _)| held == id);
            hold.inspect(|(_, refusal)| parcel.progress = refusal.clone())
                .is_some()
        });
    }

    /// Gives what was refused, to be posted again.
    pub fn retry(&mut self) -> Vec<Parcel> {
        let is_refused = |it: &&mut Parcel| matches!(it.progress, Progress::Refused(_));
        let again = |parcel: &mut Parcel| {
            parcel.progress = Progress::Posting;
            parcel.clone()
        };
        let refused = self.parcels.iter_mut().filter(is_refused);
        refused.map(again).collect()
    }

    /// Why some work is not stored.
    pub fn refusal(&self) -> Option<&str> {
        let mut refused = self.refused();
        refused.find_map(|(parcel, cause)| parcel.work.is_some().then_some(cause))
    }

    /// What may never reach the database if the page closes now.
    pub fn unposted(&self) -> impl Iterator<Item = &Parcel> {
        let parcels = self.parcels.iter();
        parcels.filter(|it| it.progress != Progress::Posted)
    }

    pub fn has_unposted_work(&self) -> bool {
        self.unposted().any(|it| it.work.is_some())
    }

    pub fn work(&self, revision: &Revision) -> Option<Rc<Work>> {
        let mut parcels = self.parcels.iter();
        let parcel = parcels.find(|it| it.change.saved() == Some(revision))?;
        parcel.work.clone()
    }

    /// The shelf as it will be.
    pub fn applied_to(&self, stored: &Shelf) -> Shelf {
        let mut shelf = stored.clone();
        for parcel in &self.parcels {
            shelf.apply(&parcel.change);
        }
        shelf
    }

    fn refused(&self) -> impl Iterator<Item = (&Parcel, &str)> {
        self.parcels.iter().filter_map(|it| match &it.progress {
            Progress::Refused(cause) => Some((it, cause.as_str())),
            _ => None,
        })
    }
}
