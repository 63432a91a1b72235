//! Which of the forgotten changes caused a difference? That is found by experiment: play the
//! rollback again, forget only some of them, and see whether the difference is still there.

use super::{Difference, Facet, Fate, Replay, Undo, difference_like, undo_one};
use crate::analysis::Analyses;
use crate::ir::{BodyChange, Change, Dominators};
use crate::journal::{Entry, Journal, Position};
use crate::trace::StateChange;

/// How many changes are forgotten one by one, for one difference.
const MOST_TRIED_ALONE: usize = 24;

/// What an experiment finds where the difference was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Nothing,
    /// The same thing is wrong, but in another way.
    Similar,
    Same,
}

/// What a change is to, as seen from the thing that differs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    Itself,
    ItsUses,
    Far,
}

impl Replay {
    /// Where the changes were made that caused a difference, the one most to blame first.
    pub fn culprits(
        &self,
        journal: &Journal<StateChange>,
        difference: &Difference,
    ) -> Vec<Position> {
        let inquiry = Inquiry::new(self, journal, difference);
        let culprits = inquiry.culprits().into_iter();
        culprits.map(|index| inquiry.undos[index].made).collect()
    }
}

struct Inquiry<'a> {
    replay: &'a Replay,
    journal: &'a Journal<StateChange>,
    difference: &'a Difference,
    /// Those that can matter, in the order of the changes. Other functions' bodies cannot.
    undos: Vec<Undo>,
}

impl<'a> Inquiry<'a> {
    fn new(
        replay: &'a Replay,
        journal: &'a Journal<StateChange>,
        difference: &'a Difference,
    ) -> Self {
        let can_matter = |undo: &Undo| match journal.entry(undo.undone) {
            Entry::Change { forward, .. } => match *forward {
                StateChange::Ir(Change::Body(global, _)) => difference.global == Some(global),
                StateChange::Ir(_) => true,
                _ => difference.global.is_none(),
            },
            _ => false,
        };
        Self {
            replay,
            journal,
            difference,
            undos: replay
                .undos
                .iter()
                .rev()
                .copied()
                .filter(can_matter)
                .collect(),
        }
    }

    /// One change that leaves this very difference when it alone is forgotten, if there is one. Or
    /// else the several that each leave a part of it, and the one that completes it.
    fn culprits(&self) -> Vec<usize> {
        let is_suspect = |&index: &usize| {
            matches!(
                self.undos[index].fate,
                Fate::Untracked | Fate::PartlyTracked
            )
        };
        let suspects: Vec<usize> = (0..self.undos.len()).filter(is_suspect).collect();
        if suspects.len() <= 1 {
            return suspects;
        }
        let at = |distance| {
            suspects
                .iter()
                .copied()
                .filter(move |&it| self.distance(it) == distance)
        };
        let near = at(Distance::Itself).chain(at(Distance::ItsUses));
        let mut partial = Vec::new();
        for suspect in near.take(MOST_TRIED_ALONE) {
            match self.forgetting(&[suspect]) {
                Outcome::Same => return vec![suspect],
                Outcome::Similar => partial.push(suspect),
                Outcome::Nothing => {}
            }
        }
        // A change may also do harm from afar, by keeping the undo of another from being applied.
        let last_needed = self.last_needed(&suspects);
        let mut others = std::iter::once(last_needed)
            .chain(at(Distance::Far))
            .take(MOST_TRIED_ALONE);
        if let Some(alone) = others.find(|&suspect| self.forgetting(&[suspect]) == Outcome::Same) {
            return vec![alone];
        }
        if partial.is_empty() {
            partial.push(self.first_needed(&suspects, last_needed));
        }
        if !partial.contains(&last_needed) {
            partial.push(last_needed);
        }
        partial
    }

    /// Bisects to the suspect that brings the difference about, when all the older ones are forgotten too.
    fn last_needed(&self, suspects: &[usize]) -> usize {
        let counts = Vec::from_iter(1..suspects.len());
        let is_too_few = |&count: &usize| self.forgetting(&suspects[..count]) != Outcome::Same;
        suspects[counts.partition_point(is_too_few)]
    }

    /// Bisects to the newest suspect that must be forgotten as well, for `last` to bring it about.
    fn first_needed(&self, suspects: &[usize], last: usize) -> usize {
        let suspects = &suspects[..suspects.partition_point(|&suspect| suspect <= last)];
        let starts = Vec::from_iter(1..suspects.len());
        let is_enough = |&start: &usize| self.forgetting(&suspects[start..]) == Outcome::Same;
        suspects[starts.partition_point(is_enough)]
    }

    /// Plays the rollback with the sabotage confined to these undos, which are in order.
    fn forgetting(&self, forgotten: &[usize]) -> Outcome {
        let (mut state, analyses) = (self.replay.turned.clone(), Analyses::default());
        for (index, undo) in self.undos.iter().enumerate().rev() {
            let Entry::Change {
                forward, ticket, ..
            } = self.journal.entry(undo.undone)
            else {
                continue;
            };
            // The stale tree, if there is to be one, is that of the last change that is forgotten.
            if forgotten.last() == Some(&index)
                && self.difference.facet == Facet::Analyses
                && let StateChange::Ir(Change::Body(global, _)) = *forward
            {
                analyses.of_function::<Dominators>(&state.module, global);
            }
            let is_forgotten = forgotten.binary_search(&index).is_ok();
            if !(is_forgotten && undo.fate == Fate::Untracked) {
                let sabotage = self.replay.sabotage.filter(|_| is_forgotten);
                undo_one(&mut state, forward, *ticket, sabotage);
            }
        }
        match difference_like(self.difference, &self.replay.saved, &state, &analyses) {
            Some(found) if found == *self.difference => Outcome::Same,
            Some(_) => Outcome::Similar,
            None => Outcome::Nothing,
        }
    }

    fn distance(&self, index: usize) -> Distance {
        let Entry::Change {
            forward, inverse, ..
        } = self.journal.entry(self.undos[index].undone)
        else {
            return Distance::Far;
        };
        let of_change = |change: &Change| match (change, self.difference.local) {
            (&Change::Body(global, change), Some(local)) => {
                let function = self.replay.turned.module.function(global);
                match change {
                    _ if change.subject(function) == local => Distance::Itself,
                    BodyChange::SetOperand { value, .. }
                    | BodyChange::InsertOperand { value, .. }
                        if value == local =>
                    {
                        Distance::ItsUses
                    }
                    BodyChange::Attach { inst, .. } if function.operands(inst).contains(&local) => {
                        Distance::ItsUses
                    }
                    _ => Distance::Far,
                }
            }
            (_, None) if change.global() == self.difference.global => Distance::Itself,
            _ => Distance::Far,
        };
        let changes = [forward, inverse]
            .into_iter()
            .filter_map(StateChange::as_ir);
        changes.map(of_change).min().unwrap_or(Distance::Far)
    }
}
