//! Integer arithmetic on defined values, held zero-extended in a machine word.
//!
//! The one definition serves two sizes of word: [`wide`] takes any width up to 128, and [`narrow`]
//! any up to 64. With a constant operation and width, a call inlines to a few instructions.

macro_rules! arithmetic {
    ($module:ident, $word:ty, $signed:ty) => {
        pub mod $module {
            use crate::ir::{BinaryOp, CastOp, Flags, IntPredicate};

            /// The value moved to the top of the word, where it overflows when the word does.
            #[inline(always)]
            fn raised(value: $word, width: u32) -> $word {
                value << (<$word>::BITS - width)
            }

            #[inline(always)]
            pub fn truncate(value: $word, width: u32) -> $word {
                value & (<$word>::MAX >> (<$word>::BITS - width))
            }

            #[inline(always)]
            pub fn signed(value: $word, width: u32) -> $signed {
                raised(value, width) as $signed >> (<$word>::BITS - width)
            }

            /// Whether an `add`, `sub` or `mul` leaves the signed range.
            #[inline(always)]
            pub fn overflows_signed(op: BinaryOp, width: u32, left: $word, right: $word) -> bool {
                let left = raised(left, width) as $signed;
                match op {
                    BinaryOp::Add => left.checked_add(raised(right, width) as $signed).is_none(),
                    BinaryOp::Sub => left.checked_sub(raised(right, width) as $signed).is_none(),
                    _ => left.checked_mul(signed(right, width)).is_none(),
                }
            }

            /// Whether an `add`, `sub` or `mul` leaves the unsigned range.
            #[inline(always)]
            pub fn overflows_unsigned(op: BinaryOp, width: u32, left: $word, right: $word) -> bool {
                match op {
                    BinaryOp::Add => raised(left, width)
                        .checked_add(raised(right, width))
                        .is_none(),
                    BinaryOp::Sub => left < right,
                    _ => raised(left, width).checked_mul(right).is_none(),
                }
            }

            /// Whether this is the one signed division whose quotient does not fit.
            #[inline(always)]
            pub fn division_overflows(width: u32, left: $word, right: $word) -> bool {
                signed(right, width) == -1 && raised(left, width) as $signed == <$signed>::MIN
            }

            /// `None` if the result is poison, or if a division traps.
            #[inline(always)]
            pub fn binary(
                op: BinaryOp,
                flags: Flags,
                width: u32,
                left: $word,
                right: $word,
            ) -> Option<$word> {
                use BinaryOp::*;
                let (signed_left, signed_right) = (signed(left, width), signed(right, width));
                let result = match op {
                    Shl | LShr | AShr if right >= width.into() => return None,
                    SDiv | SRem if division_overflows(width, left, right) => return None,
                    Add => left.wrapping_add(right),
                    Sub => left.wrapping_sub(right),
                    Mul => left.wrapping_mul(right),
                    UDiv => left.checked_div(right)?,
                    URem => left.checked_rem(right)?,
                    SDiv => signed_left.checked_div(signed_right)? as $word,
                    SRem => signed_left.checked_rem(signed_right)? as $word,
                    Shl => left << right,
                    LShr => left >> right,
                    AShr => (signed_left >> right) as $word,
                    And => left & right,
                    Or => left | right,
                    Xor => left ^ right,
                    FAdd | FSub | FMul | FDiv | FRem => return None,
                };
                let result = truncate(result, width);
                let breaks_promise = match op {
                    Add | Sub | Mul => {
                        (flags.contains(Flags::NSW) && overflows_signed(op, width, left, right))
                            || (flags.contains(Flags::NUW)
                                && overflows_unsigned(op, width, left, right))
                    }
                    Shl => {
                        (flags.contains(Flags::NSW)
                            && signed(result, width) >> right != signed_left)
                            || (flags.contains(Flags::NUW) && result >> right != left)
                    }
                    UDiv | SDiv => {
                        flags.contains(Flags::EXACT)
                            && truncate(result.wrapping_mul(right), width) != left
                    }
                    LShr | AShr => flags.contains(Flags::EXACT) && left >> right << right != left,
                    Or => flags.contains(Flags::DISJOINT) && left & right != 0,
                    _ => false,
                };
                (!breaks_promise).then_some(result)
            }

            /// `None` if the result is poison.
            #[inline(always)]
            pub fn compare(
                predicate: IntPredicate,
                flags: Flags,
                width: u32,
                left: $word,
                right: $word,
            ) -> Option<bool> {
                use IntPredicate::*;
                let (signed_left, signed_right) = (
                    raised(left, width) as $signed,
                    raised(right, width) as $signed,
                );
                if flags.contains(Flags::SAMESIGN) && (signed_left < 0) != (signed_right < 0) {
                    return None;
                }
                Some(match predicate {
                    Eq => left == right,
                    Ne => left != right,
                    Ugt => left > right,
                    Uge => left >= right,
                    Ult => left < right,
                    Ule => left <= right,
                    Sgt => signed_left > signed_right,
                    Sge => signed_left >= signed_right,
                    Slt => signed_left < signed_right,
                    Sle => signed_left <= signed_right,
                })
            }

            /// A cast between integers or pointers. `None` if the result is poison.
            #[inline(always)]
            pub fn resize(
                op: CastOp,
                flags: Flags,
                from: u32,
                to: u32,
                value: $word,
            ) -> Option<$word> {
                let result = truncate(
                    if op == CastOp::SExt {
                        signed(value, from) as $word
                    } else {
                        value
                    },
                    to,
                );
                let breaks_promise = match op {
                    CastOp::ZExt => flags.contains(Flags::NNEG) && signed(value, from) < 0,
                    CastOp::Trunc => {
                        (flags.contains(Flags::NUW) && result != value)
                            || (flags.contains(Flags::NSW)
                                && signed(result, to) != signed(value, from))
                    }
                    _ => false,
                };
                (!breaks_promise).then_some(result)
            }
        }
    };
}

arithmetic!(narrow, u64, i64);
arithmetic!(wide, u128, i128);
