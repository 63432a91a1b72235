//! Jump threading: an edge that settles the next block's branch can go straight to the winner.
//!
//! ```text
//! test:
//!   %ok = phi i1 [ false, %a ], [ %c, %b ]      =>      %a branches to %no directly
//!   br i1 %ok, label %yes, label %no
//! ```
//!
//! Only a block that does nothing but decide is skipped, so no code is copied. The pass
//! `jump-threading` goes further.

use super::Region;
use super::empty_block::{add_shortcut, can_skip};
use crate::ir::*;
use crate::trace::{Context, Rule, facts};
use crate::transform::branch_metadata;
use crate::transform::edges::{self, through_phis};

static THREAD: Rule = Rule {
    name: "thread",
    facts: "source block target condition value",
    title: "lead {source} past {block} to {target}",
    why: "Coming from {source}, {condition} is {value}, so {block} would only send control on to {target}.",
};

pub fn thread_known_edges(cx: &mut Context, region: &Region, block: Block) -> bool {
    // Skipping a loop's header would give the loop a second way in.
    if !only_decides(cx, block) || region.is_loop_header(block) {
        return false;
    }
    let last = edges::terminator(cx, block);
    let mut changed = false;
    for edge in cx.incoming_edges(block).collect::<Vec<_>>() {
        let source = cx.block_of(cx.user(edge));
        if let Some(condition) = cx.tested_value(last) && let Some(known) = value_from(cx, condition, block, source)
            && let Some(target) = cx.target_for(last, known.into())
            // Edges only ever move forward, so threading comes to an end.
            && region.rank(target) > region.rank(block)
            && can_skip(cx, edge, block, target)
        {
            let facts = facts![source, block, target, condition, known];
            let taken = cx.step(&THREAD, facts, |step| {
                add_shortcut(step, edge, block, target);
                step.remove_phi_inputs(block, source);
                // They counted the runs that now go past.
                branch_metadata::set_weights(step, last, None);
            });
            changed |= taken.is_some();
            if cx.single_predecessor(block).is_some() {
                break;
            }
        }
    }
    changed
}

/// Whether the block holds only phis, perhaps a comparison, and a branch on one of those, and
/// nothing further on uses them but the phis of its successors.
fn only_decides(function: &Function, block: Block) -> bool {
    let last = edges::terminator(function, block);
    let Some(&Value::Inst(condition)) = function.operands(last).first() else {
        return false;
    };
    let is_own_comparison = matches!(function.op(condition), Op::ICmp(_))
        && function.first_non_phi(block) == Some(condition)
        && function.next_inst(condition) == Some(last)
        && function.has_one_use(condition);
    let is_own_phi =
        function.block_of(condition) == block && function.first_non_phi(block) == Some(last);
    let stays_here = |phi: Inst| {
        let mut uses = function.uses(phi);
        uses.all(|operand| function.block_of_use(operand) == block)
    };
    matches!(function.op(last), Op::Br | Op::Switch)
        && (is_own_phi || is_own_comparison)
        && function.predecessors(block).nth(1).is_some()
        && function.phis(block).all(stays_here)
}

/// The constant that the block's condition is when control comes from `source`.
fn value_from(cx: &Context, condition: Value, block: Block, source: Block) -> Option<Const> {
    let constant = |value: Value| through_phis(cx, value, block, source).as_const();
    let inst = condition.as_inst()?;
    match (cx.op(inst), cx.operands(inst)) {
        (op @ Op::ICmp(_), &[left, right]) => {
            let operands = [constant(left)?, constant(right)?];
            semantics::fold(cx.module(), op, cx.flags(inst), Type::I1, &operands)
        }
        _ => constant(condition),
    }
}
