//! Calls of `llvm.*`: which code each one gets.

use super::*;
use crate::ir::semantics::{FixedPoint, Intrinsic};

/// Those that the C library does.
const MATH_LIBRARY: &[(Intrinsic, float::Names)] = {
    use Intrinsic::*;
    &[
        (Sin, ["sinf", "sin", "sinl"]),
        (Cos, ["cosf", "cos", "cosl"]),
        (Tan, ["tanf", "tan", "tanl"]),
        (Asin, ["asinf", "asin", "asinl"]),
        (Acos, ["acosf", "acos", "acosl"]),
        (Atan, ["atanf", "atan", "atanl"]),
        (Sinh, ["sinhf", "sinh", "sinhl"]),
        (Cosh, ["coshf", "cosh", "coshl"]),
        (Tanh, ["tanhf", "tanh", "tanhl"]),
        (Exp, ["expf", "exp", "expl"]),
        (Exp2, ["exp2f", "exp2", "exp2l"]),
        (Exp10, ["exp10f", "exp10", "exp10l"]),
        (Log, ["logf", "log", "logl"]),
        (Log2, ["log2f", "log2", "log2l"]),
        (Log10, ["log10f", "log10", "log10l"]),
        (Atan2, ["atan2f", "atan2", "atan2l"]),
        (Pow, ["powf", "pow", "powl"]),
        (Ldexp, ["ldexpf", "ldexp", "ldexpl"]),
        (LRound, ["lroundf", "lround", "lroundl"]),
        (LRint, ["lrintf", "lrint", "lrintl"]),
        (PowI, ["__powisf2", "__powidf2", "__powixf2"]),
    ]
};

/// Those of `<emmintrin.h>` that are one instruction on two vectors, and have no plain IR.
#[rustfmt::skip]
const SSE2: &[(&str, Mnemonic)] = &[
    ("sse.min.ps", Minps), ("sse.max.ps", Maxps), ("sse2.min.pd", Minpd), ("sse2.max.pd", Maxpd),
    ("sse2.pmadd.wd", Pmaddwd), ("sse2.pmulh.w", Pmulhw), ("sse2.pmulhu.w", Pmulhuw),
    ("sse2.pavg.b", Pavgb), ("sse2.pavg.w", Pavgw), ("sse2.psad.bw", Psadbw),
    ("sse2.packssdw.128", Packssdw), ("sse2.packsswb.128", Packsswb), ("sse2.packuswb.128", Packuswb),
    ("sse2.pslli.w", Psllw), ("sse2.pslli.d", Pslld), ("sse2.pslli.q", Psllq),
    ("sse2.psrli.w", Psrlw), ("sse2.psrli.d", Psrld), ("sse2.psrli.q", Psrlq),
    ("sse2.psrai.w", Psraw), ("sse2.psrai.d", Psrad),
];

const UNKNOWN: &str = "this intrinsic is not supported";

