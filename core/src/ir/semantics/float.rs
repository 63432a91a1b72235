//! Floating-point arithmetic, on the bits of a value in its own format.
//!
//! `float` and `double` use the machine's arithmetic, which IEEE 754 fixes everywhere except in
//! the bits of a NaN. Those follow x86-64: the first NaN operand made quiet, or else the default
//! NaN, which is negative. The other formats are computed in software. `ppc_fp128` is not
//! supported, and callers keep it out.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round as Rounding, Status};

use super::Intrinsic;
use crate::ir::{BinaryOp, FloatKind, FloatPredicate, low_mask};

/// Evaluates `$body` with `$soft` as the software type for a format.
macro_rules! with_format {
    ($kind:expr, $soft:ident => $body:expr) => {
        with_format!($kind, $soft, $body, Half Half, BFloat BFloat, Float Single, Double Double,
            X86Fp80 X87DoubleExtended, Fp128 Quad, PpcFp128 Quad)
    };
    ($kind:expr, $soft:ident, $body:expr, $($variant:ident $ty:ty),*) => {
        match $kind {
            $(FloatKind::$variant => {
                type $soft = $ty;
                $body
            })*
        }
    };
}

/// Every format converts to `fp128` exactly, so most operations need only be written for that one.
pub fn widen(kind: FloatKind, bits: u128) -> Quad {
    with_format!(kind, Soft => Soft::from_bits(bits).convert(&mut false).value)
}

pub fn round_to(kind: FloatKind, value: Quad) -> u128 {
    with_format!(kind, Soft => FloatConvert::<Soft>::convert(value, &mut false).value.to_bits())
}

#[inline]
pub fn convert(from: FloatKind, to: FloatKind, bits: u128) -> u128 {
    match (from, to) {
        _ if from == to => bits,
        (FloatKind::Float, FloatKind::Double) if !is_nan(from, bits) => {
            f64::from(f32::from_bits(bits as u32)).to_bits().into()
        }
        (FloatKind::Double, FloatKind::Float) if !is_nan(from, bits) => {
            (f64::from_bits(bits as u64) as f32).to_bits().into()
        }
        _ => round_to(to, widen(from, bits)),
    }
}

#[inline]
pub fn to_f64(kind: FloatKind, bits: u128) -> f64 {
    f64::from_bits(convert(kind, FloatKind::Double, bits) as u64)
}

#[inline]
pub fn from_f64(kind: FloatKind, value: f64) -> u128 {
    convert(FloatKind::Double, kind, value.to_bits().into())
}

#[inline]
pub fn sign_bit(kind: FloatKind) -> u128 {
    1 << (kind.bits() - 1)
}

/// How many bits the significand has.
pub fn precision(kind: FloatKind) -> u32 {
    with_format!(kind, Soft => Soft::PRECISION as u32)
}

#[inline]
pub fn is_nan(kind: FloatKind, bits: u128) -> bool {
    match kind {
        FloatKind::Float => f32::from_bits(bits as u32).is_nan(),
        FloatKind::Double => f64::from_bits(bits as u64).is_nan(),
        _ => widen(kind, bits).is_nan(),
    }
}

pub fn is_infinite(kind: FloatKind, bits: u128) -> bool {
    match kind {
        FloatKind::Float | FloatKind::Double => to_f64(kind, bits).is_infinite(),
        _ => widen(kind, bits).is_infinite(),
    }
}

/// The result of an operation, with the bits of a NaN made the same on every platform.
#[inline]
pub fn settle_nan(kind: FloatKind, result: u128, operands: &[u128]) -> u128 {
    if !is_nan(kind, result) {
        return result;
    }
    let quiet = with_format!(kind, Soft => Soft::NAN.to_bits());
    quiet
        | operands
            .iter()
            .copied()
            .find(|&operand| is_nan(kind, operand))
            .unwrap_or(sign_bit(kind))
}

macro_rules! native_arithmetic {
    ($name:ident, $native:ty, $remainder:path) => {
        /// A result that is a NaN still needs [`settle_nan`].
        #[inline(always)]
        pub fn $name(op: BinaryOp, left: $native, right: $native) -> $native {
            match op {
                BinaryOp::FAdd => left + right,
                BinaryOp::FSub => left - right,
                BinaryOp::FMul => left * right,
                BinaryOp::FDiv => left / right,
                _ => $remainder(left, right),
            }
        }
    };
}

native_arithmetic!(binary_f32, f32, libm::fmodf);
native_arithmetic!(binary_f64, f64, libm::fmod);

fn binary_in_software<Soft: Float>(op: BinaryOp, left: u128, right: u128) -> u128 {
    let (left, right) = (Soft::from_bits(left), Soft::from_bits(right));
    let result = match op {
        BinaryOp::FAdd => left + right,
        BinaryOp::FSub => left - right,
        BinaryOp::FMul => left * right,
        BinaryOp::FDiv => left / right,
        _ => left.c_fmod(right),
    };
    result.value.to_bits()
}

