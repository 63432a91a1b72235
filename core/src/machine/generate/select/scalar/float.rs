//! Floating point. One float and a packed vector of them differ only in the mnemonic's ending.
//! A `long double` has [instructions of its own](super::long_double).

use super::emit::repeated;
use super::*;
use crate::ir::semantics::{self, Intrinsic};

/// For one `float`, one `double`, and vectors of each.
type Variants = [Mnemonic; 4];

/// Those of a library function for `float`, `double` and `long double`.
pub type Names = [&'static str; 3];

const MINIMUM: Variants = [Minss, Minsd, Minps, Minpd];
const MAXIMUM: Variants = [Maxss, Maxsd, Maxps, Maxpd];

pub fn float_width(ir: Input, ty: Type, value: f64) -> Term {
    let bits = match ir.bits(ty) {
        32 => (value as f32).to_bits().into(),
        64 => value.to_bits().into(),
        _ => semantics::float::from_f64(FloatKind::X86Fp80, value),
    };
    ir.term(ir.pool.float(ty, bits))
}

fn variant(ir: Input, variants: Variants, ty: Type) -> Mnemonic {
    variants[2 * usize::from(ir.pool.is_vector(ty)) + usize::from(ir.bits(ty) == 64)]
}

pub fn binary(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Term {
    let variants = match op {
        BinaryOp::FAdd => [Addss, Addsd, Addps, Addpd],
        BinaryOp::FSub => [Subss, Subsd, Subps, Subpd],
        BinaryOp::FMul => [Mulss, Mulsd, Mulps, Mulpd],
        BinaryOp::FDiv => [Divss, Divsd, Divps, Divpd],
        _ => return math_library(cx, ["fmodf", "fmod", "fmodl"], left.ty, &[left, right]),
    };
    let (left, right) = if op.is_commutative() {
        integer::commuted(cx, left, right)
    } else {
        (left, right)
    };
    packed::registerwise(cx, variant(cx.ir, variants, left.ty), left, right, None)
}

pub fn name_for(ir: Input, [single, double, long]: Names, ty: Type) -> &'static str {
    match ir.bits(ty) {
        32 => single,
        64 => double,
        _ => long,
    }
}

pub fn math_library(cx: &mut Selector, names: Names, ty: Type, arguments: &[Term]) -> Term {
    let name = name_for(cx.ir, names, arguments[0].ty);
    let result = cx.ir.pool.scalar_type(ty);
    lanes::each_lane(cx, ty, arguments, |cx, lanes| {
        calls::library(cx, name, result, lanes)
    })
}

/// Logic on each lane's sign bit, or on all its other bits.
fn with_sign_mask(cx: &mut Selector, mnemonic: Mnemonic, value: Term, is_inverted: bool) -> Term {
    let bits = cx.ir.bits(value.ty);
    let sign = 1u64 << (bits - 1);
    let mask = if is_inverted { !sign } else { sign };
    packed::each_register(cx, value, |cx, part, size| {
        cx.emit.combine(
            mnemonic,
            size,
            part,
            [repeated(mask, (bits / 8) as Size, size)],
        )
    })
}

pub fn negate(cx: &mut Selector, value: Term) -> Term {
    match cx.ir.is_long_double(value.ty) {
        true => long_double::unary(cx, Fchs, value),
        false => with_sign_mask(cx, Xorps, value, false),
    }
}

pub fn absolute(cx: &mut Selector, value: Term) -> Term {
    match cx.ir.is_long_double(value.ty) {
        true => long_double::unary(cx, Fabs, value),
        false => with_sign_mask(cx, Andps, value, true),
    }
}

pub fn copy_sign(cx: &mut Selector, magnitude: Term, sign: Term) -> Term {
    if cx.ir.is_long_double(sign.ty) {
        let sign = long_double::bitwise(cx, BinaryOp::And, sign, float_width(cx.ir, sign.ty, -0.0));
        let magnitude = absolute(cx, magnitude);
        return long_double::bitwise(cx, BinaryOp::Or, magnitude, sign);
    }
    let (magnitude, sign) = (
        absolute(cx, magnitude),
        with_sign_mask(cx, Andps, sign, false),
    );
    packed::bitwise(cx, Orps, magnitude, sign)
}

pub fn square_root(cx: &mut Selector, value: Term) -> Term {
    match cx.ir.is_long_double(value.ty) {
        true => long_double::unary(cx, Fsqrt, value),
        false => float_unary(cx, [Sqrtss, Sqrtsd, Sqrtps, Sqrtpd], value, None),
    }
}

fn float_unary(cx: &mut Selector, variants: Variants, value: Term, mode: Option<i64>) -> Term {
    let (mnemonic, is_vector) = (
        variant(cx.ir, variants, value.ty),
        cx.ir.pool.is_vector(value.ty),
    );
    packed::each_register(cx, value, |cx, part, size| {
        match (is_vector, mode.map(Immediate)) {
            (true, None) => cx.emit.compute(mnemonic, size, [Read(part, size)]),
            (true, Some(mode)) => cx.emit.compute(mnemonic, size, [Read(part, size), mode]),
            (false, None) => cx.emit.combine(mnemonic, size, part, [Read(part, size)]),
            (false, Some(mode)) => cx
                .emit
                .combine(mnemonic, size, part, [Read(part, size), mode]),
        }
    })
}

/// Whether the type has the instructions that came after SSE2.
fn has_later_instructions(cx: &Selector, ty: Type) -> bool {
    cx.emit.out.uses_vex && !cx.ir.is_long_double(ty)
}

pub fn rounded(cx: &mut Selector, value: Term, mode: i64, names: Names) -> Term {
    match has_later_instructions(cx, value.ty) {
        true => float_unary(cx, [Roundss, Roundsd, Roundps, Roundpd], value, Some(mode)),
        false => math_library(cx, names, value.ty, &[value]),
    }
}

/// Halves go away from zero. The float just below a half is added, so that nothing less rounds up.
pub fn rounded_away(cx: &mut Selector, value: Term) -> Term {
    if !has_later_instructions(cx, value.ty) {
        return math_library(cx, ["roundf", "round", "roundl"], value.ty, &[value]);
    }
    let nearly_half = match cx.ir.bits(value.ty) {
        32 => 0.5f32.next_down().into(),
        _ => 0.5f64.next_down(),
    };
    let sign = with_sign_mask(cx, Andps, value, false);
    let away = packed::bitwise(cx, Orps, sign, float_width(cx.ir, value.ty, nearly_half));
    let beyond = dispatch::binary(cx, BinaryOp::FAdd, away, value);
    rounded(cx, beyond, 11, ["truncf", "trunc", "truncl"])
}

fn has_feature(ir: Input, feature: &str) -> bool {
    let attrs = ir.module.function_attrs(ir.global);
    match ir.pool.attr(attrs, "target-features") {
        Some(AttrValue::Quoted(list)) => ir.pool.text(list).split(',').any(|it| it == feature),
        _ => false,
    }
}

/// `fmuladd` may round once or twice, and `fma` must round once.
pub fn multiply_add(
    cx: &mut Selector,
    intrinsic: Intrinsic,
    [left, right, addend]: [Term; 3],
) -> Term {
    if has_later_instructions(cx, left.ty) && has_feature(cx.ir, "+fma") {
        let mnemonic = variant(
            cx.ir,
            [Vfmadd231ss, Vfmadd231sd, Vfmadd231ps, Vfmadd231pd],
            left.ty,
        );
        let (left, right) = integer::commuted(cx, left, right);
        let (mut factors, mut inputs) = (cx.parts(left), constants::vector_inputs(cx, right));
        return packed::each_register(cx, addend, |cx, sum, size| {
            cx.emit.update(
                mnemonic,
                size,
                sum,
                [Read(factors.remove(0), size), inputs.remove(0)],
            )
        });
    }
    if intrinsic == Intrinsic::Fma {
        return math_library(cx, ["fmaf", "fma", "fmal"], left.ty, &[left, right, addend]);
    }
    let product = dispatch::binary(cx, BinaryOp::FMul, left, right);
    dispatch::binary(cx, BinaryOp::FAdd, product, addend)
}

/// `left < right ? left : right` is one instruction, NaNs and all.
pub fn float_extreme(cx: &mut Selector, question: Question, yes: Term, no: Term) -> Option<Term> {
    let Question::Floats(predicate @ (FloatPredicate::Olt | FloatPredicate::Ogt), left, right) =
        question
    else {
        return None;
    };
    let is_straight = (left, right) == (yes, no);
    let variants = if (predicate == FloatPredicate::Olt) == is_straight {
        MINIMUM
    } else {
        MAXIMUM
    };
    (is_straight || (left, right) == (no, yes))
        .then(|| packed::registerwise(cx, variant(cx.ir, variants, yes.ty), yes, no, None))
}

/// `minnum` and `maxnum`, which pass over a NaN.
pub fn extreme_number(cx: &mut Selector, is_minimum: bool, left: Term, right: Term) -> Term {
    if cx.ir.is_long_double(left.ty) {
        let name = if is_minimum { "fminl" } else { "fmaxl" };
        return calls::library(cx, name, left.ty, &[left, right]);
    }
    let mnemonic = variant(cx.ir, if is_minimum { MINIMUM } else { MAXIMUM }, left.ty);
    if (cx.emit.inst).is_some_and(|it| cx.ir.function.flags(it).contains(Flags::NNAN)) {
        let (left, right) = integer::commuted(cx, left, right);
        return packed::registerwise(cx, mnemonic, left, right, None);
    }
    let left = bits::loaded_once(cx, left);
    let extreme = packed::registerwise(cx, mnemonic, right, left, None);
    compare::choose(
        cx,
        Question::Floats(FloatPredicate::Uno, left, left),
        right,
        extreme,
    )
}

/// `minimum` and `maximum`, which pass a NaN on, and put -0 below 0.
pub fn strict_extreme(cx: &mut Selector, is_minimum: bool, left: Term, right: Term) -> Term {
    let extreme = extreme_number(cx, is_minimum, left, right);
    let (op, mnemonic) = match is_minimum {
        true => (BinaryOp::Or, Orps),
        false => (BinaryOp::And, Andps),
    };
    let of_equals = match cx.ir.is_long_double(left.ty) {
        true => long_double::bitwise(cx, op, left, right),
        false => packed::bitwise(cx, mnemonic, left, right),
    };
    let extreme = compare::choose(
        cx,
        Question::Floats(FloatPredicate::Oeq, left, right),
        of_equals,
        extreme,
    );
    let nan = dispatch::binary(cx, BinaryOp::FAdd, left, right);
    compare::choose(
        cx,
        Question::Floats(FloatPredicate::Uno, left, right),
        nan,
        extreme,
    )
}

/// All ones where the comparison holds.
pub fn float_mask(
    cx: &mut Selector,
    predicate: FloatPredicate,
    left: Term,
    right: Term,
) -> Option<Term> {
    use FloatPredicate::*;
    let (code, left, right) = match predicate {
        Oeq => (0, left, right),
        Olt => (1, left, right),
        Ogt => (1, right, left),
        Ole => (2, left, right),
        Oge => (2, right, left),
        Uno => (3, left, right),
        Une => (4, left, right),
        Uge => (5, left, right),
        Ule => (5, right, left),
        Ugt => (6, left, right),
        Ult => (6, right, left),
        Ord => (7, left, right),
        Ueq if cx.emit.out.uses_vex => (8, left, right),
        One if cx.emit.out.uses_vex => (12, left, right),
        One | Ueq | False | True => return None,
    };
    let mnemonic = variant(cx.ir, [Cmpss, Cmpsd, Cmpps, Cmppd], left.ty);
    Some(packed::registerwise(cx, mnemonic, left, right, Some(code)))
}

/// `llvm.is.fpclass`. Read as integers, the floats of each class are one range.
pub fn is_in_classes(cx: &mut Selector, value: Term, classes: u64) -> Term {
    let (bits, fraction_bits) = match cx.ir.bits(value.ty) {
        32 => (cast::bit_cast(cx, value, Type::I32), 23),
        64 => (cast::bit_cast(cx, value, Type::I64), 52),
        _ => (long_double::without_leading_bit(cx, value), 63),
    };
    let (normal, sign) = (1i128 << fraction_bits, 1i128 << (cx.ir.bits(bits.ty) - 1));
    let (infinity, magnitude) = (
        sign - normal,
        integer::binary_with(cx, BinaryOp::And, bits, sign - 1),
    );
    let quiet = infinity + normal / 2;
    let positive = [
        (0, 1),
        (1, normal),
        (normal, infinity),
        (infinity, infinity + 1),
    ];
    let mut ranges = vec![(magnitude, infinity + 1, quiet), (magnitude, quiet, sign)];
    ranges.extend(
        positive
            .iter()
            .rev()
            .map(|&(start, end)| (bits, sign + start, sign + end)),
    );
    ranges.extend(positive.map(|(start, end)| (bits, start, end)));
    let mut found = cx.ir.int(Type::I1, 0);
    for (class, (subject, start, end)) in ranges.into_iter().enumerate() {
        if classes >> class & 1 == 1 {
            let offset = integer::binary_with(cx, BinaryOp::Sub, subject, start);
            let is_inside = compare::answer(
                cx,
                compare::is(cx.ir, offset, IntPredicate::Ult, end - start),
            );
            found = dispatch::binary(cx, BinaryOp::Or, is_inside, found);
        }
    }
    found
}

/// `fptosi.sat` and `fptoui.sat`.
pub fn saturated_integer(cx: &mut Selector, value: Term, ty: Type, is_signed: bool) -> Term {
    let magnitude_bits = cx.ir.bits(ty) - u32::from(is_signed);
    let (limit, ones) = (2f64.powi(magnitude_bits as i32), cx.ir.int(ty, -1));
    let largest = integer::binary_with(cx, BinaryOp::LShr, ones, is_signed);
    let smallest = integer::binary_with(cx, BinaryOp::Xor, largest, -1);
    let mut result = cast::convert(
        cx,
        if is_signed {
            CastOp::FpToSi
        } else {
            CastOp::FpToUi
        },
        value,
        ty,
    );
    let cases = [
        (FloatPredicate::Oge, limit, largest),
        (
            FloatPredicate::Olt,
            if is_signed { -limit } else { 0.0 },
            smallest,
        ),
        (FloatPredicate::Uno, 0.0, cx.ir.int(ty, 0)),
    ];
    for (predicate, bound, instead) in cases {
        result = compare::choose(
            cx,
            Question::Floats(predicate, value, float_width(cx.ir, value.ty, bound)),
            instead,
            result,
        );
    }
    result
}
