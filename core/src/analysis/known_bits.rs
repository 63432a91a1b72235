//! Which bits of an integer are the same on every run.
//!
//! ```text
//! %byte = zext i8 %c to i16      00000000????????
//! %high = shl i16 %byte, 4       0000????????0000
//! %odd  = or i16 %high, 1        0000????????0001
//! ```
//!
//! Each question looks only a few instructions back, so nothing is cached and nothing goes stale.
//! An answer holds whenever the value is not poison.

use crate::ir::*;

/// How many instructions back a question looks.
const DEPTH: u32 = 5;

/// A phi with more inputs than this is not worth asking about.
const MOST_PHI_INPUTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    pub zeros: u128,
    pub ones: u128,
    pub width: u32,
}

impl KnownBits {
    /// `None` unless the value is an integer of at most 128 bits.
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        known_bits(function, value, DEPTH)
    }

    fn unknown(width: u32) -> Self {
        Self::new(0, 0, width)
    }

    fn new(zeros: u128, ones: u128, width: u32) -> Self {
        let all = low_mask(width);
        Self {
            zeros: zeros & all,
            ones: ones & all,
            width,
        }
    }

    fn at_most(limit: u128, width: u32) -> Self {
        Self::new(!low_mask(128 - limit.leading_zeros()), 0, width)
    }

    fn sign_bit(self) -> u128 {
        1 << (self.width - 1)
    }

    pub fn as_constant(self) -> Option<u128> {
        (self.ones == self.unsigned_max()).then_some(self.ones)
    }

    pub fn is_non_negative(self) -> bool {
        self.zeros & self.sign_bit() != 0
    }

    pub fn unsigned_max(self) -> u128 {
        !self.zeros & low_mask(self.width)
    }

    pub fn signed_min(self) -> i128 {
        sign_extend(self.ones | (self.sign_bit() & !self.zeros), self.width)
    }

    pub fn signed_max(self) -> i128 {
        let cleared = self.sign_bit() & !self.ones;
        sign_extend(self.unsigned_max() & !cleared, self.width)
    }

    /// How many of the highest bits surely equal the sign, itself included.
    fn sign_bits(self) -> u32 {
        let leading = |mask: u128| (mask << (128 - self.width)).leading_ones();
        leading(self.zeros).max(leading(self.ones)).max(1)
    }

    fn inverted(self) -> Self {
        Self::new(self.ones, self.zeros, self.width)
    }

    /// What holds of a value that is one or the other.
    fn either(self, other: Self) -> Self {
        Self::new(self.zeros & other.zeros, self.ones & other.ones, self.width)
    }

    fn with_zeros(self, zeros: u128) -> Self {
        Self::new(self.zeros | zeros, self.ones & !zeros, self.width)
    }

    /// A carry is known where the smallest and the largest possible sum agree on it.
    fn sum(self, other: Self, carry: u128) -> Self {
        let carries =
            |left: u128, right: u128| left.wrapping_add(right).wrapping_add(carry) ^ left ^ right;
        let fewest = carries(self.ones, other.ones);
        let most = carries(self.unsigned_max(), other.unsigned_max());
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !(fewest ^ most);
        let bits = self.ones ^ other.ones ^ fewest;
        Self::new(known & !bits, known & bits, self.width)
    }

    fn product(self, other: Self) -> Self {
        let largest = self.unsigned_max().saturating_mul(other.unsigned_max());
        let low_zeros = self.zeros.trailing_ones() + other.zeros.trailing_ones();
        Self::at_most(largest, self.width).with_zeros(low_mask(low_zeros))
    }

    fn shifted(self, op: BinaryOp, amount: Self) -> Self {
        let Self { zeros, ones, width } = self;
        let exactly = amount.as_constant().filter(|&by| by < width.into());
        let arithmetic = |mask, by| (sign_extend(mask, width) >> by) as u128;
        match (op, exactly.map(|by| by as u32)) {
            (BinaryOp::Shl, Some(by)) => Self::new(zeros << by | low_mask(by), ones << by, width),
            (BinaryOp::Shl, None) => Self::new(low_mask(zeros.trailing_ones()), 0, width),
            (BinaryOp::LShr, Some(by)) => {
                Self::new(!(self.unsigned_max() >> by), ones >> by, width)
            }
            (_, Some(by)) => Self::new(arithmetic(zeros, by), arithmetic(ones, by), width),
            (_, None) if op == BinaryOp::LShr || self.is_non_negative() => {
                Self::at_most(self.unsigned_max(), width)
            }
            (_, None) => Self::unknown(width),
        }
    }

    fn binary(self, op: BinaryOp, flags: Flags, other: Self) -> Self {
        use BinaryOp::*;
        let Self { zeros, ones, width } = self;
        let both_non_negative = self.is_non_negative() && other.is_non_negative();
        let result = match op {
            And => Self::new(zeros | other.zeros, ones & other.ones, width),
            Or => Self::new(zeros & other.zeros, ones | other.ones, width),
            Xor => Self::new(
                self.either(other).zeros | self.either(other).ones,
                (zeros & other.ones) | (ones & other.zeros),
                width,
            ),
            Add => self.sum(other, 0),
            Sub => self.sum(other.inverted(), 1),
            Mul => self.product(other),
            Shl | LShr | AShr => self.shifted(op, other),
            UDiv => Self::at_most(self.unsigned_max() / other.ones.max(1), width),
            URem => Self::at_most(
                self.unsigned_max()
                    .min(other.unsigned_max().saturating_sub(1)),
                width,
            ),
            SDiv if both_non_negative => Self::at_most(self.unsigned_max(), width),
            SRem if self.is_non_negative() => Self::at_most(self.unsigned_max(), width),
            _ => Self::unknown(width),
        };
        if matches!(op, Add | Mul) && flags.contains(Flags::NSW) && both_non_negative {
            return result.with_zeros(self.sign_bit());
        }
        result
    }
}

