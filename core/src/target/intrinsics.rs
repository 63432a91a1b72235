//! What a call costs, and above all a call of an intrinsic.

use super::cost::{LIBRARY_CALL, Pricer};
use super::tables::Arithmetic;
use super::{Shape, Target};
use crate::ir::semantics::{Intrinsic, Operation};
use crate::ir::*;

/// A call, without what its callee does.
const CALL: u32 = 4;
/// One lane of a masked access that the target lacks: testing its bit, a branch, and the access.
const GUARDED_ACCESS: u32 = 4;

impl Pricer<'_> {
    pub fn call(&self, result: Shape) -> Option<u32> {
        use Intrinsic::*;
        let callee = self.function.callee(self.inst);
        let Some(intrinsic) = callee.and_then(|callee| Intrinsic::of(self.module, callee)) else {
            return Some(CALL);
        };
        let has_avx = self.target != Target::Sse2;
        match (intrinsic, self.function.arguments(self.inst)) {
            (_, &[.., vector]) if let Some(step) = intrinsic.reduction_step() => {
                self.reduction(step, vector)
            }
            (LifetimeStart | LifetimeEnd | Assume | Expect | NoAliasScopeDecl | DoNothing, _) => {
                Some(0)
            }
            (Floor | Ceil | Trunc | RoundEven, _) if has_avx => {
                self.look_up(Arithmetic::Rounding, result)
            }
            (Round, _) if has_avx => self.look_up(Arithmetic::RoundingAway, result),
            (Fma, _) if self.target == Target::Avx2 => {
                self.look_up(Arithmetic::MultiplyAdd, result)
            }
            (FShl | FShr, &[high, low, count]) => self.funnel_shift(result, high == low, count),
            (MaskedLoad, &[.., mask, _]) => Some(self.masked(Arithmetic::MaskedLoad, result, mask)),
            (MaskedStore, &[value, .., mask]) => {
                Some(self.masked(Arithmetic::MaskedStore, self.shape(value), mask))
            }
            (MaskedGather, _) => Some(self.lane_by_lane(GUARDED_ACCESS, result)),
            (MaskedScatter, &[value, ..]) => {
                Some(self.lane_by_lane(GUARDED_ACCESS, self.shape(value)))
            }
            _ => match self.arithmetic_of(Operation::Intrinsic(intrinsic)) {
                Some(kind) => self.look_up(kind, result),
                None if intrinsic.is_pure() && result.element.is_float() => {
                    Some(self.lane_by_lane(LIBRARY_CALL, result))
                }
                None => Some(self.lane_by_lane(CALL, result)),
            },
        }
    }

    /// A scalar has an instruction for it. A vector is shifted both ways, and the two are joined.
    fn funnel_shift(&self, shape: Shape, is_rotation: bool, count: Value) -> Option<u32> {
        let is_variable = count.as_const().is_none();
        if shape.lanes.is_none() {
            return Some(if is_rotation {
                1 + u32::from(is_variable)
            } else {
                4
            });
        }
        let shifts = self.binary(BinaryOp::Shl, shape, count)?
            + self.binary(BinaryOp::LShr, shape, count)?;
        let counts = if is_variable { 2 } else { 0 };
        Some(shifts + (1 + counts) * self.registers(shape))
    }

    /// AVX has `vmaskmov`, for lanes of 32 and 64 bits.
    fn masked(&self, kind: Arithmetic, shape: Shape, mask: Value) -> u32 {
        match self.look_up(kind, shape) {
            Some(access) if self.target != Target::Sse2 => access + self.fit_mask(mask, shape),
            _ => self.lane_by_lane(GUARDED_ACCESS, shape),
        }
    }

    /// The registers are combined into one. Halving that again and again takes a shuffle and one
    /// operation each time.
    fn reduction(&self, step: Operation, vector: Value) -> Option<u32> {
        if self.is_mask(vector) {
            // The sign of each lane goes to a scalar register, which is then tested.
            return Some(self.registers(self.mask_shape(vector)) + 1);
        }
        let (kind, shape) = (self.arithmetic_of(step)?, self.shape(vector));
        let with_lanes = |lanes| Shape { lanes, ..shape };
        let is_in_order = matches!(step, Operation::Binary(op) if op.is_float())
            && !self.function.flags(self.inst).contains(Flags::REASSOC);
        if is_in_order {
            return Some(shape.lanes? * (1 + self.look_up(kind, with_lanes(None))?));
        }
        let lanes =
            (self.target.register_bits(shape.element) / shape.element.bits()).min(shape.lanes?);
        let joining = (shape.lanes?.div_ceil(lanes.max(1)) - 1)
            * self.look_up(kind, with_lanes(Some(lanes)))?;
        let each_round = 1 + self.look_up(kind, with_lanes(Some(shape.lanes_in_half())))?;
        let rounds = lanes.next_power_of_two().ilog2();
        Some(joining + rounds * each_round + u32::from(!shape.element.is_float()))
    }

    fn arithmetic_of(&self, operation: Operation) -> Option<Arithmetic> {
        use Intrinsic::*;
        let has_no_nan = self.function.flags(self.inst).contains(Flags::NNAN);
        Some(match operation {
            Operation::Binary(BinaryOp::Add) => Arithmetic::Add,
            Operation::Binary(BinaryOp::Mul) => Arithmetic::Multiply,
            Operation::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => Arithmetic::Logic,
            Operation::Binary(BinaryOp::FAdd) => Arithmetic::FloatAdd,
            Operation::Binary(BinaryOp::FMul) => Arithmetic::FloatMultiply,
            Operation::Intrinsic(SMin | SMax | UMin | UMax) => Arithmetic::MinMax,
            // Without NaNs it is one instruction, as a comparison is.
            Operation::Intrinsic(MinNum | MaxNum) if has_no_nan => Arithmetic::Compare,
            Operation::Intrinsic(MinNum | MaxNum | Minimum | Maximum) => Arithmetic::FloatMinMax,
            Operation::Intrinsic(Abs) => Arithmetic::Absolute,
            Operation::Intrinsic(UAddSat | USubSat) => Arithmetic::Saturating,
            Operation::Intrinsic(SAddSat | SSubSat) => Arithmetic::SaturatingSigned,
            Operation::Intrinsic(CtPop) => Arithmetic::CountOnes,
            Operation::Intrinsic(Ctlz) => Arithmetic::LeadingZeros,
            Operation::Intrinsic(Cttz) => Arithmetic::TrailingZeros,
            Operation::Intrinsic(BSwap) => Arithmetic::ByteSwap,
            Operation::Intrinsic(BitReverse) => Arithmetic::BitReverse,
            Operation::Intrinsic(Fabs | CopySign) => Arithmetic::FloatSign,
            Operation::Intrinsic(Sqrt) => Arithmetic::SquareRoot,
            Operation::Intrinsic(FMulAdd) => Arithmetic::MultiplyAdd,
            _ => return None,
        })
    }
}
