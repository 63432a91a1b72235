//! Wrong on purpose: loop-invariant code motion that does not ask whether an instruction can trap.
//!
//! ```text
//! entry:                              entry:
//!   br i1 %empty, %done, %loop   =>     %q = sdiv i32 %total, %n      ; traps if %n is 0
//! loop:                                 br i1 %empty, %done, %loop
//!   %q = sdiv i32 %total, %n          loop:
//! ```
//!
//! Before the loop the division also runs when the loop, or the branch that guarded it, would not have.

use crate::analysis::loops::Loops;
use crate::ir::*;
use crate::trace::{Context, Rule, facts};

static HOIST: Rule = Rule {
    name: "hoist",
    facts: "inst preheader",
    title: "hoist {inst}",
    why: "No operand of {inst} changes in the loop, so it is computed once in {preheader}; this wrong pass never asks whether it could trap there.",
};

pub fn run(cx: &mut Context) {
    let (loops, dominators) = (cx.analysis::<Loops>(), cx.analysis::<Dominators>());
    for &block in dominators.reverse_postorder() {
        let Some(around) = loops.around(block) else {
            continue;
        };
        let Some(before_loop) = dominators.parent(around.header) else {
            continue;
        };
        for inst in cx.insts(block).collect::<Vec<_>>() {
            // The result of an invoke exists only after the end of its block.
            let is_ready = |&operand: &Value| {
                let is_invoke = |inst| cx.op(inst).is_terminator();
                around.is_invariant(cx, operand) && !operand.as_inst().is_some_and(is_invoke)
            };
            if matches!(cx.op(inst), Op::Binary(_))
                && cx.operands(inst).iter().all(is_ready)
                && !cx.is_pad(before_loop)
            {
                cx.step(&HOIST, facts![inst, before_loop], |step| {
                    step.move_inst(inst, At::BeforeTerminator(before_loop));
                });
            }
        }
    }
}