fn width_of(function: &Function, value: Value) -> Option<u32> {
    let width = function.pool().int_bits(function.type_of(value))?;
    (width <= 128).then_some(width)
}

fn known_bits(function: &Function, value: Value, depth: u32) -> Option<KnownBits> {
    let width = width_of(function, value)?;
    let found = match value {
        Value::Inst(inst) if depth > 0 => bits_of_result(function, inst, width, depth - 1),
        _ => function
            .pool()
            .as_int(value)
            .map(|bits| KnownBits::new(!bits, bits, width)),
    };
    Some(found.unwrap_or(KnownBits::unknown(width)))
}

fn bits_of_result(function: &Function, inst: Inst, width: u32, depth: u32) -> Option<KnownBits> {
    let operand = |index| known_bits(function, function.operand(inst, index), depth);
    Some(match function.op(inst) {
        Op::Binary(op) => operand(0)?.binary(op, function.flags(inst), operand(1)?),
        Op::Cast(CastOp::ZExt | CastOp::Trunc) => {
            let source = operand(0)?;
            KnownBits::new(!source.unsigned_max(), source.ones, width)
        }
        Op::Cast(CastOp::SExt) => {
            let source = operand(0)?;
            let extended = |mask| sign_extend(mask, source.width) as u128;
            KnownBits::new(extended(source.zeros), extended(source.ones), width)
        }
        Op::Select => operand(1)?.either(operand(2)?),
        // Phis fan out and lead round loops, so only one more level is looked at.
        Op::Phi if function.operands(inst).len() <= 2 * MOST_PHI_INPUTS => function
            .incoming(inst)
            .filter_map(|(input, _)| known_bits(function, input, depth.min(1)))
            .reduce(KnownBits::either)?,
        _ => return None,
    })
}

/// How many of an integer's highest bits surely equal its sign, whichever that is. At least 1.
pub fn sign_bits(function: &Function, value: Value) -> Option<u32> {
    let copied = copies_of_sign(function, value, DEPTH).unwrap_or(1);
    Some(KnownBits::of(function, value)?.sign_bits().max(copied))
}

fn copies_of_sign(function: &Function, value: Value, depth: u32) -> Option<u32> {
    use BinaryOp::*;
    let width = width_of(function, value)?;
    let Some(inst) = value.as_inst().filter(|_| depth > 0) else {
        return Some(known_bits(function, value, 0)?.sign_bits());
    };
    let operands = function.operands(inst);
    let of = |index: usize| copies_of_sign(function, operands[index], depth - 1).unwrap_or(1);
    let amount = || u32::try_from(function.pool().as_int(operands[1])?).ok();
    let copies = match function.op(inst) {
        Op::Cast(CastOp::SExt | CastOp::Trunc) => {
            (of(0) + width).saturating_sub(width_of(function, operands[0])?)
        }
        Op::Cast(CastOp::ZExt) => width - width_of(function, operands[0])?,
        Op::Binary(AShr) => of(0).saturating_add(amount().unwrap_or(0)),
        Op::Binary(Shl) => of(0).saturating_sub(amount()?),
        Op::Binary(And | Or | Xor) => of(0).min(of(1)),
        Op::Binary(Add | Sub) => of(0).min(of(1)) - 1,
        Op::Select => of(1).min(of(2)),
        _ => 1,
    };
    Some(copies.clamp(1, width))
}

