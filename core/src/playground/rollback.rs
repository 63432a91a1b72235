//! The rollback debugger: the journal, the open checkpoints, and the audit.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::*;
use crate::history::audit::{self, Difference, Fate, Replay, Rollback};
pub use crate::history::audit::{Facet, Sabotage};
use crate::history::explain;
pub use crate::history::explain::ChangeKind;
use crate::ir::{BodyChange, Change};
use crate::journal::{Entry, Position};
use crate::trace::StateChange;

/// A window of the current branch's journal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JournalWindow {
    pub total: u32,
    pub first: u32,
    pub entries: Vec<JournalEntry>,
    /// How many entries are in effect at the cursor.
    pub applied: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JournalEntry {
    pub point: Point,
    /// `None` for a save, an accept, or the end of a rollback.
    pub kind: Option<ChangeKind>,
    /// "set operand", "save"
    pub verb: String,
    pub function: Option<String>,
    pub subject: Vec<Token>,
    pub old: Vec<Token>,
    pub new: Vec<Token>,
    /// The title of the top-level step that made it, or that made the change which it undoes.
    pub step: String,
    /// The change that this one undoes, if it is part of a rollback.
    pub undoes: Option<Point>,
}

/// The transaction at the cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transaction {
    /// Each open checkpoint's save, outermost first, with how many entries have followed it.
    pub checkpoints: Vec<(JournalEntry, u32)>,
    /// The erasures whose instructions and blocks wait to be restored or accepted, newest first.
    pub detached: Vec<JournalEntry>,
    /// How many wait in all. The list is cut short.
    pub detached_count: u32,
}

