//! The rollback audit: is the state after a rollback really the state at its save?
//!
//! The audit does not trust the journal. It keeps a clone of the whole state from the save, and
//! compares the two afterwards, facet by facet.

mod blame;
mod broken;
mod compare;
pub mod files;
#[cfg(test)]
mod tests;

pub use broken::*;
pub use compare::*;

use super::History;
use crate::journal::{Entry, Position};
use crate::trace::State;

/// A checkpoint that was rolled back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rollback {
    /// Just after the save.
    pub save: Position,
    /// Just before the first inverse.
    pub turn: Position,
    /// Just after the rollback.
    pub end: Position,
}

impl History {
    /// Every position on the current branch, in order.
    fn positions(&self) -> impl Iterator<Item = Position> {
        self.runs()
            .flat_map(|run| (1..=run.length()).map(|count| run.start.plus(count)))
    }

    /// The rollbacks on the current branch, in order.
    pub fn rollbacks(&self) -> impl Iterator<Item = Rollback> {
        self.positions()
            .filter_map(|end| match *self.journal().entry(end) {
                Entry::RolledBack { save, undone } => Some(Rollback {
                    save,
                    turn: end.minus(undone + 1),
                    end,
                }),
                _ => None,
            })
    }

    /// Walks the current branch once, and gives what differs after each rollback.
    pub fn audit_all(&self) -> Vec<(Rollback, Vec<Difference>)> {
        let mut copy = self.recorder().copy_at(Position::default());
        let mut saved: Vec<State> = Vec::new();
        let mut rollbacks = self.rollbacks();
        let mut verdicts = Vec::new();
        for position in self.positions() {
            copy.seek(self.journal(), position);
            match self.journal().entry(position) {
                Entry::Save => saved.push(copy.state().clone()),
                Entry::Accept { .. } => drop(saved.pop()),
                Entry::RolledBack { .. } => {
                    let found = saved
                        .pop()
                        .map(|saved| differences(&saved, copy.state(), &self.recorder().analyses));
                    verdicts.extend(rollbacks.next().zip(found));
                }
                Entry::Mark | Entry::Change { .. } => {}
            }
        }
        verdicts
    }
}
