//! `llvm.smul.fix` and its relatives: computed exactly in a wider integer, and then narrowed.

use super::*;
use crate::ir::semantics::FixedPoint;

/// On scalars. It rounds towards minus infinity, as the interpreter does.
pub fn lower(cx: &mut Selector, kind: FixedPoint, operands: [Term; 3]) -> Term {
    let [left, right, scale] = operands;
    let (ty, bits) = (left.ty, cx.ir.bits(left.ty));
    let Some(scale) = cx.ir.as_unsigned(scale).filter(|&it| it <= bits.into()) else {
        return cx.unsupported(ty, "the scale must be a constant, and at most the width");
    };
    let needed = match kind.divides {
        // The most negative number divided by -1 takes one more bit.
        true => bits + scale as u32 + u32::from(kind.is_signed),
        false => 2 * bits,
    };
    let roomy = cx.ir.pool.int_type(needed.next_power_of_two().max(32));
    let [left, right] = [left, right].map(|it| cast::resize(cx, it, roomy, kind.is_signed));
    let mut exact = if kind.divides {
        let dividend = integer::binary_with(cx, BinaryOp::Shl, left, scale);
        match kind.is_signed {
            true => quotient_rounded_down(cx, dividend, right),
            false => dispatch::binary(cx, BinaryOp::UDiv, dividend, right),
        }
    } else {
        let product = dispatch::binary(cx, BinaryOp::Mul, left, right);
        match kind.is_signed {
            true => integer::binary_with(cx, BinaryOp::AShr, product, scale),
            false => integer::binary_with(cx, BinaryOp::LShr, product, scale),
        }
    };
    if kind.saturates {
        exact = clamped(cx, exact, bits, kind.is_signed);
    }
    cast::resize(cx, exact, ty, kind.is_signed)
}

/// One less than `sdiv` gives, if there is a remainder and the signs differ.
fn quotient_rounded_down(cx: &mut Selector, dividend: Term, divisor: Term) -> Term {
    let quotient = dispatch::binary(cx, BinaryOp::SDiv, dividend, divisor);
    let back = dispatch::binary(cx, BinaryOp::Mul, quotient, divisor);
    let signs = dispatch::binary(cx, BinaryOp::Xor, dividend, divisor);
    let correction = integer::binary_with(cx, BinaryOp::AShr, signs, cx.ir.bits(signs.ty) - 1);
    let lowered = dispatch::binary(cx, BinaryOp::Add, quotient, correction);
    let is_exact = Question::Integers(IntPredicate::Eq, back, dividend);
    compare::choose(cx, is_exact, quotient, lowered)
}

/// The nearest value that fits in so many bits.
fn clamped(cx: &mut Selector, value: Term, bits: u32, is_signed: bool) -> Term {
    let unused = cx.ir.bits(value.ty) - bits + u32::from(is_signed);
    let largest = integer::binary_with(cx, BinaryOp::LShr, cx.ir.int(value.ty, -1), unused);
    if !is_signed {
        return bits::min_or_max(cx, IntPredicate::Ult, value, largest);
    }
    let smallest = integer::binary_with(cx, BinaryOp::Xor, largest, -1);
    let capped = bits::min_or_max(cx, IntPredicate::Slt, value, largest);
    bits::min_or_max(cx, IntPredicate::Sgt, capped, smallest)
}
