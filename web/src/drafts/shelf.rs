//! The list of drafts, and what each change does to it: who wins, and when a copy is made.
//!
//! No change replaces work that its tab has not seen. All of this is plain data, with no clock.

use std::collections::BTreeMap;
use std::rc::Rc;

use passwalk_core::playground::Point;
use serde::{Deserialize, Serialize};

use super::ViewState;

/// How long a deleted draft can be restored.
pub const DAYS_IN_BIN: u32 = 30;
const DAY_MS: f64 = 24.0 * 60.0 * 60.0 * 1000.0;

/// Names one state of a draft's work.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    /// Each time that a tab opens a draft, it is another writer.
    pub writer: String,
    /// Grows with each save of that writer.
    pub count: u64,
}

impl Revision {
    pub fn name(&self) -> String {
        format!("{}.{}", self.writer, self.count)
    }
}

/// All of a draft but its work, which may be megabytes. Times are in milliseconds since 1970.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub id: String,
    pub title: String,
    pub revision: Revision,
    pub used_at: f64,
    /// Set while it is in the bin.
    pub deleted_at: Option<f64>,
    pub point: Point,
    pub view: Rc<ViewState>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// New work, by a writer that began from `base`.
    Save {
        draft: Draft,
        base: Option<Revision>,
    },
    /// The cursor moved in this revision, or some views were set or unset.
    Visit {
        id: String,
        revision: Revision,
        at: f64,
        point: Point,
        view: BTreeMap<String, Option<String>>,
    },
    /// Gives a draft this title, with a number if another has it.
    Rename { id: String, title: String },
    /// Moves a draft to the bin.
    Delete { id: String, at: f64 },
    /// Takes a draft out of the bin.
    Restore { id: String },
    /// Removes a draft from the bin for good.
    Erase { id: String },
}

impl Change {
    pub fn draft_id(&self) -> &str {
        match self {
            Self::Save { draft, .. } => &draft.id,
            Self::Visit { id, .. }
            | Self::Rename { id, .. }
            | Self::Delete { id, .. }
            | Self::Restore { id }
            | Self::Erase { id } => id,
        }
    }

    /// The revision that this makes, if it saves work.
    pub fn saved(&self) -> Option<&Revision> {
        match self {
            Self::Save { draft, .. } => Some(&draft.revision),
            _ => None,
        }
    }
}

/// Two tabs changed one draft, so the later change became a copy. These are their titles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub original: String,
    pub copy: String,
}

/// Every draft, those in the bin too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shelf(pub(super) Vec<Draft>);

impl Shelf {
    pub fn get(&self, id: &str) -> Option<&Draft> {
        self.0.iter().find(|draft| draft.id == id)
    }

    /// Those outside the bin, the last used first.
    pub fn kept(&self) -> Vec<&Draft> {
        self.newest_first(|draft| draft.deleted_at.is_none().then_some(draft.used_at))
    }

    /// Those in the bin, the last deleted first.
    pub fn deleted(&self) -> Vec<&Draft> {
        self.newest_first(|draft| draft.deleted_at)
    }

    fn newest_first(&self, time: fn(&Draft) -> Option<f64>) -> Vec<&Draft> {
        let mut drafts = Vec::from_iter(self.0.iter().filter(|it| time(it).is_some()));
        drafts.sort_by_cached_key(|it| time(it).map(|time| -time as i64));
        drafts
    }

    /// The title, with a number if a draft outside the bin has it.
    pub fn unused_title(&self, wanted: &str) -> String {
        let is_taken = |title: &str| {
            let mut drafts = self.0.iter();
            drafts.any(|it| it.title == title && it.deleted_at.is_none())
        };
        let mut title = wanted.to_owned();
        for number in 2.. {
            if !is_taken(&title) {
                break;
            }
            title = format!("{wanted} {number}");
        }
        title
    }

    /// To apply a change again does nothing more.
    pub fn apply(&mut self, change: &Change) -> Option<Conflict> {
        match change {
            Change::Save { draft, base } => return self.save(draft.clone(), base.as_ref()),
            Change::Visit {
                revision,
                at,
                point,
                view,
                ..
            } => {
                let draft = self.0.iter_mut().find(|it| it.revision == *revision)?;
                (draft.used_at, draft.point) = (*at, *point);
                let states = Rc::make_mut(&mut draft.view);
                for (key, state) in view {
                    match state {
                        Some(state) => states.insert(key.clone(), state.clone()),
                        None => states.remove(key),
                    };
                }
            }
            Change::Rename { id, title } => {
                self.get_mut(id)?.title.clear();
                self.get_mut(id)?.title = self.unused_title(title);
            }
            Change::Delete { id, at } => self.get_mut(id)?.deleted_at = Some(*at),
            Change::Restore { id } => {
                let deleted = self.get(id).filter(|it| it.deleted_at.is_some())?;
                let title = self.unused_title(&deleted.title);
                let draft = self.get_mut(id)?;
                (draft.title, draft.deleted_at) = (title, None);
            }
            // Another tab may have restored it meanwhile.
            Change::Erase { id } => self.0.retain(|it| it.id != *id || it.deleted_at.is_none()),
        }
        None
    }

    /// Compare and set: a save replaces only the revision that its writer began from, or one that
    /// the same writer made. Any other stays, and the save becomes a copy.
    fn save(&mut self, mut draft: Draft, base: Option<&Revision>) -> Option<Conflict> {
        let is_known =
            |stored: &Revision| Some(stored) == base || stored.writer == draft.revision.writer;
        if let Some(stored) = self.0.iter_mut().find(|it| is_known(&it.revision)) {
            let is_repeated = stored.revision.writer == draft.revision.writer
                && stored.revision.count >= draft.revision.count;
            if !is_repeated {
                // An earlier save of this writer may have become a copy.
                (draft.id, draft.title) = (stored.id.clone(), stored.title.clone());
                *stored = draft;
            }
            return None;
        }
        let conflict = self.get(&draft.id).map(|original| Conflict {
            original: original.title.clone(),
            copy: self.unused_title(&format!("{} (copy)", original.title)),
        });
        if let Some(conflict) = &conflict {
            (draft.id, draft.title) = (draft.revision.name(), conflict.copy.clone());
        }
        self.0.push(draft);
        conflict
    }

    /// Erases what has been in the bin for long enough.
    pub fn expire(&mut self, now: f64) {
        let oldest = now - f64::from(DAYS_IN_BIN) * DAY_MS;
        self.0
            .retain(|it| it.deleted_at.is_none_or(|at| at >= oldest));
    }

    /// Whether the two differ in more than cursors and views, which each tab has for itself.
    pub fn has_news_since(&self, earlier: &Self) -> bool {
        let is_known = |draft: &Draft| {
            earlier.get(&draft.id).is_some_and(|old| {
                (&old.revision, &old.title, old.deleted_at)
                    == (&draft.revision, &draft.title, draft.deleted_at)
            })
        };
        self.0.len() != earlier.0.len() || !self.0.iter().all(is_known)
    }

    fn get_mut(&mut self, id: &str) -> Option<&mut Draft> {
        self.0.iter_mut().find(|draft| draft.id == id)
    }
}
