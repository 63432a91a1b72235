//! `llvm.smul.fix` and its relatives: computed exactly in a wider integer, and then narrowed.

use super::*;
use crate::ir::semantics::FixedPoint;

impl Selector<'_> {
    /// On scalars. It rounds towards minus infinity, as the interpreter does.
    pub(super) fn fixed_point(&mut self, kind: FixedPoint, operands: [Term; 3]) -> Term {
        let [left, right, scale] = operands;
        let (ty, bits) = (left.ty, self.bits(left.ty));
        let Some(scale) = self.as_unsigned(scale).filter(|&it| it <= bits.into()) else {
            return self.unsupported(ty, "the scale must be a constant, and at most the width");
        };
        let needed = match kind.divides {
            // The most negative number divided by -1 takes one more bit.
            true => bits + scale as u32 + u32::from(kind.is_signed),
            false => 2 * bits,
        };
        let roomy = self.pool.int_type(needed.next_power_of_two().max(32));
        let [left, right] = [left, right].map(|it| self.resize(it, roomy, kind.is_signed));
        let mut exact = if kind.divides {
            let dividend = self.binary_with(BinaryOp::Shl, left, scale);
            match kind.is_signed {
                true => self.quotient_rounded_down(dividend, right),
                false => self.binary(BinaryOp::UDiv, dividend, right),
            }
        } else {
            let product = self.binary(BinaryOp::Mul, left, right);
            match kind.is_signed {
                true => self.binary_with(BinaryOp::AShr, product, scale),
                false => self.binary_with(BinaryOp::LShr, product, scale),
            }
        };
        if kind.saturates {
            exact = self.clamped(exact, bits, kind.is_signed);
        }
        self.resize(exact, ty, kind.is_signed)
    }

    /// One less than `sdiv` gives, if there is a remainder and the signs differ.
    fn quotient_rounded_down(&mut self, dividend: Term, divisor: Term) -> Term {
        let quotient = self.binary(BinaryOp::SDiv, dividend, divisor);
        let back = self.binary(BinaryOp::Mul, quotient, divisor);
        let signs = self.binary(BinaryOp::Xor, dividend, divisor);
        let correction = self.binary_with(BinaryOp::AShr, signs, self.bits(signs.ty) - 1);
        let lowered = self.binary(BinaryOp::Add, quotient, correction);
        let is_exact = Question::Integers(IntPredicate::Eq, back, dividend);
        self.choose(is_exact, quotient, lowered)
    }

    /// The nearest value that fits in so many bits.
    fn clamped(&mut self, value: Term, bits: u32, is_signed: bool) -> Term {
        let unused = self.bits(value.ty) - bits + u32::from(is_signed);
        let largest = self.binary_with(BinaryOp::LShr, self.int(value.ty, -1), unused);
        if !is_signed {
            return self.extreme(IntPredicate::Ult, value, largest);
        }
        let smallest = self.binary_with(BinaryOp::Xor, largest, -1);
        let capped = self.extreme(IntPredicate::Slt, value, largest);
        self.extreme(IntPredicate::Sgt, capped, smallest)
    }
}
