//! Hoists the invariant part of an address, such as the start of a row.
//!
//! ```text
//! loop:                                            %p.row = getelementptr i32, ptr %a, i64 %start
//!   %k = add i64 %start, %j                =>    loop:
//!   %p = getelementptr i32, ptr %a, i64 %k         %p = getelementptr i32, ptr %p.row, i64 %j
//! ```
//!
//! The row may lie outside the object, so both lose `inbounds`. Other loop passes would miss that
//! promise, which is why only `licm<addresses>` does this.

use super::survey::Survey;
use crate::analysis::address::fixed_size;
use crate::ir::*;
use crate::passes::scalar::values::instcombine::rewrite_in_place;
use crate::trace::{Context, Rule, facts};
use crate::transform::sweep;

/// How many addresses may share one sum. Each then holds a register for its row.
const MOST_SHARING: usize = 4;

static SPLIT: Rule = Rule {
    name: "split-address",
    facts: "address header invariant varying row",
    title: "hoist part of {address} out of the loop at {header}",
    why: "Its index is {invariant} plus {varying}, and only the second changes. So {row} adds the first once, before the loop.",
};

pub fn split(cx: &mut Context, survey: &Survey, address: Inst) {
    let Some((sum, invariant, varying)) = parts(cx, survey, address) else {
        return;
    };
    let facts = facts![address, survey.current.header, invariant, varying];
    cx.step(&SPLIT, facts, |step| {
        let (op, mut operands) = (step.op(address), step.operands(address).to_vec());
        operands.pop();
        operands.push(invariant);
        let name = step.pool().derived_name(step.name(address), ".row");
        let builder = step.build(At::BeforeTerminator(survey.preheader));
        let row = builder
            .name(name)
            .like(address)
            .op(op, Type::PTR, &operands);
        step.note(row);
        rewrite_in_place(step, address, op, Flags::empty(), &[row.into(), varying]);
        sweep::erase_if_dead(step, &[sum.into()]);
    });
}

/// The sum that is the index, with its invariant and its varying operand, if splitting frees it.
fn parts(cx: &Context, survey: &Survey, address: Inst) -> Option<(Inst, Value, Value)> {
    let is_invariant = |value| survey.current.is_invariant(cx, value);
    let index_of = |inst: Inst| match (cx.op(inst), cx.operands(inst)) {
        (Op::Gep(element), &[base, Value::Inst(index)])
            if cx.type_of(inst) == Type::PTR && is_invariant(base) =>
        {
            fixed_size(cx.pool(), element).map(|_| index)
        }
        _ => None,
    };
    let sum = index_of(address)?;
    let (invariant, varying) = match (cx.op(sum), cx.operands(sum)) {
        (Op::Binary(BinaryOp::Add), &[left, right]) if is_invariant(left) => (left, right),
        (Op::Binary(BinaryOp::Add), &[left, right]) if is_invariant(right) => (right, left),
        _ => return None,
    };
    // A narrower sum may wrap where addresses do not. A constant costs an address nothing.
    let is_worth_it = cx.pool().int_bits(cx.type_of(sum)) == Some(cx.pool().layout().index_bits)
        && invariant.as_const().is_none()
        && !is_invariant(varying)
        && cx.users(sum).nth(MOST_SHARING).is_none()
        && cx.users(sum).all(|user| index_of(user) == Some(sum));
    is_worth_it.then_some((sum, invariant, varying))
}
