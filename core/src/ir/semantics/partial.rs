//! Integer operations on values with undefined bits.
//!
//! A bit of the result may be called undefined when it is not, but never the reverse. The rules
//! are exact where compilers rely on them: for masks, shifts, sums and comparisons of bit-fields
//! whose neighbours were never written.

use super::{Scalar, wide};
use crate::ir::{BinaryOp, Flags, IntPredicate, low_mask};

pub fn binary(op: BinaryOp, width: u32, left: Scalar, right: Scalar) -> Scalar {
    let plain = |left, right| wide::binary(op, Flags::empty(), width, left, right);
    let either = left.undefined | right.undefined;
    let undefined = match op {
        BinaryOp::And => either & left.largest() & right.largest(),
        BinaryOp::Or => either & !left.bits & !right.bits,
        BinaryOp::Xor => either,
        // A carry is known where it is the same for the smallest result as for the largest.
        BinaryOp::Add => {
            either
                | (left.bits.wrapping_add(right.bits)
                    ^ left.largest().wrapping_add(right.largest()))
        }
        BinaryOp::Sub => {
            either
                | (left.bits.wrapping_sub(right.largest())
                    ^ left.largest().wrapping_sub(right.bits))
        }
        BinaryOp::Mul => undefined_in_product(left, right) | undefined_in_product(right, left),
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if right.is_known() => {
            plain(left.undefined, right.bits).unwrap_or(u128::MAX)
        }
        _ => u128::MAX,
    };
    match plain(left.bits, right.bits) {
        Some(bits) => Scalar::partly_known(bits, undefined & low_mask(width)),
        None => Scalar::poison(width),
    }
}

/// The bits of a product that the undefined bits of one factor can reach: none below the lowest.
fn undefined_in_product(factor: Scalar, other: Scalar) -> u128 {
    u128::MAX.unbounded_shl(factor.undefined.trailing_zeros() + other.largest().trailing_zeros())
}

/// The answer, if it is the same whatever the undefined bits are.
pub fn compare(predicate: IntPredicate, width: u32, left: Scalar, right: Scalar) -> Option<bool> {
    if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
        let differ = (left.bits ^ right.bits) & !(left.undefined | right.undefined) != 0;
        return differ.then_some(predicate == IntPredicate::Ne);
    }
    let sign = if predicate.is_signed() {
        1 << (width - 1)
    } else {
        0
    };
    let lowest = |value: Scalar| value.bits | (value.undefined & sign);
    let highest = |value: Scalar| value.bits | (value.undefined & !sign);
    let plain = |left, right| wide::compare(predicate, Flags::empty(), width, left, right);
    let answer = plain(lowest(left), highest(right));
    answer.filter(|_| answer == plain(highest(left), lowest(right)))
}

/// One of two values, with no telling which.
pub fn either(first: Scalar, second: Scalar) -> Scalar {
    Scalar::partly_known(
        first.bits,
        first.undefined | second.undefined | (first.bits ^ second.bits),
    )
}
