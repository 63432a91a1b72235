//! The proof of one step. The journal gives the state before and after it, with the same handles.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Proof, WORK_FOR_STEP, outlook_of};
use crate::history::History;
use crate::ir::{Module, Pool, verify};
use crate::journal::{Cursor, Position};
use crate::playground::{Outcome, Point, Snapshot};
use crate::prove::modules;
use crate::trace::State;

/// The proofs so far. A stretch of the journal means the same on every branch and in every plan.
#[derive(Default)]
pub struct Known {
    /// Positions mean something only within one history, which its pool identifies.
    pool: Option<Rc<Pool>>,
    proofs: FxHashMap<(Position, Position), Proof>,
    /// A state to move about, with the end of the journal when it was copied.
    copy: Option<(Position, Cursor<State>)>,
}

impl Known {
    /// The module at a position, and how many checkpoints are open there.
    fn state_at(&mut self, history: &History, position: Position) -> (Module, usize) {
        // A copy lacks the handles that were made after it.
        let end = history.journal().end();
        self.copy.take_if(|it| it.0 != end);
        let (_, copy) = self
            .copy
            .get_or_insert_with(|| (end, history.recorder().cursor.clone()));
        copy.seek(history.journal(), position);
        (copy.state().module.clone(), copy.checkpoints().len())
    }

    fn prove(&mut self, history: &History, point: Point) -> Proof {
        let (pass, (start, end)) = (point.pass.unwrap_or(0), history.stretch(point));
        let (mut before, were_open) = self.state_at(history, start);
        // Hand edits may pass through invalid IR, and are then proved together.
        let mut edits = (0..=pass)
            .rev()
            .map(|it| history.run(it))
            .take_while(|it| it.action.as_pass().is_none());
        while let Some(edit) = edits.next().filter(|_| !verify::module(&before).is_empty()) {
            before = self.state_at(history, edit.start).0;
        }
        let (after, are_open) = self.state_at(history, end);
        let mut changes = history.journal().changes(start, end);
        if before.stamp() == after.stamp() && changes.any(|it| it.0.as_machine().is_some()) {
            return Proof::unknown("the prover cannot reason about machine code");
        } else if before.stamp() != after.stamp() && are_open < were_open {
            return Proof::unknown(
                "a rollback returns to an earlier state, and it is the audit that checks that",
            );
        }
        let outlook = outlook_of(history, [&history.run(pass).action]);
        modules::in_one(modules::of_changes(&before, &after, outlook, WORK_FOR_STEP))
    }
}

/// The top-level steps of the current branch that were kept.
pub fn steps(snapshot: Snapshot) -> Vec<Point> {
    let all = snapshot.history.runs().zip(0..).flat_map(|(run, pass)| {
        let kept = run
            .log
            .top_level
            .iter()
            .filter(|&&it| run.step(it).outcome == Outcome::Kept);
        kept.map(move |&step| Point::at_step(pass, step))
    });
    all.collect()
}

/// For the top-level step that a point is in, if that was kept.
pub fn of_step(snapshot: Snapshot, point: Point) -> Option<Proof> {
    let history = snapshot.history;
    let point =
        history.whole_step(Some(history.nearest(point)).filter(|it| it.step == point.step)?);
    history
        .step(point)
        .filter(|it| it.outcome == Outcome::Kept)?;
    let (mut known, pool) = (snapshot.memo.proofs.borrow_mut(), history.module().pool());
    if !known.pool.as_ref().is_some_and(|own| Rc::ptr_eq(own, pool)) {
        *known = Known {
            pool: Some(pool.clone()),
            ..Known::default()
        };
    }
    let stretch = history.stretch(point);
    let proof = known.proofs.get(&stretch).cloned();
    let proof = proof.unwrap_or_else(|| known.prove(history, point));
    known.proofs.insert(stretch, proof.clone());
    Some(proof)
}
