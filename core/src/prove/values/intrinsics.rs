//! The intrinsics on integers.

use passwalk_logic::Sign::{Signed, Unsigned};
use passwalk_logic::{Sign, Term, Terms};

use super::Bits;
use super::integers::{binary, is_too_far, most_negative, overflows};
use crate::ir::semantics::Intrinsic::{self, *};
use crate::ir::{BinaryOp, Flags};

pub fn compute(
    t: &Terms,
    intrinsic: Intrinsic,
    operands: &[Term],
    result_width: u32,
) -> Option<Bits> {
    let x = *operands.first()?;
    let (y, width) = (operands.get(1).copied().unwrap_or(x), t.width(x));
    let number = |value: u32| t.number(width, value.into());
    let saturating = |op, sign| saturating(t, op, sign, x, y);
    let order = |sign| {
        let is = |x, y| t.extend(Unsigned, t.less(sign, x, y), result_width);
        t.sub(is(y, x), is(x, y))
    };
    // The bit that is looked at last wins.
    let first_set = |bit_at: &dyn Fn(u32) -> u32| {
        let prefer = |later, place| t.choose(t.bit(x, bit_at(place)), number(place), later);
        (0..width).rev().fold(number(width), prefer)
    };
    let reversed = |unit: u32| {
        t.join(
            (0..width / unit)
                .rev()
                .map(|it| t.extract(x, it * unit, unit)),
        )
    };
    let result = match intrinsic {
        SMin => t.choose(t.less(Signed, x, y), x, y),
        SMax => t.choose(t.less(Signed, y, x), x, y),
        UMin => t.choose(t.less(Unsigned, x, y), x, y),
        UMax => t.choose(t.less(Unsigned, y, x), x, y),
        Abs => t.choose(t.is_negative(x), t.negate(x), x),
        SCmp => order(Signed),
        UCmp => order(Unsigned),
        SAddWithOverflow => overflows(t, BinaryOp::Add, Signed, x, y),
        SSubWithOverflow => overflows(t, BinaryOp::Sub, Signed, x, y),
        SMulWithOverflow => overflows(t, BinaryOp::Mul, Signed, x, y),
        UAddWithOverflow => overflows(t, BinaryOp::Add, Unsigned, x, y),
        USubWithOverflow => overflows(t, BinaryOp::Sub, Unsigned, x, y),
        UMulWithOverflow => overflows(t, BinaryOp::Mul, Unsigned, x, y),
        SAddSat => saturating(BinaryOp::Add, Signed)?,
        SSubSat => saturating(BinaryOp::Sub, Signed)?,
        SShlSat => saturating(BinaryOp::Shl, Signed)?,
        UAddSat => saturating(BinaryOp::Add, Unsigned)?,
        USubSat => saturating(BinaryOp::Sub, Unsigned)?,
        UShlSat => saturating(BinaryOp::Shl, Unsigned)?,
        CtPop => (0..width).fold(number(0), |sum, bit| {
            t.add(sum, t.extend(Unsigned, t.bit(x, bit), width))
        }),
        Ctlz => first_set(&|place| width - 1 - place),
        Cttz => first_set(&|place| place),
        BSwap if width.is_multiple_of(8) => reversed(8),
        BitReverse => reversed(1),
        FShl | FShr => {
            let amount = t.rem(Unsigned, *operands.get(2)?, number(width));
            let (both, amount) = (t.concat(x, y), t.extend(Unsigned, amount, 2 * width));
            match intrinsic {
                FShl => t.extract(t.shift_left(both, amount), width, width),
                _ => t.extract(t.shift_right(Unsigned, both, amount), 0, width),
            }
        }
        Expect => x,
        _ => return None,
    };
    let poison = match intrinsic {
        Abs => t.and(y, t.equal(x, most_negative(t, width))),
        Ctlz | Cttz => t.and(y, t.is_zero(x)),
        SShlSat | UShlSat => is_too_far(t, y),
        _ => Term::FALSE,
    };
    Some((result, poison))
}

/// When a signed sum, difference or shift overflows, it does so on the side of `x`.
fn saturating(t: &Terms, op: BinaryOp, sign: Sign, x: Term, y: Term) -> Option<Term> {
    let (width, (plain, _)) = (t.width(x), binary(t, op, Flags::empty(), x, y)?);
    let least = most_negative(t, width);
    let limit = match (sign, op) {
        (Signed, _) => t.choose(t.is_negative(x), least, t.not(least)),
        (Unsigned, BinaryOp::Sub) => t.number(width, 0),
        (Unsigned, _) => t.ones(width),
    };
    Some(t.choose(overflows(t, op, sign, x, y), limit, plain))
}
