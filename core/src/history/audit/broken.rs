//! A rollback that is broken on purpose, as if a tracking hook had been forgotten.
//!
//! It is played on a copy. Once one undo is left out, later ones may find the IR in a state that
//! they were not made for, so each checks its precondition first.

use serde::{Deserialize, Serialize};

use super::{Difference, Rollback, differences};
use crate::analysis::Analyses;
use crate::history::explain::ChangeKind;
use crate::ir::{BodyChange, Change, Dominators, Function, Module, Op, Value};
use crate::journal::{Entry, Position, Reversible, Ticket};
use crate::trace::{Recorder, State, StateChange};

/// What the tracker forgets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sabotage {
    /// Every change of this kind.
    Kind(ChangeKind),
    /// One change: by its place among those that the rollback undoes, oldest first, from 0.
    OneChange(u32),
    /// Where each use stood in its use list.
    UseOrder,
    /// Where a removed case stood in its switch.
    CaseOrder,
    /// That analyses were cached after the save.
    Analyses,
}

/// What became of one change when its turn came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Undone,
    /// It was never tracked, so it stays.
    Untracked,
    /// It was undone, but the sabotage left something out.
    PartlyTracked,
    /// Its undo could not be applied, for this reason.
    Blocked(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct Undo {
    /// Where the change was made.
    pub made: Position,
    /// Where the real rollback undid it.
    pub undone: Position,
    pub fate: Fate,
}

/// A rollback, played and audited.
pub struct Replay {
    pub sabotage: Option<Sabotage>,
    pub saved: State,
    /// The state before the first undo.
    pub turned: State,
    pub result: State,
    pub undos: Vec<Undo>,
    pub differences: Vec<Difference>,
}

/// Plays a rollback on a copy, with or without sabotage.
pub fn replay(recorder: &Recorder, rollback: Rollback, sabotage: Option<Sabotage>) -> Replay {
    let journal = &recorder.journal;
    let [saved, turned] =
        [rollback.save, rollback.turn].map(|position| recorder.copy_at(position).state().clone());
    // The passes that made the changes leave dominator trees of their results behind.
    let analyses = Analyses::default();
    for (undo, _) in journal.changes(rollback.turn, rollback.end) {
        if let StateChange::Ir(Change::Body(global, _)) = *undo {
            analyses.of_function::<Dominators>(&turned.module, global);
        }
    }
    let (mut result, mut undos) = (turned.clone(), Vec::new());
    for turn in 1..rollback.end.since(rollback.turn) {
        let undone = rollback.turn.plus(turn);
        if let Entry::Change {
            forward: undo,
            inverse: original,
            ticket,
        } = journal.entry(undone)
        {
            let untracked = [
                Sabotage::Kind(ChangeKind::of(original)),
                Sabotage::OneChange(rollback.end.since(rollback.turn) - 1 - turn),
            ];
            let fate = match sabotage {
                Some(sabotage) if untracked.contains(&sabotage) => Fate::Untracked,
                _ => undo_one(&mut result, undo, *ticket, sabotage),
            };
            undos.push(Undo {
                made: ticket.position(),
                undone,
                fate,
            });
        }
    }
    let differences = differences(&saved, &result, &analyses);
    Replay {
        sabotage,
        saved,
        turned,
        result,
        undos,
        differences,
    }
}

pub(super) fn undo_one(
    state: &mut State,
    undo: &StateChange,
    ticket: Ticket,
    sabotage: Option<Sabotage>,
) -> Fate {
    if let Some(obstacle) = undo.as_machine().and_then(|it| state.machine.obstacle(it)) {
        return Fate::Blocked(obstacle);
    }
    let StateChange::Ir(exact) = undo else {
        state.apply(undo, ticket);
        return Fate::Undone;
    };
    let module = &mut state.module;
    let change = match sabotage {
        Some(Sabotage::UseOrder) => module.forgetting(exact, Function::forgetting_use_order),
        Some(Sabotage::CaseOrder) => module.forgetting(exact, Function::forgetting_case_order),
        _ => exact.clone(),
    };
    if let Some(obstacle) = module.obstacle(&change) {
        return Fate::Blocked(obstacle);
    }
    let is_partial = sabotage.is_some_and(|sabotage| sabotage.weakens(module, exact));
    module.apply(
        &change,
        if sabotage == Some(Sabotage::Analyses) {
            Ticket::NONE
        } else {
            ticket
        },
    );
    if is_partial {
        Fate::PartlyTracked
    } else {
        Fate::Undone
    }
}

impl Sabotage {
    /// Whether this undo depends on what the tracker forgets.
    fn weakens(self, module: &Module, undo: &Change) -> bool {
        let Change::Body(global, undo) = *undo else {
            return false;
        };
        let function = module.function(global);
        let is_listed = |value: &Value| value.as_const().is_none();
        match (self, undo) {
            (
                Self::UseOrder,
                BodyChange::SetOperand { value, .. } | BodyChange::InsertOperand { value, .. },
            ) => is_listed(&value),
            (Self::UseOrder, BodyChange::Attach { inst, .. }) => {
                function.operands(inst).iter().any(is_listed)
            }
            (Self::CaseOrder, BodyChange::InsertOperand { operand, .. }) => {
                function.op(function.user(operand)) == Op::Switch
            }
            (Self::Analyses, _) => true,
            _ => false,
        }
    }
}
