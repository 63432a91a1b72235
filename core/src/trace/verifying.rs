//! Verifies the IR after a step, in time that depends on what the step changed.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Recorder;
use crate::ir::{Body, BodyChange, Change, Complaint, Dominators, Function, Global, Inst, verify};
use crate::journal::Position;

/// The instructions of one global that may have become invalid. `None` is all of them.
type Suspects = Option<IndexSet<Inst, FxBuildHasher>>;

impl Recorder {
    /// The state must be that at `end`, and have been valid at `start`.
    pub(super) fn verify_changes(&self, start: Position, end: Position) -> Option<Complaint> {
        let module = self.module();
        let mut changed = IndexMap::<Global, Suspects, FxBuildHasher>::default();
        for (change, _) in self.journal.changes(start, end) {
            match change.as_ir() {
                None => {}
                Some(&Change::Body(global, change)) => {
                    let suspects = changed.entry(global).or_insert(Some(IndexSet::default()));
                    match (suspects.as_mut(), affected(module.function(global), change)) {
                        (Some(suspects), Some(more)) => suspects.extend(more),
                        _ => *suspects = None,
                    }
                }
                Some(&Change::AttachGlobal { global, .. }) => drop(changed.insert(global, None)),
                Some(_) => return verify::module(module).into_iter().next(),
            }
        }
        changed.into_iter().find_map(|(global, suspects)| {
            let is_cleared = suspects.is_some_and(|suspects| {
                let tree = || self.analyses.of_function::<Dominators>(module, global);
                verify::are_surely_valid(Body::of(module, global), suspects, tree)
            });
            (!is_cleared).then(|| verify::function(module, global).into_iter().next())?
        })
    }
}

/// `None` if the change may have altered the control flow.
fn affected(function: &Function, change: BodyChange) -> Option<Vec<Inst>> {
    let inst = change.subject(function).as_inst()?;
    let op = function.op(inst);
    let keeps_edges = match change {
        BodyChange::SetOperand { value, .. } => value.as_block().is_none(),
        _ => false,
    };
    if (op.is_terminator() && !keeps_edges) || op.is_pad() {
        return None;
    }
    let mut affected = vec![inst];
    if matches!(change, BodyChange::Move { .. } | BodyChange::Detach { .. }) {
        let uses = function.uses(inst).chain(function.weak_uses(inst));
        affected.extend(uses.map(|operand| function.user(operand)));
    }
    Some(affected)
}
