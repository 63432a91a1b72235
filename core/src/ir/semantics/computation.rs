//! One lane of one operation, with the rules for poison and undefined bits.

use super::{FixedPoint, Format, Intrinsic, Scalar, float, partial, wide};
use crate::ir::{BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, IntPredicate, Op, low_mask};

/// What can be done to scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Binary(BinaryOp),
    FNeg,
    Cast(CastOp),
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Select,
    Freeze,
    /// A pure one. Of those that return a pair, this is the field that [`Intrinsic::fields`] says.
    Intrinsic(Intrinsic),
    /// The second field of `llvm.frexp`.
    Exponent,
}

impl Operation {
    /// For an instruction that works lane by lane.
    pub fn of(op: Op) -> Option<Self> {
        Some(match op {
            Op::Binary(op) => Self::Binary(op),
            Op::FNeg => Self::FNeg,
            Op::Cast(op) => Self::Cast(op),
            Op::ICmp(predicate) => Self::ICmp(predicate),
            Op::FCmp(predicate) => Self::FCmp(predicate),
            Op::Select => Self::Select,
            Op::Freeze => Self::Freeze,
            _ => return None,
        })
    }
}

/// Why a computation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    DivisionByZero,
    /// The most negative integer, divided by -1.
    DivisionOverflow,
    /// A divisor that is poison, or so undefined that it could be zero.
    UndefinedDivisor,
    /// The operation is not defined here for these formats.
    Unsupported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Computation {
    pub operation: Operation,
    pub flags: Flags,
    /// The formats of the operands. Those that the operation lacks may be anything.
    pub operands: [Format; 3],
    pub result: Format,
}

impl Computation {
    /// Operands that the operation lacks must be known zeros.
    pub fn apply(&self, operands: [Scalar; 3]) -> Result<Scalar, Trap> {
        let is_supported =
            |format: &Format| format.bits() <= 128 && *format != Format::Float(FloatKind::PpcFp128);
        if !self.operands.iter().chain([&self.result]).all(is_supported) {
            return Err(Trap::Unsupported);
        }
        let [first, second, third] = operands;
        let poison = Scalar::poison(self.result.bits());
        match self.operation {
            Operation::Freeze => return Ok(Scalar::known(first.bits)),
            Operation::Select if first.poison => return Ok(poison),
            Operation::Select if !first.is_known() => return Ok(partial::either(second, third)),
            Operation::Select => return Ok(if first.bits != 0 { second } else { third }),
            Operation::Binary(op) if op.is_division() => self.check_division(op, first, second)?,
            _ => {}
        }
        if operands.iter().any(|operand| operand.poison) {
            return Ok(poison);
        }
        if !operands.iter().all(|operand| operand.is_known()) {
            return Ok(self.on_partly_known(operands));
        }
        let bits = operands.map(|operand| operand.bits);
        let result = self
            .on_known(bits)?
            .filter(|&result| !self.breaks_fast_math_promise(bits, result));
        Ok(result.map_or(poison, Scalar::known))
    }

    fn check_division(&self, op: BinaryOp, dividend: Scalar, divisor: Scalar) -> Result<(), Trap> {
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        match divisor.bits {
            0 if divisor.is_known() => Err(Trap::DivisionByZero),
            0 => Err(Trap::UndefinedDivisor),
            bits if is_signed
                && wide::division_overflows(self.result.bits(), dividend.bits, bits) =>
            {
                Err(Trap::DivisionOverflow)
            }
            _ => Ok(()),
        }
    }

    fn breaks_fast_math_promise(&self, operands: [u128; 3], result: u128) -> bool {
        let is_ruled_out = |(format, bits)| match format {
            Format::Float(kind) => {
                (self.flags.contains(Flags::NNAN) && float::is_nan(kind, bits))
                    || (self.flags.contains(Flags::NINF) && float::is_infinite(kind, bits))
            }
            Format::Int(_) => false,
        };
        self.flags.intersects(Flags::NNAN | Flags::NINF)
            && self
                .operands
                .into_iter()
                .zip(operands)
                .chain([(self.result, result)])
                .any(is_ruled_out)
    }

