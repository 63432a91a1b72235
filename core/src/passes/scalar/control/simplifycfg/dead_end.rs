//! Removes the paths that a program may not take: those past a call that never returns, into a
//! handler for an exception that is never thrown, or on to an `unreachable`.

use super::Region;
use crate::analysis::effects;
use crate::ir::*;
use crate::trace::{Context, Rule, Step, facts};
use crate::transform::branch_metadata;
use crate::transform::edges::{self, terminator};

static NO_RETURN: Rule = Rule {
    name: "no-return",
    facts: "call block callee",
    title: "end {block} after {call}",
    why: "{callee} never returns, so what follows {call} in {block} cannot run.",
};

static NO_UNWIND: Rule = Rule {
    name: "no-unwind",
    facts: "block callee handler",
    title: "make the invoke in {block} a call",
    why: "{callee} never throws, so the edge from {block} to the handler {handler} is never taken.",
};

static DEAD_END: Rule = Rule {
    name: "dead-end",
    facts: "block target",
    title: "never go from {block} to {target}",
    why: "{target} holds only unreachable, which is a promise that control never gets there.",
};

/// No rewrite makes such a call, so one scan finds them all.
pub fn cut_after_calls(cx: &mut Context) {
    for block in cx.blocks().collect::<Vec<_>>() {
        let last = terminator(cx, block);
        let fatal = cx.insts(block).find(|&inst| never_returns(cx, inst));
        if let Some(call) = fatal {
            if cx.next_inst(call).map(|next| cx.op(next)) != Some(Op::Unreachable) {
                let facts = facts![call, block, cx.called_value(call)];
                cx.step(&NO_RETURN, facts, |step| end_after(step, call));
            }
        } else if let Op::Invoke(signature) = cx.op(last)
            && effects::call_attr(cx.body(), last, "nounwind").is_some()
            && let [callee, .., Value::Block(normal), Value::Block(handler)] = *cx.operands(last)
            // A handler in Windows' style may also catch a fault, which `nounwind` does not rule out.
            && cx.first_non_phi(handler).is_some_and(|pad| cx.op(pad) == Op::LandingPad)
        {
            cx.step(&NO_UNWIND, facts![block, callee, handler], |step| {
                step.remove_phi_inputs(handler, block);
                call_instead(step, last, signature, normal);
            });
        }
    }
}

fn never_returns(cx: &Context, inst: Inst) -> bool {
    matches!(cx.op(inst), Op::Call(_))
        && !cx.module().must_be_last(cx, inst)
        && effects::call_attr(cx.body(), inst, "noreturn").is_some()
}

fn end_after(step: &mut Step, call: Inst) {
    let block = step.block_of(call);
    for successor in step.successors(block).collect::<Vec<_>>() {
        step.remove_phi_inputs(successor, block);
    }
    while let Some(next) = step.next_inst_or_record(call) {
        step.replace(next, next);
    }
    step.build(At::After(call)).unreachable();
}

fn call_instead(step: &mut Step, invoke: Inst, signature: Signature, normal: Block) {
    let mut data = step.inst(invoke).clone();
    data.op = Op::Call(signature);
    data.operands.truncate(data.operands.len() - 2);
    let call = step.insert(At::Before(invoke), data);
    branch_metadata::set_weights(step, call, None);
    step.build(At::Before(invoke)).jump(normal);
    step.supersede(invoke, call);
}

/// Takes out a branch's edge to a block that holds only `unreachable`.
pub fn avoid(cx: &mut Context, _: &Region, block: Block) -> bool {
    let Some(branch) = Branch::ending(cx, block) else {
        return false;
    };
    let Some(side) = [true, false]
        .into_iter()
        .find(|&side| is_dead_end(cx, branch.target(side)))
    else {
        return false;
    };
    cx.step(&DEAD_END, facts![block, branch.target(side)], |step| {
        edges::jump_instead(step, block, branch.target(!side));
    })
    .is_some()
}

pub fn is_dead_end(function: &Function, block: Block) -> bool {
    let first = function.first_non_phi(block);
    first.is_some_and(|first| function.op(first) == Op::Unreachable)
}
