//! Calls of `llvm.*`: which code each one gets.

use super::*;
use crate::ir::semantics::{FixedPoint, Intrinsic};

/// Those that the C library does, with the names for `float` and for `double`.
#[rustfmt::skip]
const MATH_LIBRARY: &[(Intrinsic, [&str; 2])] = {
    use Intrinsic::*;
    &[
        (Sin, ["sinf", "sin"]), (Cos, ["cosf", "cos"]), (Tan, ["tanf", "tan"]),
        (Asin, ["asinf", "asin"]), (Acos, ["acosf", "acos"]), (Atan, ["atanf", "atan"]),
        (Sinh, ["sinhf", "sinh"]), (Cosh, ["coshf", "cosh"]), (Tanh, ["tanhf", "tanh"]),
        (Exp, ["expf", "exp"]), (Exp2, ["exp2f", "exp2"]), (Exp10, ["exp10f", "exp10"]),
        (Log, ["logf", "log"]), (Log2, ["log2f", "log2"]), (Log10, ["log10f", "log10"]),
        (Atan2, ["atan2f", "atan2"]), (Pow, ["powf", "pow"]), (PowI, ["__powisf2", "__powidf2"]),
        (Ldexp, ["ldexpf", "ldexp"]), (Round, ["roundf", "round"]),
        (LRound, ["lroundf", "lround"]), (LRint, ["lrintf", "lrint"]),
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

impl Selector<'_> {
    /// `name` is without its `llvm.`.
    pub(super) fn intrinsic(&mut self, name: &str, ty: Type, arguments: &[Term]) -> Option<Term> {
        let Some(intrinsic) = Intrinsic::named(&format!("llvm.{name}")) else {
            return (!name.starts_with("dbg."))
                .then(|| self.processor_intrinsic(name, ty, arguments));
        };
        match (intrinsic, arguments) {
            (_, &[left, right, scale]) if let Some(kind) = FixedPoint::of(intrinsic) => {
                return Some(self.each_lane(ty, &[left, right], |this, lanes| {
                    this.fixed_point(kind, [lanes[0], lanes[1], scale])
                }));
            }
            _ if intrinsic.is_pure() => {
                return Some(self.pure_intrinsic(intrinsic, name, ty, arguments));
            }
            (Intrinsic::MemCpy | Intrinsic::MemMove, &[to, from, length, ..]) => {
                let name = if intrinsic == Intrinsic::MemCpy {
                    "memcpy"
                } else {
                    "memmove"
                };
                let (to, from) = (self.address_of(to), self.address_of(from));
                self.copy_memory(name, to, from, length);
            }
            (Intrinsic::MemSet, &[to, byte, length, ..]) => self.fill_memory(to, byte, length),
            (Intrinsic::VaStart, &[list]) => self.start_variadic(list),
            (Intrinsic::VaCopy, &[to, from]) => {
                let (to, from) = (self.address_of(to), self.address_of(from));
                self.copy_memory("memcpy", to, from, self.int(Type::I64, varargs::LIST_BYTES));
            }
            (Intrinsic::StackSave, _) => {
                let saved = self.compute(Mov, 8, [Physical(Register::RSP)]);
                return Some(self.made(ty, [saved]));
            }
            (Intrinsic::StackRestore, &[saved]) if self.out.stack.is_dynamic => {
                let saved = self.register(saved);
                self.perform(Mov, [Physical(Register::RSP), Read(saved, 8)]);
            }
            (Intrinsic::MaskedLoad | Intrinsic::MaskedGather, &[pointers, .., mask, otherwise]) => {
                return Some(self.masked_access(otherwise, pointers, mask, false));
            }
            (Intrinsic::MaskedStore | Intrinsic::MaskedScatter, &[value, pointers, .., mask]) => {
                self.masked_access(value, pointers, mask, true);
            }
            (Intrinsic::LoadRelative, &[table, offset]) => {
                let entry = self.element_address(Type::I8, &[table, offset]);
                let distance = self.load(Type::I32, &entry);
                return Some(self.operation(Op::Gep(Type::I8), ty, &[table, distance]));
            }
            (Intrinsic::Trap, _) => self.perform(if name == "debugtrap" { Int3 } else { Ud2 }, []),
            (Intrinsic::InvariantStart, _) => return Some(self.undefined(ty)),
            _ if is_only_a_hint(intrinsic) => {}
            _ => return Some(self.unsupported(ty, UNKNOWN)),
        }
        None
    }

    fn pure_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        name: &str,
        ty: Type,
        arguments: &[Term],
    ) -> Term {
        use Intrinsic::*;
        if let Some(&(_, names)) = MATH_LIBRARY.iter().find(|row| row.0 == intrinsic) {
            return self.math_library(names, ty, arguments);
        }
        if let Some((op, is_signed)) = saturating_operation(intrinsic)
            && let &[left, right] = arguments
        {
            return self
                .packed_saturating(op, is_signed, left, right)
                .unwrap_or_else(|| {
                    self.each_lane(ty, arguments, |this, lanes| {
                        this.saturating(op, is_signed, lanes[0], lanes[1])
                    })
                });
        }
        if let Some((op, is_signed)) = overflowing_operation(intrinsic)
            && let &[left, right] = arguments
        {
            let mut bits = Vec::new();
            let wrapped = self.each_lane(left.ty, &[left, right], |this, lanes| {
                let [wrapped, overflowed] = this.with_overflow(op, is_signed, lanes[0], lanes[1]);
                bits.push(overflowed);
                wrapped
            });
            bits.insert(0, wrapped);
            return self.joined(ty, &bits);
        }
        match (intrinsic, arguments) {
            (SMin, &[left, right]) => self.extreme(IntPredicate::Slt, left, right),
            (SMax, &[left, right]) => self.extreme(IntPredicate::Sgt, left, right),
            (UMin, &[left, right]) => self.extreme(IntPredicate::Ult, left, right),
            (UMax, &[left, right]) => self.extreme(IntPredicate::Ugt, left, right),
            (Abs, &[value, _]) => self.absolute(value),
            (SCmp, &[left, right]) => self.three_way(IntPredicate::Sgt, ty, left, right),
            (UCmp, &[left, right]) => self.three_way(IntPredicate::Ugt, ty, left, right),
            (FShl | FShr, &[high, low, count]) => {
                self.funnel_shift(intrinsic == FShl, [high, low, count])
            }
            (Fabs, &[value]) => self.absolute_float(value),
            (CopySign, &[magnitude, sign]) => self.copy_sign(magnitude, sign),
            (Sqrt, &[value]) => self.square_root(value),
            (Fma | FMulAdd, &[left, right, addend]) => {
                self.multiply_add(intrinsic, [left, right, addend])
            }
            (Canonicalize, &[value]) => self.binary(BinaryOp::FMul, value, self.float(ty, 1.0)),
            (Floor, &[value]) => self.rounded(value, 9, ["floorf", "floor"]),
            (Ceil, &[value]) => self.rounded(value, 10, ["ceilf", "ceil"]),
            (Trunc, &[value]) => self.rounded(value, 11, ["truncf", "trunc"]),
            (RoundEven, &[value]) if name.starts_with("roundeven") => {
                self.rounded(value, 8, ["roundevenf", "roundeven"])
            }
            (RoundEven, &[value]) => self.rounded(value, 12, ["nearbyintf", "nearbyint"]),
            (MinNum | MaxNum, &[left, right]) => {
                self.extreme_number(intrinsic == MinNum, left, right)
            }
            (Minimum | Maximum, &[left, right]) => {
                self.strict_extreme(intrinsic == Minimum, left, right)
            }
            (Frexp, &[value]) if !self.pool.is_vector(value.ty) => {
                self.with_second_result(["frexpf", "frexp"], ty, value)
            }
            (Modf, &[value]) if !self.pool.is_vector(value.ty) => {
                self.with_second_result(["modff", "modf"], ty, value)
            }
            (SinCos, &[_]) => {
                let both =
                    [Sin, Cos].map(|it| self.pure_intrinsic(it, name, arguments[0].ty, arguments));
                self.joined(ty, &both)
            }
            (Expect | ThreadLocalAddress, &[value, ..]) => value,
            (PtrMask, &[pointer, mask]) if ty == Type::PTR => {
                let address = self.reinterpret(pointer, Type::I64);
                self.binary(BinaryOp::And, address, mask)
            }
            (FirstSetLane, &[mask, _]) => {
                let bits = self.bit_cast(mask, self.integer_like(mask.ty));
                let zeros = self.count_zeros(bits, false, true);
                let lanes = self.binary_with(BinaryOp::UDiv, zeros, self.bits(mask.ty));
                self.resize(lanes, ty, false)
            }
            (LastActiveLane, &[values, mask, otherwise]) => {
                let lanes = self.lanes(values).into_iter().zip(self.lanes(mask));
                lanes.fold(otherwise, |earlier, (value, is_active)| {
                    self.choose(Question::Holds(is_active), value, earlier)
                })
            }
            (IsConstant, _) => self.int(ty, 0),
            (ObjectSize, &[_, wants_least, ..]) => self.int(
                ty,
                if self.as_number(wants_least) == Some(0) {
                    -1
                } else {
                    0
                },
            ),
            _ if name.starts_with("vector.reduce.") => self.reduce(intrinsic, ty, arguments),
            _ => self.each_lane(ty, arguments, |this, lanes| {
                this.scalar_intrinsic(intrinsic, this.pool.scalar_type(ty), lanes)
            }),
        }
    }

    fn scalar_intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, arguments: &[Term]) -> Term {
        use Intrinsic::*;
        match (intrinsic, arguments) {
            (CtPop, &[value]) => self.count_ones(value),
            (Ctlz | Cttz, &[value, zero_is_poison]) => self.count_zeros(
                value,
                intrinsic == Ctlz,
                self.as_number(zero_is_poison) == Some(0),
            ),
            (BSwap | BitReverse, &[value]) => self.reversed(value, intrinsic == BitReverse),
            (FpToSiSat | FpToUiSat, &[value]) => {
                self.saturated_integer(value, ty, intrinsic == FpToSiSat)
            }
            (IsFpClass, &[value, classes]) if let Some(classes) = self.as_unsigned(classes) => {
                self.is_in_classes(value, classes)
            }
            _ => self.unsupported(ty, UNKNOWN),
        }
    }

    /// The C function hands its second result back through a pointer.
    fn with_second_result(&mut self, names: [&'static str; 2], ty: Type, value: Term) -> Term {
        let second = self.fields(ty)[1].0;
        if second != Type::I32 && second != value.ty {
            return self.unsupported(ty, UNKNOWN);
        }
        let slot = self.temporary(second);
        let pointer = self.pointer_to(slot.clone());
        let both = [
            self.math_library(names, value.ty, &[value, pointer]),
            self.load(second, &slot),
        ];
        self.joined(ty, &both)
    }

    /// Folds the upper half onto the lower while it can, and then goes lane by lane.
    fn reduce(&mut self, intrinsic: Intrinsic, ty: Type, arguments: &[Term]) -> Term {
        let Some((&vector, start)) = arguments.split_last() else {
            return self.unsupported(ty, UNKNOWN);
        };
        let (mut vector, mut count) = (vector, self.pool.lanes(vector.ty).unwrap_or(1));
        let may_reorder = start.is_empty()
            || self
                .inst
                .is_some_and(|it| self.function.flags(it).contains(Flags::REASSOC));
        while may_reorder && count > 2 && count % 2 == 0 {
            count /= 2;
            let [low, high] = [0, count].map(|first| {
                let mask: Vec<Option<u32>> = (first..first + count).map(Some).collect();
                self.shuffle(vector, self.poison(vector.ty), &mask)
            });
            vector = self.reduction_step(intrinsic, low, high);
        }
        let lanes = start.iter().copied().chain(self.lanes(vector));
        let result = lanes.reduce(|so_far, lane| self.reduction_step(intrinsic, so_far, lane));
        result.unwrap_or(self.poison(ty))
    }

    fn reduction_step(&mut self, intrinsic: Intrinsic, left: Term, right: Term) -> Term {
        use Intrinsic::*;
        match intrinsic {
            ReduceAdd => self.binary(BinaryOp::Add, left, right),
            ReduceMul => self.binary(BinaryOp::Mul, left, right),
            ReduceAnd => self.binary(BinaryOp::And, left, right),
            ReduceOr => self.binary(BinaryOp::Or, left, right),
            ReduceXor => self.binary(BinaryOp::Xor, left, right),
            ReduceFAdd => self.binary(BinaryOp::FAdd, left, right),
            ReduceFMul => self.binary(BinaryOp::FMul, left, right),
            ReduceSMin => self.extreme(IntPredicate::Slt, left, right),
            ReduceSMax => self.extreme(IntPredicate::Sgt, left, right),
            ReduceUMin => self.extreme(IntPredicate::Ult, left, right),
            ReduceUMax => self.extreme(IntPredicate::Ugt, left, right),
            ReduceFMin | ReduceFMax => self.extreme_number(intrinsic == ReduceFMin, left, right),
            _ => self.strict_extreme(intrinsic == ReduceFMinimum, left, right),
        }
    }

    fn processor_intrinsic(&mut self, name: &str, ty: Type, arguments: &[Term]) -> Term {
        let row = SSE2
            .iter()
            .find(|row| name.strip_prefix("x86.") == Some(row.0));
        let gathers_signs = name.starts_with("x86.") && name.contains("movmsk");
        match (row, arguments) {
            (_, &[vector])
                if gathers_signs && self.packed(vector.ty).is_some() && ty == Type::I32 =>
            {
                let lane = self.integer_like(self.pool.scalar_type(vector.ty));
                let integers = self.bit_cast(vector, self.pool.with_scalar_type(vector.ty, lane));
                let signs = self.answer(self.is(integers, IntPredicate::Slt, 0));
                let bits = self.bit_cast(signs, self.integer_like(signs.ty));
                self.resize(bits, ty, false)
            }
            (Some(&(_, mnemonic)), &[left, right])
                if [ty, left.ty].iter().all(|&it| self.sizes(it)[..] == [XMM]) =>
            {
                let first = self.register(left);
                let second = match self.sizes(right.ty)[..] {
                    [XMM] => self.register(right),
                    [8] => {
                        let count = Read(self.register(right), 4);
                        self.compute(Movd, XMM, [count])
                    }
                    _ => return self.unsupported(ty, UNKNOWN),
                };
                let result = self.combine(mnemonic, XMM, first, [Read(second, XMM)]);
                self.made(ty, [result])
            }
            _ => self.unsupported(ty, UNKNOWN),
        }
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
