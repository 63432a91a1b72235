//! Wrong on purpose: reassociation that keeps the promise not to overflow.
//!
//! ```text
//! %ab = add nsw i32 %a, %b             %sum.right = add nsw i32 %b, %c      ; may overflow
//! %sum = add nsw i32 %ab, %c     =>    %sum = add nsw i32 %a, %sum.right
//! ```
//!
//! The program promised that `a + b` and `(a + b) + c` fit. It never said that `b + c` does, and
//! with `nsw` an overflow there is poison. A right pass drops the flag.

use crate::ir::*;
use crate::trace::{Context, Rule, facts};

static REGROUP: Rule = Rule {
    name: "regroup",
    facts: "sum first second third",
    title: "regroup {sum}",
    why: "Addition is associative, so {sum} adds {second} and {third} first and then {first}; this wrong pass keeps nsw on a sum that the program never computed.",
};

pub fn run(cx: &mut Context) {
    let blocks = cx.reverse_postorder();
    let insts: Vec<Inst> = blocks.iter().flat_map(|&block| cx.insts(block)).collect();
    for sum in insts {
        let Some([Value::Inst(inner), c]) = signed_sum(cx, sum) else {
            continue;
        };
        let Some([a, b]) = signed_sum(cx, inner).filter(|_| cx.has_one_use(inner)) else {
            continue;
        };
        cx.step(&REGROUP, facts![sum, a, b, c], |step| {
            let name = step.pool().derived_name(step.name(sum), ".right");
            let builder = step.build(At::Before(sum)).name(name).flags(Flags::NSW);
            let right = builder.binary(BinaryOp::Add, b, c);
            step.set_operand(sum, 0, a);
            step.set_operand(sum, 1, right);
            step.erase(inner);
        });
    }
}

/// The operands of an `add nsw`.
fn signed_sum(function: &Function, inst: Inst) -> Option<[Value; 2]> {
    let is_sum = function.op(inst) == Op::Binary(BinaryOp::Add);
    let operands = function.operands(inst).try_into().ok();
    operands.filter(|_| is_sum && function.flags(inst).contains(Flags::NSW))
}