    /// `None` is poison.
    fn on_known(&self, operands: [u128; 3]) -> Result<Option<u128>, Trap> {
        use {CastOp::*, Format::*, Operation::*};
        let [x, y, _] = operands;
        Ok(match (self.operation, self.operands[0], self.result) {
            (Binary(op), Int(width), _) => wide::binary(op, self.flags, width, x, y),
            (Binary(op), Float(kind), _) => Some(float::binary(op, kind, x, y)),
            (FNeg, Float(kind), _) => Some(x ^ float::sign_bit(kind)),
            (ICmp(predicate), Int(width), _) => {
                wide::compare(predicate, self.flags, width, x, y).map(u128::from)
            }
            (FCmp(predicate), Float(kind), _) => {
                Some(float::satisfies(predicate, float::order(kind, x, y)).into())
            }
            (Cast(BitCast), ..) => Some(x),
            (Cast(op), Int(from), Int(to)) => wide::resize(op, self.flags, from, to, x),
            (Cast(_), Float(from), Float(to)) => Some(float::convert(from, to, x)),
            (Cast(op), Float(kind), Int(width)) => {
                float::to_integer(kind, x, op == FpToSi, width).ok()
            }
            (Cast(op), Int(width), Float(kind)) => match wide::signed(x, width) {
                ..0 if self.flags.contains(Flags::NNEG) => None,
                negative @ ..0 if op == SiToFp => {
                    Some(float::from_integer(kind, true, negative.unsigned_abs()))
                }
                _ => Some(float::from_integer(kind, false, x)),
            },
            (Exponent, Float(kind), Int(width)) => {
                Some(float::split_exponent(kind, x).1 as u128 & low_mask(width))
            }
            (Intrinsic(intrinsic), Int(width), Int(result_width)) => {
                integer_intrinsic(intrinsic, width, operands)?
                    .map(|result| result & low_mask(result_width))
            }
            (Intrinsic(intrinsic), Float(kind), _) => {
                Some(self.float_intrinsic(intrinsic, kind, operands)?)
            }
            _ => return Err(Trap::Unsupported),
        })
    }

    fn float_intrinsic(
        &self,
        intrinsic: Intrinsic,
        kind: FloatKind,
        operands: [u128; 3],
    ) -> Result<u128, Trap> {
        use Intrinsic::*;
        let [x, y, _] = operands;
        let width = self.result.bits();
        let function = |intrinsic, operands| {
            float::function(intrinsic, kind, operands).ok_or(self::Trap::Unsupported)
        };
        Ok(match intrinsic {
            FpToSiSat | FpToUiSat => float::to_integer(kind, x, intrinsic == FpToSiSat, width)
                .unwrap_or_else(|nearest| nearest),
            LRound | LRint => {
                let whole = function(
                    if intrinsic == LRound {
                        Round
                    } else {
                        RoundEven
                    },
                    operands,
                )?;
                float::to_integer(kind, whole, true, width).unwrap_or(1 << (width - 1))
            }
            IsFpClass => (float::class(kind, x) & y != 0).into(),
            Ldexp => float::scale(kind, x, wide::signed(y, self.operands[1].bits())),
            PowI => float::integer_power(kind, x, wide::signed(y, self.operands[1].bits())),
            Frexp => float::split_exponent(kind, x).0,
            Modf if float::is_infinite(kind, x) => x & float::sign_bit(kind),
            Modf => function(
                CopySign,
                [
                    float::binary(BinaryOp::FSub, kind, x, function(Trunc, operands)?),
                    x,
                    0,
                ],
            )?,
            _ => function(intrinsic, operands)?,
        })
    }

    /// No promise counts as broken here: the undefined bits might be such as to keep it.
    fn on_partly_known(&self, operands: [Scalar; 3]) -> Scalar {
        use Intrinsic::*;
        let [first, second, third] = operands;
        let unknown = Scalar::undef(self.result.bits());
        match (self.operation, self.operands[0], self.result) {
            (Operation::Binary(op), Format::Int(width), _) => {
                partial::binary(op, width, first, second)
            }
            (Operation::ICmp(predicate), Format::Int(width), _) => {
                partial::compare(predicate, width, first, second)
                    .map_or(unknown, |holds| Scalar::known(holds.into()))
            }
            (Operation::Cast(CastOp::BitCast) | Operation::Intrinsic(Expect), ..) => first,
            (Operation::Cast(_), Format::Int(_), Format::Int(_)) => {
                self.moving_bits(operands).unwrap_or(unknown)
            }
            (Operation::Intrinsic(BSwap | BitReverse | FShl | FShr), ..) if third.is_known() => {
                self.moving_bits(operands).unwrap_or(unknown)
            }
            _ => unknown,
        }
    }