/// A rollback on the current branch. Its place in their list identifies it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RollbackInfo {
    /// The title of the step that rolled back.
    pub step: String,
    pub save: Point,
    /// The last point before anything is undone. Going on from here by changes plays the rollback.
    pub turn: Point,
    pub end: Point,
    /// How many changes of each kind it undoes.
    pub kinds: Vec<(ChangeKind, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Audit {
    /// The title of the step that rolled back.
    pub step: String,
    /// Each facet, with how many differences it has.
    pub verdicts: Vec<(Facet, u32)>,
    /// The first few differences of each facet.
    pub findings: Vec<Finding>,
    /// The oldest few hundred changes that are to be undone, as [`Sabotage::OneChange`] counts them.
    pub changes: Vec<JournalEntry>,
    /// The first few changes that were not undone, each with the reason.
    pub not_undone: Vec<(JournalEntry, String)>,
    /// The first function that differs, or else the module: as it is now, against the save.
    pub leftover: Option<(Scope, Lines)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    pub facet: Facet,
    pub function: Option<String>,
    /// "the users of %x"
    pub what: String,
    pub expected: String,
    pub found: String,
    /// The change that was not tracked, and so caused this.
    pub cause: Option<JournalEntry>,
    /// If no one change is enough to cause it, the others that play a part.
    pub other_causes: Vec<JournalEntry>,
}

impl Audit {
    pub fn is_exact(&self) -> bool {
        self.findings.is_empty()
    }
}

const MOST_LISTED: usize = 40;
const MOST_CHOICES: usize = 300;

pub fn journal(snapshot: Snapshot, first: u32, count: u32) -> JournalWindow {
    let history = snapshot.history;
    let total = history.entries_up_to(history.tip());
    let applied = history.entries_up_to(history.stretch(snapshot.point).1);
    let first = first.min(total);
    let shown = (first..first.saturating_add(count).min(total))
        .filter_map(|index| history.position_of_entry(index));
    JournalWindow {
        total,
        first,
        entries: entries(snapshot, shown),
        applied,
    }
}

/// Describes entries in the names that things had just before each.
fn entries(snapshot: Snapshot, positions: impl IntoIterator<Item = Position>) -> Vec<JournalEntry> {
    let history = snapshot.history;
    let mut copy = history.recorder().cursor.clone();
    let describe = |position: Position| {
        copy.seek(history.journal(), history.journal().parent(position));
        let (module, entry) = (&copy.state().module, history.journal().entry(position));
        let explained = explain::entry(module, entry);
        let point = history.point_of(position);
        let (kind, made) = match entry {
            Entry::Change {
                forward, ticket, ..
            } => (Some(ChangeKind::of(forward)), ticket.position()),
            _ => (None, position),
        };
        JournalEntry {
            point,
            kind,
            verb: explained.verb,
            function: explained.function.map(|function| module.spell(function)),
            subject: tokens::of_pieces(module.pool(), explained.subject),
            old: tokens::of_pieces(module.pool(), explained.old),
            new: tokens::of_pieces(module.pool(), explained.new),
            step: history.describe(history.whole_step(history.point_of(made))),
            undoes: (made != position).then(|| history.point_of(made)),
        }
    };
    positions.into_iter().map(describe).collect()
}

pub fn transaction(snapshot: Snapshot) -> Transaction {
    let cursor = &snapshot.history.recorder().cursor;
    let now = snapshot.history.entries_up_to(cursor.position());
    let ages = cursor
        .checkpoints()
        .iter()
        .map(|&save| now - snapshot.history.entries_up_to(save));
    let erasures = cursor
        .checkpoints()
        .first()
        .map(|&save| erasures(snapshot, save, cursor.position()))
        .unwrap_or_default();
    Transaction {
        checkpoints: entries(snapshot, cursor.checkpoints().iter().copied())
            .into_iter()
            .zip(ages)
            .collect(),
        detached_count: erasures.len() as u32,
        detached: entries(snapshot, erasures.into_iter().take(MOST_LISTED)),
    }
}

/// The erasures since `save` that have not been undone, newest first.
fn erasures(snapshot: Snapshot, save: Position, now: Position) -> Vec<Position> {
    let journal = snapshot.history.journal();
    let mut undone = FxHashSet::default();
    let backwards = std::iter::successors(Some(now), |&position| Some(journal.parent(position)));
    let waits = |&position: &Position| match journal.entry(position) {
        Entry::Change { ticket, .. } if ticket.position() != position => {
            undone.insert(ticket.position());
            false
        }
        Entry::Change {
            forward: StateChange::Ir(Change::Body(_, change)),
            ..
        } => {
            matches!(
                change,
                BodyChange::Detach { .. } | BodyChange::DetachBlock { .. }
            ) && !undone.contains(&position)
        }
        _ => false,
    };
    backwards
        .take_while(|&position| position != save)
        .filter(waits)
        .collect()
}

pub fn rollbacks(snapshot: Snapshot) -> Vec<RollbackInfo> {
    let info = |rollback: Rollback| {
        let mut kinds = FxHashMap::<ChangeKind, u32>::default();
        for (_, original) in snapshot
            .history
            .journal()
            .changes(rollback.turn, rollback.end)
        {
            *kinds.entry(ChangeKind::of(original)).or_default() += 1;
        }
        RollbackInfo {
            step: step_title(snapshot, rollback),
            save: snapshot.history.point_of(rollback.save),
            turn: snapshot.history.point_of(rollback.turn),
            end: snapshot.history.point_of(rollback.end),
            kinds: ChangeKind::iter()
                .filter_map(|kind| Some((kind, *kinds.get(&kind)?)))
                .collect(),
        }
    };
    snapshot.history.rollbacks().map(info).collect()
}

fn step_title(snapshot: Snapshot, rollback: Rollback) -> String {
    snapshot.history.describe(
        snapshot
            .history
            .whole_step(snapshot.history.point_of(rollback.end)),
    )
}

/// Plays one of [`Self::rollbacks`] on a copy, perhaps broken on purpose, and audits the result.
pub fn audit(snapshot: Snapshot, rollback: u32, sabotage: Option<Sabotage>) -> Option<Audit> {
    crate::rare::require().ok()?;
    let rollback = snapshot.history.rollbacks().nth(rollback as usize)?;
    let replay = audit::replay(snapshot.history.recorder(), rollback, sabotage);
    let mut audit = report(snapshot, rollback, &replay.differences, Some(&replay));
    let reasons = replay.undos.iter().filter_map(|undo| match undo.fate {
        Fate::Untracked => Some((undo.made, "it was not tracked".to_owned())),
        Fate::Blocked(obstacle) => Some((
            undo.made,
            format!("its undo could not be applied: {obstacle}"),
        )),
        Fate::Undone | Fate::PartlyTracked => None,
    });
    let (positions, reasons): (Vec<Position>, Vec<String>) = reasons.take(MOST_LISTED).unzip();
    audit.changes = entries(
        snapshot,
        replay
            .undos
            .iter()
            .rev()
            .take(MOST_CHOICES)
            .map(|undo| undo.made),
    );
    audit.not_undone = entries(snapshot, positions)
        .into_iter()
        .zip(reasons)
        .collect();
    audit.leftover = replay
        .differences
        .iter()
        .find(|difference| difference.facet == Facet::Text)
        .map(|difference| {
            let (saved, result) = (&replay.saved.module, &replay.result.module);
            let function = difference
                .global
                .filter(|&global| result.contains(global) && result.body(global).is_some());
            let scope = function.map_or(Scope::Module, |global| {
                Scope::Function(result.spell(global))
            });
            let query = LineQuery {
                scope: scope.clone(),
                first: None,
                count: 300,
            };
            (scope, lines::between(snapshot, saved, result, &query))
        });
    Some(audit)
}

/// The audit of each rollback on the current branch, as it really happened.
pub fn audit_all(snapshot: Snapshot) -> Vec<Audit> {
    let verdicts = snapshot.history.audit_all();
    verdicts
        .iter()
        .map(|(rollback, differences)| report(snapshot, *rollback, differences, None))
        .collect()
}

fn report(
    snapshot: Snapshot,
    rollback: Rollback,
    differences: &[Difference],
    replay: Option<&Replay>,
) -> Audit {
    let finding = |difference: &Difference| {
        let culprits = replay.map(|replay| replay.culprits(snapshot.history.journal(), difference));
        let mut causes = entries(snapshot, culprits.unwrap_or_default()).into_iter();
        Finding {
            facet: difference.facet,
            function: difference
                .global
                .map(|global| snapshot.module().spell(global)),
            what: difference.what.clone(),
            expected: difference.expected.clone(),
            found: difference.found.clone(),
            cause: causes.next(),
            other_causes: causes.collect(),
        }
    };
    let (verdicts, listed) = by_facet(&Facet::OF_STATES, differences, 5);
    Audit {
        step: step_title(snapshot, rollback),
        verdicts,
        findings: listed.into_iter().map(finding).collect(),
        changes: Vec::new(),
        not_undone: Vec::new(),
        leftover: None,
    }
}

/// How many differences each facet has, and the first few of each.
pub(super) fn by_facet<'a>(
    facets: &[Facet],
    differences: &'a [Difference],
    most_of_each: usize,
) -> (Vec<(Facet, u32)>, Vec<&'a Difference>) {
    let of_facet = |facet: Facet| differences.iter().filter(move |it| it.facet == facet);
    let count = |&facet: &Facet| (facet, of_facet(facet).count() as u32);
    let first_few = |&facet: &Facet| of_facet(facet).take(most_of_each);
    (
        facets.iter().map(count).collect(),
        facets.iter().flat_map(first_few).collect(),
    )
}
