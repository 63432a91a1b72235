//! Simplifies what an attempt has just made, so that it is judged by its real result.

use super::simplifycfg;
use crate::ir::*;
use crate::journal::Position;
use crate::passes::scalar::values::instcombine;
use crate::trace::{Context, Rule, Step, facts};

/// Each round of folding may decide branches, and each decided branch may allow more folding.
const MOST_ROUNDS: usize = 4;

static TIDY: Rule = Rule {
    name: "tidy",
    facts: "before after",
    title: "simplify the copied code",
    why: "Folding what is now known takes the function from {before} instructions to {after}.",
};

/// Folds the instructions that were made or changed after `since`, and simplifies these blocks.
/// The time that it takes does not depend on the rest of the function.
pub fn tidy(step: &mut Step, blocks: &[Block], mut since: Position) {
    step.sub_step(&TIDY, facts![step.size()], |step| {
        let cx = &mut step.context();
        simplifycfg::erase_unreachable(cx, blocks);
        for _ in 0..MOST_ROUNDS {
            let seeds = touched(cx, since);
            instcombine::combine(cx, &seeds);
            since = cx.now();
            simplifycfg::simplify_blocks(cx, blocks);
            if since == cx.now() {
                break;
            }
        }
        step.note(step.size());
    });
}

fn touched(cx: &Context, since: Position) -> Vec<Inst> {
    let subject = |(change, _): (&Change, &Change)| match *change {
        Change::Body(_, BodyChange::Attach { inst, .. }) => Some(inst),
        Change::Body(_, BodyChange::SetOperand { operand, .. })
        | Change::Body(_, BodyChange::RemoveOperand { operand }) => Some(cx.user(operand)),
        _ => None,
    };
    let mut insts: Vec<Inst> = cx.changes_since(since).filter_map(subject).collect();
    insts.retain(|&inst| cx.contains(inst) && !cx.op(inst).is_debug());
    insts.dedup();
    // A phi that has lost an edge is where constants come from, so those go first.
    insts.sort_by_key(|&inst| cx.op(inst) != Op::Phi);
    insts
}
