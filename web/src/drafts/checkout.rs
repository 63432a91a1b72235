//! A tab's hold on the draft that it shows: what it began from, and what it has saved since.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Change, Draft, Revision, Shelf, ViewState};

#[derive(Debug, Default)]
pub struct Checkout {
    /// `None` for a document that was not opened from the shelf.
    base: Option<Revision>,
    /// The last save. Its count is 0 before the first.
    own: Revision,
    /// The views' states, as this tab last read or stored them.
    view: Rc<ViewState>,
}

/// How what a tab shows stands to what is on the shelf.
#[derive(Debug, PartialEq)]
pub enum Standing<'a> {
    /// The tab shows this draft. That is a copy, with another id, if a save came too late.
    Current(&'a Draft),
    /// Another tab has changed the draft.
    Behind(&'a Draft),
    /// The shelf no longer has it, not even in the bin.
    Gone,
}

impl Checkout {
    /// `writer` is a name that nothing else has.
    pub fn new(writer: String, opened: Option<&Draft>) -> Self {
        Self {
            base: opened.map(|draft| draft.revision.clone()),
            own: Revision { writer, count: 0 },
            view: opened.map(|draft| draft.view.clone()).unwrap_or_default(),
        }
    }

    /// The change that stores new work, as the next revision of this draft.
    pub fn save(&mut self, mut draft: Draft) -> Change {
        self.own.count += 1;
        self.view = draft.view.clone();
        draft.revision = self.own.clone();
        let base = self.base.clone();
        Change::Save { draft, base }
    }

    /// The change that stores the cursor, and only those views that were set in this tab.
    pub fn visit(&mut self, draft: Draft) -> Option<Change> {
        let revision = self.revision()?.clone();
        let before = std::mem::replace(&mut self.view, draft.view);
        let mut view = BTreeMap::new();
        for key in before.keys().chain(self.view.keys()) {
            if before.get(key) != self.view.get(key) {
                view.insert(key.clone(), self.view.get(key).cloned());
            }
        }
        Some(Change::Visit {
            id: draft.id,
            revision,
            at: draft.used_at,
            point: draft.point,
            view,
        })
    }

    pub fn standing<'a>(&self, id: &str, shelf: &'a Shelf) -> Standing<'a> {
        let is_shown = |draft: &&Draft| Some(&draft.revision) == self.revision();
        match (shelf.0.iter().find(is_shown), shelf.get(id)) {
            (Some(draft), _) => Standing::Current(draft),
            (None, Some(draft)) => Standing::Behind(draft),
            (None, None) => Standing::Gone,
        }
    }

    fn revision(&self) -> Option<&Revision> {
        match self.own.count {
            0 => self.base.as_ref(),
            _ => Some(&self.own),
        }
    }
}