pub fn binary(op: BinaryOp, kind: FloatKind, left: u128, right: u128) -> u128 {
    let result = match kind {
        FloatKind::Float => binary_f32(
            op,
            f32::from_bits(left as u32),
            f32::from_bits(right as u32),
        )
        .to_bits()
        .into(),
        FloatKind::Double => binary_f64(op, to_f64(kind, left), to_f64(kind, right))
            .to_bits()
            .into(),
        _ => with_format!(kind, Soft => binary_in_software::<Soft>(op, left, right)),
    };
    settle_nan(kind, result, &[left, right])
}

/// `None` if either is a NaN.
#[inline]
pub fn order(kind: FloatKind, left: u128, right: u128) -> Option<Ordering> {
    match kind {
        FloatKind::Float => f32::from_bits(left as u32).partial_cmp(&f32::from_bits(right as u32)),
        FloatKind::Double => to_f64(kind, left).partial_cmp(&to_f64(kind, right)),
        _ => widen(kind, left).partial_cmp(&widen(kind, right)),
    }
}

#[inline(always)]
pub fn satisfies(predicate: FloatPredicate, order: Option<Ordering>) -> bool {
    // The predicates are numbered so that each has a bit for every outcome that it accepts.
    let outcome = match order {
        Some(Ordering::Equal) => 1,
        Some(Ordering::Greater) => 2,
        Some(Ordering::Less) => 4,
        None => 8,
    };
    predicate as u8 & outcome != 0
}

/// The float nearest to an integer, given as its sign and magnitude.
pub fn from_integer(kind: FloatKind, is_negative: bool, magnitude: u128) -> u128 {
    let bits = match kind {
        FloatKind::Float => (magnitude as f32).to_bits().into(),
        FloatKind::Double => (magnitude as f64).to_bits().into(),
        _ => with_format!(kind, Soft => Soft::from_u128(magnitude).value.to_bits()),
    };
    if is_negative {
        bits | sign_bit(kind)
    } else {
        bits
    }
}

/// The whole part of a float. If it does not fit, the error is the nearest integer that does.
pub fn to_integer(kind: FloatKind, bits: u128, is_signed: bool, width: u32) -> Result<u128, u128> {
    if kind.bits() <= 64 && (32..=64).contains(&width) {
        let whole = to_f64(kind, bits);
        if (0.0..2e9).contains(&whole) {
            return Ok((whole as u64).into());
        }
    }
    // The library takes the bounds of a signed `i1`, -1 and 0, the wrong way round.
    if is_signed && width == 1 {
        return match to_integer(kind, bits, true, 2) {
            Ok(fitting @ (0b00 | 0b11)) => Ok(fitting >> 1),
            Ok(other) | Err(other) => Err(other >> 1),
        };
    }
    let value = widen(kind, bits);
    let converted = match is_signed {
        true => value
            .to_i128(width as usize)
            .map(|integer| integer as u128 & low_mask(width)),
        false => value.to_u128(width as usize),
    };
    if converted.status.contains(Status::INVALID_OP) {
        Err(converted.value)
    } else {
        Ok(converted.value)
    }
}

/// `value` times two to the power `exponent`.
pub fn scale(kind: FloatKind, value: u128, exponent: i128) -> u128 {
    let exponent = exponent.clamp(-100_000, 100_000) as i32;
    with_format!(kind, Soft => Soft::from_bits(value).scalbn(exponent).to_bits())
}

/// A fraction from a half up to one, and the power of two that scales it to `value`.
pub fn split_exponent(kind: FloatKind, value: u128) -> (u128, i32) {
    let (wide, mut exponent) = (widen(kind, value), 0);
    if !wide.is_finite_non_zero() {
        return (value, 0);
    }
    (round_to(kind, wide.frexp(&mut exponent)), exponent)
}

/// The one bit of the mask of `llvm.is.fpclass` that describes this value.
pub fn class(kind: FloatKind, bits: u128) -> u128 {
    with_format!(kind, Soft => {
        let value = Soft::from_bits(bits);
        let sizes = [value.is_zero(), value.is_denormal(), value.is_normal(), value.is_infinite()];
        match sizes.iter().position(|&holds| holds) {
            None if value.is_signaling() => 1,
            None => 2,
            Some(size) if value.is_negative() => 32 >> size,
            Some(size) => 64 << size,
        }
    })
}

/// By repeated squaring, in the order that compilers' run-time libraries use.
pub fn integer_power(kind: FloatKind, mut base: u128, exponent: i128) -> u128 {
    let one = from_f64(kind, 1.0);
    let (mut result, mut remaining) = (one, exponent.unsigned_abs());
    while remaining != 0 {
        if remaining & 1 == 1 {
            result = binary(BinaryOp::FMul, kind, result, base);
        }
        base = binary(BinaryOp::FMul, kind, base, base);
        remaining >>= 1;
    }
    if exponent < 0 {
        binary(BinaryOp::FDiv, kind, one, result)
    } else {
        result
    }
}

