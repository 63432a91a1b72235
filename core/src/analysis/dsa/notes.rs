//! What is known of a node's past: where its objects come from, and what was done to it.
//!
//! Nodes are merged and cloned all the time, and lists of notes would be copied each time. So a
//! node holds one handle into a graph of notes that only grows: a merge adds a fork, and a clone
//! shares the handle.

use rustc_hash::FxHashSet;

use super::events::Event;
use crate::ir::{Global, Inst};

/// Where objects come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// A call, in this function, that allocates.
    Heap(Global, Inst),
    /// An `alloca` of this function.
    Stack(Global, Inst),
    /// A variable or a function.
    Global(Global),
}

/// All but sites are noted only while someone listens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    Site(Site),
    Read(Event),
    Modified(Event),
    Merged(Event),
}

/// A set of notes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notes(Option<u32>);

#[derive(Clone, Copy)]
enum NoteSet {
    One(Note),
    Both(u32, u32),
}

#[derive(Clone, Default)]
pub struct Notebook {
    entries: Vec<NoteSet>,
}

impl Notebook {
    fn push(&mut self, entry: NoteSet) -> Notes {
        self.entries.push(entry);
        Notes(Some(self.entries.len() as u32 - 1))
    }

    pub fn with(&mut self, notes: Notes, note: Note) -> Notes {
        let added = self.push(NoteSet::One(note));
        self.union(notes, added)
    }

    pub fn union(&mut self, first: Notes, second: Notes) -> Notes {
        match (first.0, second.0) {
            (Some(first), Some(second)) if first != second => {
                self.push(NoteSet::Both(first, second))
            }
            (first, second) => Notes(first.or(second)),
        }
    }

    /// Each note once, the oldest first.
    pub fn read(&self, sets: impl IntoIterator<Item = Notes>) -> Vec<Note> {
        let mut seen = FxHashSet::default();
        let mut pending: Vec<u32> = sets.into_iter().filter_map(|it| it.0).collect();
        let mut found = Vec::new();
        while let Some(index) = pending.pop() {
            if seen.insert(index) {
                match self.entries[index as usize] {
                    NoteSet::One(note) => found.push((index, note)),
                    NoteSet::Both(first, second) => pending.extend([first, second]),
                }
            }
        }
        found.sort_by_key(|&(index, _)| index);
        let mut distinct = FxHashSet::default();
        let notes = found.into_iter().map(|(_, note)| note);
        notes.filter(|&note| distinct.insert(note)).collect()
    }
}
