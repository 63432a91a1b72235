//! The integer instructions, with their flags.

use passwalk_logic::Sign::{Signed, Unsigned};
use passwalk_logic::{Sign, Term, Terms};

use super::{Bits, Lane};
use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate};

pub fn most_negative(t: &Terms, width: u32) -> Term {
    t.power_of_two(width, width - 1)
}

/// Whether a shift by this amount gives poison.
pub fn is_too_far(t: &Terms, amount: Term) -> Term {
    let width = t.width(amount);
    t.at_most(Unsigned, t.number(width, width.into()), amount)
}

/// Whether an `add`, `sub`, `mul` or `shl` leaves the range.
pub fn overflows(t: &Terms, op: BinaryOp, sign: Sign, x: Term, y: Term) -> Term {
    let signs_differ = |x, y| t.xor(t.is_negative(x), t.is_negative(y));
    // In one order, `x + y` and `y + x` overflow under the very same term.
    let (x, y) = match op.is_commutative() {
        true => (x.min(y), x.max(y)),
        false => (x, y),
    };
    match (op, sign) {
        (BinaryOp::Add, Unsigned) => t.less(Unsigned, t.add(x, y), x),
        (BinaryOp::Add, Signed) => t.and(t.not(signs_differ(x, y)), signs_differ(t.add(x, y), x)),
        (BinaryOp::Sub, Unsigned) => t.less(Unsigned, x, y),
        (BinaryOp::Sub, Signed) => t.and(signs_differ(x, y), signs_differ(t.sub(x, y), x)),
        (BinaryOp::Shl, _) => t.not(t.equal(t.shift_right(sign, t.shift_left(x, y), y), x)),
        _ => product_overflows(t, sign, x, y),
    }
}

fn product_overflows(t: &Terms, sign: Sign, x: Term, y: Term) -> Term {
    let width = t.width(x);
    let (least, most) = match sign {
        Signed => (most_negative(t, width), t.not(most_negative(t, width))),
        Unsigned => (t.number(width, 0), t.ones(width)),
    };
    // With a positive constant as a factor, two comparisons do without a multiplier.
    for (factor, other) in [(x, y), (y, x)] {
        if t.as_constant(factor).is_some() && t.less(sign, t.number(width, 0), factor) == Term::TRUE
        {
            let is_below = t.less(sign, other, t.div(sign, least, factor));
            return t.or(is_below, t.less(sign, t.div(sign, most, factor), other));
        }
    }
    let wide = |it| t.extend(sign, it, 2 * width);
    t.not(t.equal(t.mul(wide(x), wide(y)), wide(t.mul(x, y))))
}

/// When a division has undefined behaviour. A dividend that is poison might be the least number.
pub fn trap(t: &Terms, op: BinaryOp, dividend: Lane, divisor: Lane) -> Term {
    if !op.is_division() {
        return Term::FALSE;
    }
    let width = t.width(divisor.bits);
    let is_least = t.equal(dividend.bits, most_negative(t, width));
    let overflows = t.all([
        t.truth(matches!(op, BinaryOp::SDiv | BinaryOp::SRem)),
        t.equal(divisor.bits, t.ones(width)),
        t.or(dividend.poison, is_least),
    ]);
    t.any([divisor.is_ill(t), t.is_zero(divisor.bits), overflows])
}

pub fn binary(t: &Terms, op: BinaryOp, flags: Flags, x: Term, y: Term) -> Option<Bits> {
    use BinaryOp::*;
    let sign = match op {
        SDiv | SRem | AShr => Signed,
        _ => Unsigned,
    };
    let result = match op {
        Add => t.add(x, y),
        Sub => t.sub(x, y),
        Mul => t.mul(x, y),
        UDiv | SDiv => t.div(sign, x, y),
        URem | SRem => t.rem(sign, x, y),
        Shl => t.shift_left(x, y),
        LShr | AShr => t.shift_right(sign, x, y),
        And => t.and(x, y),
        Or => t.or(x, y),
        Xor => t.xor(x, y),
        FAdd | FSub | FMul | FDiv | FRem => return None,
    };
    let is_broken = |flag| match flag {
        Flags::NSW => overflows(t, op, Signed, x, y),
        Flags::NUW => overflows(t, op, Unsigned, x, y),
        Flags::EXACT if op.is_division() => t.is_nonzero(t.rem(sign, x, y)),
        Flags::EXACT => t.not(t.equal(t.shift_left(result, y), x)),
        Flags::DISJOINT => t.is_nonzero(t.and(x, y)),
        _ => Term::FALSE,
    };
    let too_far = matches!(op, Shl | LShr | AShr).then(|| is_too_far(t, y));
    Some((result, t.any(flags.iter().map(is_broken).chain(too_far))))
}

pub fn compare(t: &Terms, predicate: IntPredicate, flags: Flags, x: Term, y: Term) -> Bits {
    use IntPredicate::*;
    let sign = if predicate.is_signed() {
        Signed
    } else {
        Unsigned
    };
    let result = match predicate {
        Eq => t.equal(x, y),
        Ne => t.not(t.equal(x, y)),
        Ult | Slt => t.less(sign, x, y),
        Ugt | Sgt => t.less(sign, y, x),
        Ule | Sle => t.at_most(sign, x, y),
        Uge | Sge => t.at_most(sign, y, x),
    };
    let signs_differ = || t.xor(t.is_negative(x), t.is_negative(y));
    (
        result,
        t.any(flags.contains(Flags::SAMESIGN).then(signs_differ)),
    )
}

pub fn resize(t: &Terms, op: CastOp, flags: Flags, x: Term, width: u32) -> Bits {
    let sign = if op == CastOp::SExt { Signed } else { Unsigned };
    let result = t.extend(sign, x, width);
    let loses_bits = |sign| t.not(t.equal(t.extend(sign, result, t.width(x)), x));
    let is_broken = |flag| match flag {
        Flags::NNEG => t.is_negative(x),
        Flags::NUW => loses_bits(Unsigned),
        Flags::NSW => loses_bits(Signed),
        _ => Term::FALSE,
    };
    (result, t.any(flags.iter().map(is_broken)))
}
