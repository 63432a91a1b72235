//! Constant folding. What each operation computes is defined in `ir::semantics`, for the interpreter too.

use smallvec::SmallVec;

use super::{Rewrite, Site, rewrite_in_place};
use crate::ir::*;

super::define_rules! {
    "fold": "{r} is {constant}", "All the operands of {r} are constants, so it is computed now and not on every run.",
    Simplify Binary(_) | Cast(_) | ICmp(_) | FCmp | FNeg | Select | Freeze | Gep | Call | Extract | Insert => fold(constant) {
        "%r = mul i8 7, 40   ret i8 %r"
        "%r = call i8 @llvm.smax.i8(i8 -3, i8 2)   ret i8 %r"
    }
    "poison": "{r} is poison", "{r} is computed from poison, or shifts by at least its width, so it has no value.",
    Simplify Binary(_) | Cast(_) | ICmp(_) | FCmp | FNeg => poison() {
        "%r = and i8 %x, poison   ret i8 %r"
        "%r = shl i8 %x, 8   ret i8 %r"
    }
    "poison-arm": "{r} is {arm}", "The other arm of {r} is poison, which may become any value, and so {arm} too.",
    Simplify Select => poison_arm(arm) {
        "%r = select i1 %c, i8 poison, i8 %x   ret i8 %r"
    }
    "constant-right": "put the constant of {r} on the right", "The order of the operands does not matter, and with {constant} always on the right, other rules need only one form.",
    Rewrite Binary(_) | ICmp(_) => constant_right(constant) {
        "%r = add nsw i8 3, %x   ret i8 %r"
        "%less = icmp slt i8 3, %x   %r = zext i1 %less to i8   ret i8 %r"
    }
}

fn fold(site: &Site) -> Option<Rewrite> {
    let data = site.data();
    let constants = data.operands.iter().map(|operand| operand.as_const());
    let constants: SmallVec<[Const; 4]> = constants.collect::<Option<_>>()?;
    site.replace_by(site.fold(data.op, data.flags, data.ty, &constants)?, &[])
}

fn is_poison(site: &Site, value: Value) -> bool {
    site.pool().as_const_kind(value) == Some(&ConstKind::Poison)
}

fn poison(site: &Site) -> Option<Rewrite> {
    let (pool, data) = (site.pool(), site.data());
    let shifts_too_far = || {
        let amount_and_width = pool.as_int(data.operands[1]).zip(pool.int_bits(data.ty));
        amount_and_width.is_some_and(|(amount, width)| amount >= width.into())
    };
    let is_spoiled = data
        .operands
        .iter()
        .any(|&operand| is_poison(site, operand))
        || matches!(data.op, Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) if shifts_too_far());
    is_spoiled.then(|| site.replace_by(pool.poison(data.ty), &[]))?
}

fn poison_arm(site: &Site) -> Option<Rewrite> {
    match site.data().operands[..] {
        [_, bad, good] | [_, good, bad] if is_poison(site, bad) => site.replace_by(good, &[]),
        _ => None,
    }
}

fn constant_right(site: &Site) -> Option<Rewrite> {
    let data = site.data();
    let [
        left @ Value::Const(_),
        right @ (Value::Inst(_) | Value::Arg(_)),
    ] = data.operands[..]
    else {
        return None;
    };
    let op = match data.op {
        Op::Binary(op) if op.is_commutative() => data.op,
        Op::ICmp(predicate) => Op::ICmp(predicate.swapped()),
        _ => return None,
    };
    let flags = data.flags;
    site.edit(&[left.into()], move |step, inst| {
        rewrite_in_place(step, inst, op, flags, &[right, left])
    })
}