/// `name` is without its `llvm.`.
pub fn lower(cx: &mut Selector, name: &str, ty: Type, arguments: &[Term]) -> Option<Term> {
    let Some(intrinsic) = Intrinsic::named(&format!("llvm.{name}")) else {
        return (!name.starts_with("dbg.")).then(|| processor_intrinsic(cx, name, ty, arguments));
    };
    match (intrinsic, arguments) {
        (_, &[left, right, scale]) if let Some(kind) = FixedPoint::of(intrinsic) => {
            return Some(lanes::each_lane(cx, ty, &[left, right], |cx, lanes| {
                fixed_point::lower(cx, kind, [lanes[0], lanes[1], scale])
            }));
        }
        _ if intrinsic.is_pure() => {
            return Some(pure_intrinsic(cx, intrinsic, name, ty, arguments));
        }
        (Intrinsic::MemCpy | Intrinsic::MemMove, &[to, from, length, ..]) => {
            let name = if intrinsic == Intrinsic::MemCpy {
                "memcpy"
            } else {
                "memmove"
            };
            let (to, from) = (address::of(cx, to), address::of(cx, from));
            access::copy_memory(cx, name, to, from, length);
        }
        (Intrinsic::MemSet, &[to, byte, length, ..]) => access::fill_memory(cx, to, byte, length),
        (Intrinsic::VaStart, &[list]) => varargs::start_variadic(cx, list),
        (Intrinsic::VaCopy, &[to, from]) => {
            let (to, from) = (address::of(cx, to), address::of(cx, from));
            access::copy_memory(
                cx,
                "memcpy",
                to,
                from,
                cx.ir.int(Type::I64, varargs::LIST_BYTES),
            );
        }
        (Intrinsic::StackSave, _) => {
            let saved = cx.emit.compute(Mov, 8, [Physical(Register::RSP)]);
            return Some(cx.places.made(ty, [saved]));
        }
        (Intrinsic::StackRestore, &[saved]) if cx.emit.out.stack.is_dynamic => {
            let saved = cx.register(saved);
            cx.emit
                .perform(Mov, [Physical(Register::RSP), Read(saved, 8)]);
        }
        (Intrinsic::MaskedLoad | Intrinsic::MaskedGather, &[pointers, .., mask, otherwise]) => {
            return Some(masked::load(cx, pointers, mask, otherwise));
        }
        (Intrinsic::MaskedStore | Intrinsic::MaskedScatter, &[value, pointers, .., mask]) => {
            masked::store(cx, value, pointers, mask);
        }
        (Intrinsic::LoadRelative, &[table, offset]) => {
            let entry = address::of_element(cx, Type::I8, &[table, offset]);
            let distance = access::load(cx, Type::I32, &entry);
            return Some(dispatch::operation(
                cx,
                Op::Gep(Type::I8),
                ty,
                &[table, distance],
            ));
        }
        (Intrinsic::Trap, _) => cx
            .emit
            .perform(if name == "debugtrap" { Int3 } else { Ud2 }, []),
        (Intrinsic::InvariantStart, _) => return Some(cx.undefined(ty)),
        _ if is_only_a_hint(intrinsic) => {}
        _ => return Some(cx.unsupported(ty, UNKNOWN)),
    }
    None
}

