//! Tail-call elimination: a function whose last act is to call itself can jump to its start instead.
//!
//! ```text
//! int fact(int n) {                     int fact(int n) {
//!   if (n < 2) return 1;          =>      int product = 1;
//!   return n * fact(n - 1);               while (n >= 2) { product *= n; n -= 1; }
//! }                                       return product * 1;
//!                                       }
//! ```
//!
//! An operation after the call is no obstacle if its order does not matter: an accumulator then
//! does it beforehand. Tail calls of other functions are marked `tail`, for the back end.
//!
//! Needs results in registers. Leaves a function alone if a callee could see its stack frame.

mod find;
mod rewrite;

use find::{TailCall, needs_own_frame};
use rewrite::make_loop;

use crate::ir::*;
use crate::passes::scalar::memory::mem2reg;
use crate::trace::{Context, Fact, Rule, facts};

static TO_LOOP: Rule = Rule {
    name: "recursion-to-loop",
    facts: "function blocks",
    title: "turn the recursion of {function} into a loop",
    why: "After calling itself in {blocks..}, {function} has no more use for its frame, so it can reuse that and jump back to its start.",
};

static MARK: Rule = Rule {
    name: "mark",
    facts: "call",
    title: "mark {call} as a tail call",
    why: "Nothing is left to do after {call}, and the callee cannot see this function's stack frame.",
};

static FRAME_IS_SEEN: Rule = Rule {
    name: "frame-is-seen",
    facts: "call culprit",
    title: "keep the recursion at {call}",
    why: "Each call needs a frame of its own, because of {culprit}.",
};

static NOT_LAST: Rule = Rule {
    name: "not-last",
    facts: "call advice",
    title: "keep the recursion at {call}",
    why: "{call} is no tail call: work remains after it.{advice}",
};

static FORBIDDEN: Rule = Rule {
    name: "forbidden",
    facts: "function",
    title: "make no tail calls in {function}",
    why: "{function} is marked disable-tail-calls, so that a backtrace shows every frame.",
};

pub fn run(cx: &mut Context) {
    let reachable = cx.reverse_postorder();
    let insts = reachable.iter().flat_map(|&block| cx.insts(block));
    let calls: Vec<Inst> = insts.filter(|&inst| is_plain_call(cx, inst)).collect();
    let (mut recursive, mut others) = (Vec::new(), Vec::new());
    for call in calls {
        match (TailCall::at(cx, call), calls_itself(cx, call)) {
            (Some(tail), true) => recursive.push(tail),
            (None, true) => {
                let advice = mem2reg::advice(cx.body(), cx.users(call));
                cx.missed(&NOT_LAST, facts![call, advice]);
            }
            (Some(tail), false) if tail.accumulation.is_none() => others.push(call),
            _ => {}
        }
    }
    if recursive.is_empty() && others.is_empty() {
        return;
    }
    if is_forbidden(cx) {
        return cx.missed(&FORBIDDEN, facts![cx.global()]);
    }
    if let Some(culprit) = needs_own_frame(cx) {
        for tail in recursive {
            cx.missed(&FRAME_IS_SEEN, facts![tail.call, culprit]);
        }
        return;
    }
    let op = recursive
        .iter()
        .find_map(|tail| Some(tail.accumulation?.op));
    recursive.retain(|tail| tail.accumulation.is_none_or(|own| Some(own.op) == op));
    if !recursive.is_empty() {
        let mut facts = facts![cx.global()].to_vec();
        facts.extend(
            recursive
                .iter()
                .map(|tail| Fact::from(cx.block_of(tail.call))),
        );
        cx.step(&TO_LOOP, &facts, |step| make_loop(step, &recursive, op));
    }
    for call in others {
        let is_intrinsic = cx
            .callee(call)
            .is_some_and(|callee| cx.module().is_intrinsic(callee));
        if !is_intrinsic && !cx.flags(call).contains(Flags::TAIL) {
            cx.step(&MARK, facts![call], |step| {
                step.set_flags(call, step.flags(call) | Flags::TAIL)
            });
        }
    }
}

fn is_forbidden(cx: &Context) -> bool {
    let setting = cx
        .pool()
        .attr(own_signature(cx).function_attrs, "disable-tail-calls");
    matches!(setting, Some(AttrValue::Quoted(word)) if cx.pool().text(word) == "true")
}

fn is_plain_call(function: &Function, inst: Inst) -> bool {
    let pool = function.pool();
    matches!(function.op(inst), Op::Call(signature) if pool.signature_data(signature).bundles.is_empty())
        && !function
            .flags(inst)
            .intersects(Flags::MUSTTAIL | Flags::NOTAIL)
}

fn own_signature<'a>(cx: &'a Context) -> &'a SignatureData {
    let signature = cx.module().header(cx.global()).signature();
    cx.pool()
        .signature_data(signature.expect("it is a function"))
}

fn calls_itself(cx: &Context, call: Inst) -> bool {
    let own = own_signature(cx);
    let matches = |signature| {
        let used = cx.pool().signature_data(signature);
        (used.ty, used.convention) == (own.ty, own.convention)
            && !cx.pool().signature_type(signature).variadic
    };
    cx.callee(call) == Some(cx.global())
        && cx.op(call).signature().is_some_and(matches)
        && !cx.module().is_replaceable(cx.global())
}
