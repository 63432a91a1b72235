//! `<math.h>`, and the part of `<complex.h>` that arithmetic needs.
//!
//! One function serves `sin`, `sinf` and `sinl`, since the arguments tell the format. Where there
//! is an intrinsic it gives the result, so that turning one into the other changes nothing.

use super::*;
use crate::ir::BinaryOp;
use crate::ir::semantics::{Computation, Intrinsic, Operation, Scalar, float};

pub fn find(name: &str) -> Option<Body> {
    find_plain(name).or_else(|| find_plain(name.strip_suffix(['f', 'l'])?))
}

/// A table of the functions that have an intrinsic, of those that `libm` computes, and of the rest.
macro_rules! functions {
    (
        $name:expr;
        $($($exact:literal)|+ = $intrinsic:ident,)*;
        $($approximate:ident($($parameter:ident),*),)*;
        $($other:pat => $body:expr,)*
    ) => {
        Some(match $name {
            $($($exact)|+ => |call| by_intrinsic(call, Intrinsic::$intrinsic),)*
            $(stringify!($approximate) => |call| in_double(call, |[$($parameter),*]| libm::$approximate($($parameter),*)),)*
            $($other => $body,)*
            _ => return None,
        })
    };
}

fn find_plain(name: &str) -> Option<Body> {
    functions! {
        name;
        "sqrt" = Sqrt, "fabs" = Fabs, "copysign" = CopySign, "fma" = Fma, "fmin" = MinNum, "fmax" = MaxNum,
        "floor" = Floor, "ceil" = Ceil, "trunc" = Trunc, "round" = Round, "rint" | "nearbyint" | "roundeven" = RoundEven,
        "lround" | "llround" = LRound, "lrint" | "llrint" = LRint, "ldexp" | "scalbn" | "scalbln" = Ldexp,
        "sin" = Sin, "cos" = Cos, "tan" = Tan, "asin" = Asin, "acos" = Acos, "atan" = Atan, "atan2" = Atan2,
        "sinh" = Sinh, "cosh" = Cosh, "tanh" = Tanh, "exp" = Exp, "exp2" = Exp2, "exp10" | "__exp10" = Exp10,
        "log" = Log, "log2" = Log2, "log10" = Log10, "pow" = Pow,
        ;
        cbrt(x), hypot(x, y), expm1(x), log1p(x), asinh(x), acosh(x), atanh(x), erf(x),
        lgamma(x), remainder(x, y), fdim(x, y), j0(x), j1(x), y0(x), y1(x),
        ;
        "erfc" => |call| never_zero(call, libm::erfc),
        "tgamma" => |call| never_zero(call, libm::tgamma),
        "remquo" => remainder_and_quotient,
        "fmod" => |call| {
            let bits = compute(call, Operation::Binary(BinaryOp::FRem), 2)?;
            checked(call, bits)
        },
        "frexp" => |call| in_two_parts(call, Intrinsic::Frexp),
        "modf" => |call| in_two_parts(call, Intrinsic::Modf),
        "sincos" => sine_and_cosine,
        "ilogb" => |call| match double(call, 0)? {
            x if x == 0.0 || !x.is_finite() => call.fail(Errno::Domain, libm::ilogb(x).into()),
            x => give(libm::ilogb(x)),
        },
        "logb" => |call| give_bits(through_double(call, |[x]| if x.is_finite() && x != 0.0 { libm::ilogb(x).into() } else { libm::log(x.abs()) })?),
        "nextafter" => next_after,
        "isnan" | "__isnan" => |call| give(class(call)? & 0x3 != 0),
        "finite" | "__finite" => |call| give(class(call)? & 0x1f8 != 0),
        "isinf" | "__isinf" => |call| give(class(call).map(|class| i32::from(class == 0x200) - i32::from(class == 0x4))?),
        "__signbit" => |call| give(call.float(0).map(|(kind, bits)| bits & float::sign_bit(kind) != 0)?),
        // FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL and FP_NORMAL are numbered in this order.
        "__fpclassify" => |call| give(class(call).map(|class| [0x3, 0x204, 0x60, 0x90].iter().take_while(|&mask| class & mask == 0).count())?),
        "nan" => |_| give(f64::NAN.to_bits()),
        "nanf" => |_| give(f32::NAN.to_bits()),
        "nanl" => |call| give_bits(float::from_f64(call.library.platform.long_double, f64::NAN)),

        "__muldc3" | "__mulsc3" => |call| complex(call, |[a, b, c, d]| (a * c - b * d, a * d + b * c)),
        "__divdc3" | "__divsc3" => |call| complex(call, divide_complex),
        "cabs" => |call| complex(call, |[real, imaginary]| (libm::hypot(real, imaginary), 0.0)),
        "carg" => |call| complex(call, |[real, imaginary]| (libm::atan2(imaginary, real), 0.0)),
        "cexp" => |call| complex(call, |[real, angle]| (libm::exp(real) * libm::cos(angle), libm::exp(real) * libm::sin(angle))),
        "clog" => |call| complex(call, |[real, imaginary]| (libm::log(libm::hypot(real, imaginary)), libm::atan2(imaginary, real))),
        "csqrt" => |call| complex(call, complex_root),
    }
}