fn pure_intrinsic(
    cx: &mut Selector,
    intrinsic: Intrinsic,
    name: &str,
    ty: Type,
    arguments: &[Term],
) -> Term {
    use Intrinsic::*;
    if let Some(&(_, names)) = MATH_LIBRARY.iter().find(|row| row.0 == intrinsic) {
        return float::math_library(cx, names, ty, arguments);
    }
    if let Some(result) = packed_bits::lower(cx, intrinsic, arguments) {
        return result;
    }
    if let Some((op, is_signed)) = saturating_operation(intrinsic)
        && let &[left, right] = arguments
    {
        return lanes::each_lane(cx, ty, &[left, right], |cx, lanes| {
            bits::saturating(cx, op, is_signed, lanes[0], lanes[1])
        });
    }
    if let Some((op, is_signed)) = overflowing_operation(intrinsic)
        && let &[left, right] = arguments
    {
        let mut bits = Vec::new();
        let wrapped = lanes::each_lane(cx, left.ty, &[left, right], |cx, lanes| {
            let [wrapped, overflowed] = bits::with_overflow(cx, op, is_signed, lanes[0], lanes[1]);
            bits.push(overflowed);
            wrapped
        });
        bits.insert(0, wrapped);
        return aggregate::joined(cx, ty, &bits);
    }
    match (intrinsic, arguments) {
        (SMin, &[left, right]) => bits::min_or_max(cx, IntPredicate::Slt, left, right),
        (SMax, &[left, right]) => bits::min_or_max(cx, IntPredicate::Sgt, left, right),
        (UMin, &[left, right]) => bits::min_or_max(cx, IntPredicate::Ult, left, right),
        (UMax, &[left, right]) => bits::min_or_max(cx, IntPredicate::Ugt, left, right),
        (Abs, &[value, _]) => bits::absolute(cx, value),
        (SCmp, &[left, right]) => bits::three_way(cx, IntPredicate::Sgt, ty, left, right),
        (UCmp, &[left, right]) => bits::three_way(cx, IntPredicate::Ugt, ty, left, right),
        (FShl | FShr, &[high, low, count]) => {
            bits::funnel_shift(cx, intrinsic == FShl, [high, low, count])
        }
        (Fabs, &[value]) => float::absolute(cx, value),
        (CopySign, &[magnitude, sign]) => float::copy_sign(cx, magnitude, sign),
        (Sqrt, &[value]) => float::square_root(cx, value),
        (Fma | FMulAdd, &[left, right, addend]) => {
            float::multiply_add(cx, intrinsic, [left, right, addend])
        }
        (Canonicalize, &[value]) => dispatch::binary(
            cx,
            BinaryOp::FMul,
            value,
            float::float_width(cx.ir, ty, 1.0),
        ),
        (Floor, &[value]) => float::rounded(cx, value, 9, ["floorf", "floor", "floorl"]),
        (Ceil, &[value]) => float::rounded(cx, value, 10, ["ceilf", "ceil", "ceill"]),
        (Trunc, &[value]) => float::rounded(cx, value, 11, ["truncf", "trunc", "truncl"]),
        (Round, &[value]) => float::rounded_away(cx, value),
        (RoundEven, &[value]) if name.starts_with("roundeven") => {
            float::rounded(cx, value, 8, ["roundevenf", "roundeven", "roundevenl"])
        }
        (RoundEven, &[value]) => {
            float::rounded(cx, value, 12, ["nearbyintf", "nearbyint", "nearbyintl"])
        }
        (MinNum | MaxNum, &[left, right]) => {
            float::extreme_number(cx, intrinsic == MinNum, left, right)
        }
        (Minimum | Maximum, &[left, right]) => {
            float::strict_extreme(cx, intrinsic == Minimum, left, right)
        }
        (Frexp, &[value]) if !cx.ir.pool.is_vector(value.ty) => {
            with_second_result(cx, ["frexpf", "frexp", "frexpl"], ty, value)
        }
        (Modf, &[value]) if !cx.ir.pool.is_vector(value.ty) => {
            with_second_result(cx, ["modff", "modf", "modfl"], ty, value)
        }
        (SinCos, &[_]) => {
            let both =
                [Sin, Cos].map(|it| pure_intrinsic(cx, it, name, arguments[0].ty, arguments));
            aggregate::joined(cx, ty, &both)
        }
        (Expect | ThreadLocalAddress, &[value, ..]) => value,
        (PtrMask, &[pointer, mask]) if ty == Type::PTR => {
            let address = cx.reinterpret(pointer, Type::I64);
            dispatch::binary(cx, BinaryOp::And, address, mask)
        }
        (FirstSetLane, &[mask, _]) => {
            let bits = cast::bit_cast(cx, mask, cx.ir.integer_like(mask.ty));
            let zeros = bits::count_zeros(cx, bits, false, true);
            let lanes = integer::binary_with(cx, BinaryOp::UDiv, zeros, cx.ir.bits(mask.ty));
            cast::resize(cx, lanes, ty, false)
        }
        (LastActiveLane, &[values, mask, otherwise]) => {
            let lanes = lanes::split(cx, values)
                .into_iter()
                .zip(lanes::split(cx, mask));
            lanes.fold(otherwise, |earlier, (value, is_active)| {
                compare::choose(cx, Question::Holds(is_active), value, earlier)
            })
        }
        (IsConstant, _) => cx.ir.int(ty, 0),
        (ObjectSize, &[_, wants_least, ..]) => cx.ir.int(
            ty,
            if cx.ir.as_number(wants_least) == Some(0) {
                -1
            } else {
                0
            },
        ),
        _ if name.starts_with("vector.reduce.") => reduce(cx, intrinsic, ty, arguments),
        _ => lanes::each_lane(cx, ty, arguments, |cx, lanes| {
            scalar_intrinsic(cx, intrinsic, cx.ir.pool.scalar_type(ty), lanes)
        }),
    }
}