/// An intrinsic whose operands and result are all floats of one format.
pub fn function(intrinsic: Intrinsic, kind: FloatKind, [x, y, z]: [u128; 3]) -> Option<u128> {
    use Intrinsic::*;
    let whole = |round, native: fn(f64) -> f64| match kind.bits() <= 64 {
        true => from_f64(kind, native(to_f64(kind, x))),
        false => round_to(kind, widen(kind, x).round_to_integral(round).value),
    };
    let result = match intrinsic {
        Fabs => return Some(x & !sign_bit(kind)),
        CopySign => return Some(x & !sign_bit(kind) | y & sign_bit(kind)),
        // It may be fused or not. Plain x86-64 has no fused instruction.
        FMulAdd => {
            return Some(binary(
                BinaryOp::FAdd,
                kind,
                binary(BinaryOp::FMul, kind, x, y),
                z,
            ));
        }
        Fma => with_format!(kind, Soft => {
            Soft::from_bits(x).mul_add(Soft::from_bits(y), Soft::from_bits(z)).value.to_bits()
        }),
        Canonicalize => x,
        Sqrt => square_root(kind, x),
        Floor => whole(Rounding::TowardNegative, libm::floor),
        Ceil => whole(Rounding::TowardPositive, libm::ceil),
        Trunc => whole(Rounding::TowardZero, libm::trunc),
        Round => whole(Rounding::NearestTiesToAway, libm::round),
        RoundEven => whole(Rounding::NearestTiesToEven, libm::rint),
        MinNum | MaxNum | Minimum | Maximum => extreme(intrinsic, kind, x, y),
        // Outside their domain, glibc has these give a NaN of the other sign.
        Asin | Acos if to_f64(kind, x).abs() > 1.0 => return Some(round_to(kind, Quad::NAN)),
        Log10 if to_f64(kind, x) < 0.0 => return Some(round_to(kind, Quad::NAN)),
        _ => from_f64(
            kind,
            approximation(intrinsic)?(to_f64(kind, x), to_f64(kind, y)),
        ),
    };
    Some(settle_nan(kind, result, &[x, y, z]))
}

fn extreme(intrinsic: Intrinsic, kind: FloatKind, x: u128, y: u128) -> u128 {
    let wants_smaller = matches!(intrinsic, Intrinsic::MinNum | Intrinsic::Minimum);
    let takes_first = match order(kind, x, y) {
        None => is_nan(kind, x) == matches!(intrinsic, Intrinsic::Minimum | Intrinsic::Maximum),
        Some(Ordering::Equal) => (x & sign_bit(kind) != 0) == wants_smaller,
        Some(order) => order.is_lt() == wants_smaller,
    };
    if takes_first { x } else { y }
}

fn square_root(kind: FloatKind, bits: u128) -> u128 {
    let in_double = |value: Quad| libm::sqrt(to_f64(FloatKind::Fp128, value.to_bits()));
    if kind.bits() <= 64 {
        return from_f64(kind, libm::sqrt(to_f64(kind, bits)));
    }
    let value = widen(kind, bits);
    if !value.is_finite_non_zero() || value.is_negative() {
        return if value.is_zero() || value.is_pos_infinity() {
            bits
        } else {
            round_to(kind, Quad::NAN)
        };
    }
    // Each of Newton's steps doubles the correct digits of the root that `double` gives.
    let half_exponent = value.ilogb() / 2;
    let scaled = value.scalbn(-2 * half_exponent);
    let mut root = Quad::from_bits(from_f64(FloatKind::Fp128, in_double(scaled)));
    for _ in 0..2 {
        let shortfall = (-root).mul_add(root, scaled).value;
        root = (root + (shortfall / root).value.scalbn(-1)).value;
    }
    round_to(kind, root.scalbn(half_exponent))
}

/// The functions that no standard fixes to the last bit. They are computed in `double`.
pub fn approximation(intrinsic: Intrinsic) -> Option<fn(f64, f64) -> f64> {
    use Intrinsic::*;
    Some(match intrinsic {
        Sin => |x, _| libm::sin(x),
        Cos => |x, _| libm::cos(x),
        Tan => |x, _| libm::tan(x),
        Asin => |x, _| libm::asin(x),
        Acos => |x, _| libm::acos(x),
        Atan => |x, _| libm::atan(x),
        Sinh => |x, _| libm::sinh(x),
        Cosh => |x, _| libm::cosh(x),
        Tanh => |x, _| libm::tanh(x),
        Exp => |x, _| libm::exp(x),
        Exp2 => |x, _| libm::exp2(x),
        Exp10 => |x, _| libm::exp10(x),
        Log => |x, _| libm::log(x),
        Log2 => |x, _| libm::log2(x),
        Log10 => |x, _| libm::log10(x),
        Atan2 => libm::atan2,
        Pow => libm::pow,
        _ => return None,
    })
}