/// Whether a pointer is surely not null.
pub fn is_non_null(body: Body, mut pointer: Value) -> bool {
    let pool = body.pool();
    if body.type_of(pointer) != Type::PTR || body.has_attr("null_pointer_is_valid") {
        return false;
    }
    for _ in 0..DEPTH {
        match pointer {
            Value::Inst(inst) => match body.op(inst) {
                Op::Gep(_) if body.flags(inst).contains(Flags::INBOUNDS) => {
                    pointer = body.operand(inst, 0)
                }
                Op::Call(signature) | Op::Invoke(signature) => {
                    return pool.has_attr(pool.signature_data(signature).result_attrs, "nonnull");
                }
                op => return matches!(op, Op::Alloca(..)),
            },
            Value::Arg(arg) => return parameter_has(body, arg, "nonnull"),
            Value::Const(constant) => {
                return pool.as_global(constant).is_some_and(|global| {
                    let header = body.module.header(global);
                    let has_storage = matches!(
                        header.kind,
                        GlobalKind::Variable { .. } | GlobalKind::Function { .. }
                    );
                    has_storage && header.linkage != Linkage::ExternWeak
                });
            }
            Value::Block(_) => return false,
        }
    }
    false
}

/// Whether a value is surely neither poison nor undefined.
pub fn is_well_defined(body: Body, value: Value) -> bool {
    well_defined(body, value, DEPTH)
}

fn well_defined(body: Body, value: Value, depth: u32) -> bool {
    use {BinaryOp::*, CastOp::*, ConstKind::*};
    let pool = body.pool();
    match value {
        Value::Const(constant) => matches!(
            pool.const_kind(constant),
            Int(_) | Float(_) | Zero | Global(_)
        ),
        Value::Arg(arg) => parameter_has(body, arg, "noundef"),
        Value::Inst(inst) => match body.op(inst) {
            Op::Freeze | Op::Alloca(..) => true,
            Op::Binary(Shl | LShr | AShr) if !shifts_within_width(&body, inst) => false,
            Op::Binary(Add | Sub | Mul | And | Or | Xor | Shl | LShr | AShr)
            | Op::Cast(Trunc | ZExt | SExt | BitCast)
            | Op::ICmp(_)
            | Op::Select => {
                let mut operands = body.operands(inst).iter();
                depth > 0
                    && body.flags(inst).is_empty()
                    && operands.all(|&operand| well_defined(body, operand, depth - 1))
            }
            _ => false,
        },
        Value::Block(_) => false,
    }
}

fn shifts_within_width(function: &Function, shift: Inst) -> bool {
    let amount = function.pool().as_int(function.operand(shift, 1));
    amount
        .zip(width_of(function, shift.into()))
        .is_some_and(|(amount, width)| amount < width.into())
}

fn parameter_has(body: Body, arg: Arg, key: &str) -> bool {
    let pool = body.pool();
    let signature = body.module.header(body.global()).signature();
    signature.is_some_and(|signature| {
        pool.has_attr(pool.signature_data(signature).param(arg.position()), key)
    })
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;
    use crate::ir::semantics::wide;

    const WIDTH: u32 = 4;

    /// Every state of knowledge, with every value that fits it.
    fn states() -> Vec<(KnownBits, Vec<u128>)> {
        let masks = || 0..1 << WIDTH;
        let pairs = masks().flat_map(|zeros| masks().map(move |ones| (zeros, ones)));
        pairs
            .filter(|(zeros, ones)| zeros & ones == 0)
            .map(|(zeros, ones)| {
                let known = KnownBits::new(zeros, ones, WIDTH);
                (known, masks().filter(|&value| fits(known, value)).collect())
            })
            .collect()
    }

    fn fits(known: KnownBits, value: u128) -> bool {
        value & known.zeros == 0 && value & known.ones == known.ones
    }

    #[test]
    fn bounds_are_those_of_the_values_that_fit() {
        for (known, values) in states() {
            let signed = || values.iter().map(|&value| sign_extend(value, WIDTH));
            assert_eq!(values.last(), Some(&known.unsigned_max()));
            assert_eq!(signed().min(), Some(known.signed_min()));
            assert_eq!(signed().max(), Some(known.signed_max()));
        }
    }

    #[test]
    fn every_result_fits_what_is_claimed_of_it() {
        let states = states();
        let pairs = || {
            states
                .iter()
                .flat_map(|left| states.iter().map(move |right| (left, right)))
        };
        for op in BinaryOp::iter().filter(|op| !op.is_float()) {
            for flags in [Flags::empty(), op_flags(op)] {
                for ((left, lefts), (right, rights)) in pairs() {
                    let claimed = left.binary(op, flags, *right);
                    for (&x, &y) in lefts
                        .iter()
                        .flat_map(|x| rights.iter().map(move |y| (x, y)))
                    {
                        let traps =
                            op.is_division() && (y == 0 || wide::division_overflows(WIDTH, x, y));
                        if !traps && let Some(result) = wide::binary(op, flags, WIDTH, x, y) {
                            assert!(fits(claimed, result), "{op:?} {x} {y} is not {claimed:?}");
                        }
                    }
                }
            }
        }
    }

    fn op_flags(op: BinaryOp) -> Flags {
        Op::Binary(op).allowed_flags() & Flags::NSW
    }
}