fn scalar_intrinsic(cx: &mut Selector, intrinsic: Intrinsic, ty: Type, arguments: &[Term]) -> Term {
    use Intrinsic::*;
    match (intrinsic, arguments) {
        (CtPop, &[value]) => bits::count_ones(cx, value),
        (Ctlz | Cttz, &[value, zero_is_poison]) => bits::count_zeros(
            cx,
            value,
            intrinsic == Ctlz,
            cx.ir.as_number(zero_is_poison) == Some(0),
        ),
        (BSwap | BitReverse, &[value]) => bits::reversed(cx, value, intrinsic == BitReverse),
        (FpToSiSat | FpToUiSat, &[value]) => {
            float::saturated_integer(cx, value, ty, intrinsic == FpToSiSat)
        }
        (IsFpClass, &[value, classes]) if let Some(classes) = cx.ir.as_unsigned(classes) => {
            float::is_in_classes(cx, value, classes)
        }
        _ => cx.unsupported(ty, UNKNOWN),
    }
}

/// The C function hands its second result back through a pointer.
fn with_second_result(cx: &mut Selector, names: float::Names, ty: Type, value: Term) -> Term {
    let second = cx.ir.fields(ty)[1].0;
    if second != Type::I32 && second != value.ty {
        return cx.unsupported(ty, UNKNOWN);
    }
    let slot = stack::temporary(cx, second);
    let pointer = address::pointer_to(cx, slot.clone());
    let both = [
        float::math_library(cx, names, value.ty, &[value, pointer]),
        access::load(cx, second, &slot),
    ];
    aggregate::joined(cx, ty, &both)
}

/// Folds the upper half onto the lower while it can, and then goes lane by lane.
fn reduce(cx: &mut Selector, intrinsic: Intrinsic, ty: Type, arguments: &[Term]) -> Term {
    let Some((&vector, start)) = arguments.split_last() else {
        return cx.unsupported(ty, UNKNOWN);
    };
    if let Intrinsic::ReduceOr | Intrinsic::ReduceAnd = intrinsic
        && let Some(bits) = masks::as_bits(cx, vector)
    {
        let question = match intrinsic {
            Intrinsic::ReduceOr => compare::is(cx.ir, bits, IntPredicate::Ne, 0),
            _ => compare::is(cx.ir, bits, IntPredicate::Eq, -1),
        };
        return compare::answer(cx, question);
    }
    let (mut vector, mut count) = (vector, cx.ir.pool.lanes(vector.ty).unwrap_or(1));
    let may_reorder = start.is_empty()
        || cx
            .emit
            .inst
            .is_some_and(|it| cx.ir.function.flags(it).contains(Flags::REASSOC));
    while may_reorder && count > 2 && count % 2 == 0 {
        count /= 2;
        let [low, high] = [0, count].map(|first| {
            let mask: Vec<Option<u32>> = (first..first + count).map(Some).collect();
            shuffle::lower(cx, vector, cx.ir.poison(vector.ty), &mask)
        });
        vector = reduction_step(cx, intrinsic, low, high);
    }
    let lanes = start.iter().copied().chain(lanes::split(cx, vector));
    let result = lanes.reduce(|so_far, lane| reduction_step(cx, intrinsic, so_far, lane));
    result.unwrap_or(cx.ir.poison(ty))
}