fn double(call: &Call, position: usize) -> Attempt<f64> {
    call.float(position)
        .map(|(kind, bits)| float::to_f64(kind, bits))
}

fn doubles<const COUNT: usize>(call: &Call) -> Attempt<[f64; COUNT]> {
    let mut values = [0.0; COUNT];
    for (position, value) in values.iter_mut().enumerate() {
        *value = double(call, position)?;
    }
    Ok(values)
}

fn class(call: &Call) -> Attempt<u128> {
    call.float(0).map(|(kind, bits)| float::class(kind, bits))
}

/// An operation on the first `count` arguments.
fn compute(call: &Call, operation: Operation, count: usize) -> Attempt<u128> {
    let format = Format::Float(call.float(0)?.0);
    let result = match operation {
        Operation::Intrinsic(Intrinsic::LRound | Intrinsic::LRint) | Operation::Exponent => {
            Format::Int(64)
        }
        _ => format,
    };
    let mut computation = Computation {
        operation,
        flags: Default::default(),
        operands: [format; 3],
        result,
    };
    let mut scalars = [Scalar::known(0); 3];
    for (position, scalar) in scalars
        .iter_mut()
        .enumerate()
        .take(count.min(call.passed.len()))
    {
        let Passed {
            words,
            format: passed,
            ..
        } = call.argument(position)?;
        computation.operands[position] = passed.unwrap_or(format);
        *scalar = Word::to_scalar(words, 128);
    }
    computation
        .apply(scalars)
        .map(|usual| {
            call.library
                .choices
                .result(&computation, scalars, usual)
                .bits
        })
        .map_err(|_| Problem::unsupported("these arguments"))
}

fn by_intrinsic(call: &mut Call, intrinsic: Intrinsic) -> Attempt<Reply> {
    use Intrinsic::*;
    let bits = compute(call, Operation::Intrinsic(intrinsic), 3)?;
    match intrinsic {
        LRound | LRint | Fma => give_bits(bits),
        Exp | Exp2 | Exp10 | Pow | Ldexp | Atan2 => {
            note_underflow(call, bits, matches!(intrinsic, Pow | Ldexp | Atan2))?;
            checked(call, bits)
        }
        _ => checked(call, bits),
    }
}

fn through_double<const COUNT: usize>(
    call: &Call,
    function: impl Fn([f64; COUNT]) -> f64,
) -> Attempt<u128> {
    let (kind, first) = call.float(0)?;
    let result = float::from_f64(kind, function(doubles(call)?));
    Ok(float::settle_nan(kind, result, &[first]))
}

fn in_double<const COUNT: usize>(
    call: &mut Call,
    function: impl Fn([f64; COUNT]) -> f64,
) -> Attempt<Reply> {
    let usual = through_double(call, function)?;
    checked(
        call,
        call.library.choices.approximate(call.float(0)?.0, usual),
    )
}

/// For a function that gives zero at a finite argument only when the result is too small to hold.
fn never_zero(call: &mut Call, function: fn(f64) -> f64) -> Attempt<Reply> {
    note_underflow(call, through_double(call, |[x]| function(x))?, false)?;
    in_double(call, |[x]| function(x))
}

/// Sets `errno` if finite arguments gave zero. `keeps_zero` excuses a first argument that is zero.
fn note_underflow(call: &mut Call, result: u128, keeps_zero: bool) -> Attempt<()> {
    let (kind, first) = call.float(0)?;
    let is_zero = |bits: u128| bits & !float::sign_bit(kind) == 0;
    let is_exact = (keeps_zero && is_zero(first)) || has_argument(call, float::is_infinite);
    match is_zero(result) && !is_exact {
        true => call.set_errno(Errno::Range),
        false => Ok(()),
    }
}

fn has_argument(call: &Call, is_wanted: fn(FloatKind, u128) -> bool) -> bool {
    let mut floats = (0..call.passed.len()).filter_map(|position| call.float(position).ok());
    floats.any(|(kind, bits)| is_wanted(kind, bits))
}

