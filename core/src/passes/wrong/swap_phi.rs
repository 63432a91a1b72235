//! Wrong on purpose: lists a phi's two blocks the other way round, and leaves its values where they were.
//!
//! ```text
//! %max = phi i32 [ %a, %left ], [ %b, %right ]   =>   %max = phi i32 [ %a, %right ], [ %b, %left ]
//! ```
//!
//! The order of a phi's inputs means nothing, but each value must stay with its block. The pass
//! takes only phis whose values are both there on both edges, so the verifier sees nothing amiss.

use crate::ir::*;
use crate::trace::{Context, Rule, facts};

static SWAP: Rule = Rule {
    name: "swap",
    facts: "phi first second",
    title: "reorder {phi}",
    why: "The order of a phi's inputs means nothing, so {phi} may list {second} before {first}; this wrong pass moves the blocks and forgets their values.",
};

pub fn run(cx: &mut Context) {
    let dominators = cx.analysis::<Dominators>();
    for &join in dominators.reverse_postorder() {
        for phi in cx.phis(join).collect::<Vec<_>>() {
            let &[a, Value::Block(first), b, Value::Block(second)] = cx.operands(phi) else {
                continue;
            };
            let is_there = |value: Value, at_end_of: Block| {
                value.as_inst().is_none_or(|inst| {
                    !cx.op(inst).is_terminator()
                        && dominators.dominates(cx.block_of(inst), at_end_of)
                })
            };
            if a != b && is_there(a, second) && is_there(b, first) {
                cx.step(&SWAP, facts![phi, first, second], |step| {
                    step.set_operand(phi, 1, second);
                    step.set_operand(phi, 3, first);
                });
            }
        }
    }
}
