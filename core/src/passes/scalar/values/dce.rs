//! Dead-code elimination: erase each instruction that has no effect and whose result nothing uses.
//!
//! ```text
//! %square = mul i32 %x, %x
//! %unused = add i32 %square, 1    =>    ret i32 %x
//! ret i32 %x
//! ```
//!
//! Erasing one may leave its operands unused, so they are looked at again. Values that only use
//! each other round a loop stay: `adce` finds those. Leaves the CFG as it is.

use crate::analysis::effects;
use crate::ir::{Inst, Op, Value};
use crate::trace::{Context, Rule, facts};

pub static UNUSED: Rule = Rule {
    name: "unused",
    facts: "inst",
    title: "erase {inst}",
    why: "Nothing uses {inst}, and it has no effect of its own.",
};

static MAY_HAVE_EFFECT: Rule = Rule {
    name: "may-have-effect",
    facts: "call callee",
    title: "keep {call}",
    why: "Nothing uses {call}, but {callee} may write to memory or never return; attributes such as memory(none), nounwind and willreturn would rule that out.",
};

pub fn run(cx: &mut Context) {
    // Taken from the end, so that most users go before their operands are looked at.
    let mut pending: Vec<Inst> = cx.all_insts().collect();
    while let Some(inst) = pending.pop() {
        if !cx.contains(inst) || !cx.is_unused(inst) {
            continue;
        }
        if effects::is_removable(cx.body(), inst) {
            cx.step(&UNUSED, facts![inst], |step| step.erase(inst));
            if !cx.contains(inst) {
                pending.extend(
                    cx.operands(inst)
                        .iter()
                        .filter_map(|operand| operand.as_inst()),
                );
            }
        } else if let Some(callee) = looks_pure(cx, inst) {
            cx.missed(&MAY_HAVE_EFFECT, facts![inst, callee]);
        }
    }
}

/// The callee of a call that takes numbers and gives one, which a reader may expect to go too.
fn looks_pure(cx: &Context, inst: Inst) -> Option<Value> {
    let is_number = |value: Value| {
        let ty = cx.type_of(value);
        cx.pool().int_bits(ty).is_some() || cx.pool().float_kind(ty).is_some()
    };
    let computes = matches!(cx.op(inst), Op::Call(_))
        && is_number(inst.into())
        && cx.arguments(inst).iter().copied().all(is_number);
    let is_visible = cx.module().body(cx.callee(inst)?).is_some();
    (computes && is_visible).then(|| cx.called_value(inst))
}
