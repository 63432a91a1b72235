//! Loop-closed SSA form: a value of a loop is used after it only through a phi in an exit block.
//!
//! ```text
//! loop:                           loop:
//!   %s = add i32 %a, %b             %s = add i32 %a, %b
//! exit:                     =>    exit:
//!   ret i32 %s                      %s.lcssa = phi i32 [ %s, %loop ]
//!                                   ret i32 %s.lcssa
//! ```
//!
//! A pass that copies the loop then has only those phis to tell, and no uses to look for.
//!
//! Makes its own exits. The passes that need this form make it for the loops that they change.

use super::{Visit, simplify};
use crate::ir::{Op, Type};
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::cloning;
use crate::transform::loop_copies::{self, Escape};
use crate::transform::ssa_repair::LastPhis;

static CLOSE: Rule = Rule {
    name: "close",
    facts: "value header",
    title: "pass {value} out through a phi",
    why: "{value} is computed in the loop at {header} and used after it. With a phi at each exit, all its uses are in the loop.",
};

static SHARED_EXIT: Rule = Rule {
    name: "shared-exit",
    facts: "header exit",
    title: "leave the loop at {header}",
    why: "{exit} is also reached from outside the loop, and the loop could not be given a way of its own there.",
};

pub fn run(cx: &mut Context) {
    simplify::run(cx);
    super::visit_each(cx, |cx, visit| {
        if require_own_exits(cx, visit) {
            close_all(cx, visit);
        }
    });
}

/// Whether only the loop leads to its exits. If not, it is reported as missed.
pub fn require_own_exits(cx: &mut Context, visit: &Visit) -> bool {
    let current = visit.current;
    let is_shared = |&exit: &_| cx.predecessors(exit).any(|from| !current.contains(from));
    let shared = current.exits(cx).into_iter().find(is_shared);
    if let Some(exit) = shared {
        cx.missed(&SHARED_EXIT, facts![current.header, exit]);
    }
    shared.is_none()
}

/// Closes a loop that has its own exits, as part of another step.
pub fn close(step: &mut Step, visit: &Visit) {
    close_all(&mut step.context(), visit);
    // A debug record may not cause a phi, so those that are left lose their value.
    for escape in Escape::find(step, &visit.current.blocks, |block| block) {
        escape.repair_records_alone(step);
    }
}

fn close_all(cx: &mut Context, visit: &Visit) {
    let (current, mut last_phis) = (visit.current, LastPhis::default());
    let (exits, gateway) = (current.exits(cx), loop_copies::gateway(cx, current));
    for escape in Escape::find(cx, &current.blocks, |block| gateway.unwrap_or(block)) {
        // No phi may choose between tokens, or between slots whose lifetimes are marked.
        let is_unique = cx.type_of(escape.value) == Type::TOKEN
            || matches!(cx.op(escape.value), Op::Alloca(..))
                && cloning::unique_instruction(cx.body(), cx.block_of(escape.value)).is_some();
        if escape.is_really_used() && !is_unique {
            cx.step(&CLOSE, facts![escape.value, current.header], |step| {
                escape.close(step, &mut last_phis, &exits, visit.dominators);
            });
        }
    }
}