fn reduction_step(cx: &mut Selector, intrinsic: Intrinsic, left: Term, right: Term) -> Term {
    use Intrinsic::*;
    match intrinsic {
        ReduceAdd => dispatch::binary(cx, BinaryOp::Add, left, right),
        ReduceMul => dispatch::binary(cx, BinaryOp::Mul, left, right),
        ReduceAnd => dispatch::binary(cx, BinaryOp::And, left, right),
        ReduceOr => dispatch::binary(cx, BinaryOp::Or, left, right),
        ReduceXor => dispatch::binary(cx, BinaryOp::Xor, left, right),
        ReduceFAdd => dispatch::binary(cx, BinaryOp::FAdd, left, right),
        ReduceFMul => dispatch::binary(cx, BinaryOp::FMul, left, right),
        ReduceSMin => bits::min_or_max(cx, IntPredicate::Slt, left, right),
        ReduceSMax => bits::min_or_max(cx, IntPredicate::Sgt, left, right),
        ReduceUMin => bits::min_or_max(cx, IntPredicate::Ult, left, right),
        ReduceUMax => bits::min_or_max(cx, IntPredicate::Ugt, left, right),
        ReduceFMin | ReduceFMax => float::extreme_number(cx, intrinsic == ReduceFMin, left, right),
        _ => float::strict_extreme(cx, intrinsic == ReduceFMinimum, left, right),
    }
}

fn processor_intrinsic(cx: &mut Selector, name: &str, ty: Type, arguments: &[Term]) -> Term {
    let row = SSE2
        .iter()
        .find(|row| name.strip_prefix("x86.") == Some(row.0));
    let gathers_signs = name.starts_with("x86.") && name.contains("movmsk");
    match (row, arguments) {
        (_, &[vector]) if gathers_signs && cx.ir.packed(vector.ty).is_some() && ty == Type::I32 => {
            let lane = cx.ir.integer_like(cx.ir.pool.scalar_type(vector.ty));
            let integers = cast::bit_cast(cx, vector, cx.ir.pool.with_scalar_type(vector.ty, lane));
            let signs = compare::answer(cx, compare::is(cx.ir, integers, IntPredicate::Slt, 0));
            let bits = cast::bit_cast(cx, signs, cx.ir.integer_like(signs.ty));
            cast::resize(cx, bits, ty, false)
        }
        (Some(&(_, mnemonic)), &[left, right])
            if [ty, left.ty].iter().all(|&it| cx.sizes(it)[..] == [XMM]) =>
        {
            let first = cx.register(left);
            let second = match cx.sizes(right.ty)[..] {
                [XMM] => cx.register(right),
                [8] => {
                    let count = Read(cx.register(right), 4);
                    cx.emit.compute(Movd, XMM, [count])
                }
                _ => return cx.unsupported(ty, UNKNOWN),
            };
            let result = cx.emit.combine(mnemonic, XMM, first, [Read(second, XMM)]);
            cx.places.made(ty, [result])
        }
        _ => cx.unsupported(ty, UNKNOWN),
    }
}

fn is_only_a_hint(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(
        intrinsic,
        LifetimeStart | LifetimeEnd | InvariantEnd | VaEnd | StackRestore | Assume
    ) || matches!(
        intrinsic,
        NoAliasScopeDecl | Prefetch | DoNothing | SideEffect | FakeUse | VarAnnotation
    )
}

/// With whether it is signed.
fn saturating_operation(intrinsic: Intrinsic) -> Option<(BinaryOp, bool)> {
    use Intrinsic::*;
    match intrinsic {
        SAddSat | UAddSat => Some((BinaryOp::Add, intrinsic == SAddSat)),
        SSubSat | USubSat => Some((BinaryOp::Sub, intrinsic == SSubSat)),
        SShlSat | UShlSat => Some((BinaryOp::Shl, intrinsic == SShlSat)),
        _ => None,
    }
}

fn overflowing_operation(intrinsic: Intrinsic) -> Option<(BinaryOp, bool)> {
    use Intrinsic::*;
    match intrinsic {
        SAddWithOverflow | UAddWithOverflow => Some((BinaryOp::Add, intrinsic == SAddWithOverflow)),
        SSubWithOverflow | USubWithOverflow => Some((BinaryOp::Sub, intrinsic == SSubWithOverflow)),
        SMulWithOverflow | UMulWithOverflow => Some((BinaryOp::Mul, intrinsic == SMulWithOverflow)),
        _ => None,
    }
}
