//! The intrinsics that clang and rustc commonly emit.

use super::Operation;
use crate::ir::{BinaryOp, Global, Module};

/// Defines the enum from a table: each variant with its names, less `llvm.` and any types.
macro_rules! intrinsics {
    (pure { $($pure:ident $($pure_name:literal)|+,)* } other { $($other:ident $($other_name:literal)|+,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($pure,)*
            $($other,)*
        }

        impl Intrinsic {
            fn with_stem(stem: &str) -> Option<Self> {
                match stem {
                    $($($pure_name)|+ => Some(Self::$pure),)*
                    $($($other_name)|+ => Some(Self::$other),)*
                    _ => None,
                }
            }

            /// Whether its result depends on its operands alone, and it has no effect and cannot trap.
            pub fn is_pure(self) -> bool {
                matches!(self, $(Self::$pure)|*)
            }
        }
    };
}

intrinsics! {
    pure {
        SMin "smin", SMax "smax", UMin "umin", UMax "umax", Abs "abs", SCmp "scmp", UCmp "ucmp",

        SAddWithOverflow "sadd.with.overflow", UAddWithOverflow "uadd.with.overflow",
        SSubWithOverflow "ssub.with.overflow", USubWithOverflow "usub.with.overflow",
        SMulWithOverflow "smul.with.overflow", UMulWithOverflow "umul.with.overflow",

        SAddSat "sadd.sat", UAddSat "uadd.sat", SSubSat "ssub.sat", USubSat "usub.sat",
        SShlSat "sshl.sat", UShlSat "ushl.sat", FpToSiSat "fptosi.sat", FpToUiSat "fptoui.sat",
        SMulFix "smul.fix", UMulFix "umul.fix", SMulFixSat "smul.fix.sat", UMulFixSat "umul.fix.sat",

        CtPop "ctpop", Ctlz "ctlz", Cttz "cttz", BSwap "bswap", BitReverse "bitreverse", FShl "fshl", FShr "fshr",

        Fabs "fabs", CopySign "copysign", Sqrt "sqrt", Fma "fma", FMulAdd "fmuladd", Canonicalize "canonicalize",
        Floor "floor", Ceil "ceil", Trunc "trunc", Round "round", RoundEven "roundeven" | "rint" | "nearbyint",
        LRound "lround" | "llround", LRint "lrint" | "llrint", IsFpClass "is.fpclass",
        MinNum "minnum" | "minimumnum", MaxNum "maxnum" | "maximumnum", Minimum "minimum", Maximum "maximum",
        Ldexp "ldexp", Frexp "frexp", Modf "modf", PowI "powi",

        Sin "sin", Cos "cos", SinCos "sincos", Tan "tan", Asin "asin", Acos "acos", Atan "atan", Atan2 "atan2",
        Sinh "sinh", Cosh "cosh", Tanh "tanh",
        Exp "exp", Exp2 "exp2", Exp10 "exp10", Log "log", Log2 "log2", Log10 "log10", Pow "pow",

        ReduceAdd "vector.reduce.add", ReduceMul "vector.reduce.mul",
        ReduceAnd "vector.reduce.and", ReduceOr "vector.reduce.or", ReduceXor "vector.reduce.xor",
        ReduceSMin "vector.reduce.smin", ReduceSMax "vector.reduce.smax",
        ReduceUMin "vector.reduce.umin", ReduceUMax "vector.reduce.umax",
        ReduceFAdd "vector.reduce.fadd", ReduceFMul "vector.reduce.fmul",
        ReduceFMin "vector.reduce.fmin", ReduceFMax "vector.reduce.fmax",
        ReduceFMinimum "vector.reduce.fminimum", ReduceFMaximum "vector.reduce.fmaximum",

        FirstSetLane "experimental.cttz.elts", LastActiveLane "experimental.vector.extract.last.active",

        Expect "expect" | "expect.with.probability", PtrMask "ptrmask",
        IsConstant "is.constant", ObjectSize "objectsize", ThreadLocalAddress "threadlocal.address",
    }
    other {
        SDivFix "sdiv.fix", UDivFix "udiv.fix", SDivFixSat "sdiv.fix.sat", UDivFixSat "udiv.fix.sat",
        LifetimeStart "lifetime.start", LifetimeEnd "lifetime.end",
        InvariantStart "invariant.start", InvariantEnd "invariant.end",
        MemCpy "memcpy" | "memcpy.inline", MemMove "memmove", MemSet "memset" | "memset.inline",
        MemSetPattern "experimental.memset.pattern",
        MaskedLoad "masked.load", MaskedStore "masked.store",
        MaskedGather "masked.gather", MaskedScatter "masked.scatter", LoadRelative "load.relative",
        VaStart "va_start", VaEnd "va_end", VaCopy "va_copy", StackSave "stacksave", StackRestore "stackrestore",
        Assume "assume", NoAliasScopeDecl "experimental.noalias.scope.decl", Prefetch "prefetch",
        DoNothing "donothing", SideEffect "sideeffect", FakeUse "fake.use", VarAnnotation "var.annotation",
        Trap "trap" | "debugtrap" | "ubsantrap",
    }
}

impl Intrinsic {
    pub fn of(module: &Module, global: Global) -> Option<Self> {
        Self::named(module.name_text(global))
    }

    /// From a whole name, such as `llvm.smax.v4i32`.
    pub fn named(name: &str) -> Option<Self> {
        let mut stem = name.strip_prefix("llvm.")?;
        loop {
            if let Some(found) = Self::with_stem(stem) {
                return Some(found);
            }
            // Only a type may be dropped, and the name of each has a digit.
            let (shorter, _) = stem
                .rsplit_once('.')
                .filter(|(_, ty)| ty.bytes().any(|byte| byte.is_ascii_digit()))?;
            stem = shorter;
        }
    }

    /// For a reduction, the step that combines the result so far with the next lane. Those that
    /// add or multiply floats take a starting value before the vector.
    pub fn reduction_step(self) -> Option<Operation> {
        Some(match self {
            Self::ReduceAdd => Operation::Binary(BinaryOp::Add),
            Self::ReduceMul => Operation::Binary(BinaryOp::Mul),
            Self::ReduceAnd => Operation::Binary(BinaryOp::And),
            Self::ReduceOr => Operation::Binary(BinaryOp::Or),
            Self::ReduceXor => Operation::Binary(BinaryOp::Xor),
            Self::ReduceFAdd => Operation::Binary(BinaryOp::FAdd),
            Self::ReduceFMul => Operation::Binary(BinaryOp::FMul),
            Self::ReduceSMin => Operation::Intrinsic(Self::SMin),
            Self::ReduceSMax => Operation::Intrinsic(Self::SMax),
            Self::ReduceUMin => Operation::Intrinsic(Self::UMin),
            Self::ReduceUMax => Operation::Intrinsic(Self::UMax),
            Self::ReduceFMin => Operation::Intrinsic(Self::MinNum),
            Self::ReduceFMax => Operation::Intrinsic(Self::MaxNum),
            Self::ReduceFMinimum => Operation::Intrinsic(Self::Minimum),
            Self::ReduceFMaximum => Operation::Intrinsic(Self::Maximum),
            _ => return None,
        })
    }

    /// For one that returns a pair, the operation that gives each field.
    pub fn fields(self) -> Option<[Operation; 2]> {
        let first = match self {
            Self::SAddWithOverflow | Self::UAddWithOverflow => Operation::Binary(BinaryOp::Add),
            Self::SSubWithOverflow | Self::USubWithOverflow => Operation::Binary(BinaryOp::Sub),
            Self::SMulWithOverflow | Self::UMulWithOverflow => Operation::Binary(BinaryOp::Mul),
            Self::Frexp => return Some([Operation::Intrinsic(self), Operation::Exponent]),
            Self::Modf => {
                return Some([
                    Operation::Intrinsic(self),
                    Operation::Intrinsic(Self::Trunc),
                ]);
            }
            Self::SinCos => {
                return Some([
                    Operation::Intrinsic(Self::Sin),
                    Operation::Intrinsic(Self::Cos),
                ]);
            }
            _ => return None,
        };
        Some([first, Operation::Intrinsic(self)])
    }
}
