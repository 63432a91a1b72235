//! Global value numbering: give equal values one name, wherever in the function they are.
//!
//! ```text
//! then:                                    then:
//!   store i32 1, ptr %p                      store i32 1, ptr %p
//! else:                                    else:
//!   %a = load i32, ptr %p            =>      %a = load i32, ptr %p
//! end:                                     end:
//!   %b = load i32, ptr %p                    %b = phi i32 [ 1, %then ], [ %a, %else ]
//! ```
//!
//! It walks down the dominator tree. A value's number is its leader: the first instruction to compute
//! it. Each duplicate is replaced at once, so later expressions are already spelled in leaders.
//! [`equalities`] adds what a branch proves, and [`loads`] finds what is already known of memory.
//!
//! Leaves the CFG as it is, and adds no computation to any path. `gvn<pre>` then runs
//! [`lazy_code_motion`], which may split edges.

mod equalities;
mod loads;
mod search;

use super::lazy_code_motion;
use super::reuse::{self, Expression, Scoped};
use crate::analysis::effects;
use crate::ir::*;
use crate::trace::{Context, Rule, facts};
use equalities::Equalities;

static SAME_NUMBER: Rule = Rule {
    name: "same-number",
    facts: "inst leader",
    title: "reuse {leader} for {inst}",
    why: "{inst} applies the same operation to the same values as {leader}, which dominates it.",
};

static SAME_PHI: Rule = Rule {
    name: "same-phi",
    facts: "phi leader",
    title: "reuse {leader} for {phi}",
    why: "The phis {phi} and {leader} choose the same value on every edge.",
};

pub fn run(cx: &mut Context) {
    let dominators = cx.analysis::<Dominators>();
    let aliases = cx.aliases();
    let mut leaders = Scoped::new(&dominators);
    let mut equalities = Equalities::new(cx, &dominators);
    let mut insts = Vec::new();
    for &block in dominators.preorder() {
        equalities.enter(cx, block);
        insts.extend(cx.insts(block));
        for inst in insts.drain(..) {
            if !cx.contains(inst) || equalities.apply(cx, inst) || reuse::tidy(cx, inst) {
                continue;
            }
            match cx.op(inst) {
                Op::Load(_) => loads::eliminate(cx, &dominators, &aliases, inst),
                _ => number(cx, &mut leaders, inst),
            }
        }
    }
    if cx.has_parameter("pre") && crate::rare::require().is_ok() {
        lazy_code_motion::run(cx);
    }
}

/// Replaces an instruction with its leader, or makes it one.
fn number(cx: &mut Context, leaders: &mut Scoped<Expression, Inst>, inst: Inst) {
    let (rule, expression) = match cx.op(inst) {
        Op::Phi => (&SAME_PHI, Some(Expression::of_phi(cx, inst))),
        Op::Call(_) if effects::of(cx.body(), inst).reads() => return,
        _ => (&SAME_NUMBER, Expression::of(cx.body(), inst)),
    };
    let Some(expression) = expression else {
        return;
    };
    let block = cx.block_of(inst);
    match leaders
        .get(&expression, block)
        .filter(|&leader| cx.contains(leader))
    {
        Some(leader) => {
            cx.step(rule, facts![inst, leader], |step| {
                reuse::merge(step, inst, leader)
            });
        }
        None => leaders.insert(expression, block, inst),
    }
}