fn next_after(call: &mut Call) -> Attempt<Reply> {
    /// Zeros and subnormal numbers, as a mask of classes.
    const TINY: u128 = 0xf0;
    let (kind, [from, to]) = (call.float(0)?.0, doubles(call)?);
    let next = match kind {
        FloatKind::Float => {
            through_double(call, |[x, y]| libm::nextafterf(x as f32, y as f32).into())
        }
        FloatKind::Double => through_double(call, |[x, y]| libm::nextafter(x, y)),
        _ => Err(Problem::unsupported("this function on `long double`")),
    }?;
    let is_out_of_range = float::is_infinite(kind, next) || float::class(kind, next) & TINY != 0;
    if is_out_of_range && from != to && from != 0.0 {
        call.set_errno(Errno::Range)?;
    }
    give_bits(next)
}

fn remainder_and_quotient(call: &mut Call) -> Attempt<Reply> {
    let [x, y] = doubles(call)?;
    let (remainder, quotient) = libm::remquo(x, y);
    // Only the sign and the last three bits are promised, and glibc gives no more.
    call.write_optional(2, 4, (quotient % 8) as u128)?;
    give_bits(through_double(call, |[_]| remainder)?)
}

/// Replies with a float, and sets `errno` if finite arguments gave something that is not.
fn checked(call: &mut Call, result: u128) -> Attempt<Reply> {
    let kind = call.float(0)?.0;
    if float::is_nan(kind, result) && !has_argument(call, float::is_nan) {
        call.set_errno(Errno::Domain)?;
    } else if float::is_infinite(kind, result) && !has_argument(call, float::is_infinite) {
        call.set_errno(Errno::Range)?;
    }
    give_bits(result)
}

fn store_part(call: &mut Call, position: usize, operation: Operation) -> Attempt<()> {
    let size = if operation == Operation::Exponent {
        4
    } else {
        call.float(0)?.0.bits() as usize / 8
    };
    call.memory
        .write_number(call.unsigned(position)?, size, compute(call, operation, 1)?)
}

/// One part is returned, and the other stored through the second argument.
fn in_two_parts(call: &mut Call, intrinsic: Intrinsic) -> Attempt<Reply> {
    let [returned, stored] = intrinsic
        .fields()
        .ok_or_else(|| Problem::unsupported("this function"))?;
    store_part(call, 1, stored)?;
    give_bits(compute(call, returned, 1)?)
}

fn sine_and_cosine(call: &mut Call) -> Attempt<Reply> {
    store_part(call, 1, Operation::Intrinsic(Intrinsic::Sin))?;
    store_part(call, 2, Operation::Intrinsic(Intrinsic::Cos))?;
    give(0)
}

/// A complex number is passed as two floats, apart or as one pair, and comes back as two words.
fn complex<const COUNT: usize>(
    call: &Call,
    function: fn([f64; COUNT]) -> (f64, f64),
) -> Attempt<Reply> {
    let unsupported = || Problem::unsupported("this function on this complex type");
    let (mut kind, mut parts) = (FloatKind::Double, Vec::new());
    for position in 0..call.passed.len() {
        let Passed {
            words,
            format,
            first_width,
        } = call.argument(position)?;
        kind = match (format, first_width) {
            (None | Some(Format::Float(FloatKind::Float)), 32) => FloatKind::Float,
            (None | Some(Format::Float(FloatKind::Double)), 64) => FloatKind::Double,
            _ => return Err(unsupported()),
        };
        let words = &words[..if format.is_some() { 1 } else { 2 }];
        parts.extend(
            words
                .iter()
                .map(|word| float::to_f64(kind, word.bits.into())),
        );
    }
    let result: [f64; 2] = function(parts.try_into().map_err(|_| unsupported())?).into();
    let to_word =
        |part| Word::known(float::settle_nan(kind, float::from_f64(kind, part), &[]) as u64);
    Ok(Reply::Value(result.map(to_word)))
}

/// Smith's method, which divides through by the larger part of the divisor to avoid overflow.
fn divide_complex([a, b, c, d]: [f64; 4]) -> (f64, f64) {
    if c == 0.0 && d == 0.0 {
        return (a / c, b / c);
    }
    if c.abs() < d.abs() {
        let (ratio, scale) = (c / d, c * (c / d) + d);
        return ((a * ratio + b) / scale, (b * ratio - a) / scale);
    }
    let (ratio, scale) = (d / c, d * (d / c) + c);
    ((b * ratio + a) / scale, (b - a * ratio) / scale)
}

fn complex_root([real, imaginary]: [f64; 2]) -> (f64, f64) {
    let larger = libm::sqrt(0.5 * (libm::hypot(real, imaginary) + real.abs()));
    let smaller = if larger == 0.0 {
        0.0
    } else {
        0.5 * (imaginary.abs() / larger)
    };
    if real < 0.0 {
        (smaller, larger.copysign(imaginary))
    } else {
        (larger, smaller.copysign(imaginary))
    }
}