    /// For an operation that only moves the bits of two operands: undefined ones move the same way.
    fn moving_bits(&self, [first, second, amount]: [Scalar; 3]) -> Option<Scalar> {
        let plain = Self {
            flags: Flags::empty(),
            ..*self
        };
        let bits = plain
            .on_known([first.bits, second.bits, amount.bits])
            .ok()??;
        let undefined = plain
            .on_known([first.undefined, second.undefined, amount.bits])
            .ok()??;
        Some(Scalar::partly_known(bits, undefined))
    }
}

/// `None` is poison. The result may have stray bits above its width.
fn integer_intrinsic(
    intrinsic: Intrinsic,
    width: u32,
    [x, y, z]: [u128; 3],
) -> Result<Option<u128>, Trap> {
    use {BinaryOp::*, Intrinsic::*};
    let (signed_x, signed_y) = (wide::signed(x, width), wide::signed(y, width));
    let (unused, most_negative) = (128 - width, 1 << (width - 1));
    // When a signed sum, difference or shift overflows, it does so away from zero on the side of `x`.
    let signed_limit = if signed_x < 0 {
        most_negative
    } else {
        most_negative - 1
    };
    let saturating = |op, promise, limit| wide::binary(op, promise, width, x, y).unwrap_or(limit);
    let rotation = || (z % u128::from(width)) as u32;
    Ok(Some(match intrinsic {
        Abs if x == most_negative && y != 0 => return Ok(None),
        Ctlz | Cttz if x == 0 && y != 0 => return Ok(None),
        SShlSat | UShlSat if y >= width.into() => return Ok(None),
        SMin => signed_x.min(signed_y) as u128,
        SMax => signed_x.max(signed_y) as u128,
        UMin => x.min(y),
        UMax => x.max(y),
        Abs => signed_x.unsigned_abs(),
        SCmp => signed_x.cmp(&signed_y) as i128 as u128,
        UCmp => x.cmp(&y) as i128 as u128,
        SAddWithOverflow => wide::overflows_signed(Add, width, x, y).into(),
        SSubWithOverflow => wide::overflows_signed(Sub, width, x, y).into(),
        SMulWithOverflow => wide::overflows_signed(Mul, width, x, y).into(),
        UAddWithOverflow => wide::overflows_unsigned(Add, width, x, y).into(),
        USubWithOverflow => wide::overflows_unsigned(Sub, width, x, y).into(),
        UMulWithOverflow => wide::overflows_unsigned(Mul, width, x, y).into(),
        SAddSat => saturating(Add, Flags::NSW, signed_limit),
        SSubSat => saturating(Sub, Flags::NSW, signed_limit),
        SShlSat => saturating(Shl, Flags::NSW, signed_limit),
        UAddSat => saturating(Add, Flags::NUW, u128::MAX),
        USubSat => saturating(Sub, Flags::NUW, 0),
        UShlSat => saturating(Shl, Flags::NUW, u128::MAX),
        CtPop => x.count_ones().into(),
        Ctlz => (x.leading_zeros() - unused).into(),
        Cttz => x.trailing_zeros().min(width).into(),
        BSwap => x.swap_bytes() >> unused,
        BitReverse => x.reverse_bits() >> unused,
        FShl => x << rotation() | y.unbounded_shr(width - rotation()),
        FShr => x.unbounded_shl(width - rotation()) | y >> rotation(),
        Expect => x,
        PtrMask => x & y,
        _ if let Some(fixed) = FixedPoint::of(intrinsic) => return fixed.apply(width, [x, y, z]),
        _ => return Err(self::Trap::Unsupported),
    }))
}
